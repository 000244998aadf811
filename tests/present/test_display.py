"""Numbers, ticks and tables as people see them."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from planner.base.figure import Axis
from planner.base.formatting import number, percent
from planner.base.tabular import Percent, ResultTable


@pytest.mark.parametrize(
    ("value", "text"),
    [(0.05, "0.05"), (999.7, "1,000"), (26036.2, "26,036"), (1.3e-7, "1.3e-7"), (math.inf, "infinite")],
)
def test_numbers(value, text):
    assert number(value) == text


def test_a_near_certainty_is_not_shown_as_certain():
    assert [percent(share) for share in (0.9, 0.99996, 1 - 1e-9, 1)] == ["90%", "99.996%", "over 99.9999%", "100%"]


@given(st.floats(1e-9, 1e9), st.floats(1.001, 1e12), st.booleans())
def test_ticks_are_few_distinct_and_in_range(low, factor, log):
    ticks = Axis("", low, low * factor, log).ticks()
    assert 2 <= len(ticks) == len({text for _, text in ticks}) <= 8
    assert all(low - 1e-8 * low * factor <= value <= low * factor * 1.000001 for value, _ in ticks)


def test_text_never_becomes_a_spreadsheet_formula():
    table = ResultTable("", ("=name", "n"), (("=1+1", -2), (" @x\ty", Percent(0.25)), ("a,b", math.inf)))
    assert table.delimited().splitlines() == ["'=name,n", "'=1+1,-2", "' @x y,0.25", '"a,b",infinite']

import math
from contextlib import suppress
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from planner.base.errors import InputError
from planner.table.parsing.numbers import read_numbers
from planner.table.questions import Question
from planner.table.reading import read_pasted
from planner.table.selection import take_sample
from planner.table.settings import TableSettings

fuzz = settings(derandomize=True, deadline=None, max_examples=200, database=None)


def column(*cells):
    return read_pasted("name\tvalue\n" + "".join(f"x\t{cell}\n" for cell in cells), TableSettings(separator="tab"))


def read(*cells, decimal="auto"):
    return read_numbers(column("7", *cells, "8"), 1, decimal).values[2:-1].tolist()


@pytest.mark.parametrize(
    ("cell", "value"),
    {
        "1,234.5": 1234.5,
        "1.234,5": 1234.5,
        "1 234,5": 1234.5,
        "1\u202f234": 1234,
        "1'234.50": 1234.5,
        "1’234’567": 1234567,
        "12,34,567": 1234567,
        "1.234.567": 1234567,
        "0,123": 0.123,
        "0.123": 0.123,
        "1234,567": 1234.567,
        ".5": 0.5,
        "5.": 5,
        "1,5E+03": 1500,
        "1e-4": 1e-4,
        "$2.1 B": 2.1e9,
        "$950M": 9.5e8,
        "£1.1bn": 1.1e9,
        "12k": 12000,
        "2,5 Mio. €": 2.5e6,
        "₹3 crore": 3e7,
        "USD 40": 40,
        "40 EUR": 40,
        "R$ 1.234,50": 1234.5,
        "Fr. 120.–": 120,
        "120,- €": 120,
        "(1,234.50)": -1234.5,
        "$(12)": -12,
        "($12)": -12,
        "-$12": -12,
        "−12": -12,
        "12-": -12,
        "+12": 12,
        "120*": 120,
        "120²": 120,
        "120[3]": 120,
        "120 # revised": 120,
        "'120": 120,
        "１２３．５": 123.5,
    }.items(),
)
def test_written_forms(cell, value):
    assert read(cell) == [value]


@pytest.mark.parametrize(
    "cell",
    [
        "C12",
        "<5",
        "10-20",
        "1,23,4",
        "1.2.3",
        "12 34",
        "2020-01-02",
        "1/2",
        "12:30",
        "nan",
        "inf",
        "1_000",
        "5 dead",
        "(5",
    ],
)
def test_text_is_not_mined_for_digits(cell):
    assert math.isnan(read(cell)[0])


@pytest.mark.parametrize(("cell", "point", "comma"), [("1.234", 1.234, 1234), ("1,234", 1234, 1.234)])
def test_an_ambiguous_number_is_a_question(cell, point, comma):
    table = column("950", cell)
    with pytest.raises(Question, match=f'(?s)row 3 holds "{cell}".*--decimal'):
        take_sample(table)
    assert take_sample(table, TableSettings(decimal="point")).values[1] == point
    assert take_sample(table, TableSettings(decimal="comma")).values[1] == comma


def test_one_clear_cell_settles_the_column_however_late_it_comes():
    assert read(*["1.234"] * 30_000, "2,5")[0] == 1234


def test_the_rest_of_the_file_settles_it_and_says_so(sample_of):
    sample = sample_of("a;b\n1.234;2,5\n950;3,5\n", "a")
    assert sample.values.tolist() == [1234, 950]
    assert "decimal comma" in sample.notes[0].text


def test_mixed_formats_are_read_only_where_each_cell_is_clear():
    assert read("1.5", "2,5") == [1.5, 2.5]
    with pytest.raises(Question, match="--decimal"):
        take_sample(column("1.5", "2,5", "1,234"))


def test_a_unit_on_most_cells_is_ignored():
    sample = take_sample(column("12 m", "40 m", "7"))
    assert sample.values.tolist() == [12, 40, 7]
    assert '"m"' in sample.notes[0].text


@pytest.mark.parametrize("cells", [("$5", "€7"), ("5 kg", "6 kg", "7 g", "8 g"), ("950 kg", "40 kg", "2 bn")])
def test_mixed_units_are_refused(cells):
    with pytest.raises(InputError, match="mixes units: row 2"):
        take_sample(column(*cells))


@fuzz
@given(
    st.lists(st.decimals(0, 10**13, places=2), min_size=1, max_size=5),
    st.sampled_from([(".", ""), (".", ","), (".", "'"), (",", ""), (",", "."), (",", " "), (",", "\u00a0")]),
    st.sampled_from([("{}", 1), ("${}", 1), (" {} €", 1), ("({})", -1), ("-{}", -1), ("${} B", 10**9), ("{}k", 1000)]),
)
def test_formatted_numbers_come_back_exactly(numbers, marks, dress):
    cells = [dress[0].format(f"{number:,}".translate({ord("."): marks[0], ord(","): marks[1]})) for number in numbers]
    assert read(*cells) == [float(number * Decimal(dress[1])) for number in numbers]


@fuzz
@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1, max_size=5))
def test_floats_come_back_exactly(numbers):
    assert read(*map(repr, numbers), decimal="point") == numbers


@fuzz
@given(
    st.lists(st.text("0019.,' -+()eE$€kMB%²٣．\v\x01\0\u00a0", max_size=9), min_size=1, max_size=8),
    st.sampled_from(["auto", "point", "comma"]),
)
def test_any_cells_are_read_or_refused(cells, decimal):
    with suppress(InputError):
        read(*cells, decimal=decimal)


@fuzz
@given(st.lists(st.sampled_from([*'12 ,;\t"#-a', "\n", "\n", "\n", "3.5", "1,234", "Total", "2020"])).map("".join))
def test_any_text_gives_a_sample_or_a_message(text):
    with suppress(InputError):
        assert (take_sample(read_pasted(text), TableSettings(column="1")).values > 0).all()


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (("950 m", "40 m", "2 bn"), [950e6, 40e6, 2e9]),
        (("950 m", "2.5 b"), [950e6, 2.5e9]),
        (("1.5 b", "2.5 b", "4 b"), [1.5e9, 2.5e9, 4e9]),
        (("12.5", "7.5 b", "30.5 p", "4.5 ep"), [12.5, 7.5, 30.5, 4.5]),
        (("12.5", "7.5 b"), [12.5, 7.5]),
        (("12.5 (1)", "7.5 (p)"), [12.5, 7.5]),
        (("0.125D+03", "2D-01"), [125, 0.2]),
        (("950", "1.234", "120", "20.829", "761"), [950, 1234, 120, 20829, 761]),
        (("$1,234", "$20,829"), [1234, 20829]),
    ],
)
def test_the_column_settles_what_one_cell_cannot(cells, values):
    assert read(*cells) == values


@pytest.mark.parametrize("top", ["5000+", ">5000", ">= $5000", "≥5k"])
def test_a_top_code_is_a_capped_value(top):
    sample = take_sample(column("120", top, "700"))
    assert (sample.values.tolist(), sample.censored.tolist()) == ([120, 5000, 700], [False, True, False])
    assert "capped" in sample.notes[0].text


@pytest.mark.parametrize("cell", ["2.1 GB", "########", "10-20"])
def test_text_that_may_be_a_large_number_is_pointed_out(cell):
    assert f'row 3 holds "{cell}"' in take_sample(column("120", cell, "700", "80")).notes[0].text


def test_a_month_says_nothing_about_decimals(sample_of):
    with pytest.raises(Question, match="--decimal"):
        sample_of("Monat;Betrag\n01.2020;1.234\n11.2020;20.829\n", "Betrag")


@pytest.mark.parametrize("mark", ".,")
def test_long_plain_columns_are_cast_directly_but_checked_like_short_ones(sample_of, monkeypatch, mark):
    monkeypatch.setattr("planner.table.formats.delimited._BLOCK_BYTES", 2000)
    lines = ["paid", *[f"2{mark}5"] * 1000, *[f"1{mark}234", "7"] * 2000, "n/a", *["8"] * 2000]
    assert sample_of("\n".join(lines)).values.tolist() == [2.5] * 1000 + [1.234, 7] * 2000 + [8] * 2000
    lines = ["paid", *[f"2{mark}5"] * 1000, *[f"1{mark}234"] * 5, *["7"] * 4000, f"3{'.,'.replace(mark, '')}5"]
    with pytest.raises(Question, match="row 1002"):
        sample_of("\n".join(lines))

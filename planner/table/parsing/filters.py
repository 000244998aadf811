"""Filters on the rows, such as line=fire or date>=2015."""

import re
from collections.abc import Sequence

import numpy as np

from planner.base.errors import InputError
from planner.table.cells.kinds import year_of_date
from planner.table.cells.table import Table
from planner.table.parsing.categories import entry_key, read_kinds
from planner.table.parsing.columns import find_column, first_cells, heading_words
from planner.table.parsing.dates import dates_of, is_dated, read_dates
from planner.table.parsing.numbers import read_numbers
from planner.table.questions import quoted, short_listing
from planner.table.sample import Mask
from planner.table.settings import Filter

_HEADS_TIME = re.compile(r"(.* )?(year|yr|[acfpu]y|\w*jahr|ann[eé]e|año|date|datum|period|era|wave|season)")
_A_YEAR = re.compile(r"(?i) *([a-z]y ?|q\d )?(19|20)\d\d(?!\d)")
_BOUNDS = {">=": np.greater_equal, "<=": np.less_equal}


def matching_rows(table: Table, conditions: Sequence[str], decimal: str = "auto") -> Mask:
    """The values that are given for one column are alternatives. A year also matches its dates."""
    wanted: dict[tuple[int, bool], list[str]] = {}
    kept = np.ones(table.height, np.bool_)
    for rule in map(Filter.parse, conditions):
        if rule.sign in _BOUNDS:
            kept &= _within(table, rule, decimal)
        else:
            wanted.setdefault((find_column(table, rule.column), rule.sign == "!="), []).append(rule.value)
    for (column, negated), values in wanted.items():
        kinds = read_kinds(table, column)
        pairs = zip(kinds.cells, kinds.names, strict=True)
        keys = [{entry_key(cell), entry_key(name), str(year_of_date(name) or name)} for cell, name in pairs]
        for value in values:
            if not any(entry_key(value) in found for found in keys):
                seen = short_listing([*map(quoted, dict.fromkeys(first_cells(table, column)))])
                raise InputError(f"{table.describe(column)} never holds {quoted(value)}. It starts with {seen}.")
        chosen = set(map(entry_key, values))
        kept &= np.array([found.isdisjoint(chosen) == negated for found in keys])[kinds.codes]
    return kept


def _within(table: Table, rule: Filter, decimal: str) -> Mask:
    """A year or a month is a bound as a whole."""
    column, bound, compare = find_column(table, rule.column), dates_of([rule.value], "year"), _BOUNDS[rule.sign]
    found: Mask
    if is_dated(table, column) and not np.isnat(bound.days[0]):
        days = read_dates(table, column, np.zeros(table.height, np.bool_), []).days
        unit = "M8[Y]" if bound.resolution == "year" else "M8[M]" if rule.value.count("-") == 1 else "M8[D]"
        found = compare(days.astype(unit), bound.days.astype(unit))
    elif column in table.layout.numeric and re.fullmatch(r"\s*-?\d+(\.\d+)?(e\d+)?\s*", rule.value):
        numbers = [read_numbers(file, place, decimal).values for file, place, _ in table.parts(column)]
        found = compare(np.concatenate(numbers), float(rule.value))
    else:
        raise InputError(f"{quoted(''.join(rule))} needs numbers or dates, and a bound such as 2.5 or 2015.")
    return found


def is_about_time(table: Table, condition: str, dates: int) -> bool:
    """Whether a filter chooses the period, and not a kind of row."""
    name, sign, value = Filter.parse(condition)
    column = find_column(table, name)
    names_a_year = sign not in _BOUNDS and _A_YEAR.match(value)
    return column == dates or bool(_HEADS_TIME.fullmatch(heading_words(table, column)) or names_a_year)

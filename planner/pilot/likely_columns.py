"""Columns that seem to hold survey weights or dates, so that a user who has not named them can be told."""

import re

from planner.table.parsing.cell_kinds import is_year, year_of_date
from planner.table.parsing.columns import first_cells, heading_words, value_columns
from planner.table.table import Table

_MOST_COLUMNS = 60
_WEIGHTS = re.compile(r"(.* )?(weights?|wgt|wt|gewicht)")
_YEARS = re.compile(r"(.* )?(year|jahr)")


def likely_columns(table: Table) -> dict[str, str]:
    """The first for each of the settings "weights" and "dates"."""
    found: dict[str, str] = {}
    for column in range(min(len(table.columns), _MOST_COLUMNS) if len(table.columns) > 1 else 0):
        if role := _role_of(table, column):
            found.setdefault(role, table.name_for(column))
    return found


def _role_of(table: Table, column: int) -> str:
    heading, cells = heading_words(table, column), first_cells(table, column)
    if _WEIGHTS.fullmatch(heading):
        return "weights"
    dated = 2 * sum(bool(is_year(cell) or year_of_date(cell)) for cell in cells) > len(cells)
    return "dates" if (dated or _YEARS.fullmatch(heading)) and column not in value_columns(table) else ""

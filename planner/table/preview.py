"""What a window shows of a table, so that the user can check the reading and answer its questions."""

import re
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from planner.base.errors import InputError
from planner.table.cells.kinds import year_of_date
from planner.table.cells.table import Table
from planner.table.parsing.categories import read_kinds
from planner.table.parsing.columns import find_column, first_cells, only_value_column
from planner.table.parsing.dates import is_dated, time_column
from planner.table.sample import Reason
from planner.table.screening.screen import ROW_DOUBTS, Screening
from planner.table.settings import DataFile, TableSettings

_MOST_FILTER_VALUES = 500
_HEADINGS = {
    "weights": r"(?i)weight|wgt|wt$|gewicht",
    "frequencies": r"(?i)freq|count|^n$",
    "shares": r"(?i)share|above|top|perc|frac|%",
    "latest": r"(?i)lag|dev|valu",
}


def one_line(text: str, longest: int = 80) -> str:
    shown = " ".join(text[: 4 * longest].split())
    return f"{shown[: longest - 1]}…" if len(shown) > longest else shown


def dates_name(table: Table) -> str | None:
    """The name of the column that seems to hold dates, as a setting names it."""
    column = time_column(table) if len(table.columns) > 1 else None
    return None if column is None else table.name_for(column)


class Reading:
    """A table's columns, as a form offers them."""

    def __init__(self, table: Table, files: tuple[DataFile, ...]) -> None:
        self.table, self.files = table, files
        self.columns = tuple(map(one_line, table.columns))
        self.dates = dates_name(table)
        self._filter_values: dict[str, list[str]] = {}
        self._only: int | None = None
        with suppress(InputError):
            self._only = only_value_column(table)

    def place(self, name: str | None) -> int | None:
        with suppress(InputError):
            return None if name is None else find_column(self.table, name)
        return None

    def guess(self, role: str, values: str | None, taken: str | None = None) -> str | None:
        """A column to start from, beside that of the `values` and one that is `taken`."""
        numeric, columns = self.table.layout.numeric[:60], range(min(len(self.columns), 60))
        if role == "tally":
            return self.table.name_for(min(columns, key=numeric.__contains__))
        named = [at for at in numeric if role in _HEADINGS and re.search(_HEADINGS[role], self.columns[at])]
        dated = [at for at in columns if role == "latest" and self.table.name_for(at) == self.dates]
        free = [at for at in (columns if role == "clusters" else [*dated, *numeric[::-1]]) if at != self._only]
        found = (at for at in (*named, *free) if at not in (self.place(values), self.place(taken)))
        return next(map(self.table.name_for, found), None) if len(columns) > 1 else None

    def is_ordered(self, name: str) -> bool:
        return (place := self.place(name)) is not None and (
            place in self.table.layout.numeric or is_dated(self.table, place)
        )

    def first_value(self, column: int) -> str:
        cell = next(iter(first_cells(self.table, column)), "")
        return str(year_of_date(cell) or cell.strip())

    def list_filter_values(self, settings: TableSettings) -> None:
        """It goes through whole columns, so it is not for the GUI thread."""
        for name in {rule.column for rule in settings.filters} - self._filter_values.keys():
            with suppress(InputError):  # the pipeline says what is wrong with the filter
                names = read_kinds(self.table, find_column(self.table, name)).names
                values = dict.fromkeys(str(year_of_date(value) or value) for value in names[1:] if value)
                self._filter_values[name] = sorted(list(values)[:_MOST_FILTER_VALUES])

    def filter_values(self, name: str) -> list[str]:
        return self._filter_values.get(name, [])


class PreviewRow(NamedTuple):
    row: int  # from 1
    cells: tuple[str, ...]
    role: str  # "title", "header" or "data"


class LargeValue(NamedTuple):
    row: int  # from 1
    value: float
    label: str
    used: bool  # its tick box
    total: bool  # it was taken for a total
    unclear: bool  # the user has still to say whether it counts


def first_rows(table: Table, data_rows: int = 20) -> tuple[PreviewRow, ...]:
    """The filled rows above the data, and the first of the data."""
    layout, width = table.layout, len(table.columns)
    above = sum(at < layout.first_data for at in table.grid.head)
    return tuple(
        PreviewRow(
            at + 1,
            tuple(cell.strip() for cell in [*row, *[""] * width][:width]),
            "data" if at >= layout.first_data else "header" if at in layout.header_rows else "title",
        )
        for at, row in list(table.grid.head.items())[: above + data_rows]
    )


def largest_values(screening: Screening, settings: TableSettings, how_many: int = 20) -> tuple[LargeValue, ...]:
    """Largest first. Totals and unticked rows stay in the list, and rows still in question join it."""
    values, found, used = screening.values, screening.ledger.reasons, screening.ledger_after(settings).used()
    listed = (found != Reason.IGNORED.value) & (found != Reason.FILTERED.value) & (not settings.tally)
    rows = np.flatnonzero((values > 0) & np.isfinite(values) & listed)
    if len(rows) > how_many:
        rows = rows[np.argpartition(values[rows], -how_many)[-how_many:]]
    unclear = {row for kind in ROW_DOUBTS for row in screening.unanswered(kind, used, settings)}
    shown = sorted({*rows.tolist(), *sorted(unclear)[:how_many]}, key=lambda row: (-values[row], row))
    totals = found == Reason.TOTAL.value
    return tuple(
        LargeValue(
            row + 1, float(values[row]), screening.label(row), bool(used[row]), bool(totals[row]), row in unclear
        )
        for row in shown
    )

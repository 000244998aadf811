"""The rows of the user's table, as lists to look over."""

from collections.abc import Iterator
from functools import partial
from weakref import ref

import numpy as np

from planner.base.tabular import Cell, ResultTable
from planner.table.cells.table import Table
from planner.table.preview import first_rows, largest_values, one_line
from planner.table.sample import LeftOutRows, Reason
from planner.table.screening.screen import Screening
from planner.table.settings import TableSettings
from ui.pilot.outcome import Exhibit, RowList

_MOST_COLUMNS = 60
_LARGEST = 50
_MOST_FOR_EACH_REASON = 500
_LEFT_OUT_COLUMNS = ("In the fit", "Row", "Reason", "Cell")


def row_exhibits(
    table: Table, screening: Screening | None, settings: TableSettings, left_out: LeftOutRows | None
) -> dict[str, Exhibit]:
    """The lists of rows. Without `left_out`, as while a question is open, they hold what the values alone tell."""
    column = screening.column if screening else None
    found = {"first-rows": Exhibit((ref(table), column), partial(_first_rows, table, column))}
    if screening is not None:
        basis = ref(screening), settings.omit_rows, settings.keep_rows, settings.magnitudes, left_out
        if not settings.tally:
            found["largest"] = Exhibit(basis, partial(_largest, screening, settings, left_out))
        if left_out is None or len(left_out) or settings.keep_rows:
            found["left-out"] = Exhibit(basis, partial(_left_out, screening, settings, left_out))
    return found


def _first_rows(table: Table, column: int | None) -> RowList:
    lines: tuple[tuple[Cell, ...], ...] = tuple(
        (str(line.row), line.role, *(one_line(cell, 24) for cell in line.cells[:_MOST_COLUMNS]))
        for line in first_rows(table)
    )
    title = "First rows" if len(table.columns) <= _MOST_COLUMNS else f"First rows of the first {_MOST_COLUMNS} columns"
    headings = ("Row", "Read as", *(one_line(name, 24) for name in table.columns[:_MOST_COLUMNS]))
    if column is None:
        return RowList(ResultTable(title, headings, lines), "As they were understood.")
    return RowList(ResultTable(title, headings, lines), "The tinted column is fitted.", tinted=column + 2)


def _largest(screening: Screening, settings: TableSettings, left_out: LeftOutRows | None) -> RowList:
    left_out = screening.ledger_after(settings).account() if left_out is None else left_out
    lines: list[tuple[Cell, ...]] = []
    tickable = []
    for large in largest_values(screening, settings, _LARGEST):
        at = int(np.searchsorted(left_out.rows, large.row))
        reason = Reason(left_out.reasons[at]).words if at < len(left_out) and left_out.rows[at] == large.row else ""
        state = "unclear" if large.unclear else "yes" if not reason else "total" if large.total else "no"
        lines.append((state, str(large.row), one_line(large.label, 24), large.value))
        # A row that is ticked, yet lacks a weight, flag or group, is not brought back by a tick.
        tickable.append(None if large.used and reason else large.row)
    table = ResultTable("Largest values", ("In the fit", "Row", "Label", "Value"), tuple(lines))
    if screening.label_column is None:
        table = ResultTable(table.title, ("In the fit", "Row", "Value"), tuple(line[:2] + line[3:] for line in lines))
    return RowList(table, "Untick a total, or any value that does not belong.", tuple(tickable))


def _left_out(screening: Screening, settings: TableSettings, left_out: LeftOutRows | None) -> RowList:
    ledger = screening.ledger_after(settings)
    left_out, ticked = ledger.account() if left_out is None else left_out, ledger.used()
    # So many of each reason, or a million blanks would hide the one total.
    firsts = [rows[:_MOST_FOR_EACH_REASON] for rows in left_out.by_reason().values()]
    places = np.searchsorted(left_out.rows, np.sort(np.concatenate(firsts))) if firsts else np.empty(0, np.intp)
    shown = LeftOutRows(left_out.rows[places], left_out.reasons[places])
    rows = shown.rows.tolist()
    if_ticked = screening.ledger_after(settings.with_rows(rows, True)).used()
    tickable = tuple(row if if_ticked[row - 1] and not ticked[row - 1] else None for row in rows)
    lines = tuple(line for part in _lines(screening, shown) for line in part)
    caption = "Tick a box to bring its row back." if any(tickable) else "" if rows else "Nothing was left out."
    if len(shown) < len(left_out):
        caption = f"The first {_MOST_FOR_EACH_REASON} for each reason. Copy or Save gives all {len(left_out):,}."
    table = ResultTable("Left out", _LEFT_OUT_COLUMNS, lines)
    return RowList(table, caption, tickable, in_full=partial(_delimited, screening, left_out))


def _lines(screening: Screening, left_out: LeftOutRows) -> Iterator[tuple[tuple[Cell, ...], ...]]:
    for start in range(0, len(left_out), 20_000):
        part = LeftOutRows(left_out.rows[start : start + 20_000], left_out.reasons[start : start + 20_000])
        cells = screening.table.cells_at(part.rows - 1, screening.column)
        yield tuple(("no", str(row), why.words, one_line(cell)) for (row, why), cell in zip(part, cells, strict=True))


def _delimited(screening: Screening, left_out: LeftOutRows, separator: str) -> str:
    header = ResultTable("", _LEFT_OUT_COLUMNS, ()).delimited(separator)
    parts = (ResultTable("", _LEFT_OUT_COLUMNS, lines).delimited(separator) for lines in _lines(screening, left_out))
    return header + "".join(part.removeprefix(header) for part in parts)

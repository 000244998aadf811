"""What a window shows of a table, so that the user can check the reading and answer its questions."""

from typing import NamedTuple

import numpy as np

from planner.table.sample import Reason
from planner.table.screening.screen import ROW_DOUBTS, Screening
from planner.table.settings import TableSettings
from planner.table.table import Table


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

"""From a table and the user's choices to the sample that is fitted."""

import numpy as np

from planner.base.errors import InputError
from planner.base.formatting import count, listing
from planner.base.progress import Progress, no_progress, stage
from planner.table.categories import NEITHER, groups_among, read_flags, read_groups
from planner.table.columns import find_column, only_value_column
from planner.table.left_out import LeftOutRows, Reason
from planner.table.notes import reading_notes
from planner.table.numbers import read_numbers
from planner.table.sample import Sample
from planner.table.screening import Screening, screen_column
from planner.table.table import Table


def take_sample(
    table: Table,
    column: str | None = None,
    *,
    by: str | None = None,
    weights: str | None = None,
    censored: str | None = None,
    decimal: str = "auto",
    omit_rows: frozenset[int] = frozenset(),
    keep_rows: frozenset[int] = frozenset(),
    progress: Progress = no_progress,
) -> Sample:
    """Columns go by name or by position from 1, and rows by their number from 1."""
    taken = [find_column(table, name) for name in (by, weights, censored) if name is not None]
    place = only_value_column(table, taken) if column is None else find_column(table, column)
    screened = 1 / (1 + len(taken) / 2)
    return sample_from(
        screen_column(table, place, decimal, stage(progress, 0, screened)),
        by=by,
        weights=weights,
        censored=censored,
        omit_rows=omit_rows,
        keep_rows=keep_rows,
        progress=stage(progress, screened, 1),
    )


def sample_from(
    screening: Screening,
    *,
    by: str | None = None,
    weights: str | None = None,
    censored: str | None = None,
    omit_rows: frozenset[int] = frozenset(),
    keep_rows: frozenset[int] = frozenset(),
    progress: Progress = no_progress,
) -> Sample:
    """The second half of `take_sample`, for a window that keeps the screening while the user ticks rows."""
    table, ledger = screening.table, screening.ledger_after(omit_rows, keep_rows)
    if question := screening.question(ledger.used(), keep_rows):
        raise question
    weighting = flags = groups = None
    if weights is not None:
        weighting = read_numbers(table, _other_column(screening, weights), screening.decimal, stage(progress, 0, 0.5))
        if weighting.question:
            raise weighting.question
        ledger.leave_out(~(np.isfinite(weighting.values) & (weighting.values > 0)), Reason.WEIGHT)
    if censored is not None:
        flags = read_flags(table, _other_column(screening, censored), ledger.used(), stage(progress, 0.5, 0.75))
        ledger.leave_out(flags == NEITHER, Reason.FLAG)
    if by is not None:
        groups = read_groups(table, _other_column(screening, by), ledger.used(), stage(progress, 0.75, 1))
        ledger.leave_out(groups.codes == NEITHER, Reason.GROUP)
    used, left_out = ledger.used(), ledger.account()
    if not used.any():
        raise _nothing_usable(screening, left_out)
    capped = screening.numbers.at_least[used] | (False if flags is None else flags[used] == 1)
    progress(1)
    return Sample(
        screening.numbers.values[used],
        np.flatnonzero(used) + 1,
        left_out,
        weights=None if weighting is None else weighting.values[used],
        censored=capped if flags is not None or capped.any() else None,
        groups=None if groups is None else groups_among(groups, used),
        source=table.source,
        column=table.columns[screening.column],
        notes=(*reading_notes(screening, ledger), *(groups.notes if groups else ())),
    )


def _other_column(screening: Screening, name: str) -> int:
    column = find_column(screening.table, name)
    if column == screening.column:
        raise InputError(
            f"{screening.table.describe(column)} holds the values, so it cannot also hold their groups, weights or "
            "flags. Choose another column."
        )
    return column


def _nothing_usable(screening: Screening, left_out: LeftOutRows) -> InputError:
    table, column = screening.table, screening.column
    if not left_out:
        return InputError(f"{table.describe(column)} holds no values. Choose another column or file.")
    reasons = listing([f"{count(len(rows), 'row')} ({words})" for words, rows in left_out.by_reason().items()])
    mend = "another column" if screening.decimal == "auto" else "another column or number format"
    return InputError(
        f"{table.describe(column)} has no positive number that can be used. Left out: {reasons}; "
        f"{table.quote(left_out[0].row - 1, column)}. Choose {mend}."
    )

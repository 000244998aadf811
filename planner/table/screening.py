"""Going through one column to see which rows are usable. Doubts are recorded here, not raised."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from planner.base.arrays import Floats
from planner.base.errors import InputError
from planner.base.progress import Progress, no_progress, stage
from planner.table.cell_kinds import is_year
from planner.table.columns import first_cells, label_column, value_columns
from planner.table.grid import TYPED, Mask
from planner.table.left_out import Ledger, Reason
from planner.table.number_forms import form_of
from planner.table.numbers import Numbers, read_numbers
from planner.table.questions import NumberFormatQuestion, Question, RowQuestion, quoted, short_listing
from planner.table.row_labels import Label, comment_rows, read_labels
from planner.table.sums import Places
from planner.table.table import Table
from planner.table.totals import Totals, find_totals

_MOST_WITNESS_COLUMNS = 4
_TOP_CODE = re.compile(r"(?i)\d|top.?cod|or more|and over|or above")


@dataclass(frozen=True, eq=False)
class Screening:
    """All the slow work on a column. The user's ticks are applied to it afterwards, which is quick."""

    table: Table
    column: int
    decimal: str  # as it was asked for
    numbers: Numbers
    ledger: Ledger  # before any tick
    totals: Totals
    misaligned: Places  # rows whose cells may not stand under their headings
    year_titles: Places  # a first row that may be a heading in digits
    format_question: NumberFormatQuestion | None
    label_column: int | None

    def ledger_after(self, omit_rows: frozenset[int], keep_rows: frozenset[int]) -> Ledger:
        height = self.table.grid.height
        if outside := sorted(row for row in omit_rows | keep_rows if not 1 <= row <= height):
            raise InputError(f"There is no row {outside[0]}. The table's rows run from 1 to {height}.")
        if both := sorted(omit_rows & keep_rows):
            raise InputError(f"Row {both[0]} is both left out and kept. Choose one of the two.")
        ledger = Ledger(height)
        ledger.reasons[:] = self.ledger.reasons
        kept = np.array(sorted(keep_rows), np.intp) - 1
        guessed = np.isin(ledger.reasons[kept], (Reason.TOTAL, Reason.HEADING, Reason.COMMENT, Reason.CODE))
        ledger.reasons[kept[guessed]] = Reason.USED
        ledger.reasons[np.array(sorted(omit_rows), np.intp) - 1] = Reason.UNTICKED
        values = self.numbers.values
        ledger.leave_out(np.isnan(values), Reason.TEXT)
        ledger.leave_out(values == 0, Reason.ZERO)
        ledger.leave_out(values < 0, Reason.NEGATIVE)
        ledger.leave_out(np.isinf(values), Reason.TOO_LARGE)
        return ledger

    def question(self, used: Mask, keep_rows: frozenset[int]) -> Question | None:
        """The first doubt that the user has not yet answered."""
        if self.format_question:
            return self.format_question
        if rows := _unanswered(self.misaligned, used, keep_rows):
            return RowQuestion(
                f"Row {rows[0]} has more or fewer cells than the header, so a cell may be split in two or missing. "
                f"Put such cells in quotes, or save the file with semicolons or tabs. Otherwise {_choice(rows)}",
                rows,
            )
        if rows := _unanswered(self.year_titles, used, keep_rows):
            year = self.table.grid.cell(rows[0] - 1, self.column).strip()
            return RowQuestion(
                f"Row {rows[0]} ({year}) may be a year that heads the list. Either {_choice(rows)}", rows
            )
        if rows := _unanswered(self.totals.unclear, used, keep_rows):
            cells = filter(None, (self.label(rows[0] - 1), self.table.grid.cell(rows[0] - 1, self.column)))
            return RowQuestion(
                f"Row {rows[0]} ({', '.join(map(quoted, cells))}) may be a total or another summary, which would "
                f"distort the fit. Either {_choice(rows)}",
                rows,
            )
        return None

    def unanswered(self, used: Mask, keep_rows: frozenset[int]) -> tuple[int, ...]:
        return _unanswered(
            np.unique(np.concatenate([self.misaligned, self.year_titles, self.totals.unclear])), used, keep_rows
        )

    def label(self, row: int) -> str:
        return "" if self.label_column is None else self.table.grid.cell(row, self.label_column)


def _unanswered(doubtful: Places, used: Mask, keep_rows: frozenset[int]) -> tuple[int, ...]:
    return tuple(row for row in (doubtful[used[doubtful]] + 1).tolist() if row not in keep_rows)


def _choice(rows: tuple[int, ...]) -> str:
    if len(rows) == 1:
        return f"leave it out (--omit-rows {rows[0]}) or keep it (--keep-rows {rows[0]})."
    return (
        f"leave out (--omit-rows) or keep (--keep-rows) each of the {len(rows):,} such rows: {short_listing(rows, 30)}."
    )


def screen_column(table: Table, column: int, decimal: str = "auto", progress: Progress = no_progress) -> Screening:
    grid = table.grid
    numbers = read_numbers(table, column, decimal, stage(progress, 0, 0.7))
    is_number = ~np.isnan(numbers.values)
    ledger = Ledger(grid.height)
    above = slice(table.layout.first_data)
    ledger.reasons[above] = np.where(is_number[above], Reason.HEADING, Reason.IGNORED)
    ledger.leave_out(comment_rows(grid, lambda _: progress(0.7)), Reason.COMMENT)
    lacking = numbers.blank if table.has_cases else grid.filled_rows(numbers.blank, stage(progress, 0.7, 0.75))
    ledger.leave_out(lacking, Reason.BLANK)
    ledger.leave_out(numbers.blank, Reason.IGNORED)
    if column in table.value_labels:
        ledger.leave_out(_labelled_codes(numbers.values, table.value_labels[column]), Reason.CODE)

    records = ledger.used() & is_number
    labels, names = read_labels(grid, records, stage(progress, 0.75, 0.85)), label_column(table, column)
    if names is not None:
        labels.kinds[~grid.filled(names, stage(progress, 0.85, 0.9)) & (labels.kinds == 0)] = Label.MISSING

    def other_columns() -> Iterator[Floats]:
        for other in value_columns(table, [column])[:_MOST_WITNESS_COLUMNS]:
            with suppress(InputError):
                yield read_numbers(table, other, decimal, lambda _: progress(0.9)).values

    totals = find_totals(numbers.values, records, numbers.blank, labels, names is not None, other_columns)
    ledger.reasons[totals.sure] = Reason.TOTAL
    progress(1)
    question = _lone_column_question(table, decimal) or numbers.question
    misaligned = np.union1d(_overfull_rows(table), _underfull_rows(table, column))
    return Screening(
        table, column, decimal, numbers, ledger, totals, misaligned, _year_titles(table, column), question, names
    )


def _labelled_codes(values: Floats, labels: Mapping[str, str]) -> Mask:
    """Surveys store "Don't know" as a number above all real ones. A label such as "500 or more" is an amount."""
    codes = [float(code) for code, label in labels.items() if code.startswith(TYPED) and not _TOP_CODE.search(label)]
    labelled = np.isin(values, codes)
    above: Mask = labelled & (values > values.max(where=~labelled & ~np.isnan(values), initial=0))
    return above


def _lone_column_question(table: Table, decimal: str) -> NumberFormatQuestion | None:
    if not table.commas_may_separate or decimal != "auto":
        return None
    split = (at for at, cells in table.grid.head.items() if re.search(r"\d,\d", cells[0]))
    row = next(split, table.layout.first_data)
    form = form_of(table.grid.cell(row, 0))
    thousands = ", or decimal point if it marks thousands" if form and form.point else ""
    mend = f"Choose the decimal comma (--decimal comma){thousands}" if form else "If one, remove the text before each"
    return NumberFormatQuestion(
        f"The comma is ambiguous: {table.quote(row, 0)}, which may be one number or two. {mend}. "
        "If there are two columns, choose the comma as separator (--separator comma).",
        (row + 1,),
    )


def _year_titles(table: Table, column: int) -> Places:
    """A bare year on top of a headless list in which nothing else is written like it."""
    cells, layout = first_cells(table, column), table.layout
    is_title = len(layout.names) == 1 and not layout.header_rows and len(cells) > 5 and is_year(cells[0])
    stands_out = not any(re.fullmatch(r"\s*\d{1,5}\s*", cell) for cell in cells[1:])
    return np.array([layout.first_data] if is_title and stands_out else [], np.intp)


def _overfull_rows(table: Table) -> Places:
    """An unquoted 1,234 in a comma-separated line would otherwise be read as 1."""
    length = table.layout.header_length
    if table.separator not in (",", " ") or not 0 < length < table.grid.width:
        return np.empty(0, np.intp)
    rows = [
        block.start + at
        for block in table.grid.blocks
        if len(block.columns) > length
        for at in np.flatnonzero(block.filled(length)).tolist()
    ]
    return np.array(rows, np.intp)


def _underfull_rows(table: Table, column: int) -> Places:
    """Between spaces, an empty cell leaves no trace, and the cells after it move left."""
    last = table.layout.header_length - 1
    if table.separator != " " or column == 0 or last not in table.layout.numeric:
        return np.empty(0, np.intp)
    return np.flatnonzero(~table.grid.filled(last))

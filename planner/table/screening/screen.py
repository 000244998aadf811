"""Going through one column to see which rows are usable. Doubts are recorded here, not raised."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa

from planner.base.arrays import Floats
from planner.base.errors import InputError
from planner.base.progress import Progress, no_progress, stage
from planner.table.cells.grid import is_blank, is_filled, rows_where
from planner.table.cells.kinds import COMMENT, is_words, is_year
from planner.table.cells.number_forms import form_of
from planner.table.cells.table import Table
from planner.table.parsing.categories import NEITHER, identifiers
from planner.table.parsing.columns import find_column, first_cells, label_column, only_value_column, value_columns
from planner.table.parsing.filters import matching_rows
from planner.table.parsing.numbers import COMMA, POINT, Numbers, read_numbers
from planner.table.questions import Question, Reply, plain_answer, quoted, short_listing
from planner.table.sample import Ledger, Mask, Note, Places, Reason
from planner.table.screening.countries import find_aggregates
from planner.table.screening.meaning import (
    cluster_questions,
    currency_questions,
    meaning_questions,
    named_edges_question,
)
from planner.table.screening.row_labels import Label, read_labels
from planner.table.screening.totals import find_totals
from planner.table.settings import TableSettings

_MOST_WITNESS_COLUMNS = 4
_PROBED, _PROBED_IN_FULL = 10_000, 200_000
_TWO_COLUMNS = Reply("Two columns", {"separator": "comma"})
_TOP_CODE = re.compile(r"(?i)\d|top.?cod|or more|and over|or above")
_GUESSED = (Reason.TOTAL, Reason.HEADING, Reason.COMMENT, Reason.CODE, Reason.AGGREGATE)
ROW_DOUBTS = {
    "misaligned": "has more or fewer cells than the header, so a cell may be split in two or missing. Put such cells "
    "in quotes, or save the file with semicolons or tabs",
    "year-title": "may be a year that heads the list",
    "total": "may be a total or another summary, which would distort the fit",
}


@dataclass(frozen=True, eq=False)
class Screening:
    """All the slow work on a column. The user's ticks and answers are applied to it afterwards, which is quick."""

    table: Table
    column: int
    values: Floats  # for every row; with the sign turned, if losses are wanted
    ledger: Ledger  # before any tick
    marked: dict[str, Places]  # for ROW_DOUBTS, "odd" values, "lower-bound" and "stated" totals
    questions: list[Question]
    notes: list[Note]
    label_column: int | None = None
    named_clusters: list[Question] = field(default_factory=list)  # asked if the values themselves show none

    def ledger_after(self, settings: TableSettings) -> Ledger:
        if outside := [row for row in settings.omit_rows + settings.keep_rows if not 1 <= row <= len(self.values)]:
            raise InputError(f"There is no row {outside[0]}. The table's rows run from 1 to {len(self.values)}.")
        if both := set(settings.omit_rows).intersection(settings.keep_rows):
            raise InputError(f"Row {min(both)} is both left out and kept. Choose one of the two.")
        ledger, kept = Ledger(self.ledger.reasons.copy()), np.array(settings.keep_rows, np.intp) - 1
        if settings.missing:
            ledger.leave_out(np.isin(self.values, settings.missing), Reason.CODE)
        ledger.reasons[kept[np.isin(ledger.reasons[kept], _GUESSED)]] = Reason.USED
        ledger.reasons[np.array(settings.omit_rows, np.intp) - 1] = Reason.UNTICKED
        odd, values = self.marked["odd"], self.values[self.marked["odd"]]
        ledger.leave_out(odd[np.isnan(values)], Reason.TEXT)
        if not settings.magnitudes:
            ledger.leave_out(odd[values == 0], Reason.ZERO)
            ledger.leave_out(odd[values < 0], Reason.GAIN if settings.turns_sign else Reason.NEGATIVE)
        ledger.leave_out(odd[np.isinf(values)], Reason.TOO_LARGE)
        return ledger

    def unanswered(self, kind: str, used: Mask, settings: TableSettings) -> list[int]:
        rows = self.marked.get(kind, np.empty(0, np.intp))
        return [*map(int, rows[used[rows] & ~np.isin(rows + 1, settings.keep_rows)])]

    def label(self, row: int) -> str:
        with suppress(InputError):  # a pooled file may lack the column
            return "" if self.label_column is None else self.table.cell(row, self.label_column)
        return ""


def screen(table: Table, settings: TableSettings, progress: Progress = no_progress) -> Screening:
    name = settings.tally[0] if settings.tally else settings.column
    taken = [find_column(table, other) for other in settings.other_columns]
    column = find_column(table, name) if name is not None else _only_column(table, settings, taken)
    unwanted = np.flatnonzero(~matching_rows(table, settings.where, settings.decimal) if settings.where else [])
    parts = []
    for file, place, span in table.parts(column):
        own = unwanted[(unwanted >= span.start) & (unwanted < span.stop)] - span.start
        step = stage(progress, span.start / table.height, span.stop / table.height)
        parts.append(_screen_file(file, place, own, settings, step))
    whole = parts[0] if len(parts) == 1 else _joined(table, parts)
    if not settings.tally:
        whole.questions.extend(currency_questions(table, column, whole.ledger))
        whole.named_clusters.extend(cluster_questions(table, column, whole.values, whole.ledger))
    return whole


def screen_numbers(table: Table, values: Floats, settings: TableSettings) -> Screening:
    """Screens a script's array, in which nothing is a heading, a comment or a total."""
    values, ledger = -values if settings.turns_sign else values, Ledger(np.zeros(values.size, np.uint8))
    ledger.leave_out(np.isnan(values), Reason.BLANK)
    marked = {"odd": _odd_rows(values), "lower-bound": np.empty(0, np.intp)}
    return Screening(table, 0, values, ledger, marked, [], [])


def _only_column(table: Table, settings: TableSettings, taken: list[int]) -> int:
    """Of an edge list, neither column is to be fitted, so the question about degrees comes first."""
    try:
        return only_value_column(table, taken)
    except Question as which:
        if len(table.columns) > 3 or "edges" in settings.plain:
            raise
        asked = screen(table, which.answers[0].apply(settings)).questions
        raise next((question for question in asked if question.kind == "edges"), which) from None
    except InputError as none:
        raise (None if "edges" in settings.plain else named_edges_question(table)) or none from None


def _joined(table: Table, parts: list[Screening]) -> Screening:
    starts = [(part, span.start) for part, (_, _, span) in zip(parts, table.parts(parts[0].column), strict=True)]
    for part, start in starts:
        for question in part.questions:
            question.rows = tuple(row + start for row in question.rows)
    return replace(
        parts[0],
        table=table,
        values=np.concatenate([part.values for part in parts]),
        ledger=Ledger(np.concatenate([part.ledger.reasons for part in parts])),
        marked={kind: np.concatenate([part.marked[kind] + at for part, at in starts]) for kind in parts[0].marked},
        questions=[question for part in parts for question in part.questions],
        notes=[Note(kind, f"{part.table.source}: {text}") for part in parts for kind, text in part.notes],
    )


def _screen_file(file: Table, column: int, unwanted: Places, settings: TableSettings, progress: Progress) -> Screening:
    grid, first_data = file.grid, file.layout.first_data
    if settings.tally:
        numbers = Numbers(np.where(identifiers(file.entries(column)) == NEITHER, np.nan, 1))
    else:
        numbers = read_numbers(file, column, settings.decimal, stage(progress, 0, 0.7))
    values, ledger = -numbers.values if settings.turns_sign else numbers.values, Ledger(np.zeros(grid.height, np.uint8))
    if settings.logarithms:
        with np.errstate(over="ignore"):
            values = (np.e if settings.logarithms == "e" else float(settings.logarithms)) ** values
    odd = _odd_rows(values)
    unread = odd[np.isnan(values[odd])]
    stored = not pa.types.is_string(grid.columns[column].type)
    blank = unread if stored else unread[rows_where(is_blank, grid.take(unread, column))]
    empty = blank[:0] if file.has_cases else grid.empty_rows(blank)
    no_number = np.isnan(values[:first_data]) | bool(settings.tally)
    ledger.reasons[:first_data] = np.where(no_number, Reason.IGNORED, Reason.HEADING)
    ledger.leave_out(empty, Reason.IGNORED)
    ledger.leave_out(unwanted, Reason.FILTERED)
    probed = _probed_rows(values, unread)
    if not file.has_cases:
        comments = grid.search(0, f"^(?:{COMMENT.pattern})", probed, lambda _: progress(0.7))
        ledger.leave_out(comments, Reason.COMMENT)
    ledger.leave_out(blank, Reason.BLANK)
    if column in file.value_labels and not settings.tally:
        ledger.leave_out(_labelled_codes(values, file.value_labels[column]), Reason.CODE)
    questions = [question for question in (_lone_column_question(file, settings), numbers.question) if question]
    marked = {"odd": odd, "lower-bound": numbers.lower_bounds, "misaligned": _misaligned_rows(file, column)}
    notes = [*numbers.notes, *_layout_notes(file, column, values, empty)]
    found = Screening(file, column, values, ledger, marked, questions, notes, label_column(file, column))
    if not settings.tally:
        breaks = blank[ledger.reasons[blank] != Reason.FILTERED]
        _screen_meaning(found, breaks, probed, settings, stage(progress, 0.7, 1))
    return found


def _odd_rows(values: Floats) -> Places:
    """Those without a positive, finite value. They are few, so later steps need not pass over the whole column."""
    return np.flatnonzero(~((values > 0) & (values < np.inf)))


def _probed_rows(values: Floats, unread: Places) -> Places:
    """Those in which comments and totals are first looked for: of a long table, its ends and its largest values."""
    if values.size <= _PROBED_IN_FULL:
        return np.arange(values.size)
    some = np.sort(np.nan_to_num(values[:: values.size // 10_000]))
    largest = np.flatnonzero(values > some[-1 - _PROBED * some.size // values.size])
    ends = np.arange(-_PROBED // 10, _PROBED // 10) % values.size
    return np.unique(np.concatenate((largest[:_PROBED_IN_FULL], ends, unread[:_PROBED])))


def _screen_meaning(
    found: Screening, breaks: Places, probed: Places, settings: TableSettings, progress: Progress
) -> None:
    """Adds the aggregates, the totals and the questions about what the rows are."""
    file, column, values, ledger = found.table, found.column, found.values, found.ledger
    records, odd = ledger.used(), found.marked["odd"]
    records[odd] &= np.isfinite(values[odd])
    aggregates, groups = find_aggregates(file, records)
    if settings.countries_only:
        ledger.reasons[aggregates], records[aggregates] = Reason.AGGREGATE, False
    kinds = read_labels(file.grid, values, records, found.label_column, probed, stage(progress, 0, 0.6))

    def other_columns() -> Iterator[Floats]:
        for other in value_columns(file, [column])[:_MOST_WITNESS_COLUMNS]:
            with suppress(InputError):
                yield read_numbers(file, other, settings.decimal, lambda _: progress(0.6)).values

    named = found.label_column is not None
    amounts = records.copy()
    amounts[odd[values[odd] == 0]] = False  # zeros are no parts of a sum
    totals, unclear = find_totals(values, amounts, breaks, kinds, named, other_columns())
    progress(0.9)
    ledger.reasons[totals], records[totals] = Reason.TOTAL, False
    stated = np.append(totals, unclear[kinds[unclear] == Label.TOTAL])
    found.marked.update(total=unclear, stated=stated)
    found.marked["year-title"] = np.array([file.layout.first_data] if _has_year_title(file, column) else [], np.intp)
    if records[aggregates].any():
        names, rows = short_listing([*map(quoted, groups)], 6), (aggregates + 1).tolist()
        text = f"Some rows are not countries but look like aggregates of them: {names}."
        only = Reply("Use the countries only", {"countries_only": True})
        found.questions.append(Question("aggregates", text, [only, plain_answer("aggregates", "Keep them all")], rows))
    found.questions.extend(meaning_questions(file, column, values, records, settings.decimal))
    progress(1)


def _layout_notes(file: Table, column: int, values: Floats, empty: Places) -> Iterator[Note]:
    if len(file.sheets) > 1:
        yield Note("sheet", f"{quoted(file.sheet)} was read, of the {len(file.sheets)} tables in the file.")
    if file.layout.has_row_names:
        yield Note("row-names", "The header is one cell short, so the first column was taken for row names.")
    # Text in this column, after an empty row and just above more numbers.
    rows = empty[(empty >= file.layout.first_data) & (empty < file.height - 2)] + 1
    rows = rows[np.isnan(values[rows]) & ~np.isnan(values[rows + 1])][:50]
    if heads := [row + 1 for row, cell in zip(rows, file.cells_at(rows, column), strict=True) if is_words(cell)]:
        yield Note("second-table", f"Row {heads[0]} may head a second table. Its values were read with those above.")


def _labelled_codes(values: Floats, labels: Mapping[str, str]) -> Mask:
    """Surveys store "Don't know" as a number above all real ones. A label such as "500 or more" is an amount."""
    codes = [float(code) for code, label in labels.items() if code.isdecimal() and not _TOP_CODE.search(label)]
    labelled = np.isin(values, codes)
    above: Mask = labelled & (values > values.max(where=~labelled & ~np.isnan(values), initial=0))
    return above


def _lone_column_question(file: Table, settings: TableSettings) -> Question | None:
    if not file.commas_may_separate or settings.decimal != "auto":
        return None
    row = next((at for at, cells in file.grid.head.items() if re.search(r"\d,\d", cells[0])), file.layout.first_data)
    form = form_of(file.cell(row, 0))
    text = f"The comma is ambiguous: {file.quote(row, 0)}, which may be one number or two."
    if not form:
        return Question("decimal", f"{text} If one, remove the text before each.", [_TWO_COLUMNS])
    return Question("decimal", text, [COMMA, POINT, _TWO_COLUMNS] if form.point else [COMMA, _TWO_COLUMNS])


def _has_year_title(file: Table, column: int) -> bool:
    """A bare year on top of a column in which nothing else is written like it."""
    cells = first_cells(file, column)
    on_top = len(cells) > 5 and not file.has_cases and cells[0].strip() == file.cell(file.layout.first_data, column)
    return on_top and is_year(cells[0]) and not any(re.fullmatch(r"\s*\d{1,5}\s*", cell) for cell in cells[1:])


def _misaligned_rows(file: Table, column: int) -> Places:
    """An unquoted 1,234 would be read as 1. Between spaces, the cells after an empty one move left."""
    length, rows = file.layout.header_length, np.empty(0, np.intp)
    if file.separator in (",", " ") and 0 < length < file.grid.width:
        rows = rows_where(is_filled, file.grid.columns[length])
    if file.separator == " " and column > 0 and length - 1 in file.layout.numeric:
        rows = np.union1d(rows, rows_where(is_blank, file.grid.columns[length - 1]))
    return rows

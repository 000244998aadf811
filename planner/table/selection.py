"""From a table and the user's settings to the sample that is fitted."""

import re
from collections.abc import Iterator
from itertools import compress
from typing import Any

import numpy as np
import pyarrow as pa

from planner.base.arrays import Floats
from planner.base.errors import InputError
from planner.base.formatting import count, listing, number
from planner.base.progress import Progress, no_progress, stage
from planner.table.parsing.categories import (
    NEITHER,
    identifiers,
    is_about_time,
    matching_rows,
    read_flags,
    read_groups,
    renumbered,
)
from planner.table.parsing.columns import find_column
from planner.table.parsing.dates import Dates, read_dates
from planner.table.parsing.numbers import read_numbers
from planner.table.period import NO_TIME, Period
from planner.table.questions import Answer, Question, plain_answer, quoted
from planner.table.sample import (
    Everyone,
    Groups,
    Ledger,
    LeftOutRows,
    Mask,
    Note,
    Places,
    Reason,
    Rows,
    Sample,
    as_index,
)
from planner.table.screening.dating import period_of, settle_dates
from planner.table.screening.missing_codes import ask_about_codes
from planner.table.screening.screen import ROW_DOUBTS, Screening, screen
from planner.table.settings import TableSettings
from planner.table.table import Table

_AS_FOUND = TableSettings()
_NEARLY_A_NUMBER = re.compile(r"[^\w<]*\d.{0,15}|#{3,}")  # a spreadsheet shows ### for a number too wide
_FEWEST_TO_COMPARE = 10
_IN_THE_PERIOD = (Reason.USED, Reason.ZERO, Reason.NEGATIVE, Reason.GAIN, Reason.CODE, Reason.FILTERED)


def take_sample(table: Table, settings: TableSettings = _AS_FOUND, progress: Progress = no_progress) -> Sample:
    screened = 1 / (1 + len(settings.roles) / 2)
    return sample_from(screen(table, settings, stage(progress, 0, screened)), settings, stage(progress, screened, 1))


def sample_from(screening: Screening, settings: TableSettings, progress: Progress = no_progress) -> Sample:
    """The second half of `take_sample`, for a window that keeps the screening while the user ticks and answers."""
    table, ledger, notes = screening.table, screening.ledger_after(settings), list(screening.notes)
    if question := next(_open_questions(screening, settings, used := ledger.used()), None):
        raise question
    if settings.tally and (settings.roles or settings.losses or settings.magnitudes or settings.logarithms):
        raise InputError("A tally counts the rows as they are. Leave out the other columns, losses and magnitudes.")
    if settings.logarithms and (settings.losses or settings.magnitudes):
        raise InputError("cannot go with losses or magnitudes. Choose one of them.", ("logarithms",))
    beside: dict[str, Any] = {}
    for at, (role, name) in enumerate(settings.roles.items()):
        progress(at / len(settings.roles))
        if (column := find_column(table, name)) == screening.column:
            raise InputError(
                f"{table.describe(column)} holds the values, so it cannot also be their {role}. Choose another."
            )
        beside[role] = _read_role(role, table, column, ledger, settings.decimal, notes)
        used = ledger.used()
    period, gaps, dates = None, NO_TIME, beside.pop("dates", None)
    if dates and used.any():
        beside["years"], period, gaps = _dated(table, settings, dates, ledger)
        beside["days"] = np.where(beside["years"] == dates.years, dates.days, np.datetime64("NaT", "D"))
        used = ledger.used()
    if not used.any():
        raise _nothing_usable(screening, ledger, settings)
    if settings.where and (filtered := np.count_nonzero(ledger.reasons == Reason.FILTERED.value)):
        notes.append(Note("filter", f"The filter set aside {count(int(filtered), 'row')}."))
    if settings.tally:
        return _tally(table, settings, ledger, notes)
    index, left_out = as_index(used), ledger.account()
    values, rows = screening.values[index], np.arange(1, len(used) + 1, dtype=np.int32)[index]
    notes += _doubtful_rows(screening, left_out, used)
    if len(values) >= _FEWEST_TO_COMPARE and not (settings.magnitudes or settings.frequencies):
        notes += _doubtful_largest(table, values, rows)
    own = {role: cells[used] for role, cells in beside.items() if role not in ("by", "strata")}
    capped, bounds = None, screening.marked["lower-bound"]
    if "censored" in own or "limits" in own or used[bounds].any():
        capped = np.isin(rows, bounds + 1) | (own.get("censored", 0) == 1) | (values >= own.get("limits", np.inf))
    if (capped is None or not capped[values.argmax()]) and not (settings.magnitudes or "codes" in settings.plain):
        ask_about_codes(values, rows)
    if base := settings.logarithms:
        notes.append(Note("logarithms", f"Each value x was fitted as {base}^x, so the scale is an amount."))
    if settings.dates and settings.undated == "spread":
        notes.append(Note("undated", "Rows with no true date were spread over the years as the others are."))
    groups = None
    if "by" in beside:
        present, codes = renumbered(beside["by"].codes[used])
        groups = Groups(tuple(beside["by"].names[at] for at in present), codes)
    progress(1)
    return Sample(
        values,
        rows,
        left_out,
        weights=own.get("weights"),
        censored=capped,
        groups=groups,
        source=table.source,
        column=table.columns[screening.column],
        notes=tuple(notes),
        frequencies=own["frequencies"].astype(np.int64) if "frequencies" in own else None,
        limits=own.get("limits"),
        clusters=renumbered(own["clusters"])[1] if "clusters" in own else None,
        years=own.get("years"),
        days=own.get("days"),
        resolution=dates.resolution if dates else "year",
        period=period,
        gaps=gaps,
        magnitudes=settings.magnitudes,
        everyone=_everyone(screening.values, beside, ledger),
    )


def _with_nothing(ledger: Ledger) -> Mask:
    return np.isin(ledger.reasons, (Reason.USED, Reason.ZERO, Reason.NEGATIVE))


def _everyone(values: Floats, beside: dict[str, Any], ledger: Ledger) -> Everyone | None:
    """A zero or a debt counts if it has all that the other rows have."""
    columns = {role: beside[role] for role in ("weights", "frequencies", "clusters", "strata", "by") if role in beside}
    rows = _with_nothing(ledger) & np.isfinite(values)
    if columns.keys() <= {"frequencies", "by"} and np.array_equal(rows, ledger.used()):
        return None
    for role, column in columns.items():
        is_amount = role in ("weights", "frequencies")
        rows &= np.isfinite(column) & (column > 0) if is_amount else getattr(column, "codes", column) != NEITHER
    return Everyone(values, groups=columns.pop("by", None), **columns).part(rows)


def _dated(table: Table, settings: TableSettings, dates: Dates, ledger: Ledger) -> tuple[Places, Period, Period]:
    """The period is the file's, as a line of business may have years with no claim. Only filters on time cut it."""
    column, covered = find_column(table, settings.dates or ""), np.isin(ledger.reasons, _IN_THE_PERIOD)
    years = dates.years
    absent = np.unique(years[ledger.reasons == Reason.BLANK.value]).tolist()
    if on_time := [condition for condition in settings.where if is_about_time(table, condition, column)]:
        chosen = matching_rows(table, on_time)
        covered, absent = covered & chosen, absent + np.unique(years[~chosen]).tolist()
    files = [span for _, _, span in table.parts(column)]
    years = settle_dates(years, ledger.used(), covered, files, settings, table.place)
    ledger.leave_out(years == NEITHER, Reason.DATE)
    return years, *period_of(years[covered], dates._replace(days=dates.days[covered]), absent)


def _open_questions(screening: Screening, settings: TableSettings, used: Mask) -> Iterator[Question]:
    table = screening.table
    settled = {
        "frequencies": settings.frequencies or settings.weights,
        "limits": settings.limits or settings.censored,
        "clusters": settings.clusters,
        "magnitudes": settings.magnitudes or settings.logarithms,
        "logarithms": settings.magnitudes or settings.logarithms,
        "returns": settings.losses or settings.magnitudes,
    }
    for question in screening.questions:
        ticked = question.rows and not any(used[row - 1] for row in {*question.rows} - {*settings.keep_rows})
        if not (question.kind in settings.plain or settled.get(question.kind) or ticked):
            yield question
    for kind, doubt in ROW_DOUBTS.items():
        if rows := screening.unanswered(kind, used, settings):
            cells = filter(None, (screening.label(rows[0]), table.cell(rows[0], screening.column)))
            text = f"R{table.place(rows[0])[1:]} ({', '.join(map(quoted, cells))}) {doubt}."
            text += f" There are {len(rows):,} such rows." if len(rows) > 1 else ""
            shown = tuple(row + 1 for row in rows)
            answers = Answer("Leave out", {"omit_rows": shown}), Answer("Keep as data", {"keep_rows": shown})
            yield Question(kind, text, answers, shown)
    if "over-total" not in settings.plain:
        for _, _, span in table.parts(screening.column):
            yield from _over_total(screening, used, span)


def _over_total(screening: Screening, used: Mask, span: slice) -> Iterator[Question]:
    stated = [int(row) for row in screening.marked.get("stated", ()) if span.start <= row < span.stop and not used[row]]
    if len(stated) != 1:
        return
    rows = span.start + np.flatnonzero(used[span])
    values, total = screening.values[span], screening.values[stated[0]]
    negative = values.sum(where=(values < 0) & np.isfinite(values))  # left out, but part of the total
    parts = np.sort(screening.values[rows])
    if len(rows) > 2 and parts[-1] <= total * (1 + 1e-9) and (times := (parts.sum() + negative) / total) > 1.02:
        fitting = int(np.searchsorted(np.cumsum(parts) + negative, 1.002 * total))
        largest = tuple((rows[screening.values[rows] > parts[max(fitting, 1) - 1]] + 1).tolist())
        text = (
            f"The values add up to {number(times, 3)} times the total in {screening.table.place(stated[0])}, "
            "so subtotals may be among them. Leave out each one."
        )
        exact = largest and abs(parts[:fitting].sum() + negative - total) < 0.002 * total
        answers = [Answer(f"Leave out the {len(largest)} largest", {"omit_rows": largest})] if exact else []
        yield Question("over-total", text, [*answers, plain_answer("over-total", "Keep them all")], [stated[0] + 1])


def _read_role(role: str, table: Table, column: int, ledger: Ledger, decimal: str, notes: list[Note]) -> Any:
    """A column beside the values. Rows that lack what it should hold are left out."""
    if role in ("by", "strata"):
        groups = read_groups(table, column, ledger.used() if role == "by" else _with_nothing(ledger), notes)
        ledger.leave_out(groups.codes == NEITHER, Reason.GROUP if role == "by" else Reason.STRATUM)
        return groups
    if role == "dates":
        return read_dates(table, column, ledger.used(), notes)
    if role == "clusters":
        codes, reason = identifiers(table.entries(column)), Reason.CLUSTER
    elif role == "censored":
        codes, reason = read_flags(table, column, ledger.used()), Reason.FLAG
    else:
        return _read_amounts(role, table, column, ledger, decimal)
    ledger.leave_out(codes == NEITHER, reason)
    return codes


def _read_amounts(role: str, table: Table, column: int, ledger: Ledger, decimal: str) -> Floats:
    parts = [read_numbers(file, place, decimal) for file, place, _ in table.parts(column)]
    if question := next((part.question for part in parts if part.question), None):
        raise question
    values = np.concatenate([part.values for part in parts])
    usable = np.isfinite(values) & (values > 0)
    if role == "limits":
        if not usable[ledger.used()].any():
            raise InputError(f"{table.describe(column)} holds no limits. Choose a column of positive numbers.")
        return np.where(usable, values, np.inf)
    ledger.leave_out(~usable, Reason.WEIGHT if role == "weights" else Reason.FREQUENCY)
    if role == "frequencies" and (wrong := ledger.used() & ((values != np.round(values)) | (values > 1e12))).any():
        raise InputError(
            f"{table.describe(column)} holds no frequencies: {table.quote(int(wrong.argmax()), column)}. "
            "They must be whole numbers up to 10¹², not shares."
        )
    return values


def _tally(table: Table, settings: TableSettings, ledger: Ledger, notes: list[Note]) -> Sample:
    """Each value has the row in which its entry first occurs."""
    columns, used = list(dict.fromkeys(find_column(table, name) for name in settings.tally)), ledger.used()
    chunks = [chunk for column in columns for chunk in table.entries(column).filter(used).chunks]
    codes = identifiers(pa.chunked_array(chunks))
    first = np.flatnonzero(np.diff(np.maximum.accumulate(codes), prepend=NEITHER))
    values = np.bincount(codes[codes != NEITHER])[codes[first]].astype(np.float64)
    rows = np.flatnonzero(used)[first % used.sum()] + 1
    if settings.header is None and table.layout.header_rows and not table.layout.numeric:
        notes.append(Note("header", f"{quoted(table.columns[columns[0]])} was taken for a heading, and not counted."))
    name = f"Tally of {listing([table.columns[column] for column in columns])}"
    return Sample(values, rows, ledger.account(), source=table.source, column=name, notes=tuple(notes), tallied=True)


def _doubtful_rows(screening: Screening, left_out: LeftOutRows, used: Mask) -> Iterator[Note]:
    table, column = screening.table, screening.column
    # The one value in gigabytes among megabytes is the largest, so leaving it out is not harmless.
    texts = left_out.rows[left_out.reasons == Reason.TEXT.value][:50] - 1
    if near := [*compress(texts, map(_NEARLY_A_NUMBER.fullmatch, table.cells_at(texts, column)))]:
        text = f"Some text that was left out may stand for a number: {table.quote(near[0], column)}."
        yield Note("unread", f"{text} Write it like the other values, above all if it is large.")
    if bounds := [row for row in screening.marked["lower-bound"] if used[row]]:
        example = f"{count(len(bounds), 'value')} ({table.quote(bounds[0], column)})"
        yield Note("lower-bound", f"Taken as capped, for being written as a lower bound: {example}.")


def _doubtful_largest(table: Table, values: Floats, rows: Rows) -> Iterator[Note]:
    """Signs that are too weak for a question, as true heavy tails show them too."""
    top = values.argmax()
    largest, place = values[top], table.place(rows[top] - 1)
    if re.fullmatch(r"9{5,}", f"{largest:.0f}"):
        yield Note("nines", f"The largest value, in {place}, is all nines. Leave out any code for a missing value.")
    elif largest < 1e290 and values.sum() < 2 * largest:
        text = f"R{place[1:]} holds more than all the other rows together."
        yield Note("outweighs", f"{text} Leave it out if it is a total, or a code for a missing value.")


def _nothing_usable(screening: Screening, ledger: Ledger, settings: TableSettings) -> InputError:
    table, column, left_out = screening.table, screening.column, ledger.account()
    if not left_out:
        mend = "another filter" if settings.where else "another column or file"
        return InputError(f"{table.describe(column)} holds no values. Choose {mend}.")
    reasons = listing([f"{count(len(rows), 'row')} ({why.words})" for why, rows in left_out.by_reason().items()])
    mend = "another column" if settings.decimal == "auto" else "another column or number format"
    return InputError(
        f"{table.describe(column)} has no {'negative' if settings.losses else 'positive'} number that can be used. "
        f"Left out: {reasons}; {table.quote(left_out.rows[0] - 1, column)}. Choose {mend}."
    )

"""From a table and the user's settings to the sample that is fitted."""

from typing import Any

import numpy as np
import pyarrow as pa

from planner.base.arrays import Floats
from planner.base.errors import InputError
from planner.base.formatting import count, listing
from planner.base.progress import Progress, no_progress, stage
from planner.table.cells.table import Table
from planner.table.parsing.categories import NEITHER, identifiers, joint_codes, renumbered
from planner.table.parsing.columns import find_column
from planner.table.parsing.dates import Dates, read_dates, time_column
from planner.table.parsing.filters import is_about_time, matching_rows
from planner.table.parsing.roles import read_role, shares_above
from planner.table.period import NO_TIME, Period
from planner.table.questions import quoted
from planner.table.sample import Everyone, Groups, Ledger, Note, Places, Reason, Sample, as_index
from planner.table.screening.dating import period_of, settle_dates
from planner.table.screening.doubts import (
    ask_about_codes,
    doubtful_largest,
    doubtful_rows,
    open_questions,
    row_questions,
)
from planner.table.screening.screen import Screening, screen
from planner.table.screening.series import are_latest, are_peaks, log_returns
from planner.table.settings import TableSettings

_AS_FOUND = TableSettings()
_FEWEST_TO_COMPARE = 10
_IN_THE_PERIOD = (Reason.USED, Reason.ZERO, Reason.NEGATIVE, Reason.GAIN, Reason.CODE, Reason.FILTERED)


def take_sample(table: Table, settings: TableSettings = _AS_FOUND, progress: Progress = no_progress) -> Sample:
    screened = 1 / (1 + len(settings.roles) / 2)
    return sample_from(screen(table, settings, stage(progress, 0, screened)), settings, stage(progress, screened, 1))


def sample_from(screening: Screening, settings: TableSettings, progress: Progress = no_progress) -> Sample:
    """The second half of `take_sample`, for a window that keeps the screening while the user ticks and answers."""
    table, ledger, notes = screening.table, screening.ledger_after(settings), list(screening.notes)
    _check_choices(settings)
    if question := next(open_questions(screening, settings, ledger.used()), None):
        raise question
    beside: dict[str, Any] = {}
    for at, (role, names) in enumerate(settings.roles.items()):
        progress(at / len(settings.roles))
        if screening.column in (columns := [find_column(table, name) for name in names]):
            held = f"{table.describe(screening.column)} holds the values"
            raise InputError(f"{held}, so it cannot also be their {role}. Choose another.")
        beside[role] = read_role(role, table, columns, ledger, settings.decimal, notes)
    if "clusters" in beside and "strata" in beside:  # no cluster spans two strata
        beside["clusters"] = joint_codes([beside["strata"].codes, beside["clusters"]])
    used, by = ledger.used(), beside["by"].codes if "by" in beside else None
    if not (settings.tally or settings.shares) and (
        question := next(filter(None, row_questions(screening, settings, used, by)), None)
    ):
        raise question
    period, gaps, dates = None, NO_TIME, beside.pop("dates", None)
    if dates and used.any():
        beside["years"], period, gaps = _dated(table, settings, dates, ledger)
        beside["days"] = np.where(beside["years"] == dates.years, dates.days, np.datetime64("NaT", "D"))
        used = ledger.used()
    every_value = screening.values
    if settings.is_thinned and used.any():
        every_value, used = _thinned(screening, settings, beside, ledger), ledger.used()
    if not used.any():
        raise _nothing_usable(screening, ledger, settings)
    if settings.where and (filtered := np.count_nonzero(ledger.reasons == Reason.FILTERED.value)):
        notes.append(Note("filter", f"The filter set aside {count(int(filtered), 'row')}."))
    if settings.tally:
        return _tally(table, settings, ledger, notes)
    index, left_out = as_index(used), ledger.account()
    values, rows = every_value[index], np.arange(1, len(used) + 1, dtype=np.int32)[index]
    if settings.shares:
        shares = shares_above(table, find_column(table, settings.shares), rows, values, beside["shares"][used])
        return Sample(
            values, rows, left_out, source=table.source, column=table.columns[screening.column], shares=shares
        )
    notes += doubtful_rows(screening, left_out, used)
    if len(values) >= _FEWEST_TO_COMPARE and not (settings.magnitudes or settings.frequencies):
        notes += doubtful_largest(table, values, rows)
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
        column="Log returns of " * settings.returns + table.columns[screening.column],
        notes=tuple(notes),
        frequencies=own["frequencies"].astype(np.int64) if "frequencies" in own else None,
        clusters=renumbered(own["clusters"])[1] if "clusters" in own else None,
        years=own.get("years"),
        days=own.get("days"),
        period=period,
        gaps=gaps,
        magnitudes=settings.magnitudes,
        everyone=None if settings.peaks or settings.returns else _everyone(every_value, beside, ledger),
    )


def _everyone(values: Floats, beside: dict[str, Any], ledger: Ledger) -> Everyone | None:
    """A zero or a debt counts if it has all that the other rows have."""
    columns = {role: beside[role] for role in ("weights", "frequencies", "clusters", "strata", "by") if role in beside}
    rows = ledger.with_nothing() & np.isfinite(values)
    if columns.keys() <= {"frequencies", "by"} and np.array_equal(rows, ledger.used()):
        return None
    for role, column in columns.items():
        is_amount = role in ("weights", "frequencies")
        rows &= np.isfinite(column) & (column > 0) if is_amount else getattr(column, "codes", column) != NEITHER
    numbers = np.arange(1, rows.size + 1, dtype=np.int32)
    return Everyone(values, groups=columns.pop("by", None), rows=numbers, **columns).part(rows)


def _dated(table: Table, settings: TableSettings, dates: Dates, ledger: Ledger) -> tuple[Places, Period, Period]:
    """The period is the file's, as a line of business may have years with no claim. Only filters on time cut it."""
    column, covered = find_column(table, settings.dates or ""), np.isin(ledger.reasons, _IN_THE_PERIOD)
    years = dates.years
    absent = np.unique(years[ledger.reasons == Reason.BLANK.value]).tolist()
    if on_time := [condition for condition in settings.where if is_about_time(table, condition, column)]:
        chosen = matching_rows(table, on_time, settings.decimal)
        covered, absent = covered & chosen, absent + np.unique(years[~chosen]).tolist()
    files = [span for _, _, span in table.parts(column)]
    years = settle_dates(years, ledger.used(), covered, files, settings, table.place)
    ledger.leave_out(years == NEITHER, Reason.DATE)
    return years, *period_of(years[covered], dates._replace(days=dates.days[covered]), absent)


def _thinned(screening: Screening, settings: TableSettings, beside: dict[str, Any], ledger: Ledger) -> Floats:
    """The values, once the ledger has only each series' returns or peaks, or each cluster's latest."""
    table, values, units = screening.table, screening.values, beside.pop("clusters", np.zeros(ledger.reasons.size, int))
    if settings.latest:  # which may be a zero
        rows = np.flatnonzero(ledger.with_nothing() & (units != NEITHER) & ~np.isnan(valued := beside.pop("latest")))
        ledger.reasons[rows[~are_latest(valued[rows], units[rows])]] = Reason.NOT_LATEST
        return values
    dates, time = None, time_column(table, screening.column, settings.dates)
    if time is not None:
        dates = read_dates(table, time, ledger.used(), [])
        ledger.leave_out(np.isnat(dates.days), Reason.DATE)

    def series() -> tuple[Places, Dates | None]:
        return (rows := np.flatnonzero(ledger.used())), dates and dates._replace(days=dates.days[rows])

    if settings.returns:
        (rows, own), values = series(), np.full(values.size, np.nan)
        values[rows] = log_returns(screening.values[rows], own, units[rows]) * (-1 if settings.losses else 1)
        ledger.leave_out(np.isnan(values), Reason.FIRST_PRICE)
        ledger.leave_out(values == 0, Reason.ZERO)
        ledger.leave_out(values < 0, Reason.GAIN if settings.losses else Reason.NEGATIVE)
    if settings.peaks and ledger.used().any():
        rows, own = series()
        peaks = are_peaks(values[rows], own, units[rows], settings.peaks, settings.tail_start)
        ledger.leave_out(rows[~peaks], Reason.NO_PEAK)
    return values


def _check_choices(settings: TableSettings) -> None:
    transformed = settings.losses or settings.magnitudes
    if settings.tally and (settings.roles or settings.logarithms or settings.is_thinned or transformed):
        raise InputError("A tally counts the rows as they are. Leave out the other columns, losses and magnitudes.")
    if settings.shares and (len(settings.roles) > 1 or settings.is_thinned or transformed):
        raise InputError("go with a column of thresholds alone. Leave out the other columns.", ("shares",))
    if settings.logarithms and transformed:
        raise InputError("cannot go with losses or magnitudes. Choose one of them.", ("logarithms",))
    if settings.returns and (settings.magnitudes or settings.limits):
        raise InputError("cannot go with magnitudes or limits. Choose one of them.", ("returns",))
    if settings.latest and (settings.peaks or settings.returns or not settings.clusters):
        raise InputError("needs clusters, such as the claim, and no peaks or returns.", ("latest",))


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

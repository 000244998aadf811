"""Rows that follow one another in time: whether large values come in runs, and how to make them independent."""

import re

import numpy as np

from planner.base.arrays import Floats
from planner.base.errors import InputError
from planner.table.parsing.categories import NEITHER, joint_codes
from planner.table.parsing.columns import heading_words
from planner.table.parsing.dates import Dates, time_column
from planner.table.questions import Question, Reply, plain_answer, quoted
from planner.table.sample import Mask, Places
from planner.table.screening.excerpt import Excerpt
from planner.table.settings import PEAK_DAYS, TableSettings

_HEADS_A_STEP = re.compile(r"mm|mo|month|week|dd?|day|doy|hh|hour|time ?(stamp|step)?|t")
_FAR = range(10, 20)  # lags beyond most runs, yet too short for a trend to show
_SHARES = (0.5, 0.1, 0.02)  # of the values that count as large
_FEWEST_LARGE = 15


def in_order(dates: Dates | None, series: Places) -> tuple[Places, Places]:
    """The places by series and date, and their times in days. Without dates, each row is a day."""
    places = np.arange(series.size)
    times = places if dates is None else dates.days.astype(np.intp)
    # Rows of one day keep the file's order, which may be the latest first.
    order = np.lexsort((places if np.sign(np.diff(times)).sum() >= 0 else -places, times, series))
    return order, times[order]


def log_returns(prices: Floats, dates: Dates | None, series: Places) -> Floats:
    """The log of each price over the one before; NaN for the first price of each series."""
    order, returns = in_order(dates, series)[0], np.full(prices.size, np.nan)
    follows = np.diff(series[order]) == 0
    returns[order[1:][follows]] = np.diff(np.log(prices[order]))[follows]
    return returns


def are_peaks(values: Floats, dates: Dates | None, series: Places, gap: int, scale: float | None) -> Mask:
    """Runs declustering (Coles 2001, section 5.3) from the scale up. Any peak is the largest within `gap` of it."""
    order, times = in_order(dates, series)
    steps = np.where(np.diff(series[order]) == 0, np.diff(times), gap + 1)
    if dates is not None and dates.resolution == "year" and not steps.all():
        raise InputError("needs dates to the day. Write them as 2024-03-31.", ("peaks",))
    times, ranks = np.append(0, steps.cumsum()), np.argsort(np.argsort(values[order], kind="stable"))
    windows = np.column_stack((np.searchsorted(times, times - gap), np.searchsorted(times, times + gap, "right")))
    peaks = ranks == np.maximum.reduceat(np.append(ranks, 0), windows.ravel())[::2]
    if scale is not None and (large := np.flatnonzero(values[order] >= scale)).size:
        starts = np.flatnonzero(np.append(True, np.diff(times[large]) > gap))
        peaks[large] = np.isin(ranks[large], np.maximum.reduceat(ranks[large], starts))
    found: Mask = peaks[np.argsort(order)]
    return found


def are_latest(valued: Floats, units: Places) -> Mask:
    order = np.lexsort((valued, units))
    return np.isin(np.arange(units.size), order[np.append(np.diff(units[order]) != 0, True)])


def series_column(excerpt: Excerpt, dates: Dates) -> int | None:
    """Where dates recur, the column that tells the series apart, such as a station or a ticker."""
    days = np.unique(dates.days, return_inverse=True)[1]
    for other in excerpt.others if days.max() < 0.8 * days.size else ():
        codes = excerpt.codes(other)
        if (
            NEITHER not in codes
            and 10 * codes.max() < codes.size
            and joint_codes([codes, days]).max() >= 0.99 * (days.size - 1)
        ):
            return other
    return None


def runs_question(excerpt: Excerpt, values: Floats, settings: TableSettings, dated_only: bool) -> Question | None:
    """The rows are taken in date order where each has a day of its own, and else as they stand."""
    table, changes = excerpt.table, dict[str, object]()
    time = time_column(table, excerpt.column, settings.dates)
    dates, series = None if time is None else excerpt.dates(time), np.zeros(values.size, np.intp)
    if time is not None and dates is not None and dates.resolution != "year":
        changes["dates"] = table.name_for(time)
        if (key := series_column(excerpt, dates)) is not None:
            series, changes["clusters"] = excerpt.codes(key), (table.name_for(key),)
    order, times = in_order(dates if changes else None, series)
    if is_timed := bool(changes) and np.mean(np.diff(times) != 0) > 0.8:
        gap = max(PEAK_DAYS, 2 * int(np.median(np.abs(np.diff(times)))))
    elif dated_only or _is_sorted(values) or not _may_be_a_series(excerpt, dates):
        return None
    else:
        order, series, gap = np.arange(values.size), 0 * series, PEAK_DAYS
    if not _come_in_runs(values[order], series[order]):
        return None
    changes = {key: value for key, value in changes.items() if value != getattr(settings, key)}
    answers = [Reply("Keep the peak of each run", {**changes, "peaks": gap})]
    if not (settings.magnitudes or settings.losses):
        answers.append(Reply("Prices: fit their falls", {**changes, "returns": True, "losses": True}))
        answers.append(Reply("Prices: fit their rises", {**changes, "returns": True}))
    text = f"The large values come in runs {'in time' if is_timed else 'of rows'}, as daily flows or prices do. "
    text += "Fitted as they are, one event would count many times."
    return Question("series", text, [*answers, plain_answer("series")])


def several_series_question(excerpt: Excerpt, settings: TableSettings) -> Question | None:
    time = time_column(excerpt.table, excerpt.column, settings.dates)
    dates = None if time is None else excerpt.dates(time)
    if dates is None or dates.resolution == "year" or (key := series_column(excerpt, dates)) is None:
        return None
    text = f"Each date recurs for the entries of {quoted(excerpt.table.columns[key])}. Is each a series of its own?"
    each = Reply("Yes, take each apart", {"clusters": (excerpt.table.name_for(key),)})
    return Question("series", text, [each, plain_answer("series", "No, they are one series")])


def _is_sorted(values: Floats) -> bool:
    """By size, perhaps within sections or by a related column."""
    steps = (np.sign(values[lag:] - values[:-lag]) for lag in (1, _FAR.start))
    return any(abs(signs.sum()) >= 0.6 * np.count_nonzero(signs) for signs in steps)


def _may_be_a_series(excerpt: Excerpt, dates: Dates | None) -> bool:
    """Neighbours in a list of towns or firms are often alike too, so a table must show that it runs through time."""
    if dates is not None:
        steps = np.sign(np.diff(dates.days.astype(np.intp)))
        return bool(abs(steps.sum()) == np.count_nonzero(steps))
    headings = [heading_words(excerpt.table, other) for other in excerpt.others]
    is_bare = len(headings) < 2 and {*excerpt.others} <= {*excerpt.table.layout.numeric}
    return is_bare or any(map(_HEADS_A_STEP.fullmatch, headings))


def _come_in_runs(values: Floats, series: Places) -> bool:
    """Whether neighbours differ much less than values some rows apart: a madogram of the large values' ranks."""
    ranks = np.searchsorted(np.sort(values), values) / values.size
    for share in _SHARES:
        excess = np.maximum(ranks - 1 + share, 0)
        if (large := np.count_nonzero(excess)) < _FEWEST_LARGE:
            break
        near, *far = (np.abs(excess[lag:] - excess[:-lag])[series[lag:] == series[:-lag]] for lag in (1, *_FAR))
        if np.count_nonzero(near) < _FEWEST_LARGE or (apart := np.concatenate(far)).size < near.size:
            continue
        # Of independent values the ratio is 1, with a standard error of about 0.6/√large.
        if near.mean() < apart.mean() * (1 - max(0.3, 2.5 / large**0.5)):
            return True
    return False

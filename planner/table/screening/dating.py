"""The time that dated rows cover, and the rows whose date is missing or stands for a missing one."""

import math
from collections.abc import Callable, Iterable

import numpy as np

from planner.base.arrays import floats
from planner.base.formatting import count
from planner.table.parsing.categories import NEITHER
from planner.table.parsing.dates import Dates
from planner.table.period import Period, Span, decimal_years
from planner.table.questions import Question, Reply, plain_answer
from planner.table.sample import Days, Mask, Places, Resolution
from planner.table.settings import TableSettings

_DAY = np.timedelta64(1, "D")
_BY_CHANCE = -math.log(0.02)
_SURPRISING = 12  # rows expected, where there are none


def _breaks(counts: Places) -> tuple[Places, Places]:
    """The years that have rows, and the places among them after which chance leaves no such gap."""
    years = np.flatnonzero(counts)
    gaps, span = np.diff(years) - 1, np.ptp(years) + 1
    return years, np.flatnonzero(-counts.sum() * np.log1p(-gaps / span) > _SURPRISING)


def _stray_years(dated: Places) -> set[int]:
    """Those cut off from the main run of years: with next to no rows, or alone and far away."""
    if not (counts := np.bincount(dated[dated != NEITHER])).size:
        return set()
    years, breaks = _breaks(counts)
    runs = np.split(years, breaks + 1)
    main = max(runs, key=lambda run: (len(run), counts[run].sum()))
    stray = set()
    for run in runs:
        is_far = len(run) == 1 and np.abs(main - run[0]).min() > 5
        if is_far or counts[run].sum() < 0.1 * np.median(counts[main]):
            stray.update(run.tolist())
    return stray


def settle_dates(
    years: Places,
    used: Mask,
    covered: Mask,
    files: Iterable[slice],
    settings: TableSettings,
    place: Callable[[int], str],
) -> Places:
    """Each row's year or NEITHER, once the user has said what becomes of undated rows. `covered` show the period."""
    settled = years.copy()
    if "dates" not in settings.plain and (among_all := _stray_years(years[covered])):
        for span in files:  # a file of one year is no stray, and nor is a late claim of another file's years
            stray = among_all & _stray_years(years[span][covered[span]])
            settled[span][np.isin(years[span], list(stray))] = NEITHER
    rows = np.flatnonzero(used & (settled == NEITHER))
    if settings.undated == "omit" or not 0 < rows.size < np.count_nonzero(used):
        return settled
    known, strays = settled[used & (settled != NEITHER)], rows[years[rows] != NEITHER]
    if settings.undated == "spread":  # in the years' own proportions, and regardless of the rows' order
        shares = (np.random.default_rng(0).permutation(rows.size) + 0.5) / rows.size
        settled[rows] = np.sort(known)[(shares * known.size).astype(np.intp)]
    elif strays.size or rows.size > max(1, 0.01 * known.size):
        answers = [Reply("Count in those years", {"undated": "spread"}), Reply("Leave out", {"undated": "omit"})]
        row, others = int((strays if strays.size else rows)[0]), count(rows.size - 1, "more row")
        text = f"is dated {years[row]}, which may be a placeholder or a slip" if strays.size else "has no date"
        text += f", and {others} may lack a true date" if rows.size > 1 else ""
        text = f"R{place(row)[1:]} {text}. The rest run from "
        text += f"{known.min()} to {known.max()}. Leaving out what belongs to those years lowers the yearly rate."
        answers += [plain_answer("dates", f"{years[row]} is right")] if strays.size else []
        raise Question("dates", text, answers, (rows + 1).tolist())
    return settled


def period_of(years: Places, dates: Dates, absent: Iterable[int]) -> tuple[Period, Period]:
    """The time that rows cover, and the years in it that are empty against the odds, and so may be missing.

    Years that are `absent` and have no rows are not covered.
    """
    counts = np.bincount(years[years != NEITHER])
    present, breaks = _breaks(counts)
    gaps = Period.of(
        (before + 1, after)
        for before, after in zip(present[breaks].tolist(), present[breaks + 1].tolist(), strict=True)
        if min(counts[before], counts[after]) * (after - before - 1) > _SURPRISING
    )
    period = Period.of_years(range(present[0], present[-1] + 1)) - Period.of_years({*absent} - {*present.tolist()})
    if dates.resolution != "year":
        period &= Period((_ends(dates.days[(years != NEITHER) & (years == dates.years)], dates.resolution),))
    return period, gaps & period


def _ends(days: Days, resolution: Resolution) -> Span:
    """Each is the roundest date, from a year's end to a month's, up to which chance could have left no rows."""
    first, per_day = days.min(), np.bincount((days - days.min()).astype(np.intp))
    if per_day.size == 1:  # one date may well stand for its year
        return -math.inf, math.inf
    times, before = decimal_years(first + np.arange(per_day.size).astype("m8[D]")), np.append(0, per_day.cumsum())
    months = days.max().astype("M8[M]") + np.timedelta64(3 if resolution == "quarter" else 1, "M")
    last = days.max() if resolution == "day" else months.astype("M8[D]") - _DAY
    start, end = decimal_years(np.array([first, last + _DAY])).tolist()

    def is_chance(low: float, high: float) -> bool:
        """By the same season of the years nearby, or by all rows if there are no such years."""
        others = floats([(low + by, high + by) for by in range(-5, 6) if start <= low + by < high + by <= end])
        others = others if others.size else floats([(start, end)])
        rows = np.diff(before[np.searchsorted(times, others)]).sum()
        return bool(rows * math.log1p((high - low) / np.diff(others).sum()) < _BY_CHANCE)

    steps, (first_month, last_month) = np.array([12, 6, 3, 1]), np.array([first, last], "M8[M]").astype(np.intp)
    starts = decimal_years((first_month // steps * steps).astype("M8[M]")).tolist()
    ends = decimal_years(((last_month // steps + 1) * steps).astype("M8[M]")).tolist()
    earliest = next((at for at in starts if is_chance(at, start)), start)
    return earliest, next((at for at in ends if is_chance(end, at)), end)

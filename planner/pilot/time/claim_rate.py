"""Dated claims: their amounts in the latest year's money, and their yearly rate with its basis."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import special

from planner.base.arrays import Floats, floats
from planner.base.errors import InputError
from planner.base.formatting import count, stated, stated_percent
from planner.table.questions import Answer, Question, short_listing

Years = NDArray[np.int64]

_CLEAR_BELOW = 0.01  # a p-value
_FEWEST_YEARS_FOR_TREND = 4
_RECENT_YEARS = 6
_NEGLIGIBLE = 0.01  # a scale this little below the complete amounts misses next to nothing


@dataclass(frozen=True, eq=False)
class Indexed:
    values: Floats
    year: int
    inflation: float
    complete_from: float  # below this, some year's claims were too small to be reported

    def require_complete(self, scale: float) -> None:
        if self.inflation and scale < (1 - _NEGLIGIBLE) * self.complete_from:
            decade = 10.0 ** (math.floor(math.log10(self.complete_from)) - 2)
            lowest = stated(math.ceil(self.complete_from / decade - 1e-9) * decade)
            raise InputError(
                f"In the money of {self.year}, some years report no claims below {lowest}, so a tail from "
                f"{stated(scale)} would miss claims. Choose a scale of at least {lowest}."
            )


def bring_to_latest_year(values: Floats, years: Years, inflation: float, latest: int | None = None) -> Indexed:
    if not -0.5 < inflation < 1:
        raise InputError(f"Inflation is a yearly rate from −50% to 100%, such as 0.03 for 3%, not {stated(inflation)}.")
    latest = int(years.max()) if latest is None else latest
    if abs(math.log1p(inflation)) * int(np.abs(latest - years).max()) > 50:
        raise InputError(
            f"Inflation of {stated_percent(inflation)} a year from {years.min()} to {latest} gives absurd amounts. "
            "Check the rate and the dates."
        )
    factors = floats((1 + inflation) ** (latest - years))
    indexed = values * factors
    # A reporting threshold that was never raised is highest, in today's money, where the factor is.
    complete_from = float(values.min() * factors.max())
    return Indexed(indexed, latest, inflation, _past_raised_thresholds(indexed, years, complete_from))


def _past_raised_thresholds(values: Floats, years: Years, start: float) -> float:
    """Moves the start up to any year's smallest claim that is too large to be chance."""
    values, places = values[values >= start], (years - years.min())[values >= start]
    sizes = np.bincount(places)
    smallest = np.full(sizes.size, np.inf)
    np.minimum.at(smallest, places, values)
    shares = 1 - np.searchsorted(np.sort(values), smallest[sizes > 0]) / values.size
    raised = special.xlogy(sizes[sizes > 0], shares) < math.log(0.001 / max(shares.size, 1))
    return float(smallest[sizes > 0][raised].max(initial=start))


@dataclass(frozen=True)
class YearlyRate:
    events_per_year: float  # for a plan: the current rate if the counts trend, and else the average
    rate_basis: int  # so many Poisson events would give a rate as precise
    held: int
    years: float
    first_year: int
    counts: tuple[int, ...]  # of each calendar year
    trend: float | None = None  # the yearly growth, if it is clear
    last_year_short: bool = False  # it has far fewer than the years before, and may not be fully reported
    gaps: tuple[int, ...] = ()  # the years between the first and last that are not covered

    @property
    def average(self) -> float:
        return self.held / self.years

    @property
    def last_year(self) -> int:
        return self.first_year + len(self.counts) - 1


def gap_question(gaps: Sequence[int], years: int) -> Question:
    """`years` is the length of the period, with its gaps."""
    is_run = len(gaps) > 2 and gaps[-1] - gaps[0] < len(gaps)
    named = f"{gaps[0]} to {gaps[-1]}" if is_run else short_listing(gaps, 6)
    answers = Answer("No, not covered", {"period": years - len(gaps)}), Answer("Yes, with no events", {"period": years})
    return Question("gap", f"There are no rows for {named}. Do the data cover that time?", answers)


def yearly_rate(
    tail_years: Years,
    period: tuple[int, int],
    frequencies: Years | None = None,
    span: float | None = None,
    gaps: Sequence[int] = (),
) -> YearlyRate:
    """`period` is the first and last calendar year. `span` is its length, if those years are not all whole.

    A shorter span leaves out years with no claim: first the `gaps`, which have no rows at all.
    """
    first, last = period
    if not tail_years.size or tail_years.min() < first or tail_years.max() > last:
        raise InputError(f"The claims' dates must lie from {first} to {last}. Check the period.")
    counts = floats(np.bincount(tail_years - first, frequencies, last - first + 1))
    years = float(counts.size if span is None else span)
    empty = sorted(np.flatnonzero(counts[1:-1] == 0) + 1, key=lambda place: first + place not in gaps)
    skipped = sorted(map(int, empty[: max(counts.size - math.ceil(years), 0)]))
    times = np.delete(np.arange(counts.size), skipped)
    if years <= max(times.size - 2, 0):
        raise InputError(
            f"The dates run from {first} to {last}, so they cover more than {count(max(times.size - 2, 0), 'year')}, "
            f"not {stated(years)}. Mend the period, or leave it out."
        )
    held = round(float(counts.sum()))
    # Where a shorter span is stated, the first and last years may be partial, and say nothing of a trend.
    times = times if years >= times.size else times[1:-1]
    whole = counts[times]
    rate, basis, trend = held / years, held / _extra_scatter(whole), _clear_trend(whole, times)
    if trend is not None:
        rate, basis = _current_rate(whole, times)
    shown, short = tuple(round(amount) for amount in counts.tolist()), span is None and _ends_short(counts)
    return YearlyRate(
        rate, max(round(basis), 1), held, years, first, shown, trend, short, tuple(first + at for at in skipped)
    )


class _Line(NamedTuple):
    """Poisson regression of the log rate on the year, with the last year as 0."""

    level: float
    slope: float
    covariance: Floats  # widened by the dispersion
    dispersion: float  # Pearson's, and at least 1


def _line(counts: Floats, times: Years) -> _Line:
    counts = counts + 0.5 / counts.size  # keeps the slope finite when one end has every claim
    design = np.stack((np.ones(counts.size), times - times[-1]), axis=1)
    coefficients = floats([math.log(counts.mean()), 0.0])
    for _ in range(100):
        means = np.exp(np.maximum(design @ coefficients, -200))
        information = design.T * means @ design
        step = np.linalg.solve(information, design.T @ (counts - means))
        coefficients += step / max(abs(step[0]), 1.0)
        if np.abs(step).max() < 1e-9:
            break
    dispersion = max(float(((counts - means) ** 2 / np.maximum(means, 0.5)).sum()) / (counts.size - 2), 1.0)
    level, slope = coefficients.tolist()
    return _Line(level, slope, floats(dispersion * np.linalg.inv(information)), dispersion)


def _clear_trend(counts: Floats, times: Years) -> float | None:
    if counts.size < _FEWEST_YEARS_FOR_TREND or not counts.any():
        return None
    line = _line(counts, times)
    t = abs(line.slope) / math.sqrt(line.covariance[1, 1])
    # The scatter is estimated only where it passes Poisson's.
    p_value = 2 * (special.stdtr(counts.size - 2, -t) if line.dispersion > 1 else special.ndtr(-t))
    return math.expm1(line.slope) if p_value < _CLEAR_BELOW else None


def _current_rate(counts: Floats, times: Years) -> tuple[float, float]:
    """The recent years' line at the last of them. Its error also holds a year's scatter, and a year more of trend."""
    line = _line(counts[-_RECENT_YEARS:], times[-_RECENT_YEARS:])
    rate = math.exp(line.level)
    level_variance, slope_variance = np.diag(line.covariance).tolist()
    return rate, 1 / (level_variance + (line.dispersion - 1) / rate + max(line.slope**2 - slope_variance, 0.0))


def _extra_scatter(counts: Floats) -> float:
    """How many times Poisson's variance the counts have, if that is clearly more than once."""
    if counts.size < 2 or not counts.any():
        return 1.0
    pearson = float(counts.size * counts.var() / counts.mean())
    return pearson / (counts.size - 1) if special.chdtrc(counts.size - 1, pearson) < _CLEAR_BELOW else 1.0


def _ends_short(counts: Floats) -> bool:
    before = counts[-4:-1]
    if not before.size or counts[-1] >= 0.6 * before.min():
        return False
    return bool(special.bdtr(counts[-1], int(counts[-1] + before.sum()), 1 / (before.size + 1)) < _CLEAR_BELOW)

"""The yearly rate of dated claims: the time that they cover, the rate on each basis, and how sure it is."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy import special

from planner.base.arrays import Floats, floats
from planner.base.errors import InputError
from planner.base.formatting import number, percent
from planner.pilot.random_effects import NormalMixture
from planner.pilot.settings import PilotSettings
from planner.pilot.time.rate_doubt import LogTrend, poisson_trend, rate_doubt
from planner.pilot.years import Year, YearlyCounts, Years
from planner.table.period import Period
from planner.table.questions import Question, Reply, plain_answer

SURPRISING = 4.6  # claims expected, where none has a chance of 1%
_RECENT_YEARS = 3
_LIKELY = 0.9
_USUAL_SWING = 0.1  # of a year's rate, which two or three years could not show


@dataclass(frozen=True)
class YearlyRate:
    yearly: YearlyCounts
    rates: dict[str, float]  # on each basis, at the exposure that is planned for
    rate_from: str  # the basis in use
    rate_basis: int  # so many Poisson events would give a rate as precise
    line: LogTrend  # with the year that is planned for as 0
    doubt: NormalMixture  # the law of the log rate
    trend: float | None  # the yearly growth, if the rate very likely drifts

    @property
    def events_per_year(self) -> float:
        return self.rates[self.rate_from]

    @property
    def stretches(self) -> tuple[float, float]:
        """How far the log rate's error stretches down and up. Counts that lean one way leave more doubt that way."""
        ends = floats([self.doubt.quantile(0.025), self.doubt.quantile(0.975)]) - math.log(self.events_per_year)
        down, up = np.maximum(ends * (-1, 1) * math.sqrt(self.rate_basis) / 1.96, 1.0).tolist()
        return down, up

    @property
    def held(self) -> int:
        return sum(self.yearly.counts)

    @property
    def years(self) -> float:
        return self.yearly.length or self.yearly.period.years


def time_covered(found: Period, gaps: Period, stated: float | str | None) -> Period:
    """What the user has stated, or else what the dates show. `gaps` are the parts of that which may be missing."""
    if isinstance(stated, str):
        return Period.parse(stated)
    if stated is not None:
        return (found - gaps if stated <= (found - gaps).years + 0.5 else found).lasting(stated)
    if gaps:
        answers = {"No, not covered": found - gaps, "Yes, with no events": found}
        text = f"There are no rows for {gaps}. Do the data cover that time?"
        raise Question("gap", text, [Reply(label, {"period": str(period)}) for label, period in answers.items()])
    return found


def count_by_year(dated: NDArray[np.int64], frequencies: Floats | None, period: Period, years: Years) -> YearlyCounts:
    """`dated` are the tail values' years. A year of the table with no rows is covered if chance can explain that."""
    if outside := Period.of_years(np.setdiff1d(dated, period.covered_years).tolist()):
        raise InputError(f"is {period}, and there are rows for {outside}. Widen it, or filter them out.", ("period",))

    def counted(period: Period) -> YearlyCounts:
        counts = np.bincount(dated - period.calendar_years[0], frequencies, len(period.calendar_years))
        length = None if Period.parse(str(period)).years == period.years else period.years
        fields = {"covers": str(period), "counts": np.rint(counts).tolist(), "years": years, "length": length}
        return YearlyCounts.parse(fields)

    yearly = counted(period)
    for side in (range(period.calendar_years[0]), range(period.calendar_years[-1] + 1, 10_000)):
        listed = [row.year for row in years if row.year in side and (row.reported or row is not years[-1])]
        longer = counted(period | Period.of_years(listed))
        if sum(yearly.counts) * (longer.weights.sum() / yearly.weights.sum() - 1) < SURPRISING:
            yearly, period = longer, period | Period.of_years(listed)
    return yearly


def rate_of(yearly: YearlyCounts, settings: PilotSettings) -> YearlyRate:
    if isinstance(settings.period, float):  # a length does not say which years were partial or empty
        return replace(yearly_rate(yearly, settings.rate_from.replace("auto", "average")), trend=None)
    if "reporting" not in settings.plain:
        _ask_about_last_year(yearly)
    return yearly_rate(yearly, settings.rate_from)


def yearly_rate(yearly: YearlyCounts, basis: str = "auto") -> YearlyRate:
    """The automatic basis is the average, unless another has under half of its squared error."""
    counts, weights, times = _covered(yearly)
    line = poisson_trend(counts, weights, times)
    (doubt, chance_of_drift), recent = rate_doubt(counts, weights, times, line), slice(-_RECENT_YEARS, None)
    rates = {
        "average": float(counts.sum() / weights.sum()),
        "recent": float(counts[recent].sum() / weights[recent].sum()),
        "trend": math.exp(line.level),
    }
    errors = {key: doubt.squared_error(math.log(rate)) for key, rate in rates.items() if rate > 1e-90}
    if basis == "auto":
        basis = min(errors, key=lambda key: errors[key] * (1 if key == "average" else 2))
    elif basis not in errors:
        raise InputError("gives a rate of 0, as the last years have no claims. Choose the average.", ("rate_from",))
    worth = max(round(min(1 / errors[basis], counts.sum())), 1)
    has_led_here = line.slope * (rates[min(errors, key=errors.__getitem__)] - rates["average"]) > 0  # and not turned
    trend = math.expm1(line.slope) if has_led_here and chance_of_drift > _LIKELY else None
    return YearlyRate(yearly, rates, basis, worth, line, doubt, trend)


def _covered(yearly: YearlyCounts) -> Sequence[Floats]:
    """The counts and weights of the years that are covered, and their times from the year that is planned for."""
    times = floats(yearly.period.calendar_years) - yearly.year
    return [column[yearly.weights > 0] for column in (floats(yearly.counts), yearly.weights, times)]


def _ask_about_last_year(yearly: YearlyCounts) -> None:
    """If it has far fewer claims than each of the years before, and than their scatter explains."""
    counts, weights, _ = (column[-1 - _RECENT_YEARS :] for column in _covered(yearly))
    rates, year = counts / weights, yearly.period.calendar_years[-1]
    if counts.size < 2 or yearly.stated("reported")[-1] is not None or rates[-1] >= 0.75 * rates[:-1].min():
        return
    means = weights * counts[:-1].sum() / weights[:-1].sum()
    scatter = max(((counts - means) ** 2 / means)[:-1].sum() / max(counts.size - 2, 1), 1 + _USUAL_SWING**2 * means[-1])
    if special.betainc(counts[:-1].sum() / scatter, counts[-1] / scatter + 1, 1 - weights[-1] / weights.sum()) < 0.01:
        share = float(f"{counts[-1] / means[-1]:.2g}")
        own = next((row for row in yearly.years if row.year == year), Year(year=year))
        table = [*(row for row in yearly.years if row is not own), own.changed(reported=share)]
        text = f"{year} has {counts[-1]:,.0f} in the tail, where the years before suggest {number(means[-1])}."
        answers = Reply(f"No, about {percent(share)} so far", {"years": table}), plain_answer("reporting", "Yes")
        raise Question("reporting", f"{text} Is it fully reported?", answers)

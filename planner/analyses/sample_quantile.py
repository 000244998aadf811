"""Estimating a quantile by the sample's own, which assumes no law."""

import math
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from planner.analyses.analysis import Estimator
from planner.analyses.order_statistics import RankEstimate
from planner.analyses.precision import Precision
from planner.analyses.samples import Populations
from planner.base.arrays import Floats, Reals, floats
from planner.base.rounding import rounded_up
from planner.targets.quantile import Quantile
from planner.targets.target import Tail

_METHODS = ("sample", "order-statistic")
_MOST_UNITS_EACH = 100  # beyond this the binomial count of tail values is Poisson, for every purpose here


@dataclass(frozen=True)
class SampleQuantile(Estimator[Quantile]):
    TARGET = Quantile
    METHODS = {"miss": _METHODS, "log-squared": _METHODS}
    FITS_THE_MODEL = False
    IS_SAWTOOTH = True
    least_size = 1

    def suits(self, loss: str) -> bool:
        return not self.target.reaches_body(self.population)

    @property
    def is_exact(self) -> bool:
        return self.population.is_plain_pareto and not self.estimated_facts and not self.census_size

    @property
    def improves_with_index(self) -> bool:
        return self.method == "order-statistic" and self.population.is_plain_pareto

    @property
    def log_squared_error_degree(self) -> int | None:
        return -2 if self.improves_with_index else None

    @cached_property
    def _exceedance(self) -> float:
        return float(self.target.exceedance(Tail.of(self.population, self.population.tail_model)))

    @cached_property
    def _units_each(self) -> int:
        """A study that estimates its rate takes the quantile of all that it sees: so many units to each in the tail."""
        if not self.estimated_facts:
            return 1
        share = self.population.tail_share if self.target.meaning == "population" else None
        return min(rounded_up(1 / share), _MOST_UNITS_EACH) if share else _MOST_UNITS_EACH

    def _ranked(self, n: int) -> RankEstimate:
        """The order statistic is at ⌈n·p⌉, and the sample quantile at (n − 1)·p + 1: both counted from the top here."""
        units, exceedance = n * self._units_each, self._exceedance / self._units_each
        span, hazard = (units - 1 if self.method == "sample" else units), -math.log(exceedance)
        from_top = span * exceedance
        # Rounding in 1 − p must not move a whole number of values across the level.
        slack = 4e-16 * span / (self.population.tail_share or 1 if self.target.meaning == "population" else 1)
        if abs(from_top - round(from_top)) <= min(slack, 1e-6 * from_top):
            from_top = round(from_top)
        if self.method == "order-statistic":
            return RankEstimate(units, max(units - math.floor(from_top), 1), 0.0, hazard)
        return RankEstimate(units, units - math.ceil(from_top), math.ceil(from_top) - from_top, hazard)

    def tooth(self, n: int) -> tuple[int, int]:
        from_top = self._exceedance <= 0.5 or self._units_each > 1

        def number(size: int) -> int:
            ranked = self._ranked(size)
            return ranked.n - ranked.rank if from_top else ranked.rank

        own, length = number(n), math.ceil(1 / (self._exceedance if from_top else 1 - self._exceedance)) + 1
        before, after = range(max(n - length, 1), n + 1), range(n, n + length + 1)
        return before[bisect_left(before, own, key=number)], after[bisect_right(after, own, key=number) - 1]

    def breakpoints(self, precision: Precision | None, n: int) -> Floats:
        """Beyond this index no estimate can be too low, as it would have to lie under the scale."""
        if precision is None:
            return floats(())
        tail = self.true_tail(1.0)
        truth = precision.truth_for(float(tail.scale), is_upper=False)
        return floats([1 / max(float(self.target.xi_at(floats(math.log(truth)), tail)), 1e-30)])

    def _local_index(self, values: Reals) -> Reals:
        """The slope of the hazard at the level, which sets how far apart neighbouring values lie."""
        if self.population.is_plain_pareto:
            return values
        law, hazard = self.population.tail_model.at(values), -math.log(self._exceedance)
        return floats(1e-3 / np.maximum(law.log_excess_at(hazard + 1e-3) - law.log_excess_at(hazard), 1e-30))

    @property
    def _step(self) -> float:
        """Between recorded values, in units of the scale."""
        population = self.population
        return 1 / (population.scale or 1) if population.values == "counts" else population.recording.step

    def _unseen_share(self, n: int) -> float:
        """The finite-population correction of the variance, where the truth is the population's own quantile."""
        return max(1 - n / self.census_size, 1e-4) if self.census_size else 1.0

    def log_ratio_cdf(self, bounds: Floats, values: Floats, n: int) -> Floats:
        bounds = bounds / math.sqrt(self._unseen_share(n))
        law, ranked, hazard = self.population.tail_model.at(values), self._ranked(n), -math.log(self._exceedance)
        if self.population.is_plain_pareto:
            return ranked.cdf(ranked.hazard + values * bounds, values)
        excess = edge = law.log_excess_at(hazard) + bounds
        if self._step:  # the estimate is within the bound if it is rounded to a value that is
            edge = np.log((np.floor(np.exp(np.minimum(excess, 300.0)) / self._step) + 0.5) * self._step)
        rise = np.minimum(law.cum_hazard(np.maximum(edge, 0.0)), 700.0) - hazard
        below = ranked.cdf(ranked.hazard + rise, floats(self._local_index(values)))
        return np.where(excess >= self.population.recording.cap, 1.0, below)

    def log_squared_error(self, values: Reals, n: int) -> Reals:
        error = self._ranked(n).log_squared(self._local_index(values)) * self._unseen_share(n)
        if self.population.is_plain_pareto:
            return error
        level = self.population.tail_model.at(values).log_excess_at(-math.log(self._exceedance))
        rounding = (self._step * np.exp(-level)) ** 2 / 12  # Sheppard's correction
        return floats(error + rounding + np.maximum(level - self.population.recording.cap, 0.0) ** 2)

    def log_estimates(self, populations: Populations, n: int) -> Floats:
        samples, tail = populations.draw(n, self.scale_known), self.true_tail(1.0)
        if estimates := samples.estimates(self.estimated_facts):
            from_top = n * floats(self.target.exceedance(replace(tail, **estimates)))
            whole = np.floor(from_top) if self.method == "order-statistic" else np.ceil(from_top)
            rank, weight = np.maximum(n - whole, 1), np.maximum(whole - from_top, 0.0)
            estimate, following = samples.log_neighbours(rank)
        else:
            ranked = replace(self, rate_known=True)._ranked(n)
            weight, (estimate, following) = floats(ranked.weight), samples.log_neighbours(ranked.rank)
        lift = np.log1p(weight * np.expm1(np.minimum(following - estimate, 500.0)))
        return floats(np.log(tail.scale) + estimate + lift)

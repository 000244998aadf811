"""Any target at any fitted model, with all that the study must estimate beside it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
from scipy import special

from planner.analyses.analysis import Asymptotic, Q
from planner.analyses.census import DRAWS, CensusLaw
from planner.analyses.exact_index import INDEX_METHODS
from planner.analyses.line_sampling import LineSampler
from planner.analyses.pareto_fit import FittedEstimator
from planner.analyses.precision import Precision
from planner.analyses.sampling_law import gamma_ratio
from planner.base.arrays import Floats, Reals, floats
from planner.models.model import TailModel
from planner.models.population import Population
from planner.targets.index import Index
from planner.targets.target import Quantity, Tail


@dataclass(frozen=True)
class PlugIn(FittedEstimator[Q], Asymptotic[Q]):
    """Each source of error is a function of one normal score, and line sampling puts them through the target."""

    TARGET = Quantity
    METHODS: ClassVar[Mapping[str, tuple[str, ...]]] = dict.fromkeys(
        ("miss", "squared", "log-squared"), ("ml", "bayes")
    )

    def suits(self, loss: str) -> bool:
        if self.method != "ml":  # these adjust Pareto's own estimate
            return self.population.family.IS_STRICT
        # 1/ξ̂ has no variance, as ξ̂ can be near zero.
        return loss == "miss" or not self.target.IS_THE_INDEX or len(self.population.tail_model.parameters) == 1

    @property
    def simulated_draws(self) -> int:
        return DRAWS if self.census_size else 0

    @property
    def has_floor(self) -> bool:
        return self.census_size is not None

    @property
    def least_size(self) -> int:
        return 5 if self.population.is_plain_pareto else self._sampling_law.least_size

    @property
    def improves_with_index(self) -> bool:
        return self.target.IS_LOG_LINEAR and self.population.is_plain_pareto and self.method == "ml"

    @cached_property
    def _sources(self) -> tuple[str, ...]:
        """Of error, beside the fit."""
        scale = ("scale",) if self._spends_one_on_scale and self.target.UNIT == "amount" else ()
        return (*self.estimated_facts, *scale, *(("census",) if self.census_size else ()))

    def adjusted(self, fitted: TailModel, n: Reals, m: Reals) -> TailModel:
        if self.method == "ml" or self.population.is_plain_pareto:
            return super().adjusted(fitted, n, m)
        fitted = fitted.at(np.maximum(fitted.index, 1e-100))
        worth = self._sampling_law.relative_error(fitted.index) ** -2
        return super().adjusted(fitted, np.maximum(n * worth, 3.0), np.maximum(m * worth, 3.0))

    def _estimated_tail(self, truth: Tail, index: Floats, n: int, scores: Floats) -> Tail:
        law, m = self._sampling_law, (n - 1 if self._spends_one_on_scale else n)
        fitted = law.fitted(index, m, scores[: law.dimensions])
        estimates: dict[str, Any] = {}
        for key, score in zip(self._sources, scores[law.dimensions :], strict=True):
            if key == "scale":
                estimates[key] = truth.scale * np.exp(
                    np.minimum(truth.law.log_excess_at(-special.log_ndtr(-score) / n), 300)
                )
            elif key != "census":
                estimates[key] = estimated_fact(key, truth, self.population, n, score)
        return replace(truth, law=self.adjusted(fitted, n, m), **estimates)

    def _errors(self, index: Floats, n: int, is_absolute: bool = False) -> LineSampler:
        """The law of ln(1 + error), where the error is a share of the truth. If absolute, of the law's value."""
        truth, n = self.true_tail(index), min(n, self.census_size or n)
        log_truth = np.clip(self.target.log_value(truth), -1e100, 1e100)
        census = CensusLaw(self.target, self.population, index) if self.census_size else None

        def log_ratio(scores: Floats) -> Floats:
            ratio = self.target.log_value(self._estimated_tail(truth, index, n, scores)) - log_truth
            if census is None:
                return ratio
            # The sample is part of the population, so the two stray from the law together.
            shared = census.correlation * math.sqrt(n / (self.census_size or n))
            departure = census.at(np.sqrt(1 - shared**2) * scores[-1] - shared * scores[0])
            if not is_absolute:
                return floats(ratio - departure)
            error = np.exp(np.minimum(ratio, 300)) - np.exp(np.minimum(departure, 300))
            return floats(np.log(np.maximum(1 + error, 1e-9)))

        return LineSampler(log_ratio, self._sampling_law.dimensions + len(self._sources), 9 if census else 5)

    def miss_chance(self, precision: Precision, values: Floats, n: int) -> Floats:
        errors = self._errors(values, n, precision.is_absolute)
        low, high = precision.log_bounds(self.log_truth(values) if precision.is_absolute else 0.0)
        return errors.cdf(low) + (1 - errors.cdf(high))

    def squared_error(self, values: Reals, n: int) -> Floats:
        errors = self._errors(floats(values), n, is_absolute=True)
        # Counts that all tie give an infinite index, at any n. Nobody would report over ten times the truth.
        relative = errors.mean_of(np.expm1(np.minimum(errors.values, math.log(10))) ** 2)
        return floats(np.abs(relative) * np.exp(2 * np.minimum(self.log_truth(values), 200)))

    def log_squared_error(self, values: Reals, n: int) -> Floats:
        errors = self._errors(floats(values), n)
        return np.abs(errors.mean_of(errors.values**2))


@dataclass(frozen=True)
class IndexPlugIn(PlugIn[Index]):
    TARGET = Index
    METHODS = {"squared": INDEX_METHODS, "miss": INDEX_METHODS}


def estimated_fact(key: str, truth: Tail, population: Population, n: int, score: Floats) -> Floats:
    """A fact's estimate at a normal score. Collection stops at the n-th tail value, so what it took is random."""
    if key == "events_per_year":
        return floats(truth.events_per_year / gamma_ratio(score, population.rate_size(n)))
    share = float(truth.tail_share)
    others = max(1 - share, 1e-12)
    if key == "tail_share":
        # The negative binomial count of units, as the shifted Gamma law that has its first three moments.
        random_part = 2 * others / (2 - share)
        units = 1 - random_part + random_part * gamma_ratio(score, n * random_part**2 / others)
        return np.minimum(share / units, 1.0)
    # Values from zero to the scale have at most this variance (Bhatia and Davis 2000).
    variance = truth.mean_below * (1 - truth.mean_below)
    return floats(np.clip(truth.mean_below + score * np.sqrt(variance * share / (n * others)), 0.0, 1.0))

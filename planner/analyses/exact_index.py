"""The exact laws of the index's estimators and intervals (De Santis, Gubbiotti and Perone Pacifico 2024, 3.1)."""

import math
from dataclasses import dataclass

import numpy as np

from planner.analyses.analysis import IntervalMethod
from planner.analyses.numerics import around, gamma_width, normal_width, per_study
from planner.analyses.pareto_fit import FittedEstimator
from planner.analyses.precision import Precision
from planner.analyses.samples import Populations
from planner.base.arrays import Floats, Reals
from planner.base.gamma_law import gamma_cdf, gamma_sf
from planner.targets.index import Index

INDEX_METHODS = ("ml", "unbiased", "min-mse", "bayes")
INTERVAL_METHODS = ("exact", "wald")


@dataclass(frozen=True)
class ExactIndex(FittedEstimator[Index]):
    TARGET = Index
    METHODS = {"squared": INDEX_METHODS[:-1], "miss": INDEX_METHODS}
    squared_error_degree = 2

    @property
    def least_size(self) -> int:
        return {"unbiased": 2, "min-mse": 3}.get(self.method, 1) + self.spent_on_scale

    @property
    def least_size_for_variance(self) -> int:
        return 3 + self.spent_on_scale

    @property
    def is_pivotal(self) -> bool:
        return self.benchmark is None

    def squared_error(self, values: Reals, n: int) -> Reals:
        m = self.degrees_of_freedom(n)
        c = self.numerator(n, m)
        return (c * c / (m - 2) + (c - m + 1) ** 2) / (m - 1) ** 2 * values**2  # variance and bias: nothing cancels

    def miss_chance(self, precision: Precision, values: Floats, n: int) -> Floats:
        m = self.degrees_of_freedom(n)
        c, shift = self.numerator(n, m), self.offset * values
        share = precision.width / values if precision.is_absolute else precision.width
        return gamma_cdf(m, c / (1 + share) - shift) + gamma_sf(m, c / np.maximum(1 - share, 1e-100) - shift)


@dataclass(frozen=True)
class ExactIndexInterval(IntervalMethod[Index]):
    TARGET = Index
    METHODS = {"length": INTERVAL_METHODS, "too-long": INTERVAL_METHODS}

    @property
    def least_size_for_mean(self) -> int:
        return self.least_size + 1

    def _width(self, m: int) -> float:
        """The interval's length times S."""
        if self.method == "wald":
            return normal_width(self.confidence) * math.sqrt(m + self.spent_on_scale)
        return gamma_width(m, self.confidence)

    def expected_length(self, values: Reals, n: int) -> Reals:
        m = self.degrees_of_freedom(n)
        return self._width(m) / (m - 1) * values

    def chance_longer(self, length: float, values: Floats, n: int) -> Floats:
        m = self.degrees_of_freedom(n)
        return gamma_cdf(m, values * (self._width(m) / length))

    def breakpoints(self, length: float, n: int) -> Floats:
        m = self.degrees_of_freedom(n)
        return around(length * m / self._width(m), m)

    def lengths(self, populations: Populations, n: int) -> Floats:
        samples = populations.draw(n, self.scale_known)
        return per_study(self._width, samples.degrees_of_freedom) / samples.log_sum

"""The scale's estimators and intervals, given the index (De Santis, Gubbiotti and Perone Pacifico 2024, 3.2)."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from planner.analyses.analysis import Analysis, Estimator, IntervalMethod
from planner.analyses.numerics import around, normal_width
from planner.analyses.samples import Populations
from planner.base.arrays import Floats, Reals, floats
from planner.base.errors import InputError
from planner.base.rounding import rounded_down
from planner.targets.scale import Scale


@dataclass(frozen=True)
class _OfScale(Analysis[Scale]):
    """By the sample minimum, which is Pareto with the index nθ, or by the sample mean."""

    TARGET = Scale
    FITS_THE_MODEL = False
    least_size = 1

    def suits(self, loss: str) -> bool:
        return self.population.family.IS_STRICT and self.population.values != "magnitudes"

    def check(self) -> None:
        if self.by_moments and self.target.index <= 2:
            cause = "must be above 2 for the moment method, whose variance is infinite otherwise."
            raise InputError(f"{cause} Raise it, or use the sample minimum.", ("index",))
        if self.scale_known:
            raise InputError("cannot be true when the scale is what the study estimates. Remove it.", ("scale_known",))

    @property
    def by_moments(self) -> bool:
        return self.method == "moments"

    def _least_size_for_moment(self, order: int) -> int:
        return 1 if self.by_moments else rounded_down(order / self.target.index) + 1

    def _moment_variance(self, n: int) -> float:
        return 1 / (n * self.target.index * (self.target.index - 2))

    def _estimates(self, populations: Populations, n: int) -> Floats:
        samples = populations.draw(n, scale_known=False)
        return samples.mean() * (1 - 1 / self.target.index) if self.by_moments else np.exp(samples.log_scale)


@dataclass(frozen=True)
class ScaleEstimator(_OfScale, Estimator[Scale]):
    METHODS = {"squared": ("ml", "moments"), "miss": ("ml",)}
    squared_error_degree = 2
    is_pivotal = True

    @property
    def least_size_for_variance(self) -> int:
        return self._least_size_for_moment(2)

    def log_truth(self, values: Reals) -> Floats:
        return floats(np.log(values))

    def log_ratio_cdf(self, bounds: Floats, values: Floats, n: int) -> Floats:
        return floats(-np.expm1(-n * self.target.index * np.maximum(bounds, 0.0)))

    def squared_error(self, values: Reals, n: int) -> Reals:
        rate = n * self.target.index
        return (self._moment_variance(n) if self.by_moments else 2 / ((rate - 1) * (rate - 2))) * values**2

    def log_estimates(self, populations: Populations, n: int) -> Floats:
        return np.log(self._estimates(populations, n))


@dataclass(frozen=True)
class ScaleInterval(_OfScale, IntervalMethod[Scale]):
    METHODS = {"length": ("exact", "moments")}

    @property
    def least_size_for_mean(self) -> int:
        return self._least_size_for_moment(1)

    def _relative_length(self, n: int) -> float:
        """The interval's length over the estimate."""
        if self.by_moments:
            return normal_width(self.confidence) * math.sqrt(self._moment_variance(n))
        return -math.expm1(math.log1p(-self.confidence) / (n * self.target.index))

    def expected_length(self, values: Reals, n: int) -> Reals:
        rate = n * self.target.index
        return self._relative_length(n) * (1.0 if self.by_moments else rate / (rate - 1)) * values

    def chance_longer(self, length: float, values: Floats, n: int) -> Floats:
        """Exact for the minimum. For moments it is the normal approximation on which that interval rests."""
        room = length / (self._relative_length(n) * values)
        if self.by_moments:
            return floats(special.ndtr((1 - room) / math.sqrt(self._moment_variance(n))))
        return floats(np.maximum(room, 1.0) ** (-n * self.target.index))

    def breakpoints(self, length: float, n: int) -> Floats:
        sharpness = 1 / self._moment_variance(n) if self.by_moments else (n * self.target.index) ** 2
        return around(length / self._relative_length(n), sharpness)

    def lengths(self, populations: Populations, n: int) -> Floats:
        return self._relative_length(n) * self._estimates(populations, n)

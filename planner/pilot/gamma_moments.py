"""The Gamma prior for the index that a fit gives, as its mean and variance."""

import math
from typing import NamedTuple

from planner.base.gamma_law import gamma_quantile
from planner.base.roots import find_root


class GammaMoments(NamedTuple):
    mean: float
    variance: float

    @classmethod
    def between(cls, low: float, high: float, share: float) -> "GammaMoments":
        """The Gamma law whose central `share` runs from `low` to `high`."""

        def ends(shape: float) -> tuple[float, float]:
            return float(gamma_quantile(shape, (1 - share) / 2)), float(gamma_quantile(shape, (1 + share) / 2))

        def too_wide(log_shape: float) -> float:
            lower, upper = ends(math.exp(log_shape))
            return math.log(upper / lower) - math.log(high / low)

        shape = math.exp(find_root(too_wide, math.log(0.05), math.log(1e12), 1e-9))
        rate = ends(shape)[1] / high
        return cls(shape / rate, shape / rate**2)

    def central(self, share: float) -> tuple[float, float]:
        shape, rate = self.mean**2 / self.variance, self.mean / self.variance
        low, high = (float(gamma_quantile(shape, (1 + side * share) / 2)) / rate for side in (-1, 1))
        return low, high

    def trusted(self, trust: float) -> "GammaMoments":
        """The same prior with only that share of its information."""
        return GammaMoments(self.mean, self.variance / trust)

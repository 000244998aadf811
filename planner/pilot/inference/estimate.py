"""A fitted law with its errors: the intervals, the plausible laws and the prior that follow from them."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import special

from planner.base.arrays import Floats, find_root, floats
from planner.base.errors import InputError
from planner.base.gamma_law import gamma_quantile
from planner.models.model import TailModel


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


class Parameter(NamedTuple):
    """One that a fit estimates, as users quote it."""

    label: str
    value: float
    se: float
    interval: tuple[float, float]


@dataclass(frozen=True, eq=False)
class Estimate:
    law: TailModel
    covariance: Floats  # of `law.parameters`
    scale: float

    @property
    def is_heavy(self) -> bool:
        return bool(self.law.index > 0)

    @property
    def index(self) -> float:
        """The tail index; NaN for a tail that is not heavy."""
        return float(self.law.index) if self.is_heavy else math.nan

    @property
    def errors(self) -> Floats:
        return floats(np.sqrt(np.diag(self.covariance)))

    @property
    def correlation(self) -> Floats:
        return floats(self.covariance / np.outer(self.errors, self.errors))

    @property
    def se(self) -> float:
        """The standard error of the index, which the first parameter fixes: it is the index, or one over it."""
        return float(self.errors[0] * self.index / self.law.parameters[0])

    def plausible(self, normals: Floats) -> TailModel:
        """A law for each column of independent standard normal numbers, which have a row for each parameter."""
        root = np.linalg.cholesky(0.9999 * self.correlation + 0.0001 * np.eye(len(self.errors)))
        return self.law.plausible(self.covariance, np.tensordot(root, normals, 1))

    def _ends(self, parameter: int, confidence: float) -> TailModel:
        reach = floats([-1, 1]) * special.ndtri((1 + confidence) / 2)
        return self.law.plausible(self.covariance, np.outer(self.correlation[parameter], reach))

    def interval(self, confidence: float) -> tuple[float, float]:
        """A confidence interval for the index. It has no upper limit if the tail may not be heavy."""
        ends = floats(self._ends(0, confidence).index)
        low, high = sorted(np.where(ends < 0, np.inf, ends).tolist())
        return min(low, self.index), max(high, self.index)

    def parameters(self, confidence: float) -> dict[str, Parameter]:
        found = {}
        for place, (key, label) in enumerate(self.law.PARAMETERS.items()):
            step = 1e-6 * self.errors * (np.arange(self.errors.size) == place)
            nearby = self.law.moved(step)
            value, moved = (float(law.stated(self.scale)[place]) for law in (self.law, nearby))
            low, high = floats(self._ends(place, confidence).stated(self.scale)[place]).tolist()
            found[key] = Parameter(label, value, 1e6 * (moved - value), (min(low, value), max(high, value)))
        return found

    def prior(self, trust: float = 1.0) -> GammaMoments:
        """The Gamma prior for the index, with only that share of the information."""
        if not self.is_heavy:
            raise InputError("This tail is not heavy, so its law has no index. Try another threshold.")
        return GammaMoments(*self.law.index_moments(self.covariance / trust))

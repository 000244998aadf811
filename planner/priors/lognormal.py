"""The lognormal prior, natural for a ratio of two indices."""

import math
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from scipy import special

from planner.base.arrays import Floats, Reals, floats
from planner.base.formatting import number
from planner.base.inputs import Number
from planner.priors.elicited import SHARED_WAYS, Elicited
from planner.priors.law import Law, raised
from planner.priors.prior import FamilyName, WayOfEntry


@dataclass(frozen=True)
class LognormalLaw(Law):
    median: float
    sigma: float

    def _score(self, x: Reals) -> Floats:
        return floats((np.log(np.maximum(x, 1e-300)) - math.log(self.median)) / self.sigma)

    def pdf(self, x: Reals) -> Floats:
        return floats(np.exp(-(self._score(x) ** 2) / 2) / (self.sigma * math.sqrt(math.tau)) / np.maximum(x, 1e-300))

    def cdf(self, x: Reals) -> Floats:
        return floats(special.ndtr(self._score(x)))

    def quantile(self, probability: float) -> float:
        return self.median * raised(math.e, self.sigma * float(special.ndtri(probability)))

    def moment(self, power: int) -> float:
        return raised(self.median, power) * raised(math.e, (power * self.sigma) ** 2 / 2)

    @property
    def variance(self) -> float:
        return raised(self.mean, 2) * math.expm1(min(self.sigma**2, 700))

    def peak(self, power: int) -> float:
        return self.median * raised(math.e, -power * self.sigma**2)

    def describe(self) -> str:
        return f"lognormal(median {number(self.median, 4)}, σ {number(self.sigma, 4)})"


class LognormalPrior(Elicited):
    LABEL = "Lognormal"
    WAYS = SHARED_WAYS | {"parameters": WayOfEntry("Median and σ", ("median", "sigma"), ("index",))}

    family: FamilyName = "lognormal"
    median: Annotated[float | None, Number("Median", "The truth is as likely above it as below.")] = None
    sigma: Annotated[float | None, Number("Spread σ", "The standard deviation of the logarithm.", high=10)] = None

    @staticmethod
    def member(scale: float, spread: float) -> Law:
        return LognormalLaw(scale, spread)

    @staticmethod
    def with_moments(mean: float, variance: float) -> Law:
        log_variance = math.log1p(variance / mean / mean)
        return LognormalLaw(mean * math.exp(-log_variance / 2), math.sqrt(log_variance))

    def with_parameters(self) -> Law:
        assert self.median is not None and self.sigma is not None
        return LognormalLaw(self.median, self.sigma)

"""The Gamma prior, conjugate for the index."""

import math
from dataclasses import dataclass
from typing import Annotated

from scipy import special

from planner.base.arrays import Floats, Reals, floats
from planner.base.formatting import number
from planner.base.gamma_law import gamma_cdf, gamma_pdf, gamma_quantile
from planner.base.inputs import Number
from planner.priors.elicited import SHARED_WAYS, Elicited
from planner.priors.law import Law, raised
from planner.priors.prior import FamilyName, WayOfEntry


@dataclass(frozen=True)
class GammaLaw(Law):
    shape: float
    rate: float

    def pdf(self, x: Reals) -> Floats:
        return self.rate * gamma_pdf(self.shape, self.rate * floats(x))

    def cdf(self, x: Reals) -> Floats:
        return gamma_cdf(self.shape, self.rate * x)

    def quantile(self, probability: float) -> float:
        return float(gamma_quantile(self.shape, probability)) / self.rate

    def moment(self, power: int) -> float:
        if self.shape + power <= 0:
            return math.inf
        return float(special.poch(self.shape, power)) * raised(self.rate, -power)

    @property
    def mean(self) -> float:
        return self.shape / self.rate

    @property
    def variance(self) -> float:
        return self.mean / self.rate

    def peak(self, power: int) -> float:
        return max(self.shape - power, 0.0) / self.rate

    def describe(self) -> str:
        return f"Gamma(shape {number(self.shape, 4)}, rate {number(self.rate, 4)})"


class Gamma(Elicited):
    LABEL = "Gamma"
    WAYS = SHARED_WAYS | {"parameters": WayOfEntry("Shape and rate", ("shape", "rate"), ("index",))}

    family: FamilyName = "gamma"
    shape: Annotated[float | None, Number("Shape ν", "Larger is surer: about the observations it is worth.")] = None
    rate: Annotated[float | None, Number("Rate λ", "The shape divided by the mean.")] = None

    @staticmethod
    def member(scale: float, spread: float) -> Law:
        return GammaLaw(spread**-2, spread**-2 / scale)

    @staticmethod
    def with_moments(mean: float, variance: float) -> Law:
        return GammaLaw(mean * mean / variance, mean / variance)

    def with_parameters(self) -> Law:
        assert self.shape is not None and self.rate is not None
        return GammaLaw(self.shape, self.rate)

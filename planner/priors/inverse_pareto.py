"""The inverse Pareto prior, conjugate for the scale: density αβ^α x^(α−1) up to 1/β."""

import math
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from planner.base.arrays import Floats, Reals, floats
from planner.base.formatting import number
from planner.base.inputs import Number
from planner.priors.elicited import SHARED_WAYS, Elicited
from planner.priors.law import Law, raised
from planner.priors.prior import FamilyName, WayOfEntry


@dataclass(frozen=True)
class InverseParetoLaw(Law):
    alpha: float
    beta: float

    def pdf(self, x: Reals) -> Floats:
        share = self.beta * floats(x)
        return np.where(share <= 1, self.alpha * self.beta * np.clip(share, 1e-150, 1) ** (self.alpha - 1), 0.0)

    def cdf(self, x: Reals) -> Floats:
        return floats(np.clip(self.beta * x, 0, 1) ** self.alpha)

    def quantile(self, probability: float) -> float:
        return raised(probability, 1 / self.alpha) / self.beta

    def moment(self, power: int) -> float:
        return self.alpha / (self.alpha + power) * raised(self.beta, -power) if self.alpha + power > 0 else math.inf

    @property
    def variance(self) -> float:
        return raised(self.mean, 2) / (self.alpha * (self.alpha + 2))

    def peak(self, power: int) -> float:
        return 1 / self.beta if self.alpha >= power else 0.0

    def describe(self) -> str:
        return f"inverse Pareto(α {number(self.alpha, 4)}, β {number(self.beta, 5)})"


class InversePareto(Elicited):
    LABEL = "Inverse Pareto"
    WAYS = SHARED_WAYS | {"parameters": WayOfEntry("α and β", ("alpha", "beta"), ("index",))}

    family: FamilyName = "inverse-pareto"
    alpha: Annotated[float | None, Number("Shape α", "Larger keeps the belief closer to its upper end.")] = None
    beta: Annotated[float | None, Number("Reciprocal of the upper end β", "The value cannot exceed 1/β.")] = None

    @staticmethod
    def member(scale: float, spread: float) -> Law:
        return InverseParetoLaw(1 / spread, 1 / scale)

    @staticmethod
    def with_moments(mean: float, variance: float) -> Law:
        sureness = mean * mean / variance
        alpha = sureness / (math.sqrt(1 + sureness) + 1)
        return InverseParetoLaw(alpha, alpha / (alpha + 1) / mean)

    def with_parameters(self) -> Law:
        assert self.alpha is not None and self.beta is not None
        return InverseParetoLaw(self.alpha, self.beta)

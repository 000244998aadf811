"""The uniform prior: every value in a range is equally likely."""

import math
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from planner.base.arrays import Floats, Reals, floats
from planner.base.errors import InputError
from planner.base.formatting import number
from planner.base.inputs import Number
from planner.priors.fitting import LEAST_SPREAD
from planner.priors.law import Law, raised
from planner.priors.prior import FamilyName, Prior, WayOfEntry, tidy
from planner.priors.terms import Terms


@dataclass(frozen=True)
class UniformLaw(Law):
    low: float
    high: float

    def pdf(self, x: Reals) -> Floats:
        return floats(((floats(x) >= self.low) & (floats(x) <= self.high)) / (self.high - self.low))

    def cdf(self, x: Reals) -> Floats:
        return floats((np.clip(x, self.low, self.high) - self.low) / (self.high - self.low))

    def quantile(self, probability: float) -> float:
        return self.low + probability * (self.high - self.low)

    def moment(self, power: int) -> float:
        if self.low == 0:
            return raised(self.high, power) / (power + 1) if power > -1 else math.inf
        log_ratio, order = math.log(self.high / self.low), power + 1
        if order == 0:
            return log_ratio / (self.high - self.low)
        larger = raised(self.high if order > 0 else self.low, order)
        return -larger * math.expm1(-abs(order) * log_ratio) / abs(order) / (self.high - self.low)

    def peak(self, power: int) -> float:
        if power == 1:
            return self.mean
        return self.low if power > 1 else self.high

    def describe(self) -> str:
        return f"uniform({number(self.low, 4)}, {number(self.high, 4)})"


class Uniform(Prior):
    LABEL = "Uniform"
    WAYS = {"range": WayOfEntry("A range", ("low", "high"))}
    IN_TERMS = ("low", "high")

    family: FamilyName = "uniform"
    low: Annotated[float, Number("Lower end", "The smallest possible value.", closed="[")]
    high: Annotated[float, Number("Upper end", "The largest possible value.")]

    def build_law(self) -> Law:
        if self.high <= self.low * (1 + LEAST_SPREAD):
            raise InputError(f"must be above the lower end, {self.show(self.low)}.", ("high",))
        low = 0.0 if self.low == 0 and self.terms == "index" else self.as_index(self.low, "low")
        return UniformLaw(*sorted((low, self.as_index(self.high, "high"))))

    def belief(self) -> str:
        return f"a range from {self.show(self.low)} to {self.show(self.high)}"

    @classmethod
    def keys_for(cls, law: Law, way: str, terms: Terms) -> dict[str, Any]:
        reach = math.sqrt(3 * law.variance) or law.mean / 4
        ends = (max(law.mean - reach, law.quantile(0.001) / 2), law.mean + reach)
        low, high = (law.low, law.high) if isinstance(law, UniformLaw) else ends
        return dict(zip(("low", "high"), sorted(tidy(terms.from_index(end)) for end in (low, high)), strict=True))

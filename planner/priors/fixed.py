"""A fixed value: the classical sample-size calculation, with no doubt about the parameter."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from planner.base.arrays import Floats, Reals, floats
from planner.base.formatting import number
from planner.base.inputs import Number
from planner.priors.law import Law, raised
from planner.priors.prior import FamilyName, Prior, WayOfEntry, tidy
from planner.priors.terms import Terms


@dataclass(frozen=True)
class FixedLaw(Law):
    value: float

    @property
    def is_fixed(self) -> bool:
        return True

    @property
    def variance(self) -> float:
        return 0.0

    def pdf(self, x: Reals) -> Floats:
        return np.zeros_like(floats(x))

    def cdf(self, x: Reals) -> Floats:
        return floats(x >= self.value)

    def quantile(self, probability: float) -> float:
        return self.value

    def moment(self, power: int) -> float:
        return raised(self.value, power)

    def peak(self, power: int) -> float:
        return self.value

    def describe(self) -> str:
        return f"fixed at {number(self.value, 6)}"


class Fixed(Prior):
    LABEL = "A fixed value"
    WAYS = {"value": WayOfEntry("Its value", ("value",))}
    IN_TERMS = ("value",)

    family: FamilyName = "fixed"
    value: Annotated[float, Number("Value", "The value that the plan takes for granted.")]

    def build_law(self) -> Law:
        return FixedLaw(self.as_index(self.value, "value"))

    def belief(self) -> str:
        return f"the value {self.show(self.value)}"

    @classmethod
    def keys_for(cls, law: Law, way: str, terms: Terms) -> dict[str, Any]:
        return {"value": tidy(terms.from_index(law.mean))}

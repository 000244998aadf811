"""Exact tests whose statistic is a pivot times boundary / parameter: large when the parameter is small."""

from abc import abstractmethod
from typing import Annotated, ClassVar

import numpy as np

from planner.base.arrays import Floats, Reals, floats
from planner.base.formatting import stated_percent
from planner.base.inputs import Number
from planner.goals.goal import Goal
from planner.priors.law import Law

TOPIC = "Is there a difference? (tests)"


class TestGoal(Goal):
    METHODS = {"type-ii": {"exact": "Exact test"}}
    TEST_NAME: ClassVar[str]

    alpha: Annotated[
        float,
        Number("Significance level α", "The chance of rejecting a true null hypothesis.", 1e-12, 1, percent=True),
    ] = 0.05
    alternative: str

    @property
    @abstractmethod
    def boundary(self) -> float:
        """The parameter's value under the null hypothesis."""

    @abstractmethod
    def pivot_cdf(self, values: Floats, n: int) -> Floats: ...

    @abstractmethod
    def pivot_quantile(self, probability: float, n: int) -> float: ...

    @abstractmethod
    def claim(self) -> str:
        """The alternative hypothesis, as a clause."""

    def _tails(self) -> tuple[float, float]:
        """The rejection chances at the statistic's low and high end."""
        return {"less": (0, self.alpha), "greater": (self.alpha, 0)}.get(self.alternative, (self.alpha / 2,) * 2)

    def general_risk(self, values: Floats, n: int) -> Floats:
        (low, high), shift = self._tails(), values / self.boundary
        below_high = self.pivot_cdf(self.pivot_quantile(1 - high, n) * shift, n) if high else np.ones_like(values)
        return below_high - (self.pivot_cdf(self.pivot_quantile(low, n) * shift, n) if low else 0.0)

    def keeps_null(self, chance_below: Reals) -> Floats:
        """The loss, from the null chance of a statistic below the observed one."""
        low, high = self._tails()
        return floats((floats(chance_below) >= low) & (floats(chance_below) <= 1 - high))

    def ceiling(self, law: Law) -> tuple[float, str]:
        at_most, exactly = float(law.cdf(self.boundary)), law.chance_of(self.boundary)
        mass = {"less": at_most - exactly, "greater": 1 - at_most}.get(self.alternative, 1 - exactly)
        # At the boundary itself the power stays α for ever, which counts towards an average.
        return mass + (self.alpha * exactly if self.criterion == "mean" else 0.0), self.claim()

    def subject(self) -> str:
        return f"the test of whether {self.claim()}"

    def analysis(self) -> str:
        sides = "two-sided" if self.alternative == "two-sided" else "one-sided"
        test = f"an exact {sides} {self.TEST_NAME} at the {stated_percent(self.alpha)} level"
        return f"test whether {self.claim()}, by {test}, {self.scale_clause()}"

    def acceptance_latex(self, statistic: str) -> str:
        return {
            "less": rf"P\left({statistic} \le c_{{1 - \alpha}}\right)",
            "greater": rf"P\left({statistic} \ge c_{{\alpha}}\right)",
            "two-sided": rf"P\left(c_{{\alpha/2}} \le {statistic} \le c_{{1 - \alpha/2}}\right)",
        }[self.alternative]

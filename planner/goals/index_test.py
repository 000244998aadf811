"""Testing the index against a value, such as 2: is the variance infinite?"""

from typing import Annotated

import numpy as np
from scipy import special

from planner.base.arrays import Floats
from planner.base.formatting import stated
from planner.base.gamma_law import gamma_cdf, gamma_quantile
from planner.base.inputs import Choice, Number
from planner.goals.goal import PIVOT, Formula, Question, TargetName
from planner.goals.hypothesis_test import TOPIC, TestGoal
from planner.goals.numerics import around
from planner.goals.world import World

_SIDES = {"less": "Below that value", "greater": "Above that value", "two-sided": "Different from it"}


class IndexTestGoal(TestGoal):
    QUESTIONS = (Question(TOPIC, "The index against a value"),)
    TEST_NAME = "chi-squared test"

    target: TargetName = "index-test"
    null: Annotated[
        float,
        Number(
            "Test against θ₀",
            "The index under the null hypothesis. Up to 2 the variance is infinite, and up to 1 the mean.",
        ),
    ] = 2.0
    alternative: Annotated[str, Choice("To show it is", "The alternative hypothesis.", _SIDES)] = "two-sided"

    def own_keys(self) -> tuple[str, ...]:
        return ("null", "alternative", "alpha", "scale_known")

    @property
    def boundary(self) -> float:
        return self.null

    def pivot_cdf(self, values: Floats, n: int) -> Floats:
        return gamma_cdf(self.freedom(n), values)

    def pivot_quantile(self, probability: float, n: int) -> float:
        return float(gamma_quantile(self.freedom(n), probability))

    def landmarks(self, n: int) -> Floats:
        return around(self.null, self.freedom(n))

    def simulate_loss(self, world: World, n: int) -> Floats:
        samples = world.draw(n, self.scale_known)
        return self.keeps_null(special.gammainc(np.maximum(samples.freedom, 1), self.null * samples.log_sum))

    def claim(self) -> str:
        relation = {"less": "is below", "greater": "is above", "two-sided": "differs from"}[self.alternative]
        return f"the index {relation} {stated(self.null)}"

    def formula(self) -> Formula:
        statistic = r"\frac{\theta_0 G}{\theta}"
        return Formula(
            rf"R(\theta, n) = {self.acceptance_latex(statistic)}",
            f"the power is 1 − R; θ₀ is the null value; {PIVOT[self.scale_known]}; c is a quantile of G",
        )

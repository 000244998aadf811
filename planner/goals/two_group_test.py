"""Testing whether two groups have the same index."""

import math
from functools import lru_cache
from typing import Annotated

import numpy as np
from scipy import special

from planner.base.arrays import Floats, Reals, floats
from planner.base.formatting import stated
from planner.base.inputs import Choice, Number
from planner.base.roots import find_root
from planner.goals.goal import Formula, Question, TargetName
from planner.goals.hypothesis_test import TOPIC, TestGoal
from planner.goals.numerics import around, rounded_down, rounded_up
from planner.goals.world import World

_SIDES = {"less": "Below the second's", "greater": "Above the second's", "two-sided": "Different"}


class TwoGroupTestGoal(TestGoal):
    QUESTIONS = (Question(TOPIC, "The indices of two groups"),)
    PARAMETER = "ratio"
    TEST_NAME = "F test"

    target: TargetName = "two-group-test"
    alternative: Annotated[
        str, Choice("First group's index is", "The alternative hypothesis. A lower index is a heavier tail.", _SIDES)
    ] = "two-sided"
    allocation: Annotated[
        float, Number("Group sizes n₂/n₁", "The second group's size over the first's.", 1e-3, 1e3, "[]")
    ] = 1.0

    def own_keys(self) -> tuple[str, ...]:
        return ("alternative", "alpha", "allocation", "scale_known")

    @property
    def boundary(self) -> float:
        return 1.0

    def second_size(self, n: int) -> int:
        return rounded_up(self.allocation * n)

    @property
    def least_size(self) -> int:
        return 1 if self.scale_known else max(2, rounded_down(1 / self.allocation) + 1)

    def _freedoms(self, n: int) -> tuple[int, int]:
        return self.freedom(n), self.freedom(self.second_size(n))

    def pivot_cdf(self, values: Floats, n: int) -> Floats:
        """The pivot is G₁/G₂."""
        return _odds_cdf(values, *self._freedoms(n))

    def pivot_quantile(self, probability: float, n: int) -> float:
        return _odds_quantile(probability, *self._freedoms(n))

    def landmarks(self, n: int) -> Floats:
        first, second = self._freedoms(n)
        return around(1.0, first * second / (first + second))

    def simulate_loss(self, world: World, n: int) -> Floats:
        first = world.draw(n, self.scale_known)
        second = world.draw(self.second_size(n), self.scale_known, second_group=True)
        share = first.log_sum / (first.log_sum + second.log_sum)
        below = special.betainc(np.maximum(first.freedom, 1), np.maximum(second.freedom, 1), share)
        return self.keeps_null(floats(below))

    def claim(self) -> str:
        if self.alternative == "two-sided":
            return "the two groups' indices differ"
        return f"the first group's index is {'below' if self.alternative == 'less' else 'above'} the second's"

    def scale_clause(self) -> str:
        sizes = (
            "groups of equal size"
            if self.allocation == 1
            else f"group sizes in the ratio 1 : {stated(self.allocation)}"
        )
        return f"with {sizes} and each scale {'known' if self.scale_known else 'estimated by its sample minimum'}"

    def formula(self) -> Formula:
        statistic = r"\frac{F}{\rho}"
        return Formula(
            rf"R(\rho, n) = {self.acceptance_latex(statistic)}",
            "the power is 1 − R; ρ = θ₁/θ₂; F follows F(2m₁, 2m₂), where each m is its group's size"
            f"{'' if self.scale_known else ' less 1'}; c is a quantile of F",
        )


def _odds_cdf(odds: Reals, first: int, second: int) -> Floats:
    return floats(special.betainc(first, second, odds / (1 + odds)))


@lru_cache(maxsize=1024)
def _odds_quantile(probability: float, first: int, second: int) -> float:
    """Solved from betainc, because betaincinv is sporadically wrong at a shape of exactly 1000."""
    centre, spread = math.log(first / second), math.sqrt(1 / first + 1 / second)
    score = float(special.ndtri(probability))

    def excess(standard: float) -> float:
        below = float(_odds_cdf(math.exp(centre + spread * standard), first, second))
        return float(special.ndtri(min(max(below, 1e-300), 1 - 1e-16))) - score

    reach = 0.01 + spread * (2 + score * score)
    return math.exp(centre + spread * find_root(excess, score - reach, score + reach, 1e-11))

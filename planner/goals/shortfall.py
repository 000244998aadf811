"""Estimating expected shortfall: the mean of the values beyond a quantile."""

import math

import numpy as np
from scipy import special

from planner.base.arrays import Floats, floats
from planner.goals.goal import MAXIMUM_LIKELIHOOD, PIVOT, Formula, Question, TargetName
from planner.goals.numerics import around, misses
from planner.goals.tail_level import TailLevelGoal
from planner.goals.world import World, infinite_mean_remark, log_mean_excess
from planner.priors.law import Law


class ShortfallGoal(TailLevelGoal):
    QUESTIONS = (Question("How large can a value be? (value at risk)", "Expected shortfall beyond a quantile"),)
    METHODS = {"miss": MAXIMUM_LIKELIHOOD}

    target: TargetName = "shortfall"

    def log_level(self, inverse_index: Floats) -> Floats:
        return self.depth * inverse_index - np.log1p(-np.minimum(inverse_index, 1 - 1e-16))

    def inverse_index_at(self, log_level: Floats) -> Floats:
        # With w = L(1 − 1/θ) the equation is w + ln w = L + ln L − level, which defines Wright's omega.
        return floats(1 - special.wrightomega(self.depth + math.log(self.depth) - log_level) / self.depth)

    def general_risk(self, values: Floats, n: int) -> Floats:
        return np.where(values > 1, self.ml_miss(np.maximum(values, 1 + 1e-12), n), 1.0)

    def landmarks(self, n: int) -> Floats:
        return around(1.0, n)

    def ceiling(self, law: Law) -> tuple[float, str]:
        return 1 - float(law.cdf(1.0)), "the index is above 1, so that the shortfall is finite"

    def simulate_loss(self, world: World, n: int) -> Floats:
        samples, truth = world.draw(n, self.scale_known), world.log_shortfall(self.depth)
        estimate = samples.log_quantile(self.depth) + log_mean_excess(samples.index)
        return misses(estimate - np.where(np.isfinite(truth), truth, np.nan), self.tolerance)

    def subject(self) -> str:
        return f"the expected shortfall beyond {self.level_name()}"

    def remarks(self, law: Law) -> tuple[str, ...]:
        return (*self.level_remarks(), infinite_mean_remark(law, "that case counts as a miss"))

    def formula(self) -> Formula:
        minimum = "" if self.scale_known else r" e^{E/(n \theta)}"
        ratio = rf"\frac{{s(n \theta / G)}}{{s(\theta)}}{minimum}"
        return Formula(
            rf"R(\theta, n) = P\left(\left|{ratio} - 1\right| > t\right), \quad "
            r"s(\theta) = \frac{\theta e^{L/\theta}}{\theta - 1}",
            f"t is the tolerance; L = −ln(1 − p) for the level p within the tail; {PIVOT[self.scale_known]}"
            f"{'' if self.scale_known else '; E follows Exp(1)'}; s is infinite at an index of at most 1",
        )

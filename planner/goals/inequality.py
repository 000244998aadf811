"""Goals on a measure of inequality: a function of the index that is 1 up to an index of 1, and then falls."""

from abc import abstractmethod

import numpy as np

from planner.base.arrays import Floats, floats, gauss_rule
from planner.base.gamma_law import gamma_cdf, gamma_pdf, gamma_sf
from planner.goals.goal import MAXIMUM_LIKELIHOOD, PIVOT, Formula, Goal, Tolerance
from planner.goals.numerics import around, gamma_range, misses
from planner.goals.world import World, infinite_mean_remark
from planner.priors.law import Law

TOPIC = "How unequal is it?"


class InequalityGoal(Goal):
    METHODS = {"miss": MAXIMUM_LIKELIHOOD, "squared": MAXIMUM_LIKELIHOOD}
    FIRST_LIMITS = {"squared": 0.0025}

    tolerance: Tolerance = 0.1

    @abstractmethod
    def inequality(self, index: Floats) -> Floats: ...

    @abstractmethod
    def inverse_index_at(self, inequality: Floats) -> Floats:
        """1/θ at an inequality of at most 1; zero or less where no index gives so little."""

    @abstractmethod
    def truth_in(self, world: World) -> Floats: ...

    @abstractmethod
    def definition(self) -> Formula:
        """Of the function g(θ)."""

    def own_keys(self) -> tuple[str, ...]:
        return ("scale_known", *self.tolerance_key())

    def general_risk(self, values: Floats, n: int) -> Floats:
        m, rate, truth = self.freedom(n), n * values, self.inequality(values)  # the estimated index is rate / G
        if self.loss == "miss":
            highest = truth * (1 + self.tolerance)
            over = gamma_sf(m, rate * self.inverse_index_at(np.minimum(highest, 1.0)))
            return gamma_cdf(m, rate * self.inverse_index_at(truth * (1 - self.tolerance))) + over * (highest < 1)
        low, high = gamma_range(m)
        pivots, weights = gauss_rule(low, np.minimum(rate, high), 40)  # beyond the rate, the estimate is 1
        errors = self.inequality(rate[..., None] / pivots) - truth[..., None]
        below: Floats = (weights * gamma_pdf(m, pivots) * errors**2).sum(axis=-1)
        return below + gamma_sf(m, rate) * (1 - truth) ** 2

    def landmarks(self, n: int) -> Floats:
        if self.loss == "squared":
            return around(1.0, n)
        # The risk jumps where too high an estimate first becomes possible, and bends where too low a one ceases to be.
        least = float(self.inequality(floats(1e30)))
        levels = np.clip([1 / (1 + self.tolerance), least / (1 - self.tolerance)], 1e-30, 1)
        jump, bend = (1 / np.maximum(self.inverse_index_at(levels), 1e-30)).tolist()
        return np.concatenate([around(1.0, n), around(jump, n), [jump * (1 - 1e-9), jump * (1 + 1e-9), bend]])

    def simulate_loss(self, world: World, n: int) -> Floats:
        estimate, truth = self.inequality(world.draw(n, self.scale_known).index), self.truth_in(world)
        return misses(np.log(estimate / truth), self.tolerance) if self.loss == "miss" else (estimate - truth) ** 2

    def remarks(self, law: Law) -> tuple[str, ...]:
        return (infinite_mean_remark(law, "a true or estimated index that low counts as complete inequality, 1"),)

    def formula(self) -> Formula:
        definition = self.definition()
        where = f"{definition.where}g is 1 at an index of at most 1; {PIVOT[self.scale_known]}"
        if self.loss == "miss":
            risk = r"P\left(\left|\frac{g(n \theta / G)}{g(\theta)} - 1\right| > t\right)"
            where = f"t is the tolerance; {where}"
        else:
            risk = r"\mathrm{E}[(g(n \theta / G) - g(\theta))^2]"
        return Formula(rf"R(\theta, n) = {risk}, \quad g(\theta) = {definition.latex}", where)

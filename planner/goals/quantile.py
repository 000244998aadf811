"""Estimating a quantile, or value at risk."""

import math
from bisect import bisect_left, bisect_right

import numpy as np

from planner.base.arrays import Floats, floats
from planner.goals.goal import MAXIMUM_LIKELIHOOD, PIVOT, Formula, Question, TargetName
from planner.goals.numerics import misses
from planner.goals.order_statistics import RankEstimate
from planner.goals.tail_level import MEANINGS, TailLevelGoal
from planner.goals.world import World
from planner.priors.law import Law

_METHODS = MAXIMUM_LIKELIHOOD | {"sample": "Sample quantile", "order-statistic": "Order statistic"}


class QuantileGoal(TailLevelGoal):
    QUESTIONS = tuple(
        Question("How large can a value be? (value at risk)", label, {"meaning": meaning})
        for meaning, label in MEANINGS.items()
    )
    METHODS = {"miss": _METHODS, "log-squared": _METHODS}

    target: TargetName = "quantile"

    @property
    def estimates_index(self) -> bool:
        return self.method == "ml"

    @property
    def least_size(self) -> int:
        return super().least_size if self.method == "ml" and self.loss == "miss" else 1

    @property
    def power(self) -> int | None:
        return -2 if self.loss == "log-squared" and self.method != "sample" else None

    @property
    def pole(self) -> int:
        return -2 if self.loss == "log-squared" else 0

    def _ranked(self, n: int) -> RankEstimate:
        """The order statistic is at ⌈n·p⌉, and the sample quantile at (n − 1)·p + 1: both counted from the top here."""
        span = n - (self.method == "sample")
        from_top = span * self.exceedance
        # Rounding in 1 − p must not move a whole number of values across the level.
        slack = 4e-16 * span / (self.tail_share if self.meaning == "population" else 1)
        if abs(from_top - round(from_top)) <= min(slack, 1e-6 * from_top):
            from_top = round(from_top)
        if self.method == "order-statistic":
            return RankEstimate(n, max(n - math.floor(from_top), 1), 0.0, self.depth)
        return RankEstimate(n, n - math.ceil(from_top), math.ceil(from_top) - from_top, self.depth)

    @property
    def is_falling(self) -> bool:
        return self.method != "sample"  # the others' log errors are a pivot over θ

    @property
    def is_sawtooth(self) -> bool:
        return self.method != "ml"

    def tooth(self, n: int) -> tuple[int, int]:
        def number(size: int) -> int:
            rank = self._ranked(size).rank
            return size - rank if self.exceedance <= 0.5 else rank

        own, length = number(n), math.ceil(1 / min(self.exceedance, 1 - self.exceedance)) + 1
        before, after = range(max(n - length, 1), n + 1), range(n, n + length + 1)
        return before[bisect_left(before, own, key=number)], after[bisect_right(after, own, key=number) - 1]

    def factor(self, n: int) -> float:
        if self.method != "ml":
            return self._ranked(n).rank_error
        depth = self.depth
        return depth**2 / n if self.scale_known else (2 - 2 * depth + n * depth**2) / n**2

    def landmarks(self, n: int) -> Floats:
        # Beyond this index no estimate can be too low, as it would have to lie under the scale.
        return floats([-self.depth / math.log1p(-self.tolerance)] if self.loss == "miss" else [])

    def log_level(self, inverse_index: Floats) -> Floats:
        return self.depth * inverse_index

    def inverse_index_at(self, log_level: Floats) -> Floats:
        return log_level / self.depth

    def general_risk(self, values: Floats, n: int) -> Floats:
        if self.method == "ml":
            return self.ml_miss(values, n)
        ranked = self._ranked(n)
        return ranked.miss(values, self.tolerance) if self.loss == "miss" else ranked.log_squared(values)

    def simulate_loss(self, world: World, n: int) -> Floats:
        samples = world.draw(n, self.scale_known)
        if self.method == "ml":
            estimate = samples.log_quantile(self.depth)
        else:
            ranked = self._ranked(n)
            estimate, following = samples.log_neighbours(ranked.rank)
            if ranked.weight:
                estimate = np.logaddexp(estimate + math.log1p(-ranked.weight), following + math.log(ranked.weight))
        error = estimate - world.log_quantile(self.depth)
        return misses(error, self.tolerance) if self.loss == "miss" else error**2

    def subject(self) -> str:
        return self.level_name()

    def remarks(self, law: Law) -> tuple[str, ...]:
        return self.level_remarks()

    def analysis(self) -> str:
        if self.method == "ml":
            return super().analysis()
        estimator = {
            "sample": "the sample quantile, interpolated as R and NumPy do by default",
            "order-statistic": "a single order statistic",
        }
        return f"estimate {self.subject()} by {estimator[self.method]}"

    def formula(self) -> Formula:
        level = "L = −ln(1 − p) for the level p within the tail"
        if self.method == "ml":
            error = r"\frac{L G - n L}{n \theta}" if self.scale_known else r"\frac{E + L G - n L}{n \theta}"
            where = f"{level}; {PIVOT[self.scale_known]}{'' if self.scale_known else '; E follows Exp(1)'}"
        else:
            lift = r" + \ln\left(1 - g + g e^{E/((n - r) \theta)}\right)" if self.method == "sample" else ""
            error = rf"\frac{{Z - L}}{{\theta}}{lift}"
            rank = "r + g = (n − 1)p + 1 with 0 ≤ g < 1; E follows Exp(1)" if lift else "r = ⌈np⌉"
            where = f"{level}; Z is the r-th smallest of n standard exponentials; {rank}"
        if self.loss == "miss":
            return Formula(rf"R(\theta, n) = P(|e^D - 1| > t), \quad D = {error}", f"t is the tolerance; {where}")
        if self.method == "sample":
            return Formula(rf"R(\theta, n) = \mathrm{{E}}[D^2], \quad D = {error}", where)
        if self.method == "ml":
            right = r"\frac{L^2}{n \theta^2}" if self.scale_known else r"\frac{2 - 2 L + n L^2}{n^2 \theta^2}"
            return Formula(rf"R(\theta, n) = {right}", level)
        top = r"\psi_1(j) - \psi_1(n + 1) + (\psi(n + 1) - \psi(j) - L)^2"
        where = f"{level}; j = n − ⌈np⌉ + 1; ψ and ψ₁ are the digamma and trigamma functions"
        return Formula(rf"R(\theta, n) = \frac{{{top}}}{{\theta^2}}", where)

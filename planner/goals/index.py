"""Estimating the Pareto index, by a point or an interval."""

import math
from typing import Annotated

import numpy as np

from planner.base.arrays import Floats, Reals, floats
from planner.base.formatting import stated, stated_percent
from planner.base.gamma_law import gamma_cdf, gamma_sf
from planner.base.inputs import Number
from planner.goals.goal import PIVOT, Confidence, Formula, Goal, Question, TargetName, Tolerance
from planner.goals.numerics import around, gamma_width, misses, normal_width, per_study
from planner.goals.world import World

_ESTIMATORS = {"ml": "Maximum likelihood", "unbiased": "Unbiased", "min-mse": "Least mean squared error"}
_INTERVALS = {"exact": "Exact interval", "wald": "Wald interval"}
_ESTIMATOR_PHRASES = {
    "ml": "maximum likelihood",
    "unbiased": "the minimum-variance unbiased estimator",
    "min-mse": "the estimator of least mean squared error",
}


class IndexGoal(Goal):
    QUESTIONS = (Question("How heavy is the tail?", "The Pareto index"),)
    METHODS = {"squared": _ESTIMATORS, "miss": _ESTIMATORS, "length": _INTERVALS, "too-long": _INTERVALS}

    target: TargetName = "index"
    tolerance: Tolerance = 0.1
    confidence: Confidence = 0.95
    max_length: Annotated[float, Number("No longer than", "The longest acceptable interval, from end to end.")] = 0.5

    def own_keys(self) -> tuple[str, ...]:
        interval = {"length": ("confidence",), "too-long": ("confidence", "max_length")}.get(self.loss, ())
        return ("scale_known", *self.tolerance_key(), *interval)

    @property
    def power(self) -> int | None:
        return {"squared": 2, "length": 1, "miss": 0}.get(self.loss)

    @property
    def least_size(self) -> int:
        needed = {"squared": 3, "length": 2, "miss": {"unbiased": 2, "min-mse": 3}.get(self.method, 1)}
        return needed.get(self.loss, 1) + (not self.scale_known)

    def _numerator(self, n: Reals, m: Reals) -> Reals:
        """c in the estimate c/S."""
        return n if self.method == "ml" else m - 1 if self.method == "unbiased" else m - 2

    def _width(self, m: int) -> float:
        """The interval's length times S."""
        if self.method == "wald":
            return normal_width(self.confidence) * math.sqrt(m + (not self.scale_known))
        return gamma_width(m, self.confidence)

    def factor(self, n: int) -> float:
        m = self.freedom(n)
        if self.loss == "length":
            return self._width(m) / (m - 1)
        c = float(self._numerator(n, m))
        if self.loss == "miss":
            return float(gamma_cdf(m, c / (1 + self.tolerance)) + gamma_sf(m, c / (1 - self.tolerance)))
        return (c * c / (m - 2) + (c - m + 1) ** 2) / (m - 1) ** 2  # variance and squared bias: nothing cancels

    @property
    def _longest(self) -> float:
        return self.max_length if self.loss == "too-long" else self.max_risk

    def general_risk(self, values: Floats, n: int) -> Floats:
        m = self.freedom(n)
        return gamma_cdf(m, values * (self._width(m) / self._longest))

    def landmarks(self, n: int) -> Floats:
        m = self.freedom(n)
        return around(self._longest * m / self._width(m), m)

    def overshoot(self, values: Floats, n: int) -> Floats:
        return self.general_risk(values, n)

    def simulate_loss(self, world: World, n: int) -> Floats:
        samples = world.draw(n, self.scale_known)
        if self.method in _INTERVALS:
            length = per_study(self._width, samples.freedom) / samples.log_sum
            return length if self.loss == "length" else floats(length > self.max_length)
        estimate = self._numerator(samples.size, samples.freedom) / samples.log_sum
        if self.loss == "miss":
            return misses(np.log(estimate / world.index), self.tolerance)
        return (estimate - world.index) ** 2

    def subject(self) -> str:
        return "the Pareto index"

    def measure(self) -> str:
        return f"chance of a length ≤ {stated(self.max_length)}" if self.loss == "too-long" else super().measure()

    def analysis(self) -> str:
        if self.method in _INTERVALS:
            kind = f"{'an exact' if self.method == 'exact' else 'a Wald'} {stated_percent(self.confidence)}"
            return f"give {kind} confidence interval for the Pareto index, {self.scale_clause()}"
        return f"estimate the Pareto index by {_ESTIMATOR_PHRASES[self.method]}, {self.scale_clause()}"

    def formula(self) -> Formula:
        pivot = PIVOT[self.scale_known]
        if self.method in _INTERVALS:
            exact = "d is the gap between the two equal-tail quantiles of G"
            where = f"{pivot}; {exact if self.method == 'exact' else 'd = 2z√n, with z the normal quantile'}"
            if self.loss == "length":
                return Formula(r"R(\theta, n) = \frac{d}{m - 1} \theta", where)
            return Formula(r"R(\theta, n) = P\left(G < \frac{d \theta}{w}\right)", f"{where}; w is the longest length")
        where = f"{pivot}; the estimate is c/S with c = {({'ml': 'n', 'unbiased': 'm − 1'}).get(self.method, 'm − 2')}"
        if self.loss == "miss":
            latex = r"R(\theta, n) = P\left(G < \frac{c}{1 + t}\right) + P\left(G > \frac{c}{1 - t}\right)"
            return Formula(latex, f"{where}; t is the tolerance")
        return Formula(r"R(\theta, n) = \left[\frac{c^2}{(m - 1)(m - 2)} - \frac{2c}{m - 1} + 1\right] \theta^2", where)

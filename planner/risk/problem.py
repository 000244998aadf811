"""One goal under its prior: the risk's distribution at any n, and how far that is from the limit."""

import math
from collections.abc import Sequence

import numpy as np
from scipy import special

from planner.base.arrays import Floats, floats
from planner.goals.goal import TIE, Goal
from planner.goals.numerics import rounded_down, rounded_up
from planner.priors.law import Law
from planner.risk.closed_form import PowerRisk, prior_quantile
from planner.risk.distribution import CertainRisk, RiskDistribution
from planner.risk.numerical import NumericalRisk, numerical_risk

_MOST_KEPT = 256  # numerical distributions, for the solver, the plots and the table to share


class Problem:
    """`inflation` is how many of the study's observations are worth one from the textbook model."""

    def __init__(self, goal: Goal, law: Law, inflation: float = 1.0) -> None:
        self.goal, self.law, self.inflation = goal, law, inflation
        self._power, self._least, self._is_chance = goal.power, goal.least_size, goal.reading.is_chance
        level = goal.assurance if goal.criterion == "quantile" else None
        self._unit = 1.0 if not self._power else _unit_summary(self._power, law, level)
        self._known: dict[int, RiskDistribution] = {}

    @property
    def is_closed_form(self) -> bool:
        return self._power is not None

    def textbook_size(self, n: int) -> int:
        return n if self.inflation == 1 else rounded_down(n / self.inflation)

    def study_size(self, textbook_size: int) -> int:
        """The smallest study that is worth this many textbook observations."""
        return rounded_up(textbook_size * self.inflation)

    def distribution(self, n: int) -> RiskDistribution:
        """In a study of n observations."""
        return self._textbook(self.textbook_size(n))

    def _textbook(self, n: int) -> RiskDistribution:
        goal = self.goal
        if n < self._least:
            return CertainRisk(goal.worst_risk)
        if self._power == 0:
            return CertainRisk(goal.factor(n))
        if self._power is not None:
            risk = PowerRisk(goal.factor(n), self._power, self.law)
            return CertainRisk(risk.mean) if self.law.is_fixed else risk
        if n not in self._known:
            if len(self._known) > _MOST_KEPT:
                self._known.clear()
            self._known[n] = numerical_risk(lambda values: goal.risk(values, n), self.law, goal.landmarks(n), goal.pole)
        return self._known[n]

    def summary(self, n: int) -> float:
        """The mean or quantile that the criterion holds against the limit."""
        risk = self.distribution(n)
        return risk.mean if self.goal.criterion == "mean" else risk.quantile(self.goal.assurance)

    def is_met(self, n: int) -> bool:
        return self.margin(self.textbook_size(n)) <= 0

    def margin(self, textbook_size: int) -> float:
        """About ln(size needed / this size). Its sign is exact: at most zero where the goal is met."""
        goal = self.goal
        if textbook_size < self._least:
            return math.inf
        if self._power is not None:
            return self._distance(goal.factor(textbook_size) * self._unit)
        if goal.criterion == "quantile" and goal.is_falling:
            worst = prior_quantile(self.law, goal.assurance, falling=True)
            return self._distance(float(goal.risk(floats([worst]), textbook_size)[0]))
        risk = self._textbook(textbook_size)
        if goal.criterion == "mean":
            return self._distance(risk.mean)
        if not isinstance(risk, NumericalRisk) or risk.is_monotone:
            return self._distance(risk.quantile(goal.assurance))
        # One exact chance settles the sign far more cheaply than an exact quantile would.
        size = abs(self._distance(float(risk.sketch_quantiles((goal.assurance,))[0]))) + 1e-15
        return -size if risk.holds(goal.max_risk, goal.assurance) else size

    def _distance(self, risk: float) -> float:
        limit = self.goal.max_risk
        log_ratio = math.log(max(risk / limit, 1e-300)) - TIE
        if not self._is_chance:
            return log_ratio
        # A chance falls like a normal tail, whose score grows as √n.
        score, wanted = (-float(special.ndtri(min(max(chance, 1e-300), 1 - 1e-9) / 2)) for chance in (risk, limit))
        return math.copysign(abs(2 * math.log(wanted / score)) + 1e-15, log_ratio or -1)

    def sketch(self, sizes: Sequence[int], probabilities: Sequence[float]) -> Floats:
        """For drawing: a row for each size, of the mean and then the quantiles."""
        if self._power is None:
            risks = [self.distribution(n) for n in sizes]
            return floats([[risk.mean, *risk.sketch_quantiles(probabilities)] for risk in risks])
        unit = [_unit_summary(self._power, self.law, level) if self._power else 1.0 for level in (None, *probabilities)]
        textbook = [self.textbook_size(n) for n in sizes]
        factors = [self.goal.factor(n) if n >= self._least else self.goal.worst_risk for n in textbook]
        return floats(np.outer(factors, np.maximum(unit, 1e-300)))

    def short_interval_chance(self, n: int) -> float:
        """For a goal on expected length, the chance that the interval the study gets is within the limit."""
        size = self.textbook_size(n)
        if size < self._least:
            return 0.0
        goal = self.goal
        return 1 - numerical_risk(lambda values: goal.overshoot(values, size), self.law, goal.landmarks(size)).mean


def _unit_summary(power: int, law: Law, level: float | None) -> float:
    """The mean, or the quantile at `level`, of parameter^power."""
    unit = PowerRisk(1.0, power, law)
    return unit.mean if level is None else unit.quantile(level)

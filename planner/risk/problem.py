"""One goal under its prior: the risk's distribution at any n, and how far that is from the limit."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy import special

from planner.base.arrays import Floats, floats
from planner.base.rounding import TIE, rounded_down, rounded_up
from planner.goals.goal import Goal
from planner.goals.losses import TooLong
from planner.goals.risk_function import RiskFunction
from planner.pilot.summary.pilot_summary import SCALE_CHOICE_FACTOR
from planner.priors.law import Law
from planner.priors.truncated import cut_off
from planner.risk.closed_form import PowerRisk, prior_quantile
from planner.risk.distribution import CertainRisk, RiskDistribution
from planner.risk.numerical import NumericalRisk, numerical_risk
from planner.targets.hypotheses import Hypothesis

_MOST_KEPT = 256  # numerical distributions, for the solver, the plots and the table to share


class Problem:
    """`inflation` is how many of the study's observations are worth one from the model."""

    seen = 0  # of the study's observations, those that the analysis leaves out because they shaped the plan

    def __init__(self, goal: Goal, risk: RiskFunction, prior: Law, seen: int = 0) -> None:
        self.goal, self.risk, self.prior, self.seen = goal, risk, prior, seen
        self.inflation = SCALE_CHOICE_FACTOR if goal.scale_chosen and goal.fits_the_model else 1.0
        self.degree, self.least_size = risk.loss.degree, risk.loss.least_size
        self.is_instant = self.degree is not None and not risk.analysis.IS_SAWTOOTH  # a solve takes microseconds
        # An error in a quantity that needs a mean is taken given that there is one, if that is the likelier case.
        is_conditional = risk.needs_index_above_one and not risk.loss.IS_CHANCE
        self.lacks_mean = is_conditional and self.infinite_mean_chance > 0.5
        self.law = cut_off(prior, 1.0) if is_conditional and not self.lacks_mean else prior
        level = goal.assurance if goal.criterion == "quantile" else None
        self._unit = 1.0 if not self.degree else _unit_summary(self.degree, self.law, level)
        self._known: dict[int, RiskDistribution] = {}

    def with_risk(self, risk: RiskFunction) -> "Problem":
        return Problem(self.goal, risk, self.prior, self.seen)

    @property
    def is_closed_form(self) -> bool:
        return self.degree is not None

    @property
    def is_certain(self) -> bool:
        """Whether the risk is one number, so that the criterion plays no part."""
        return self.law.is_fixed or self.degree == 0

    @property
    def infinite_mean_chance(self) -> float:
        return float(self.prior.cdf(1.0)) if self.risk.needs_index_above_one else 0.0

    @cached_property
    def ceiling(self) -> float | None:
        """The prior's mass where the risk can fall to zero: where the mean is finite, or a test's alternative true."""
        target, law = self.risk.target, self.law
        if self.risk.needs_index_above_one and (self.goal.is_chance or self.lacks_mean):
            return 1 - self.infinite_mean_chance
        if not isinstance(target, Hypothesis) or not target.boundaries():
            return None
        ranges = ((max(low, 1e-100), min(high, 1e100)) for low, high in target.alternative_ranges())
        mass = sum(float(law.cdf(high) - law.cdf(low)) - law.chance_of(high) for low, high in ranges)
        # At a boundary itself the power stays α for ever, which counts towards an average.
        on_boundary = sum(map(law.chance_of, target.boundaries())) if self.goal.criterion == "mean" else 0.0
        return mass + target.alpha * on_boundary

    def effective_size(self, n: int) -> int:
        n = max(n - self.seen, 0)
        return n if self.inflation == 1 else rounded_down(n / self.inflation)

    def study_size(self, effective_size: int) -> int:
        """The smallest study that is worth this many of the model's observations."""
        return rounded_up(effective_size * self.inflation) + self.seen

    def distribution(self, n: int) -> RiskDistribution:
        """The risk's distribution in a study of n observations."""
        return self._at_effective(self.effective_size(n))

    def _at_effective(self, n: int) -> RiskDistribution:
        risk = self.risk
        if n < self.least_size or self.lacks_mean:
            return CertainRisk(risk.worst)
        if self.degree == 0:
            return CertainRisk(risk.factor(n))
        if self.degree is not None:
            closed = PowerRisk(risk.factor(n), self.degree, self.law)
            return CertainRisk(closed.mean) if self.law.is_fixed else closed
        if n not in self._known:
            if len(self._known) > _MOST_KEPT:
                self._known.clear()
            self._known[n] = _numerical(risk, self.law, n)
        return self._known[n]

    def summary(self, n: int) -> float:
        """The mean or quantile that the criterion holds against the limit."""
        risk = self.distribution(n)
        return risk.mean if self.goal.criterion == "mean" else risk.quantile(self.goal.assurance)

    def is_met(self, n: int) -> bool:
        return self.size_gap(self.effective_size(n)) <= 0

    def size_gap(self, effective_size: int) -> float:
        """About ln(size needed / this size). Its sign is exact: at most zero where the goal is met."""
        goal = self.goal
        if effective_size < self.least_size or self.lacks_mean:
            return math.inf
        if self.degree is not None:
            return self._distance(self.risk.factor(effective_size) * self._unit)
        if goal.criterion == "quantile" and self.risk.loss.is_falling:
            worst = prior_quantile(self.law, goal.assurance, falling=True)
            return self._distance(float(self.risk(floats([worst]), effective_size)[0]))
        risk = self._at_effective(effective_size)
        if goal.criterion == "mean":
            return self._distance(risk.mean)
        if not isinstance(risk, NumericalRisk) or risk.is_monotone:
            return self._distance(risk.quantile(goal.assurance))
        # One exact chance settles the sign far more cheaply than an exact quantile would.
        holds, quantile = risk.against(goal.max_risk, goal.assurance)
        size = abs(self._distance(quantile)) + 1e-15
        return -size if holds else size

    def _distance(self, risk: float) -> float:
        limit = self.goal.max_risk
        log_ratio = math.log(max(risk / limit, 1e-300)) - TIE
        if not self.risk.loss.IS_CHANCE:
            return log_ratio
        # A chance falls like a normal tail, whose score grows as √n.
        score, wanted = (-float(special.ndtri(min(max(chance, 1e-300), 1 - 1e-9) / 2)) for chance in (risk, limit))
        size = abs(2 * math.log(wanted / score)) + 1e-15
        return size if log_ratio > 0 else -size

    def sketch(self, sizes: Sequence[int], probabilities: Sequence[float]) -> Floats:
        """For drawing: a row for each size, of the mean and then the quantiles."""
        if self.degree is None:
            risks = [self.distribution(n) for n in sizes]
            return floats([[risk.mean, *risk.sketch_quantiles(probabilities)] for risk in risks])
        unit = [_unit_summary(self.degree, self.law, level) if self.degree else 1.0 for level in (None, *probabilities)]
        effective = [self.effective_size(n) for n in sizes]
        factors = [self.risk.factor(n) if n >= self.least_size else self.risk.worst for n in effective]
        return floats(np.outer(factors, np.maximum(unit, 1e-300)))

    def short_interval_chance(self, n: int) -> float:
        """For a goal on expected length, the chance that the interval the study gets is within the limit."""
        size = self.effective_size(n)
        if size < self.least_size:
            return 0.0
        return 1 - _numerical(RiskFunction(TooLong(self.risk.loss.analysis, self.goal.max_risk)), self.law, size).mean


def _numerical(risk: RiskFunction, law: Law, n: int) -> RiskDistribution:
    loss = risk.loss
    return numerical_risk(
        lambda values: risk(values, n), law, lambda: loss.breakpoints(n), loss.pole, risk.analysis.is_exact
    )


def _unit_summary(degree: int, law: Law, level: float | None) -> float:
    """The mean, or the quantile at `level`, of parameter^degree."""
    unit = PowerRisk(1.0, degree, law)
    return unit.mean if level is None else unit.quantile(level)

"""A goal's four parts put together: R(parameter, n), the expected loss of a study of n observations."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from planner.analyses.catalogue import AnyAnalysis
from planner.analyses.samples import Populations
from planner.base.arrays import Floats, Reals, floats
from planner.goals.losses import Loss, Miss
from planner.models.population import Population
from planner.targets.target import Quantity, Tail, Target


@dataclass(frozen=True)
class RiskFunction:
    loss: Loss[Any]

    @property
    def analysis(self) -> AnyAnalysis:
        analysis: AnyAnalysis = self.loss.analysis
        return analysis

    @property
    def target(self) -> Target:
        target: Target = self.analysis.target
        return target

    @property
    def population(self) -> Population:
        """The population, with any facts that the goal states for itself."""
        return self.analysis.population

    @property
    def worst(self) -> float:
        return 1.0 if self.loss.IS_CHANCE else math.inf

    @cached_property
    def needs_index_above_one(self) -> bool:
        """Whether the target rests on a mean that is infinite otherwise. Such an index never counts as a success."""
        target = self.target
        is_exact = self.analysis.FITS_THE_MODEL or not self.population.may_bend  # a tail that may bend has an end
        needs_mean = isinstance(target, Quantity) and target.needs_mean and is_exact
        return needs_mean and self.population.has_infinite_mean_up_to_one

    def factor(self, n: int) -> float:
        """For a risk with a degree, its value when the parameter is 1."""
        return float(self.loss.risk(1.0, n))

    def __call__(self, values: Reals, n: int) -> Floats:
        values = floats(values)
        if n < self.loss.least_size:
            return np.full(values.shape, self.worst)
        if self.loss.degree is not None:
            return self.factor(n) * values**self.loss.degree
        least = 1 + 1e-12 if self.needs_index_above_one else 1e-60
        risks = np.fmin(self.loss.risk(np.clip(values, least, 1e60), n), self.worst)  # what cannot be worked out fails
        if self.needs_index_above_one and self.loss.IS_CHANCE:
            risks = np.where(values > 1, risks, 1.0)
        return np.where(risks < 1e-150, 0.0, risks)  # slopes between smaller risks would overflow

    def with_width(self, width: Reals) -> "RiskFunction":
        """A chance of a miss, at another tolerance or margin."""
        assert isinstance(self.loss, Miss)
        return RiskFunction(replace(self.loss, precision=replace(self.loss.precision, width=width)))

    def as_factor(self) -> "RiskFunction":
        """A chance of a miss whose tolerance t means a factor of 1 + t, either way."""
        assert isinstance(self.loss, Miss)
        return RiskFunction(replace(self.loss, precision=replace(self.loss.precision, is_factor=True)))

    def value_at(self, parameter: Reals) -> Floats | None:
        """The target in the user's units. None for a hypothesis, or for an amount whose scale is not stated."""
        target = self.target
        if not isinstance(target, Quantity):
            return None
        if target.PARAMETER != "index":
            return floats(parameter)
        if target.UNIT == "amount" and self.population.scale is None:
            return None
        log_value = target.log_value(self.analysis.true_tail(parameter))
        return np.where(log_value < 700, np.exp(np.minimum(log_value, 700)), np.inf)

    def log_truth_in(self, populations: Populations) -> Floats:
        if not isinstance(self.target, Quantity):
            return floats(0.0)
        tail = Tail.of(self.population, populations.law)
        return self.target.log_value(
            replace(tail, scale=populations.scale) if self.target.PARAMETER == "scale" else tail
        )

    def simulate(self, populations: Populations, n: int) -> Floats:
        """Analyses simulated studies as planned, and gives each one's loss."""
        log_truth = self.log_truth_in(populations)
        losses = self.loss.simulate(populations, log_truth, n)
        if self.needs_index_above_one and self.loss.IS_CHANCE:
            return np.where(np.isfinite(populations.law.log_mean_beyond(0.0)), losses, 1.0)
        return losses

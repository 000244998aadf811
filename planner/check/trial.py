"""Many simulated studies of one goal, at one size and under one set of conditions."""

import math
from dataclasses import dataclass

import numpy as np

from planner.base.arrays import Floats
from planner.check.conditions import Conditions
from planner.check.simulated_world import SimulatedWorld
from planner.check.source import Source
from planner.goals.goal import Goal
from planner.priors.law import Law
from planner.study.design import Design

USUAL_INDEX = 1.5
FEWEST_STUDIES = 400


def typical_index(design: Design, goal: Goal) -> float:
    """The index to simulate where it is not the parameter that is drawn."""
    return goal.known_index or (design.priors.index.law.quantile(0.5) if design.priors.index else USUAL_INDEX)


@dataclass(frozen=True)
class Trial:
    """Everything that settles a simulation's result, so it can key a cache."""

    goal: Goal
    law: Law
    index: float
    conditions: Conditions
    size: int
    seed: int

    @classmethod
    def of(cls, design: Design, goal: Goal, conditions: Conditions, n: int, seed: int) -> "Trial":
        law, size = design.priors.of(goal.PARAMETER).law, conditions.simulated_size(design, goal, n)
        return cls(goal, law, typical_index(design, goal), conditions, size, seed)

    @property
    def is_possible(self) -> bool:
        return self.size >= self.goal.least_size

    def world(self, values: Floats, studies: int, source: Source) -> SimulatedWorld:
        ones = np.ones((values.size, 1))
        parameters = {"index": self.index * ones, "scale": ones, "ratio": ones, self.goal.PARAMETER: values[:, None]}
        return SimulatedWorld(**parameters, conditions=self.conditions, studies=studies, source=source)

    def losses(self, values: Floats, studies: int, source: Source) -> Floats:
        """A row for each value of the parameter. A study that gives no estimate has the worst loss."""
        source.weights = None
        with np.errstate(all="ignore"):
            losses = self.goal.simulate_loss(self.world(values, studies, source), self.size)
            if source.weights is not None:
                # Weights average 1, so any centre leaves the mean as it is. This one spares most of their noise.
                centre = self.goal.risk(values, self.size)[:, None]
                losses = centre + source.weights * (losses - centre)
        return np.where(losses < 1e150, losses, self.goal.worst_risk)

    def affordable(self, work: float, most: float) -> int:
        """How many studies that much work buys. Raises TooLarge at once if they cannot be simulated."""
        probe = Source(np.random.default_rng(0))
        self.losses(np.ones(1), 1, probe)
        return max(math.floor(min(work / probe.work, most)), FEWEST_STUDIES)

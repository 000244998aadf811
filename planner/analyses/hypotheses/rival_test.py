"""The test of Pareto's law against a rival, as a planned analysis."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from planner.analyses.analysis import Test
from planner.analyses.hypotheses.rival_power import type_two_error
from planner.analyses.samples import Populations
from planner.base.arrays import Floats, floats
from planner.models.rivals.conditional_test import LEAST_VALUES, ConditionalTest
from planner.models.rivals.laws import CutOff, Rival
from planner.targets.rival import RivalHypothesis


@dataclass(frozen=True)
class ConditionalRivalTest(Test[RivalHypothesis]):
    """Over the sample minimum, the other values are a sample of one fewer from nearly the same law."""

    TARGET = RivalHypothesis
    METHODS = {"type-ii": ("exact",)}
    is_exact = False

    def suits(self, loss: str) -> bool:
        return self.population.family.IS_STRICT

    @cached_property
    def rival(self) -> Rival:
        return self.target.law(self.population)

    @property
    def is_pivotal(self) -> bool:
        return self.rival.is_pivotal

    @property
    def least_size(self) -> int:
        return LEAST_VALUES + self.spent_on_scale

    def chance_of_keeping_null(self, values: Floats, n: int) -> Floats:
        return type_two_error(self.rival, values, self.degrees_of_freedom(n), self.target.alpha)

    def breakpoints(self, n: int) -> Floats:
        """A cut-off starts to show once some ten values would have passed it."""
        if not isinstance(self.rival, CutOff):
            return floats(())
        indices = (math.log(n / 10) + floats([-1.5, 0, 1.5])) / math.log(1 + self.rival.cutoff)
        return indices[indices > 0]

    def keeps_null(self, populations: Populations, n: int) -> np.ndarray:
        test, size = ConditionalTest.against(self.rival), self.degrees_of_freedom(n)
        return ~test.rejects(populations.rival_statistics(self.rival, size), size, self.target.alpha)

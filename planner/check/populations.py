"""Simulated populations, and the kind of sample that each study takes of them."""

from dataclasses import dataclass

import numpy as np

from planner.analyses.samples import Populations, Samples
from planner.base.arrays import Floats, floats
from planner.check.chosen_scale import ChosenScaleFits, ChosenScaleSamples
from planner.check.collecting import Strata
from planner.check.conditions import Conditions
from planner.check.finite import FinitePopulations
from planner.check.fixed_scale import FixedScaleSamples
from planner.check.recorder import Recorder
from planner.check.source import Source
from planner.models.conditional_test import ConditionalTest
from planner.models.population import Population
from planner.models.recording import Observed
from planner.models.rivals import Rival

_STUDY_COST, _NODE_COST = 10, 12


@dataclass(frozen=True)
class SimulatedPopulations(Populations):
    """Rounding, caps and non-response spoil the data only. True values are those of the whole, unspoilt tail."""

    stated: Population
    conditions: Conditions
    studies: int  # of each population
    source: Source
    strata: Strata
    finite: FinitePopulations | None = None
    scale_is_target: bool = False

    @property
    def _shape(self) -> tuple[int, int]:
        return len(self.scale), self.studies

    def draw(self, n: int, scale_known: bool, second_group: bool = False) -> Samples:
        self.source.work += _STUDY_COST * self._shape[0] * self._shape[1]
        kind, strata = FixedScaleSamples, self.strata
        scale_known |= self.stated.is_discrete and not self.scale_is_target
        if self.conditions.tail_share is not None:
            kind, strata, scale_known = ChosenScaleSamples if self.scale_is_target else ChosenScaleFits, Strata(), False
        draws = None
        if self.finite:
            strata = strata if sum(strata.sizes(n)) <= self.finite.size else Strata()
            draws = self.finite.draws(sum(strata.sizes(n)))
        index = floats(self.law.index / self.ratio if second_group else self.law.index)
        recorder = Recorder(self.stated, self.conditions, index, scale_known)
        return kind(recorder, self.scale, n, self.studies, self.source, strata, draws)

    def rival_statistics(self, rival: Rival, n: int) -> Floats:
        """Values are drawn on a fine grid, which costs the same at any n."""
        test, law = ConditionalTest.against(rival), rival.chances(rival.steepness(self.law.index))
        assert law.high is not None and law.weights is not None
        cost, found = _NODE_COST * (1 if rival.recorded.is_exact else 3), []
        for _, rows in self.source.batches(self._shape, law.low.shape[-1], cost):
            times = self.source.rng.multinomial(n, law.weights[rows] / law.weights[rows].sum(axis=-1, keepdims=True))
            found.append(test.statistics(Observed(law.low[rows], law.high[rows], floats(times))))
        return np.hstack(found).reshape(3, *self._shape, 1)

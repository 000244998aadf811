"""Simulated populations, and the kind of sample that each study takes of them."""

import math
from dataclasses import dataclass

import numpy as np

from planner.analyses.census import census_of
from planner.analyses.samples import Populations, Samples
from planner.base.arrays import Floats, floats
from planner.check.chosen_scale import ChosenScaleFits, ChosenScaleSamples
from planner.check.collecting import Strata
from planner.check.conditions import Conditions
from planner.check.fixed_scale import FixedScaleSamples
from planner.check.recorder import Recorder
from planner.check.source import MOST_RAW, Source, require_at_most
from planner.models.law import TailLaw
from planner.models.model import TailModel
from planner.models.population import Population
from planner.models.recording import Observed
from planner.models.rivals.conditional_test import ConditionalTest
from planner.models.rivals.laws import Rival

_SINGLE_RANKS, _RANK_RATIO = 20, 1.15
_COST_OF_A_STUDY, _COST_OF_A_VALUE = 4000, 6
_STUDY_COST, _NODE_COST = 10, 12


class FinitePopulations:
    """Each is drawn at its top ranks and at ever sparser ones below, from Gamma spacings (Devroye 1986, V.3)."""

    def __init__(self, size: int, studies: int, source: Source) -> None:
        self.size, self._source = size, source
        sparse = np.geomspace(1, size, math.ceil(math.log(size) / math.log(_RANK_RATIO))).round()
        self._ranks = floats(np.union1d(np.arange(1, min(_SINGLE_RANKS, size)), sparse))
        gaps = np.diff(self._ranks, prepend=0, append=size + 1)
        arrivals = source.rng.standard_gamma(gaps[:, None], (gaps.size, studies)).cumsum(axis=0)
        self._shares_above = arrivals[:-1] / arrivals[-1]
        source.work += _COST_OF_A_STUDY * studies

    def census(self, law: TailModel) -> TailLaw:
        """`law` has one index for each study, in a row."""
        return census_of(law, self._ranks, self._shares_above)

    def draws(self, n: int) -> Floats:
        """A sample from each, as standard exponential draws: a row for each study."""
        require_at_most(MOST_RAW, n)
        rng, draws = self._source.rng, np.empty((self._shares_above.shape[1], n))
        self._source.work += _COST_OF_A_VALUE * draws.size
        for study, shares in enumerate(self._shares_above.T):
            draws[study] = np.interp(1 + rng.choice(self.size, n, replace=False), self._ranks, shares)
        self._source.tick()
        return np.negative(np.log(draws, out=draws), out=draws)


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

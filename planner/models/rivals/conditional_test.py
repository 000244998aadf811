"""The test of a power law against a rival, which plans, the check and a pilot's fit all share.

The most powerful unbiased test rejects for a small Σpenalty given Σy (Lehmann and Romano 2005, 4.4). A rounded or
capped value stands for two, a standard deviation either side of its mean under the fitted power law.
"""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import special

from planner.base.arrays import Floats, floats
from planner.models.recording import Observed
from planner.models.rivals.laws import Rival
from planner.models.rivals.recorded_law import PLAIN, Nodes, RecordedLaw
from planner.models.rivals.saddlepoint import SignedRoot, Tilted

LEAST_VALUES = 5  # from which the test keeps its level
_NO_EVIDENCE = 0.05  # a root of the likelihood ratio below which the saddlepoint is 0/0


@dataclass(frozen=True)
class ConditionalTest:
    """Leave out a minimum that is the scale. Data may be weighted, if n is then the effective size."""

    rival: type[Rival]
    law: RecordedLaw = PLAIN

    @classmethod
    def against(cls, rival: Rival) -> Self:
        return cls(type(rival), rival.recorded)

    def statistics(self, data: Observed) -> Floats:
        """The fitted index, the mean excess and the mean penalty of each sample, along a new first axis."""
        index = np.clip(self.law.fitted_index(data), 1e-6, 1e6)
        size = data.total(np.ones_like(data.low))
        return np.maximum([index, *(data.total(terms) / size for terms in self._terms(data, index))], 1e-30)

    def p_value(self, data: Observed, n: float) -> Floats:
        index, _, mean_penalty = self.statistics(data)
        return self._p_value(n, index, mean_penalty)

    def rejects(self, statistics: Floats, n: int, alpha: float) -> np.ndarray:
        """For many samples. The critical value is found by bisection at a few indices, and interpolated."""
        index, mean, mean_penalty = statistics[..., 0]
        spreads = np.log(np.maximum(mean_penalty / self.rival.penalty(mean), 1.0))
        indices = np.geomspace(index.min(), index.max(), 48)[:, None]
        least = self.rival.penalty(self.power_law(indices, self.law.nodes(indices, 20 / indices))[1])
        low, width = np.full(indices.shape, spreads.min() - 1e-3), np.ptp(spreads) + 2e-3
        for _ in range(13):
            width /= 2
            low[self._p_value(n, indices, least * np.exp(low + width)) < alpha] += width
        return np.asarray(spreads < np.interp(index, indices[:, 0], low[:, 0] + width / 2))

    def power_law(self, index: Floats, nodes: Nodes) -> tuple[Tilted, Floats]:
        """The null hypothesis in units of its mean excess, and that mean."""
        (excesses, penalties), log_masses = self._terms(nodes.values, index), nodes.recorded()
        mean = np.maximum((excesses * np.exp(log_masses)).sum(axis=-1, keepdims=True), 1e-30)
        return Tilted(excesses / mean, log_masses, penalties, np.zeros_like(mean), np.zeros_like(mean)), mean

    def tilted(self, law: Tilted, mean: Floats, strength: Floats) -> Tilted:
        """A first guess at the laws with that much more strength, and the same mean excess."""
        tilt = law.tilt + strength * mean * self.rival.slope(mean)
        return replace(law, tilt=tilt, strength=law.strength + strength)

    def greatest_strength(self, mean: Floats) -> Floats:
        """For discrete values, no more than leaves next to nothing beyond the first two."""
        most, first = self.rival.greatest_strength(mean), self.law.first_values
        if first is None:
            return most
        bend = np.diff(np.diff(self.rival.penalty(first)) / np.diff(first)) * (first[2] - first[1])
        return floats(np.minimum(most, 12 / np.maximum(bend, 1e-300)))

    def _terms(self, data: Observed, index: Floats) -> tuple[Floats, Floats]:
        """Each value's excess and penalty."""
        mean, deviation = self.law.moments(data, index)
        return mean, (self.rival.penalty(mean - deviation) + self.rival.penalty(mean + deviation)) / 2

    def _p_value(self, n: float, index: Floats, mean_penalty: Floats) -> Floats:
        reach = self.rival.reach(n * mean_penalty, index)
        null, mean = self.power_law(index, self.law.nodes(index, reach))
        most = self.greatest_strength(mean)
        guess = self.tilted(null, mean, np.minimum(0.1 / (math.sqrt(n) * mean_penalty), most))
        fitted = guess.fitted_to(mean_penalty, np.minimum(1e-4 / (n * mean_penalty), most), most)
        signed_root = SignedRoot.of(fitted, null, mean_penalty)
        # One above a half says only that it is large.
        is_evidence = math.sqrt(n) * signed_root.root > _NO_EVIDENCE
        return floats(np.where(is_evidence, special.ndtr(-signed_root.score(n)), 1.0))

"""Populations with a tail of any shape: their true values, and studies of them."""

import math
from dataclasses import dataclass

import numpy as np

from planner.base.arrays import Floats, floats, gauss_rule
from planner.check.chosen_scale import ChosenScaleSamples
from planner.check.conditions import Conditions
from planner.check.fixed_scale import FixedScaleSamples
from planner.check.recording import Recording
from planner.check.source import Source
from planner.goals.world import Samples, World

_DEPTHS = floats([0, 0.5, 2, 5, 10, 20, 36])
_DIRECT_COST = 10  # of a study whose statistics are drawn directly, in raw values


@dataclass(frozen=True)
class SimulatedWorld(World):
    """Rounding, caps and non-response spoil the data only. The truths are those of the whole, unspoilt tail."""

    conditions: Conditions
    studies: int  # of each population
    source: Source

    def draw(self, n: int, scale_known: bool, second_group: bool = False) -> Samples:
        chosen = self.conditions.tail_share is not None
        index = self.index / self.ratio if second_group else self.index
        recording = Recording(self.conditions, index, scale_known and not chosen)
        self.source.work += _DIRECT_COST * len(index) * self.studies
        kind = ChosenScaleSamples if chosen else FixedScaleSamples
        return kind(recording, self.scale, n, self.studies, self.source)

    def log_quantile(self, depth: float) -> Floats:
        return np.log(self.scale) + self.conditions.tail.excess(floats(depth), self.index)

    def log_shortfall(self, depth: float) -> Floats:
        return np.log(self.scale) + self._log_mean_beyond(depth)

    def gini(self) -> Floats:
        """1 − E[the smaller of two values] / E[one value]."""
        depths, weights = (part.ravel() for part in gauss_rule(_DEPTHS[:-1], _DEPTHS[1:], 12))
        shares = np.exp(self.conditions.tail.excess(depths, self.index) - self._log_mean_beyond(0.0) - 2 * depths)
        return floats(1 - 2 * (weights * shares).sum(axis=1, keepdims=True))

    def top_share(self, top: float) -> Floats:
        whole = self._log_mean_beyond(0.0)
        return np.where(whole < 1e6, top * np.exp(self._log_mean_beyond(-math.log(top)) - whole), 1.0)

    def scale_over_mean(self) -> Floats:
        return np.exp(-self._log_mean_beyond(0.0))

    def _log_mean_beyond(self, depth: float) -> Floats:
        return self.conditions.tail.log_mean_beyond(depth, self.index)

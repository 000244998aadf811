"""What a study writes down of a value: perhaps rounded, perhaps cut off at a cap."""

import math
from dataclasses import dataclass

import numpy as np

from planner.base.arrays import Floats, floats


@dataclass(frozen=True, eq=False)
class Observed:
    """Samples along the last axis, as excesses. Each value lies from `low` to `high`.

    The two are equal for an exact value, and `high` is infinite for a censored one. Without `high`, all are exact.
    """

    low: Floats
    high: Floats | None = None
    weights: Floats | None = None

    def total(self, amounts: Floats) -> Floats:
        """The weighted sum over each sample, keeping the axis so that it broadcasts against the values."""
        weighted = amounts if self.weights is None else np.where(self.weights > 0, amounts, 0.0) * self.weights
        return floats(weighted.sum(axis=-1, keepdims=True))


@dataclass(frozen=True)
class Recording:
    cap: float = math.inf  # as an excess
    step: float = 0.0  # values go to the nearest multiple of this, in units of the scale
    log_step: float = 0.0  # excesses fall into bins of this width, as magnitudes do

    @property
    def is_exact(self) -> bool:
        return self.cap == math.inf and not self.step and not self.log_step

    def bin_of(self, log_excess: Floats) -> tuple[Floats, Floats]:
        """The ends of the stretch of excesses that are recorded alike, but for the cap."""
        if self.log_step:
            low = np.floor(log_excess / self.log_step) * self.log_step
            return low, low + self.log_step
        if not self.step:
            return log_excess, log_excess
        centre = np.rint(np.exp(np.minimum(log_excess, 300.0)) / self.step) * self.step
        return np.log(np.maximum(centre - self.step / 2, 1.0)), np.log(np.maximum(centre + self.step / 2, 1.0))

    def observe(self, log_excess: Floats) -> Observed:
        if self.is_exact:
            return Observed(log_excess)
        low, high = self.bin_of(log_excess)
        capped = log_excess >= self.cap
        return Observed(np.where(capped, self.cap, low), np.where(capped, np.inf, np.minimum(high, self.cap)))


EXACT = Recording()

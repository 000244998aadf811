"""How a survey is drawn, as its intensity along the population. Every target's design effect follows from that.

An intensity is the tail observations of a simple random sample that would measure a stretch of the population as well.
Stretches are named by their hazard, which is negative below the scale.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from planner.base.arrays import Floats, floats


@dataclass(frozen=True)
class Sampling:
    """Simple and random, or with the body sampled at another rate than the tail."""

    body_rate: float = 1.0

    @property
    def is_simple(self) -> bool:
        return type(self) is Sampling

    def intensities(self, n: float, hazards: Floats) -> Floats:
        return floats(n * np.where(hazards < 0, self.body_rate, 1.0))

    def variance_parts(self, n: float, hazards: Floats) -> Floats | None:
        """If there are strata: a row for each, with what it adds to 1 over the intensity."""
        return None

    def loadings(self, n: float, hazards: Floats) -> Floats:
        """How much more of each stretch, in logs, a sample has whose clusters are richer by one standard error."""
        return np.zeros_like(hazards)

    def observed(self, n: float, hazard: float) -> float:
        """How many of the sample's values lie beyond that hazard."""
        return n * math.exp(-hazard)


@dataclass(frozen=True)
class AsPilot(Sampling):
    """The pilot's design again, on another scale."""

    effective: tuple[float, ...] = ()  # as the pilot's summary has them
    tail_share: float = 1.0  # of the pilot's own population
    counts: tuple[tuple[float, float], ...] = ()  # hazards, and the pilot's households beyond each
    pilot_size: float = 1.0  # the n that the pilot itself had
    shift: float = 0.0  # as the pilot's summary has it

    def intensities(self, n: float, hazards: Floats) -> Floats:
        bands = np.floor((hazards - math.log(self.tail_share)) / math.log(2)).astype(np.intp)
        return floats(np.take(self.effective, bands, mode="clip") * (self.tail_share * n / self.pilot_size))

    def loadings(self, n: float, hazards: Floats) -> Floats:
        """To first order, a shift of the normal scores multiplies their density by exp(shift × score)."""
        scores = -special.ndtri(np.minimum(self.tail_share * np.exp(-hazards), 0.999))
        return floats(self.shift * math.sqrt(self.pilot_size / n) * scores)

    def observed(self, n: float, hazard: float) -> float:
        hazards, counts = floats(self.counts).T
        beyond = math.exp(np.interp(hazard, hazards, np.log(counts)) - max(hazard - hazards[-1], 0.0))
        return beyond * n / self.pilot_size

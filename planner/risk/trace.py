"""A risk traced along its prior by straight segments, from which densities are drawn."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from planner.base.arrays import Floats, Reals, floats


@dataclass(frozen=True)
class Trace:
    risks: Floats
    below: Floats  # the prior's distribution function at the same points, from 0 to 1

    @cached_property
    def runs(self) -> list[tuple[Floats, Floats]]:
        """The stretches on which the risk only rises or only falls: its values, rising, and the mass below each."""
        stretches = pairwise([0, *turning_points(self.risks), self.risks.size - 1])
        runs = []
        for first, last in stretches:
            order = 1 if self.risks[last] >= self.risks[first] else -1
            risks, below = self.risks[first : last + 1][::order], self.below[first : last + 1][::order]
            runs.append((np.maximum.accumulate(risks), np.abs(below - below[0])))
        return runs

    def cdf(self, risks: Floats) -> Floats:
        return floats(sum(np.interp(risks, values, mass, left=0.0) for values, mass in self.runs))

    def quantiles(self, probabilities: Sequence[float]) -> Floats:
        ordered = np.sort(self.risks)
        return floats(np.interp(probabilities, self.cdf(ordered), ordered))

    def pdf(self, risks: Reals) -> Floats:
        density = np.zeros_like(floats(risks))
        for values, mass in self.runs:
            rising = np.diff(values) > 1e-200
            if rising.any():
                slopes = np.diff(mass)[rising] / np.diff(values)[rising]
                middles = (values[:-1] + values[1:])[rising] / 2
                density += np.interp(risks, middles, slopes) * ((risks >= values[0]) & (risks <= values[-1]))
        return density


def turning_points(risks: Floats) -> list[int]:
    """Where the risk turns, ignoring ripples as small as the quadrature's error."""
    steps = np.diff(risks)
    real = np.flatnonzero(np.abs(steps) > 1e-8 * np.maximum(risks[1:], 1e-3 * min(risks.max(), 1.0)))
    rising = steps[real] > 0
    turns: list[int] = real[1:][rising[1:] != rising[:-1]].tolist()
    return turns

"""The population below the scale, zeros and debts included, as far as a target of the whole population needs it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from planner.base.arrays import Floats, Reals, floats

_CELLS = 32  # in all, about; within one the values are taken as evenly spread
_CURVATURES = np.sinh(np.linspace(-6.5, 6.5, 400))
_MEANS = 1 / _CURVATURES - 1 / np.expm1(_CURVATURES)  # of expm1(c·u)/expm1(c) over u from 0 to 1


@dataclass(frozen=True, eq=False)
class Body:
    """Cells from the scale down, in units of the scale. A place is the share of the body that lies above it."""

    edges: Floats
    means: Floats
    shares: Floats  # along the last axis, which adds up to 1; any others hold a study's estimates

    @classmethod
    def of_bands(cls, edges: Floats, means: Floats, shares: Floats) -> Self:
        """A body from bands. In each, the quantiles follow the exponential curve that has its edges and its mean."""
        cells: list[Floats] = []
        for high, low, mean, share in zip(edges[:-1], edges[1:], means, shares / shares.sum(), strict=True):
            curvature = np.interp(-(mean - low) / (high - low) if high > low else -0.5, -_MEANS, _CURVATURES)
            places = np.linspace(1, 0, max(round(_CELLS * share), 3 if high > low else 1) + 1)
            rises, step = np.expm1(curvature * places), 1 / (places.size - 1)
            ends, middles = (
                low + (high - low) * rise / np.expm1(curvature)
                for rise in (rises[1:], -np.diff(rises) / (curvature * step) - 1)
            )
            cells.append(np.stack([ends, middles + mean - middles.mean(), np.full(ends.size, share * step)]))
        lows, middles, parts = np.hstack(cells)
        return cls(np.append(edges[0], lows), middles, parts)

    @classmethod
    def of_mean(cls, mean: float) -> Self:
        """A body of which only the mean is known. Its values run from zero to the scale."""
        return cls.of_bands(floats([1, 0]), floats([mean]), floats([1]))

    @cached_property
    def mean(self) -> Floats:
        return floats(self.shares @ self.means)

    def with_mean(self, mean: float) -> Self:
        """Shrunk towards zero, or towards the scale, so that no value passes the scale."""
        own = float(self.mean)
        centre = 0.0 if mean < own else 1.0
        factor = (mean - centre) / (own - centre) if own != centre else 1.0
        return replace(
            self, edges=centre + factor * (self.edges - centre), means=centre + factor * (self.means - centre)
        )

    def _passed(self, place: Reals) -> Floats:
        """How much of each cell lies above that place, from 0 to 1."""
        before = self.shares.cumsum(axis=-1) - self.shares
        return floats(np.clip((floats(place)[..., None] - before) / np.maximum(self.shares, 1e-300), 0.0, 1.0))

    def value_at(self, place: Reals) -> Floats:
        return floats(self.edges[0] + self._passed(place) @ np.diff(self.edges))

    def total_above(self, place: Reals) -> Floats:
        """What the values above that place add to the body's mean."""
        passed = self._passed(place)
        return floats((self.shares * passed * (self.means - (1 - passed) * np.diff(self.edges) / 2)).sum(axis=-1))

    def mean_of_smaller(self) -> Floats:
        """The mean of the smaller of two of its values."""
        middles = self.shares.cumsum(axis=-1) - self.shares / 2
        return floats((self.shares * (2 * middles * self.means + self.shares * np.diff(self.edges) / 6)).sum(axis=-1))

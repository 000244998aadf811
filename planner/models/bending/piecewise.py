"""A piecewise Pareto law: between knots, ln x rises in a straight line with the cumulative hazard."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from planner.base.arrays import Floats, Reals, floats, running_sums
from planner.models.law import TailLaw, log_integral


@dataclass(frozen=True, eq=False)
class Piecewise(TailLaw):
    """Rows are pieces, and columns are laws. The first piece starts at 0, and the last never ends."""

    knots: Floats  # the hazards at which the pieces start
    slopes: Floats  # ξ, or 1 over the local index
    log_boosts: Reals = 0.0  # of each piece's total, where that is known better than its ends tell

    @cached_property
    def _starts(self) -> Floats:
        return self.knots[:, None]

    @cached_property
    def _ends(self) -> Floats:
        return np.append(self.knots[1:], np.inf)[:, None]

    @cached_property
    def excesses(self) -> Floats:
        """ln(x/scale) at the knots."""
        rises = np.diff(self._starts, axis=0) * self.slopes[:-1]
        return np.vstack([np.zeros_like(self.slopes[:1]), running_sums(rises)])

    @cached_property
    def index(self) -> Floats:  # type: ignore[override]
        """The one that a Pareto fit from the scale finds: 1 over the mean excess."""
        return floats(1 / (-np.diff(np.exp(-self.knots), append=0.0) @ self.slopes))

    @cached_property
    def _intercepts(self) -> Floats:
        return self.excesses - self.slopes * self._starts

    def piece_at(self, hazard: Reals) -> np.ndarray:
        return np.maximum(np.searchsorted(self.knots, hazard, "right") - 1, 0)

    def log_excess_at(self, hazard: Reals) -> Floats:
        laws = self.slopes.shape[1]
        cells = self.piece_at(hazard) * laws + np.arange(laws)
        return floats(self._intercepts.take(cells) + self.slopes.take(cells) * hazard)

    def cum_hazard(self, excess: Reals) -> Floats:
        piece = (self.excesses[1:] <= np.atleast_1d(excess)[..., None, :]).sum(axis=-2)
        cells = piece, np.arange(self.slopes.shape[1])
        return floats(self.knots[piece] + (excess - self.excesses[cells]) / self.slopes[cells])

    def log_totals(self, hazard: Reals = 0.0, power: int = 1) -> Floats:
        """For each piece, ln ∫x·e^(−power·h)dh over its part beyond that hazard."""
        start = np.maximum(hazard, self._starts)
        first = self.excesses + self.slopes * (start - self._starts) - power * start + self.log_boosts
        lengths = np.maximum(self._ends - start, 0.0)
        return np.where(lengths > 0, first + log_integral(self.slopes - power, lengths), -np.inf)

    def log_mean_beyond(self, hazard: Reals) -> Floats:
        return floats(_log_sum(self.log_totals(hazard)) + hazard)

    def log_layer_mean(self, start: Reals, end: Reals) -> Floats:
        low = np.maximum(start, self.excesses)
        lengths = np.maximum(np.minimum(end, self.excesses + self.slopes * (self._ends - self._starts)) - low, 0.0)
        first = low - self._starts - (low - self.excesses) / self.slopes
        return _log_sum(np.where(lengths > 0, first + log_integral(1 - 1 / self.slopes, lengths), -np.inf))

    def gini(self) -> Floats:
        log_mean = self.log_mean_beyond(0.0)
        return floats(1 - 2 * np.exp(np.minimum(_log_sum(self.log_totals(power=2)), 1e9) - log_mean))


def _log_sum(logs: Floats) -> Floats:
    """Down the rows. SciPy's logsumexp takes ten times as long."""
    largest = np.clip(logs.max(axis=0), -1e9, 1e9)
    total = np.exp(np.minimum(logs - largest, 0.0)).sum(axis=0)
    return np.where(largest < 1e9, largest + np.log(np.maximum(total, 1e-300)), np.inf)

"""The discrete power law as a tail model: P(X = k) ∝ k^−(index+1) for whole k from the scale."""

from dataclasses import dataclass

import numpy as np

from planner.base.arrays import Floats, Reals, floats
from planner.models.model import TailModel
from planner.models.pareto import Pareto
from planner.models.recording import EXACT, Observed, Recording
from planner.models.zeta import excess_moments, normaliser


@dataclass(frozen=True)
class Counts(TailModel):
    """The likelihood and the information are the discrete law's own.

    Its quantiles are steps, which no margin suits. So targets see the Pareto law that has the same far tail.
    """

    KEY, LABEL, IS_STRICT = Pareto.KEY, Pareto.LABEL, True

    start: float = 1.0

    @property
    def _shift(self) -> Floats:
        """Where that Pareto law starts, as an excess: about half a count below the scale."""
        return floats(-np.log(self.index * normaliser(self.index, self.start)) / self.index)

    def cum_hazard(self, log_excess: Reals) -> Floats:
        return Pareto(self.index).cum_hazard(log_excess - self._shift)

    def log_excess_at(self, hazard: Reals) -> Floats:
        return Pareto(self.index).log_excess_at(hazard) + self._shift

    def log_mean_beyond(self, hazard: Reals) -> Floats:
        return Pareto(self.index).log_mean_beyond(hazard) + self._shift

    def log_layer_mean(self, start: Reals, end: Reals) -> Floats:
        return floats(Pareto(self.index).log_layer_mean(start, end) + self.index * self._shift)

    def gini(self) -> Floats:
        return Pareto(self.index).gini()

    def log_density(self, log_excess: Floats) -> Floats:
        """The log of the count's own probability."""
        return floats(-(self.index + 1) * log_excess - np.log(self.start * normaliser(self.index, self.start)))

    def log_terms(self, data: Observed) -> Floats:
        """A censored count is its `low` or more. Every other count is exact."""
        exact = self.log_density(data.low)
        if data.high is None or not np.isinf(data.high).any():
            return exact
        censored = np.isinf(data.high)
        counts = self.start * np.exp(np.where(censored, data.low, 0.0))
        index, counts, censored = np.broadcast_arrays(self.index, counts, censored)
        exact[censored] += np.log(counts[censored] * normaliser(index[censored], counts[censored]))
        return exact

    def information(self, recording: Recording = EXACT) -> Floats:
        """The variance of ln X, less what a cap hides of it."""
        information = excess_moments(self.index, self.start)[1]
        if np.isfinite(recording.cap):
            cap = np.ceil(self.start * np.exp(recording.cap) * (1 - 1e-12))
            share = (self.start / cap) ** self.index * normaliser(self.index, cap) / normaliser(self.index, self.start)
            information = information - share * excess_moments(self.index, cap)[1]
        return floats(information)[..., None, None]

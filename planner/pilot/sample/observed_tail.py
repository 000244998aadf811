"""The values above one threshold, as any tail model's likelihood takes them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from planner.base.arrays import Floats, floats
from planner.models.counts import Counts
from planner.models.model import TailModel
from planner.models.pareto import Pareto
from planner.models.recording import EXACT, Observed, Recording

_MOST_ROWS = 20_000  # more are pooled into narrow bins, which lose under a millionth of the information
_BINS_IN_MEAN = 500


@dataclass(frozen=True, eq=False)
class Pooled:
    """Rows that are alike, each once. The weights add up to the number of observations."""

    low: Floats
    high: Floats
    weights: Floats
    squares: Floats  # each row's sum of squared weights, times the design effect of any clusters
    means: Floats | None = None  # of exact values that share a narrow bin; the likelihood takes them as lying there

    @cached_property
    def data(self) -> Observed:
        low, high = (self.low, self.high) if self.means is None else (self.means, self.means)
        high = np.where(self.censored, np.inf, high)
        return Observed(low, None if (low == high).all() else high, self.weights)

    @property
    def censored(self) -> NDArray[np.bool_]:
        return np.isinf(self.high)

    @property
    def middles(self) -> Floats:
        return np.where(self.censored, self.low, (self.low + self.high) / 2)


@dataclass(frozen=True, eq=False)
class ObservedTail:
    data: Observed  # one sample of excesses, with survey weights in any unit
    scale: float
    frequencies: Floats | None = None  # how many observations each row stands for
    clusters: NDArray[np.intp] | None = None
    counts: bool = False
    rounding: Recording = EXACT

    @cached_property
    def n(self) -> int:
        return self.data.low.size if self.frequencies is None else round(float(self.frequencies.sum()))

    @property
    def times(self) -> Floats:
        return np.broadcast_to(1.0, self.data.low.shape) if self.frequencies is None else self.frequencies

    @property
    def _high(self) -> Floats:
        return self.data.low if self.data.high is None else self.data.high

    @property
    def is_simple(self) -> bool:
        """Whether the observations are independent and of equal weight."""
        return self.data.weights is None and self.clusters is None

    @cached_property
    def is_rounded(self) -> bool:
        return self.data.high is not None and bool(((self.data.low < self._high) & np.isfinite(self._high)).any())

    @property
    def pareto(self) -> TailModel:
        """The strict power law for such values."""
        return Counts(start=self.scale) if self.counts else Pareto()

    @cached_property
    def index(self) -> float:
        """That of the strict power law's fit."""
        return floats(self.pareto.fit(self.pooled.data).index).item()

    @property
    def unit_weights(self) -> Floats:
        """The weight of one observation in each row. Over all observations they add up to n."""
        if self.data.weights is None:
            return np.broadcast_to(1.0, self.data.low.shape)
        return self.data.weights * (self.n / float(self.data.weights @ self.times))

    @cached_property
    def cluster_effect(self) -> float:
        """How many times the variance of Pareto's score is that of independent rows."""
        if self.clusters is None:
            return 1.0
        each, exact = self.unit_weights, np.isfinite(self._high)
        weights = self.times * each
        pulls = each * (exact * (weights @ self.data.low) - self.data.low * (weights @ exact))
        apart = float(self.times @ pulls**2)
        return max(float(np.square(_sums(self.clusters, self.times * pulls)).sum()) / apart, 1.0) if apart else 1.0

    def log_likelihood(self, law: TailModel) -> Floats:
        """The log-likelihood of a law, or of a column of them. The weights count as Kish's effective sample size."""
        rows = self.pooled
        return law.log_likelihood(rows.data)[..., 0] * float(self.n / rows.squares.sum())

    @cached_property
    def pooled(self) -> Pooled:
        low, high, weights = self.data.low, self._high, self.times
        squares = weights
        if not self.is_simple:
            weights = weights * self.unit_weights
            squares = weights * self.unit_weights * self.cluster_effect
        if low.size > _MOST_ROWS and not (self.counts or self.is_rounded) and low.any():
            return _binned(low, np.isinf(high), weights, squares)
        if not (self.counts or self.is_rounded):
            return Pooled(low, high, floats(weights), floats(squares))
        ends, places = np.unique(np.stack((low, high), axis=1).view(np.complex128)[:, 0], return_inverse=True)
        return Pooled(floats(ends.real), floats(ends.imag), _sums(places, weights), _sums(places, squares))


def limit_law(values: Floats, censored: NDArray[np.bool_], times: Floats) -> tuple[Floats, Floats]:
    """The caps, and the chance that a value's limit is beyond each: Kaplan and Meier's, with the roles turned round."""
    order = np.argsort(values)
    caps, places = np.unique(values[censored], return_inverse=True)
    at_risk = times[order][::-1].cumsum()[::-1][np.searchsorted(values[order], caps)]
    passed = 1 - _sums(places, times[censored]) / at_risk
    passed[caps == values.max()] = 0.0
    return caps, floats(np.cumprod(passed))


def _sums(places: NDArray[np.intp], amounts: Floats) -> Floats:
    return floats(np.bincount(places, amounts))


def _binned(low: Floats, censored: NDArray[np.bool_], weights: Floats, squares: Floats) -> Pooled:
    """The censored values of a bin stand at their mean, so that a common cap stays where it is."""
    width = max(float(low.mean()) / _BINS_IN_MEAN, float(low.max()) / 1e6)
    places = 2 * (low / width).astype(np.intp) + censored
    totals = _sums(places, weights)
    used = np.flatnonzero(totals)
    starts, ends = floats(used // 2 * width), floats((used // 2 + 1) * width)
    means, capped = _sums(places, weights * low)[used] / totals[used], used % 2 == 1
    starts[capped], ends[capped] = means[capped], np.inf
    return Pooled(starts, ends, totals[used], _sums(places, squares)[used], means)

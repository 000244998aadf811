"""The likelihood of a law that bends away from Pareto's, for any kind of data.

In y = ln(x/scale) its density is ∝ exp(−slope·y − bend·curve(y)), and no bend is the Pareto law. The curve is y² for a
lognormal tail, and x/scale for an exponential cut-off. On fixed quadrature nodes that is an exponential family.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from planner.base.arrays import Floats, find_root, floats, gauss_rule
from planner.pilot.sample.observed_tail import ObservedTail
from planner.pilot.sample.tally import suffix_sums

Curve = Callable[[Floats], Floats]

_PANELS, _ORDER = 150, 4
_SUMMED_COUNTS = 200  # larger counts are as good as continuous
_NARROW = 1 / 400  # of the mean excess: an interval narrower than this counts as its middle
_LEAST_BEND, _MOST_BEND = 1e-6, 1e5  # over the curve's largest value in the data


class Bent(NamedTuple):
    slope: float
    bend: float
    log_likelihood: float  # up to a constant


class RivalLikelihood:
    def __init__(self, tail: ObservedTail, curve: Curve) -> None:
        rows, self._n = tail.pooled, tail.n
        self._mean = float(rows.weights @ rows.middles) / tail.n
        low, high = rows.low, rows.high
        wide = high - low > _NARROW * self._mean
        top = float(np.where(rows.censored, low, high).max())
        # With caps the law may reach much further than the recorded values do.
        reach = 40 * self._mean * tail.n / float(rows.weights @ ~rows.censored)
        edges = np.append(np.linspace(0, top, _PANELS), top + reach * np.geomspace(1e-3, 1, _PANELS // 3))
        atoms = np.empty(0)
        if tail.counts:
            counts = tail.scale + np.arange(_SUMMED_COUNTS + 1.0)
            atoms, cells = np.log(counts[:-1] / tail.scale), np.log((counts - 0.5) / tail.scale)
            edges = np.append(cells, edges[edges > cells[-1]])
            low = np.log(np.rint(tail.scale * np.exp(low)) - 0.5) - math.log(tail.scale)
            low = np.where(low < cells[-1], cells[np.searchsorted(atoms, rows.low - 1e-12)], low)
        edges = np.unique(np.concatenate((edges, low[wide], high[wide & ~rows.censored])))
        nodes, masses = gauss_rule(edges[:-1], edges[1:], _ORDER)
        if tail.counts:
            nodes[: atoms.size], masses[: atoms.size] = atoms[:, None], np.exp(-atoms)[:, None] / tail.scale / _ORDER

        self._largest_curve = float(curve(floats(top)))
        self._terms = np.stack((nodes, curve(nodes)))
        self._log_masses = np.log(np.maximum(masses, 1e-300))
        points = rows.middles[~wide]
        self._sums = np.stack((points, curve(points))) @ rows.weights[~wide]
        # The whole tail is one more interval, with the opposite sign.
        self._starts = np.append(np.searchsorted(edges, low[wide]), 0)
        self._ends = np.append(np.minimum(np.searchsorted(edges, high[wide]), edges.size - 1), edges.size - 1)
        self._signs = np.append(rows.weights[wide], -tail.n)
        self._slope = 1 / self._mean  # each search starts where the last one ended

    def _at(self, slope: float, bend: float) -> tuple[float, Floats, float]:
        """The log-likelihood, its gradient, and its curvature in the slope."""
        logs = self._log_masses - slope * self._terms[0] - bend * self._terms[1]
        masses = np.exp(logs - logs.max())
        moments = np.stack((masses, *(masses * self._terms), masses * self._terms[0] ** 2)).sum(axis=-1)
        beyond = np.zeros((len(moments), moments.shape[1] + 1))
        suffix_sums(moments, out=beyond[:, :-1])
        within = beyond[:, self._starts] - beyond[:, self._ends]
        chances = np.maximum(within[0], 1e-200)
        means = within[1:] / chances
        height = self._signs @ (np.log(chances) + logs.max()) - self._sums @ (slope, bend)
        return float(height), -(means[:2] @ self._signs) - self._sums, float((means[2] - means[0] ** 2) @ -self._signs)

    def best_with(self, bend: float) -> tuple[Bent, float]:
        """The best slope for that bend, by Newton's method, and how the likelihood then rises with the bend."""
        slope, (height, gradient, curvature) = self._slope, self._at(self._slope, bend)
        for _ in range(30):
            longest = max(abs(slope), 1 / self._mean) / 2
            step = float(gradient[0]) / max(curvature, abs(float(gradient[0])) / longest, 1e-300)
            while (trial := self._at(slope + step, bend))[0] < height and abs(step) * self._mean > 1e-4:
                step /= 8
            is_level = trial[0] - height < 1e-9  # a few intervals may leave a ridge with no peak
            slope, (height, gradient, curvature) = slope + step, trial
            if is_level or abs(step) * self._mean < 1e-5:
                break
        self._slope = slope
        return Bent(slope, bend, height), float(gradient[1])

    def maximum(self) -> tuple[Bent, Bent]:
        """The best Pareto law, and the best law of all."""

        def rise(log_bend: float) -> float:
            return self.best_with(math.exp(log_bend))[1] * math.exp(log_bend)

        pareto, low = self.best_with(0.0)[0], math.log(_LEAST_BEND / self._largest_curve)
        if rise(low) <= 0:
            return pareto, pareto
        high = math.log(1 / self._largest_curve)
        while rise(high) > 0 and high < math.log(_MOST_BEND / self._largest_curve):
            low, high = high, high + 1.5
        best = self.best_with(math.exp(find_root(rise, low, high, 1e-3)))[0]
        return pareto, max(best, pareto, key=lambda law: law.log_likelihood)

"""The likelihood of a law that bends away from Pareto's, for any kind of data.

In y = ln(x/scale) its density is ∝ exp(−slope·y − bend·curve(y)), and no bend is the Pareto law. The curve is y² for a
lognormal tail, and x/scale for an exponential cut-off. On fixed quadrature nodes that is an exponential family.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from planner.base.arrays import Floats, floats, gauss_rule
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
    gain: float  # in log-likelihood, over the best Pareto law


class RivalLikelihood:
    def __init__(self, tail: ObservedTail, curve: Curve) -> None:
        rows = tail.pooled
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
        self._index = tail.index

    def _at(self, slope: float, bend: float) -> tuple[float, Floats]:
        """The log-likelihood, and its gradient."""
        logs = self._log_masses - slope * self._terms[0] - bend * self._terms[1]
        masses = np.exp(logs - logs.max())
        beyond = np.pad(suffix_sums(np.stack((masses, *(masses * self._terms))).sum(axis=-1)), ((0, 0), (0, 1)))
        within = beyond[:, self._starts] - beyond[:, self._ends]
        chances = np.maximum(within[0], 1e-200)
        height = self._signs @ (np.log(chances) + logs.max()) - self._sums @ (slope, bend)
        return float(height), -(within[1:] / chances @ self._signs) - self._sums

    def maximum(self) -> Bent:
        """The best law, which is Pareto's if the slightest bend lowers the likelihood."""
        from scipy.optimize import minimize  # slow to import

        pareto, unit = self._at(self._index, 0.0)[0], 1 / self._largest_curve
        if self._at(self._index, _LEAST_BEND * unit)[1][1] <= 0:
            return Bent(self._index, 0.0, 0.0)

        def misfit(at: Floats) -> tuple[float, Floats]:
            height, gradient = self._at(at[0] / self._mean, bend := math.exp(at[1]) * unit)
            return pareto - height, -gradient * (1 / self._mean, bend)

        bounds = (None, None), (math.log(_LEAST_BEND), math.log(_MOST_BEND))
        found = minimize(misfit, (self._index * self._mean, 0.0), jac=True, bounds=bounds, tol=1e-11)
        return Bent(float(found.x[0]) / self._mean, math.exp(found.x[1]) * unit, max(-float(found.fun), 0.0))

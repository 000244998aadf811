"""The distribution of any risk under a continuous prior, by quadrature and root finding."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from planner.base.arrays import Floats, Reals, floats, gauss_rule
from planner.base.roots import find_root
from planner.priors.law import Law
from planner.risk.distribution import RiskDistribution
from planner.risk.panels import panel_edges, subdivided
from planner.risk.trace import Trace, turning_points

_ORDER = 7


@dataclass(frozen=True, eq=False)
class NumericalRisk(RiskDistribution):
    risk: Callable[[Floats], Floats]
    law: Law
    landmarks: Floats
    pole: int = 0

    @cached_property
    def _edges(self) -> Floats:
        return panel_edges(self.law, self.landmarks)

    @cached_property
    def _nodes(self) -> tuple[Floats, Floats, Floats]:
        """Log positions, prior masses and risks. The two ends carry the mass that lies beyond them."""
        edges = self._edges
        places, weights = gauss_rule(edges[:-1], edges[1:], _ORDER)
        values, below = np.exp(places), self.law.cdf(np.exp(edges))
        masses = weights * values * self.law.pdf(values)
        masses *= (np.diff(below) / np.maximum(masses.sum(axis=1), 1e-300))[:, None]
        places = np.concatenate([edges[:1], places.ravel(), edges[-1:]])
        return places, np.concatenate([below[:1], masses.ravel(), 1 - below[-1:]]), self.risk(np.exp(places))

    @cached_property
    def mean(self) -> float:
        places, masses, risks = self._nodes
        total = float(masses @ risks)
        if self.pole:
            # Near zero the risk is a multiple of parameter^pole, whose mean is known: add what the nodes miss of it.
            growth = np.exp(self.pole * places)
            total += (self.law.moment(self.pole) - float(masses @ growth)) * float(risks[0] / growth[0])
        return total

    def _trace(self, places: Floats, risks: Floats) -> Trace:
        below = self.law.cdf(np.exp(places))
        below[0], below[-1] = 0.0, 1.0
        return Trace(risks, below)

    @cached_property
    def _rough(self) -> Trace:
        return self._trace(self._nodes[0], self._nodes[2])

    @cached_property
    def _fine(self) -> Trace:
        places = subdivided(self._edges, 32)
        return self._trace(places, self.risk(np.exp(places)))

    @cached_property
    def _brackets(self) -> tuple[Floats, Floats]:
        """The nodes, with more around each turn, so that a level is crossed at most once between neighbours."""
        places, _, risks = self._nodes
        for _ in range(2):
            turns = np.array(turning_points(risks), dtype=int)
            if not turns.size:
                break
            extra = np.linspace(places[turns - 1], places[turns + 1], 26)[1:-1].ravel()
            places, order = np.unique(np.concatenate([places, extra]), return_index=True)
            risks = np.concatenate([risks, self.risk(np.exp(extra))])[order]
        return places, risks

    def _at(self, place: float) -> float:
        return float(self.risk(floats([math.exp(place)]))[0])

    def cdf(self, risk: float) -> float:
        places, risks = self._brackets
        within = risks <= risk
        total = float(within[-1])
        for left in np.flatnonzero(within[:-1] != within[1:])[:8]:
            low, high = float(places[left]), float(places[left + 1])
            known = {low: float(risks[left]), high: float(risks[left + 1])}

            def excess(place: float, known: dict[float, float] = known) -> float:
                return (known[place] if place in known else self._at(place)) - risk or -1e-300

            below = float(self.law.cdf(math.exp(find_root(excess, low, high, 1e-9 * (high - low)))))
            total += below if within[left] else -below
        return total

    @cached_property
    def is_monotone(self) -> bool:
        return not turning_points(self._nodes[2])

    def quantile(self, probability: float) -> float:
        if self.is_monotone:
            risks = self._nodes[2]
            level = probability if risks[-1] >= risks[0] else 1 - probability
            return float(self.risk(floats([self.law.quantile(level)]))[0])
        return polished_quantile(self, probability, self._fine.quantiles)

    def pdf(self, risks: Reals) -> Floats:
        return self._fine.pdf(risks)

    def sketch_cdf(self, risks: Floats) -> Floats:
        return self._fine.cdf(risks)

    def sketch_quantiles(self, probabilities: Sequence[float]) -> Floats:
        return self._rough.quantiles(probabilities)


def polished_quantile(
    distribution: RiskDistribution, probability: float, sketch: Callable[[Sequence[float]], Floats]
) -> float:
    """Inverts the exact distribution function, inside a bracket from a sketch of it."""
    level, known = probability * (1 - 1e-14), dict[float, float]()

    def excess(risk: float) -> float:
        if risk not in known:
            known[risk] = distribution.cdf(risk) - level
        return known[risk]

    for reach in (0.001, 0.03, 1.0):
        low, high = sketch((max(probability - reach, 0), min(probability + reach, 1))).tolist()
        high *= 1 + reach
        if high < 1e-13:  # as good as zero, and lost in rounding
            return float(sketch((probability,))[0])
        if excess(low) < 0 <= excess(high):
            break
    return low if excess(low) >= 0 else find_root(excess, low, high, 1e-8 * high)

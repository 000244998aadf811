"""Stratified draws from a prior, and what is estimated from the risks at those draws."""

import math
from dataclasses import dataclass

import numpy as np

from planner.base.arrays import Floats
from planner.priors.law import Law


def level_edges(cells: int) -> Floats:
    """Prior levels that crowd towards both ends, where a risk may soar."""
    even = np.linspace(0, 1, cells + 1)
    return np.clip(even**3 * (10 - 15 * even + 6 * even**2), 0, 1)


def values_at(law: Law, levels: Floats) -> Floats:
    return np.clip([law.quantile(level) for level in np.clip(levels, 1e-15, 1 - 1e-15).tolist()], 1e-60, 1e60)


def weighted_quantile(values: Floats, weights: Floats, probability: float) -> float:
    order = np.argsort(values)
    return float(values[order[min(int(np.searchsorted(np.cumsum(weights[order]), probability)), values.size - 1)]])


@dataclass(frozen=True, eq=False)
class Draws:
    """Two independent draws from each stratum, side by side, whose gap shows the error (Cochran 1977)."""

    levels: Floats
    values: Floats
    weights: Floats

    @classmethod
    def of(cls, law: Law, strata: int, rng: np.random.Generator) -> "Draws":
        # At a fixed value one stratum is as good as another, and equal weights are the most precise.
        edges = np.linspace(0, 1, strata + 1) if law.is_fixed else level_edges(strata)
        masses = np.repeat(np.diff(edges), 2)
        levels = np.clip(np.repeat(edges[:-1], 2) + masses * rng.random(2 * strata), 1e-15, 1 - 1e-15)
        return cls(levels, values_at(law, levels), masses / 2)

    def within(self, kept: np.ndarray) -> "Draws":
        """The draws from that part of the prior alone."""
        return Draws(self.levels[kept], self.values[kept], self.weights[kept] / self.weights[kept].sum())

    def mean(self, risks: Floats) -> tuple[float, float]:
        """The Bayes risk, and its standard error from both the draws and the studies."""
        parts = self.weights * risks
        if not np.isfinite(parts).all():
            return math.inf, math.inf
        return float(parts.sum()), math.hypot(*(parts[::2] - parts[1::2]).tolist())

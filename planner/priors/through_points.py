"""A smooth law through stated quantiles, for beliefs that no member of a family meets."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from planner.base.arrays import Floats, Reals, floats
from planner.priors.fitting import Statement
from planner.priors.law import Law

_SCORES = np.linspace(-12, 12, 4801)


@dataclass(frozen=True)
class LawThroughPoints(Law):
    """ln x is a monotone cubic in the normal score (Fritsch and Butland 1984), and goes on straight at either end."""

    statements: tuple[Statement, ...]  # strictly rising

    @cached_property
    def _table(self) -> tuple[Floats, Floats, Floats]:
        """Normal scores, ln x at each, and its slope there."""
        from scipy.interpolate import PchipInterpolator

        levels, values = floats(self.statements).T
        scores, logs = special.ndtri(levels), np.log(values)
        slopes, beyond = np.diff(logs) / np.diff(scores), floats([20, 40])
        grid = np.union1d(_SCORES, np.linspace(scores[:-1], scores[1:], 200))
        curve = PchipInterpolator(
            np.concatenate([scores[0] - beyond[::-1], scores, scores[-1] + beyond]),
            np.concatenate([logs[0] - slopes[0] * beyond[::-1], logs, logs[-1] + slopes[-1] * beyond]),
        )
        return grid, np.clip(curve(grid), -300.0, 300.0), curve(grid, 1)

    def _score(self, x: Reals) -> Floats:
        scores, logs, _ = self._table
        return floats(np.interp(np.log(np.maximum(x, 1e-300)), logs, scores))

    def pdf(self, x: Reals) -> Floats:
        score, (scores, _, slopes) = self._score(x), self._table
        density = np.exp(-(score**2) / 2) / np.sqrt(2 * np.pi) * (np.abs(score) < _SCORES[-1])
        return floats(density / np.interp(score, scores, slopes) / np.maximum(x, 1e-300))

    def cdf(self, x: Reals) -> Floats:
        return floats(special.ndtr(self._score(x)))

    def quantile(self, probability: float) -> float:
        return float(np.exp(np.interp(special.ndtri(probability), *self._table[:2])))

    def moment(self, power: int) -> float:
        scores, logs, _ = self._table
        return float(np.trapezoid(np.exp(np.minimum(power * logs - scores**2 / 2, 600)), scores) / np.sqrt(2 * np.pi))

    def peak(self, power: int) -> float:
        scores, logs, slopes = self._table
        return float(np.exp(logs[np.argmax(-(scores**2) / 2 - np.log(slopes) - power * logs)]))

    @property
    def corners(self) -> tuple[float, ...]:
        levels = floats(self.statements)[:, 0]
        return tuple(map(self.quantile, np.unique(np.linspace(levels[:-1], levels[1:], 5)).tolist()))

    def describe(self) -> str:
        return "a smooth law through the stated points"

"""Exact errors of quantile estimates made from order statistics. Z = θ·ln(X₍r₎/η) is free of θ.

Z is an order statistic of standard exponentials, whose spacings are independent (Rényi 1953).
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from planner.analyses.numerics import EXPONENTIAL_REACH
from planner.base.arrays import Floats, Reals, floats, gauss_rule

_PANELS = floats([0, 0.1, 0.6, 3, 10, EXPONENTIAL_REACH + 6])
# With this many values on each side, Z's normal score is so nearly straight that a few exact points fix it.
_MANY, _SCORE_REACH = 1000, 10.0
_SCORE_NODES = np.cos(np.pi * (np.arange(16) + 0.5) / 16)
_TO_COEFFICIENTS = np.linalg.inv(np.vander(_SCORE_NODES))


@dataclass(frozen=True)
class RankEstimate:
    """(1 − weight)·X₍rank₎ + weight·X₍rank+1₎ from n values, as an estimate of the level at `hazard`."""

    n: int
    rank: int
    weight: float
    hazard: float

    @property
    def _above(self) -> int:
        return self.n - self.rank

    @cached_property
    def _mean(self) -> float:
        return float(special.digamma(self.n + 1) - special.digamma(self._above + 1))

    @cached_property
    def _variance(self) -> float:
        return float(special.zeta(2, self._above + 1) - special.zeta(2, self.n + 1))

    @property
    def rank_error(self) -> float:
        """E[(Z − hazard)²]."""
        return self._variance + (self._mean - self.hazard) ** 2

    def lift(self, log_step: Floats) -> Floats:
        """What interpolation adds to ln X₍r₎, when the next value's log is higher by `log_step`."""
        near = np.minimum(log_step, 500.0)
        return np.log1p(self.weight * np.expm1(near)) + (log_step - near)

    def _spacing_for(self, lift: Floats, index: Floats) -> Floats:
        """The exponential spacing E at which the lift, in units of Z, is this much."""
        log_lift = np.maximum(lift, 0) / index
        near = np.minimum(log_lift, 500.0)
        return self._above * index * (np.log1p(np.expm1(near) / self.weight) + (log_lift - near))

    def log_squared(self, index: Reals) -> Reals:
        if not self.weight:
            return self.rank_error / index**2
        index = floats(index)
        spacings, weights = (part.ravel() for part in gauss_rule(_PANELS[:-1], _PANELS[1:], 8))
        lift = self.lift(spacings / (self._above * index[..., None]))
        bias = (self._mean - self.hazard) / index[..., None]
        return self.rank_error / index**2 + (lift * (lift + 2 * bias)) @ (weights * np.exp(-spacings))

    def _rank_cdf(self, bound: Floats) -> Floats:
        if bound.size <= _SCORE_NODES.size or min(self.rank, self._above) < _MANY:
            return floats(special.betainc(self.rank, self._above + 1, -np.expm1(-np.maximum(bound, 0))))
        # betainc slows as its shapes grow, and a vague prior asks for hundreds of points near the centre.
        places = np.clip((bound - self._mean) / (_SCORE_REACH * math.sqrt(self._variance)), -1, 1)
        return floats(special.ndtr(np.polyval(self._score_polynomial, places)))

    @cached_property
    def _score_polynomial(self) -> Floats:
        shares = -np.expm1(-self._mean - _SCORE_REACH * math.sqrt(self._variance) * _SCORE_NODES)
        upper, lower = shares.reshape(2, -1)
        shapes = self.rank, self._above + 1
        scores = -special.ndtri(special.betaincc(*shapes, upper)), special.ndtri(special.betainc(*shapes, lower))
        return floats(_TO_COEFFICIENTS @ np.concatenate(scores))

    def _log_kernel(self, z: Reals) -> Floats:
        return floats((self.rank - 1) * np.log(-np.expm1(-np.maximum(z, 1e-300))) - (self._above + 1) * z)

    @cached_property
    def _range(self) -> tuple[float, float]:
        """Where Z lies. Its skewness is at most about 2/√(the fewer of the values below and above)."""
        sd, skew = math.sqrt(self._variance), 1 / math.sqrt(min(self.rank, self._above + 1))
        return max(self._mean - (7.7 - 4 * skew) * sd, 0.0), self._mean + (7.7 + 22 * skew) * sd

    def cdf(self, bound: Floats, index: Floats) -> Floats:
        """P(θ·ln(estimate/η) ≤ bound): the chance that Z is, less the chance that the lift carries it over."""
        if not self.weight:
            return self._rank_cdf(bound)
        low, high = self._range
        last = np.minimum(self._spacing_for(bound - low, index), EXPONENTIAL_REACH - 7)
        spacings, weights = gauss_rule(np.minimum(self._spacing_for(bound - high, index), last), last, 32)
        log_steps = spacings / (self._above * index[..., None])
        lift = self.lift(log_steps)
        z = np.maximum(bound[..., None] - index[..., None] * lift, 0)
        # ln of Z's density, of P(E > spacing), and of the lift's slope weight·e^(step − lift)/above.
        log_terms = self._log_kernel(z) - special.betaln(self.rank, self._above + 1) - spacings + (log_steps - lift)
        carried: Floats = (weights * np.exp(np.minimum(log_terms, 300))).sum(axis=-1) * self.weight / self._above
        return self._rank_cdf(bound) - carried

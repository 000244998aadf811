"""The law of the values in a tail, as far as a target needs it.

Values are in units of the scale. An excess is ln(x/scale), and a hazard is the cumulative hazard −ln P(X > x).
A law's parameters may be arrays, which broadcast against the arguments: one law for each element.
"""

from abc import ABC, abstractmethod

import numpy as np

from planner.base.arrays import Floats, Reals, floats, gauss_rule

_HAZARD_PANELS = floats([0, 0.5, 2, 5, 10, 20, 36])
_HAZARDS, _WEIGHTS = (part.ravel() for part in gauss_rule(_HAZARD_PANELS[:-1], _HAZARD_PANELS[1:], 8))


class TailLaw(ABC):
    """The integrals are by quadrature here, which suits a law with a finite mean. Laws with formulas override them."""

    index: Reals

    @abstractmethod
    def cum_hazard(self, log_excess: Reals) -> Floats: ...

    @abstractmethod
    def log_excess_at(self, hazard: Reals) -> Floats:
        """The quantile: the excess that a share e^−hazard of the tail passes."""

    def log_mean_beyond(self, hazard: Reals) -> Floats:
        """ln of the mean of the values beyond that quantile."""
        terms = (weight * np.exp(self.log_excess_at(hazard + step) - step) for step, weight in _nodes())
        return floats(np.log(sum(terms)))

    def log_layer_mean(self, start: Reals, end: Reals) -> Floats:
        """ln ∫P(X > x)dx between two excesses: what one value puts into that layer, on average."""
        paid_from = self._mean_overshoot(start) - self._mean_overshoot(end)
        return floats(np.log(np.maximum(paid_from, 1e-300)))

    def _mean_overshoot(self, log_excess: Reals) -> Floats:
        """E[max(X − x, 0)]."""
        log_excess = np.minimum(log_excess, 300.0)
        hazard = np.minimum(self.cum_hazard(log_excess), 700.0)
        return floats(np.exp(-hazard) * np.maximum(np.exp(self.log_mean_beyond(hazard)) - np.exp(log_excess), 0.0))

    def gini(self) -> Floats:
        """1 − E[the smaller of two values] / E[one value]."""
        log_mean = self.log_mean_beyond(0.0)
        terms = (weight * np.exp(self.log_excess_at(hazard) - log_mean - 2 * hazard) for hazard, weight in _nodes())
        return floats(1 - 2 * sum(terms))


def _nodes() -> "zip[tuple[float, float]]":
    return zip(_HAZARDS.tolist(), _WEIGHTS.tolist(), strict=True)


def log_integral(slope: Reals, length: Reals) -> Floats:
    """ln ∫e^(slope·t)dt from 0 to `length`, which may be infinite. It neither overflows nor cancels."""
    rise = np.maximum(slope, 0.0) * np.minimum(length, 1e200)
    steepness = np.maximum(np.abs(slope), 1e-100)
    rest = -np.expm1(-steepness * length) / steepness
    diverges = np.isinf(length) & (floats(slope) >= 0)
    return floats(np.where(diverges, np.inf, rise + np.log(np.maximum(rest, 1e-300))))

"""A lognormal tail as the Pareto tail's rival.

In y = ln(x/scale) its density is ∝ exp(−slope·y − bend·y²), and no bend is the Pareto law. So it never fits worse,
and the question is whether it gains more than chance gives: twice the gain is an even mix of 0 and χ² on 1 degree.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from planner.base.arrays import Floats, floats
from planner.base.roots import find_root
from planner.pilot.fit import PilotFit
from planner.pilot.search import Tick, no_tick

_SUMMED_COUNTS = 100
_NO_BEND, _MOST_BEND = 1e-7, 1e4  # in units of the index squared


@dataclass(frozen=True)
class LognormalTail:
    gain: float  # in log-likelihood, over the Pareto tail
    p_value: float

    @property
    def fits_better(self) -> bool:
        return self.p_value < 0.05


def _log_integral(slope: float, bend: float, start: Floats) -> Floats:
    """ln ∫ exp(−slope·y − bend·y²) dy, from `start` up."""
    z = (slope + 2 * bend * start) / (2 * math.sqrt(bend))
    falling, rising = np.maximum(z, 0.0), np.minimum(z, 0.0)
    log_erfcx = np.log(special.erfcx(falling) * special.erfc(rising)) + rising * rising
    return floats(log_erfcx + math.log(math.pi / bend) / 2 - math.log(2) - start * (slope + bend * start))


class _Rival:
    """The log-likelihood, up to a constant. Logs are in units of 1/index, so that the slope is near 1."""

    def __init__(self, fit: PilotFit) -> None:
        likelihood = fit.likelihood
        self._fit, self._unit = fit, likelihood.effective_n / likelihood.spread
        excess = likelihood.excess() * fit.tail.exact() * self._unit
        weighted = likelihood.weighted(excess)
        self._first, self._second = float(weighted.sum()), float((weighted * excess).sum())
        self._signs = np.append(-likelihood.effective_n, likelihood.cap_weights)
        starts = np.append(fit.scale, likelihood.caps)
        if fit.counts:
            self._counts = np.log(starts[:, None] + np.arange(_SUMMED_COUNTS))
            starts = starts + _SUMMED_COUNTS - 0.5
        self._starts = (np.log(starts) - np.log(fit.scale)) * self._unit

    def __call__(self, slope: float, bend: float) -> float:
        masses = _log_integral(slope, bend, self._starts)
        if self._fit.counts:
            y = (self._counts - np.log(self._fit.scale)) * self._unit
            terms = math.log(self._unit) - self._counts - y * (slope + bend * y)
            masses = np.logaddexp(masses, np.logaddexp.reduce(terms, axis=1))
        return float(self._signs @ masses) - slope * self._first - bend * self._second

    def best_with(self, bend: float) -> float:
        reach = 10 + 4 * bend + 4 * self._fit.index / self._unit
        slope = find_root(lambda at: self(at + 1e-4, bend) - self(at - 1e-4, bend), -reach, reach, 1e-7)
        return self(slope, bend)


def fit_lognormal_tail(fit: PilotFit, tick: Tick = no_tick) -> LognormalTail:
    rival = _Rival(fit)

    def rise(log_bend: float) -> float:
        tick()
        return rival.best_with(math.exp(log_bend + 0.01)) - rival.best_with(math.exp(log_bend - 0.01))

    pareto, gain = rival.best_with(1e-30), 0.0
    if rise(math.log(_NO_BEND)) > 0:
        gain = max(
            rival.best_with(math.exp(find_root(rise, math.log(_NO_BEND), math.log(_MOST_BEND), 1e-3))) - pareto, 0.0
        )
    return LognormalTail(gain, float(special.ndtr(-math.sqrt(2 * gain))) if gain else 1.0)

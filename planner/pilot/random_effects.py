"""The next group's true value, from estimates that each have their own sampling variance.

It is the Bayesian predictive law of the normal random-effects model, with the spread between groups integrated out,
which widens it for few groups. Groups in time may also drift, so there a random walk gets half of the prior weight.
"""

from typing import NamedTuple

import numpy as np
from scipy import special

from planner.base.arrays import Floats, find_root

# The spread of the log index has a half-Cauchy prior with this median.
_USUAL_SPREAD = 0.3
_SPREADS = np.geomspace(1e-3, 10, 80)


class NormalMixture(NamedTuple):
    chances: Floats
    means: Floats
    variances: Floats

    def squared_error(self, guess: float) -> float:
        return float(self.chances @ (self.variances + (guess - self.means) ** 2))

    def quantile(self, level: float) -> float:
        deviations = np.sqrt(self.variances)

        def gap(value: float) -> float:
            return float(self.chances @ special.ndtr((value - self.means) / deviations)) - level

        return find_root(gap, (self.means - 6 * deviations).min(), (self.means + 6 * deviations).max(), 1e-9)


def predict_next(estimates: Floats, variances: Floats, in_time: bool) -> NormalMixture:
    """One Kalman filter for each spread. With no drift it gives the usual weighted mean and restricted likelihood."""
    scatter, drift = _SPREADS**2, np.zeros_like(_SPREADS)
    seen = float(np.cov(estimates, aweights=1 / variances)) ** 0.5
    # Thin groups cannot rule out a wider spread, and groups that differ widely call for one.
    usual = max(_USUAL_SPREAD, float(np.mean(1 / variances)) ** -0.5, 1.5 * seen)
    log_weights = np.log(_SPREADS / (1 + (_SPREADS / usual) ** 2))
    if in_time:
        scatter, drift = np.concatenate((scatter, drift)), np.concatenate((drift, scatter))
        log_weights = np.tile(log_weights, 2)
    level, doubt = np.full_like(scatter, estimates[0]), scatter + variances[0]
    for estimate, variance in zip(estimates[1:], variances[1:], strict=True):
        doubt = doubt + drift
        total, surprise = doubt + scatter + variance, estimate - level
        log_weights -= (np.log(total) + surprise**2 / total) / 2
        level, doubt = level + doubt / total * surprise, doubt * (1 - doubt / total)
    return NormalMixture(special.softmax(log_weights), level, doubt + drift + scatter)

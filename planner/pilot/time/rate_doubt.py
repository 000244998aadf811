"""What yearly counts say of the present rate, if it may drift and the years may depend on one another.

The log rate is a level, plus a drift, plus each year's own swing, which follows an autoregression (Zeger 1988).
Linearised about the Poisson trend, that is a Gaussian regression, and a small grid of models is averaged.
"""

from itertools import product
from typing import NamedTuple

import numpy as np
from scipy import special

from planner.base.arrays import Floats, find_root, floats
from planner.pilot.random_effects import NormalMixture

# Each value with its prior chance. A drift is the spread of a steady yearly growth, and of a random walk's steps.
_DRIFTS = {(0.0, 0.0): 0.55, (0.05, 0.0): 0.3, (0.2, 0.0): 0.08, (0.04, 0.05): 0.04, (0.04, 0.15): 0.03}
_SWINGS = {0.0: 0.4, 0.05: 0.1, 0.1: 0.12, 0.16: 0.13, 0.24: 0.12, 0.35: 0.08, 0.5: 0.04, 0.8: 0.01}
_AUTOCORRELATIONS = {0.0: 0.25, 0.4: 0.3, 0.7: 0.45}
_MOST_POINTS = 60


class LogTrend(NamedTuple):
    """The log rate at time 0, and its rise in a year."""

    level: float
    slope: float


def poisson_trend(counts: Floats, weights: Floats, times: Floats) -> LogTrend:
    """A slight penalty keeps the slope finite when one end has every claim."""
    total, logs = counts.sum(), np.log(weights)

    def score(slope: float) -> float:
        return float((counts - total * special.softmax(logs + slope * times)) @ times - 4 * slope)

    reach = 1 + total * np.ptp(times) / 4
    slope = find_root(score, -reach, reach, 1e-9)
    return LogTrend(float(np.log(total) - special.logsumexp(logs + slope * times)), slope)


def rate_doubt(counts: Floats, weights: Floats, times: Floats, line: LogTrend) -> tuple[NormalMixture, float]:
    """The posterior law of the log rate at time 0, and the chance that the rate drifts.

    `weights` are the years' expected counts at a rate of one, all above 0. A long record is taken in blocks.
    """
    blocks = np.arange(0, counts.size, -(-counts.size // _MOST_POINTS))
    expected = np.maximum(weights * np.exp(line.level + line.slope * times), 1e-9)
    means = np.add.reduceat(expected, blocks)
    times = np.add.reduceat(expected * times, blocks) / means
    logs = line.level + line.slope * times + np.add.reduceat(counts, blocks) / means - 1

    growth, walk, swing, autocorrelation = floats(
        [(*drift, *own) for drift, *own in product(_DRIFTS, _SWINGS, _AUTOCORRELATIONS)]
    ).T[..., None, None]
    prior = np.prod([*product(_DRIFTS.values(), _SWINGS.values(), _AUTOCORRELATIONS.values())], axis=1)
    lags = np.abs(np.subtract.outer(*2 * [np.arange(times.size)]))
    drifts = growth**2 * np.outer(times, times) + walk**2 * np.minimum.outer(-times, -times)
    covariances = np.diag(1 / means) + drifts + swing**2 * autocorrelation**lags
    columns = np.stack((np.ones(times.size), logs), axis=1)
    (information, cross), (_, squares) = (columns.T @ np.linalg.solve(covariances, columns[None])).transpose(1, 2, 0)
    levels = cross / information
    deviances = np.linalg.slogdet(covariances)[1] + np.log(information) + squares - levels * cross
    chances = special.softmax(np.log(prior) - deviances / 2)
    return NormalMixture(chances, levels, 1 / information), float(chances @ (growth.ravel() > 0))

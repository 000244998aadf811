"""The confidence intervals for the index, for one pilot or for an array of simulated studies."""

import numpy as np
from scipy import special

from planner.base.arrays import Floats, Reals, floats
from planner.base.gamma_law import gamma_quantile

METHODS = {
    "exact": "Exact",
    "wald": "Wald",
    "bootstrap-normal": "Bootstrap normal",
    "bootstrap-percentile": "Bootstrap percentile",
    "bca": "BCa",
}
Limits = tuple[Floats, Floats]


def tail_levels(confidence: float) -> Floats:
    return floats([(1 - confidence) / 2, min((1 + confidence) / 2, 1 - 1e-16)])


def exact_limits(log_sum: Reals, freedom: Reals, confidence: float) -> Limits:
    """θ × Σ ln(x/scale) has a Gamma law whose shape is n, or n − 1 if the scale is the smallest value."""
    shapes, which = np.unique(freedom, return_inverse=True)
    quantiles = floats([gamma_quantile(shape, tail_levels(confidence)) for shape in shapes.tolist()])
    which = which.reshape(np.shape(freedom))
    return floats(quantiles[which, 0] / log_sum), floats(quantiles[which, 1] / log_sum)


def normal_limits(estimate: Reals, se: Reals, confidence: float) -> Limits:
    reach = -special.ndtri((1 - confidence) / 2) * se
    return floats(estimate - reach), floats(estimate + reach)


def percentile_limits(resampled: Floats, confidence: float) -> Limits:
    """The central quantiles of the resampled estimates along the last axis."""
    return order_limits(resampled, tail_levels(confidence))


def order_limits(resampled: Floats, levels: Floats) -> Limits:
    """The estimates at rank (B + 1) × level of B resamples (Davison and Hinkley 1997), which holds the level for any B.

    Infinite estimates keep their place in the order. `np.quantile` would give NaN beside them, and is slower.
    """
    ordered, last = np.sort(resampled), resampled.shape[-1] - 1

    def at(level: float) -> Floats:
        place = min(max((last + 2) * level - 1, 0.0), last)
        below, share = int(place), place % 1
        lower = floats(ordered[..., below])
        return floats(lower * (1 - share) + ordered[..., below + 1] * share) if share else lower

    return at(float(levels[0])), at(float(levels[1]))


def bca_limits(estimate: float, resampled: Floats, acceleration: float, confidence: float) -> Limits:
    """Percentiles corrected for bias and skew (Efron 1987). They are NaN if every resample falls on one side."""
    gaps = resampled / estimate - 1
    share_below = float((gaps < -1e-12).mean() + (np.abs(gaps) <= 1e-12).mean() / 2)
    if not 0 < share_below < 1:
        return floats(np.nan), floats(np.nan)
    bias = special.ndtri(share_below)
    z = bias + special.ndtri(tail_levels(confidence))
    return order_limits(resampled, special.ndtr(bias + z / np.maximum(1 - acceleration * z, 1e-9)))

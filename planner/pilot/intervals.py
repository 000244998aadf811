"""Confidence intervals for the index and the scale, and which of them to lead with."""

import math
from typing import NamedTuple

import numpy as np
from scipy import special

from planner.base.arrays import Floats, floats
from planner.base.gamma_law import gamma_quantile
from planner.pilot.bootstrap import Bootstrap
from planner.pilot.fit import PilotFit
from planner.pilot.search import FEWEST_IN_TAIL

_NAMES = {
    "exact": "Exact",
    "wald": "Wald",
    "bootstrap-normal": "Bootstrap normal",
    "bootstrap-percentile": "Bootstrap percentile",
    "bca": "BCa",
}
_FEWEST_FOR_HEADLINE = 20
_FEWEST_FOR_PERCENTILES = 200
_STANDS_FOR_INFINITY = 1e300


class Interval(NamedTuple):
    low: float
    high: float


class Headline(NamedTuple):
    method: str  # the key in `index_intervals` of the interval that it rests on
    se: float
    interval: Interval
    ignores_scale_choice: bool  # the scale was automatic, and no bootstrap is at hand to allow for that


def method_name(fit: PilotFit, method: str) -> str:
    approximate = fit.counts or fit.capped or fit.tail.weights is not None
    return "Gamma (near exact)" if method == "exact" and approximate else _NAMES[method]


def _tails(fit: PilotFit) -> Floats:
    return floats([(1 - fit.options.confidence) / 2, min((1 + fit.options.confidence) / 2, 1 - 1e-16)])


def exact_interval(fit: PilotFit) -> Interval:
    """θ × Σ ln(x/scale) has a Gamma law. For weights, caps and counts its shape is matched to the standard error."""
    shape = (fit.index / fit.se) ** 2
    spent_on_scale = 0 if fit.scale_rule == "given" or fit.counts else min(1, shape / 2)
    return Interval(*(fit.index * gamma_quantile(shape - spent_on_scale, _tails(fit)) / shape).tolist())


def _normal_interval(fit: PilotFit, se: float) -> Interval:
    return Interval(*(fit.index + se * special.ndtri(_tails(fit))).tolist())


def _quantiles(resampled: Bootstrap, levels: Floats) -> Interval:
    """Resamples with no finite estimate keep their place in the order, so a limit may be infinite."""
    limits = np.quantile(np.minimum(resampled.indices, _STANDS_FOR_INFINITY), levels)
    return Interval(*np.where(limits > 1e200, np.inf, limits).tolist())


def bca_interval(fit: PilotFit, resampled: Bootstrap) -> Interval:
    """The jackknife that sets its acceleration has a closed form, so it costs one pass and not n fits."""
    gaps = resampled.indices / fit.index - 1
    share_below = float((gaps < -1e-12).mean() + (np.abs(gaps) <= 1e-12).mean() / 2)
    if not 0 < share_below < 1:
        return Interval(math.nan, math.nan)
    pull = fit.likelihood.influence(fit.index) / fit.index
    pull -= pull.mean()
    squares = pull * pull
    acceleration = (squares * pull).sum() / 6 / squares.sum() ** 1.5 if squares.sum() > 1e-24 else 0.0
    bias = special.ndtri(share_below)
    z = bias + special.ndtri(_tails(fit))
    return _quantiles(resampled, special.ndtr(bias + z / np.maximum(1 - acceleration * z, 1e-9)))


def index_intervals(fit: PilotFit, resampled: Bootstrap | None = None) -> dict[str, Interval]:
    intervals = {"exact": exact_interval(fit), "wald": _normal_interval(fit, fit.se)}
    if resampled is not None:
        intervals["bootstrap-normal"] = _normal_interval(fit, resampled.se)
        intervals["bootstrap-percentile"] = _quantiles(resampled, _tails(fit))
        intervals["bca"] = bca_interval(fit, resampled)
    return intervals


def headline(fit: PilotFit, resampled: Bootstrap | None = None) -> Headline:
    exact = exact_interval(fit)
    # With this few values there was no choice: the automatic scale is the minimum.
    if fit.scale_rule != "auto" or fit.rows.exact().sum() <= FEWEST_IN_TAIL:
        return Headline("exact", fit.se, exact, False)
    if resampled is None or resampled.finite.size < _FEWEST_FOR_HEADLINE:
        return Headline("exact", fit.se, exact, True)
    enough = resampled.resamples >= _FEWEST_FOR_PERCENTILES
    low, high = _quantiles(resampled, _tails(fit)) if enough else _normal_interval(fit, resampled.se)
    # Choosing the scale cannot add precision. In small samples the percentiles alone would claim that it does.
    interval = Interval(max(min(low, exact.low), 0.0), max(high, exact.high))
    return Headline(
        "bootstrap-percentile" if enough else "bootstrap-normal", max(resampled.se, fit.se), interval, False
    )


def scale_interval(fit: PilotFit) -> Interval | None:
    """The exact interval for a scale that the tail's smallest value estimates. It ends at that value."""
    exact_rows = fit.n - fit.capped
    if fit.scale_rule == "given" or fit.counts or fit.tail.weights is not None or exact_rows < 2:
        return None
    # n ln(minimum/η) over Σ ln(x/minimum) is an exponential over a Gamma, whatever the index.
    ratio = math.expm1(-math.log1p(-fit.options.confidence) / (exact_rows - 1))
    return Interval(fit.scale * math.exp(-ratio * fit.likelihood.spread / fit.n), fit.scale)

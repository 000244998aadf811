"""A pilot's confidence intervals for the index and the scale, and which of them to lead with."""

import math
from typing import NamedTuple

from scipy import special

from planner.pilot.fit import PilotFit
from planner.pilot.inference.index_intervals import Limits, bca_limits, exact_limits, normal_limits, percentile_limits
from planner.pilot.resampling.bootstrap import Bootstrap
from planner.pilot.threshold.search import FEWEST_IN_TAIL

_FEWEST_FOR_HEADLINE = 20
_FEWEST_FOR_PERCENTILES = 200


class Interval(NamedTuple):
    low: float
    high: float

    @classmethod
    def of(cls, limits: Limits) -> "Interval":
        return cls(float(limits[0]), float(limits[1]))


class Headline(NamedTuple):
    method: str  # the key in `index_intervals` of the interval that it rests on
    se: float
    interval: Interval
    ignores_scale_choice: bool  # the scale was automatic, and no bootstrap is at hand to allow for that


def exact_interval(fit: PilotFit, confidence: float | None = None) -> Interval:
    """The index's exact interval. For all but plain values, the Gamma's shape is matched to the standard error."""
    confidence = confidence or fit.options.confidence
    shape = (fit.index / fit.se) ** 2
    if fit.clusters is not None:  # few clusters leave the standard error itself unsure, as Student's t says
        level = (1 - confidence) / 2
        shape *= float(special.ndtri(level) / special.stdtrit(fit.clusters - 1, level)) ** 2
    spent_on_scale = 0 if fit.scale_rule == "given" or fit.tail.discrete else min(1, shape / 2)
    return Interval.of(exact_limits(shape / fit.index, shape - spent_on_scale, confidence))


def _acceleration(fit: PilotFit) -> float:
    """The jackknife that gives it has a closed form, so it costs one pass and not n fits."""
    pulls, times = fit.estimate.influence()
    pull = pulls[0] / fit.index
    squares = times * pull * pull
    return float(squares @ pull / 6 / squares.sum() ** 1.5) if squares.sum() > 1e-24 else 0.0


def index_intervals(fit: PilotFit, resampled: Bootstrap | None = None) -> dict[str, Interval]:
    confidence = fit.options.confidence
    if not fit.options.is_strict:
        return {"wald": headline(fit).interval}
    limits = {"wald": normal_limits(fit.index, fit.se, confidence)}
    if resampled is not None:
        limits["bootstrap-normal"] = normal_limits(fit.index, resampled.se, confidence)
        limits["bootstrap-percentile"] = percentile_limits(resampled.indices, confidence)
        limits["bca"] = bca_limits(fit.index, resampled.indices, _acceleration(fit), confidence)
    return {"exact": exact_interval(fit)} | {method: Interval.of(pair) for method, pair in limits.items()}


def scale_was_chosen(fit: PilotFit) -> bool:
    """Whether the scale was searched for. With very few values there is no choice: it is the minimum."""
    return fit.is_searched and fit.rows.total - fit.rows.capped > FEWEST_IN_TAIL


def headline(fit: PilotFit, resampled: Bootstrap | None = None, confidence: float | None = None) -> Headline:
    confidence = confidence or fit.options.confidence
    if not fit.options.is_strict:
        return Headline("wald", fit.se, Interval(*fit.estimate.interval(confidence)), False)
    if not scale_was_chosen(fit):
        return Headline("exact", fit.se, exact_interval(fit, confidence), False)
    if resampled is None or resampled.finite.size < _FEWEST_FOR_HEADLINE:
        return Headline("exact", fit.se, exact_interval(fit, confidence), True)
    method = "bootstrap-percentile" if resampled.resamples >= _FEWEST_FOR_PERCENTILES else "bootstrap-normal"

    def interval_at(level: float) -> Interval:
        if method == "bootstrap-percentile":
            low, high = Interval.of(percentile_limits(resampled.indices, level))
        else:
            low, high = Interval.of(normal_limits(fit.index, resampled.se, level))
        # Choosing the scale cannot add precision. In small samples the percentiles alone would claim that it does.
        exact = exact_interval(fit, level)
        return Interval(max(min(low, exact.low), 0.0), max(high, exact.high))

    # A few resamples choose a tiny tail and give wild estimates. They would rule a standard deviation, so the
    # standard error is read from the 95% interval.
    low, high = interval_at(0.95)
    half_length = (high - low) / 2 if math.isfinite(high) else fit.index - low
    return Headline(method, max(half_length / float(special.ndtri(0.975)), fit.se), interval_at(confidence), False)


def scale_interval(fit: PilotFit) -> Interval | None:
    """The exact interval for a scale that the tail's smallest value estimates. It ends at that value."""
    tail, exact_rows = fit.tail, fit.n - fit.capped
    is_simple_sample = tail.weights is None and tail.clusters is None and not tail.discrete
    if fit.scale_rule == "given" or not (is_simple_sample and fit.options.is_strict) or exact_rows < 2:
        return None
    # n ln(minimum/η) over Σ ln(x/minimum) is an exponential over a Gamma, whatever the index.
    ratio = math.expm1(-math.log1p(-fit.options.confidence) / (exact_rows - 1))
    low = fit.lowest * math.exp(-ratio * exact_rows / fit.index / fit.n)
    return Interval(fit.pilot.shown(max(low, 1e-300)), fit.scale)

"""The pilot seen from rising thresholds, in figures that a study can keep without keeping any row."""

import math
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from planner.base.arrays import Floats, floats
from planner.base.errors import InputError
from planner.base.progress import Progress, no_progress
from planner.pilot.bounded import fit_bounded
from planner.pilot.fit import PilotFit, fit_from
from planner.pilot.fit_test import fit_p_value
from planner.pilot.round_numbers import roundest, to_digits
from planner.pilot.summary import ProfilePoint
from planner.pilot.tally import suffix_sums
from planner.pilot.threshold_fit import ThresholdFit
from planner.pilot.thresholds import fit_thresholds, generalized_estimates
from planner.pilot.time.claim_rate import YearlyRate

_POINTS, _FEWEST_VALUES = 26, 5
_FEWEST_BETWEEN = 3  # so that no single value can be worked out from the means on either side of it


def tail_profile(fit: PilotFit, progress: Progress = no_progress) -> tuple[ProfilePoint, ...]:
    thresholds, points = list(_thresholds(fit)), []
    for place, (threshold, share, mean) in enumerate(zip(thresholds, *_shares_and_means(fit, thresholds), strict=True)):
        progress(place / len(thresholds))
        with suppress(InputError):  # ties or caps may leave nothing to fit
            part = fit if threshold == fit.lowest else fit_from(fit.pilot, fit.options, threshold)
            figures = {"share": min(share, 1.0), "mean": mean, **_estimates(part)}
            rounded = {key: to_digits(value) for key, value in figures.items()}
            points.append(ProfilePoint.parse({"threshold": fit.threshold_at(threshold), "n": part.n} | rounded))
    return tuple(points)


def _shares_and_means(fit: PilotFit, thresholds: list[float]) -> tuple[Floats, Floats]:
    values, at, above = fit.tail.survival()
    shares = at - above
    shares[-1] += above[-1]  # what lies beyond the highest cap counts as the largest value
    amounts, grid = fit.pilot.all_shown(values), fit.tail.grid
    if grid is not None and grid.floor == values[0]:  # the middle of a lowest interval that is half as wide
        amounts = np.append(amounts[0] + grid.step / 4, amounts[1:])
    firsts = np.searchsorted(values, thresholds)
    return at[firsts], suffix_sums(shares * amounts)[firsts] / np.maximum(at[firsts], 1e-300)


def _thresholds(fit: PilotFit) -> Iterator[float]:
    """The scale, and round amounts above it that leave tails of sizes spread evenly on a log scale."""
    tail = fit.tail
    yield fit.lowest
    at_or_above, last = np.append(suffix_sums(tail.row_frequencies()), 0.0), float(fit.n)
    stride = (fit.n / _FEWEST_VALUES) ** (0.7 / _POINTS)  # how much larger a tail may be, for a rounder threshold
    for size in np.geomspace(fit.n, _FEWEST_VALUES, _POINTS)[1:].round():
        # The last row from which at least so many remain, and the round amount between it and an earlier one.
        place = int(np.searchsorted(-at_or_above, -size, "right")) - 1
        if place < 1:
            continue
        earlier = max(min(int(np.searchsorted(-at_or_above, -size * min(stride, 1.5))), place) - 1, 0)
        low, high = (fit.pilot.shown(tail.values[row]) for row in (earlier, place))
        threshold = tail.at_or_above(fit.pilot.stored(roundest(high, low)))
        remaining = at_or_above[np.searchsorted(tail.values, threshold)]
        if _FEWEST_VALUES <= remaining <= last - _FEWEST_BETWEEN:
            last = remaining
            yield threshold


def _estimates(fit: PilotFit) -> dict[str, Any]:
    tail = fit.rows.observed_tail(fit.lowest)
    found = {} if tail.is_simple else {"effective_n": fit.effective_n}
    if fit.options.model == "bounded" and fit.options.upper is not None:
        bounded = fit_bounded(tail, fit.pilot.stored(fit.options.upper))
        return found | {"index": bounded.index, "se": bounded.se, "p_value": bounded.p_value}
    found |= {"index": fit.index, "se": fit.se, "p_value": fit_p_value(tail, fit.law)}
    if fit.kind == "amounts" and (other := generalized_estimates(tail)):
        found |= {"generalized_p": other.pop("p_value"), **other}
    return found


def fits_across_thresholds(
    fit: PilotFit, rate: YearlyRate | None, progress: Progress = no_progress
) -> tuple[ThresholdFit, ...]:
    """Both models from a dozen round thresholds, below the scale as well as above it."""
    pilot, rows = fit.pilot, fit.pilot.complete_rows
    values = rows.values if rows.values[0] <= fit.lowest else fit.tail.values
    chosen = [fit.lowest, *_round_magnitudes(fit).tolist()] if pilot.magnitudes else None
    found = fit_thresholds(
        values[values >= 1] if fit.counts else values,
        lambda threshold: fit.rows.observed_tail(fit.rows.at_or_above(threshold)),
        fit.lowest,
        rate,
        progress,
        chosen,
    )
    return tuple(_as_kept(row, fit) for row in found if row.model == "pareto" or not pilot.magnitudes)


def _as_kept(row: ThresholdFit, fit: PilotFit) -> ThresholdFit:
    measured = ("share", "events_per_year", "xi", "xi_se", "sigma", "p_value")
    rounded = {key: to_digits(value, 5) for key in measured if (value := getattr(row, key)) is not None}
    return row.changed(threshold=fit.threshold_at(fit.rows.at_or_above(row.threshold)), **rounded)


def _round_magnitudes(fit: PilotFit) -> Floats:
    values = fit.rows.values
    low, high = (fit.pilot.shown(value) for value in (values[0], values[-10:][0]))
    step = 0.1 if high - low < 1.5 else 0.2 if high - low < 3 else max(0.5, round((high - low) / 12))
    return floats(10.0 ** (step * np.arange(math.ceil(low / step - 1e-9), high / step)))

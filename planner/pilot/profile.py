"""The pilot's tail by halvings, in figures that a study can keep without keeping any row."""

from contextlib import suppress

import numpy as np

from planner.base.arrays import Floats
from planner.base.errors import InputError
from planner.base.progress import Progress, no_progress
from planner.base.rounding import roundest, to_digits
from planner.models.generalized import Generalized
from planner.pilot.fit import PilotFit, fit_from
from planner.pilot.inference.law_fit import fit_law
from planner.pilot.inference.rivals import rival_p_values
from planner.pilot.sample.tally import suffix_sums
from planner.pilot.summary.pilot_summary import ProfilePoint
from planner.pilot.summary.survey import rows_per_household

FEWEST_VALUES, _FEWEST_GENERALIZED = 5, 25
_FEWEST_BETWEEN = 3  # so that no single value can be worked out from the means on either side of it
_LEEWAY = 1.15  # how much larger or smaller a tail may be, for a rounder threshold


def tail_profile(fit: PilotFit, progress: Progress = no_progress) -> tuple[ProfilePoint, ...]:
    """The tail's profile, from about the median of the values up. The scale is one of its points."""
    if not fit.options.is_strict:
        fit = fit_from(fit.pilot, fit.options.changed(model="pareto"), fit.lowest)
    thresholds, fits = _thresholds(fit), []
    for place, threshold in enumerate(thresholds):
        progress(place / len(thresholds))
        with suppress(InputError):  # ties or caps may leave nothing to fit
            fits.append(fit if threshold == fit.lowest else fit_from(fit.pilot, fit.options, threshold))
    shares, means = _shares_and_means(fits[0], [part.lowest for part in fits])
    points, of_scale = [], shares[fits.index(fit)]
    for part, above, share, mean in zip(fits, [*fits[1:], None], shares, means, strict=True):
        figures = {"share": share / of_scale, "mean": mean, **_estimates(part), **_worth(part, above)}
        rounded = {key: to_digits(value, 5) for key, value in figures.items()}
        points.append(ProfilePoint.parse({"threshold": fit.threshold_at(part.lowest), "n": part.n} | rounded))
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


def _thresholds(fit: PilotFit) -> list[float]:
    """The scale, and the round amounts that leave about twice, half, a quarter and so on of its values.

    With weights a step ends where either the values or their share has halved, whichever comes first.
    """
    pilot, rows = fit.pilot, fit.pilot.complete_rows
    rows = fit.tail if rows.values[0] > fit.lowest else rows.tail(1.0) if fit.counts else rows
    at_or_above = np.append(suffix_sums(rows.row_frequencies()), 0.0)
    leeway = _LEEWAY if rows.weights is None else _LEEWAY**0.25
    fewest_rows = FEWEST_VALUES * (copies := rows_per_household(pilot.everyone))

    def beside(size: float, factor: float) -> float:
        if rows.weights is None:
            return size * factor
        counts, weights = at_or_above[-2::-1], rows.row_weights()[::-1].cumsum()
        by_weight = float(np.interp(factor * np.interp(size, counts, weights), weights, counts))
        return sorted((size * factor, by_weight, size * factor**0.25))[1]

    def leaving(size: float) -> tuple[float, float]:
        """A threshold, and how many it leaves."""
        # The last row from which at least so many remain, and the round amount between it and an earlier one.
        fewest, most = max(size / leeway, fewest_rows), size * leeway
        place = max(int(np.searchsorted(-at_or_above, -fewest, "right")) - 1, 0)
        earlier = max(min(int(np.searchsorted(-at_or_above, -most)), place) - 1, 0)
        low, high = (pilot.shown(rows.values[row]) for row in (earlier, place))
        threshold = rows.at_or_above(pilot.stored(roundest(high, low)))
        return threshold, at_or_above[np.searchsorted(rows.values, threshold)]

    found = {fit.lowest: float(fit.n)}
    larger, smaller = [float(fit.n)], [float(fit.n)]
    while larger[-1] < rows.total / 2:
        larger.append(beside(larger[-1], 2.0))
    while smaller[-1] > fewest_rows:
        smaller.append(beside(smaller[-1], 0.5))
    for size in (*larger[1:], *smaller[1:]):
        threshold, left = leaving(max(size, fewest_rows))
        if left >= fewest_rows and all(abs(left - other) >= _FEWEST_BETWEEN * copies for other in found.values()):
            found[threshold] = left
    return sorted(found)


def _estimates(fit: PilotFit) -> dict[str, float]:
    tail = fit.estimate.sample
    found = {} if tail.is_simple else {"effective_n": fit.effective_n}
    found |= {"index": fit.index, "se": fit.se, "p_value": min(fit.estimate.p_value, *rival_p_values(tail))}
    if fit.kind == "amounts" and fit.n >= _FEWEST_GENERALIZED:
        with suppress(InputError):  # too tied to fit
            other = fit_law(Generalized(), tail)
            xi, sigma = map(float, other.law.stated(tail.scale))
            found |= {"xi": xi, "xi_se": other.errors[0], "sigma": sigma, "generalized_p": other.p_value}
    return found


def _worth(fit: PilotFit, above: PilotFit | None) -> dict[str, float]:
    """Kish's (1965) effective size of the uncapped values up to the next threshold, where a cluster is one unit."""
    band = fit.tail.part(slice(fit.tail.size - above.tail.size if above else 0))
    if band.weights is None and band.clusters is None and band.censored is None:
        return {}
    weights = band.row_weights() * band.exact()
    totals = weights**2 / band.row_frequencies() if band.clusters is None else np.bincount(band.clusters, weights) ** 2
    return {"worth": max(weights.sum() ** 2 / totals.sum(), 0.1) if totals.any() else 0.1} if band.size else {}

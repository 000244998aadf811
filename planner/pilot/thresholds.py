"""Both tail models fitted from each of a dozen round thresholds up."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

import numpy as np

from planner.base.arrays import Floats, floats
from planner.base.errors import InputError
from planner.base.figure import round_end
from planner.base.progress import Progress, no_progress
from planner.models.counts import Counts
from planner.models.pareto import Pareto
from planner.pilot.fit_test import fit_p_value
from planner.pilot.generalized import fit_generalized
from planner.pilot.observed_tail import ObservedTail
from planner.pilot.round_numbers import to_digits
from planner.pilot.threshold_fit import ThresholdFit
from planner.pilot.time.claim_rate import YearlyRate
from planner.pilot.uncertainty import fit_index

_THRESHOLDS, _FEWEST_THRESHOLDS = 12, 7
_SMALLEST_TAIL, _SMALLEST_GENERALIZED_TAIL = 15, 25
_LARGEST_TAIL = 20  # times the pilot's own: further down lies the body


def round_thresholds(values: Floats, scale: float) -> list[float]:
    """The roundest amounts that leave tails of sizes spread evenly on a log scale, and the scale. `values` rise."""
    in_tail = values.size - int(np.searchsorted(values, scale))
    largest = min(values.size, _LARGEST_TAIL * max(in_tail, _SMALLEST_TAIL))
    sizes = np.geomspace(largest, min(_SMALLEST_TAIL, largest), _THRESHOLDS).round().astype(np.intp)
    amounts = values[-sizes].tolist()
    for digits in range(1, 7):
        found = {round_end(amount) if digits == 1 else _rounded_up(amount, digits) for amount in amounts}
        if len(found) >= min(_FEWEST_THRESHOLDS, len(set(amounts))):
            break
    return sorted({scale, *(to_digits(amount, 12) for amount in found if amount < values[-1])})


def _rounded_up(amount: float, digits: int) -> float:
    unit = 10.0 ** (math.floor(math.log10(amount)) + 1 - digits)
    return math.ceil(amount / unit - 1e-9) * unit


def fit_thresholds(
    values: Floats,
    tail_at: Callable[[float], ObservedTail],
    scale: float,
    rate: YearlyRate | None = None,
    progress: Progress = no_progress,
    thresholds: Sequence[float] | None = None,
) -> tuple[ThresholdFit, ...]:
    """`rate` is that at the scale. A fit that the data cannot give is left out."""
    thresholds = round_thresholds(values, scale) if thresholds is None else sorted(thresholds)
    own, lowest = tail_at(scale), tail_at(min(thresholds[0], scale))
    share_of = _share_of(lowest)
    rows: dict[tuple[float, str], ThresholdFit] = {}
    for place, threshold in enumerate(thresholds):
        progress(place / len(thresholds))
        with suppress(InputError):
            tail = own if threshold == scale else tail_at(threshold) if place else lowest
            if tail is not own and tail.n < _SMALLEST_TAIL - 5:
                continue
            shared = {"threshold": tail.scale, "n": tail.n, "share": (share := share_of(tail) / share_of(own))}
            if rate is not None:
                # The rate's relative variance is 1/basis, of which 1/n is the count's own.
                basis = 1 / (max(1 / rate.rate_basis - 1 / own.n, 0.0) + 1 / tail.n)
                shared |= {"events_per_year": rate.events_per_year * share, "rate_basis": max(round(basis), 1)}
            for model, estimates in _fits(tail):
                rows[tail.scale, model] = ThresholdFit.parse(shared | estimates | {"model": model})
    return tuple(rows.values())


def _share_of(lowest: ObservedTail) -> Callable[[ObservedTail], float]:
    """A claim capped below a threshold may have passed it, so with caps the share is Kaplan and Meier's."""
    if not lowest.pooled.censored.any():
        return lambda tail: tail.total_weight / lowest.total_weight
    excesses, survival = lowest.survival()
    reaching = np.append(1.0, survival)
    return lambda tail: float(reaching[np.searchsorted(excesses, math.log(tail.scale / lowest.scale) - 1e-12)])


def _fits(tail: ObservedTail) -> Iterator[tuple[str, dict[str, float]]]:
    model, se = fit_index(tail, Counts(start=tail.scale) if tail.counts else Pareto())
    index = floats(model.index).item()
    yield "pareto", {"xi": 1 / index, "xi_se": se / index**2, "p_value": fit_p_value(tail, model)}
    if estimates := generalized_estimates(tail):
        yield "generalized", estimates


def generalized_estimates(tail: ObservedTail) -> dict[str, float]:
    """Empty for counts, and for a tail too small or too tied to fit."""
    if not tail.counts and tail.n >= _SMALLEST_GENERALIZED_TAIL:
        with suppress(InputError):
            fit = fit_generalized(tail)
            return {"xi": fit.xi, "xi_se": fit.xi_se, "sigma": fit.sigma, "p_value": fit.p_value}
    return {}

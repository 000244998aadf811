"""The exact search for the scale with the least Kolmogorov–Smirnov distance.

The misfit at any one point bounds a candidate's distance from below. So the candidate with the lowest bound is
measured in full, its worst points raise every other bound, and the beaten candidates are dropped, until none is
left. A handful of full measurements settle it.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from planner.base.arrays import Floats
from planner.pilot.sample.hill import BLOCK
from planner.pilot.sample.observations import Observations
from planner.pilot.sample.tally import Places, Tally, suffix_sums
from planner.pilot.threshold.ks_distance import INDEX, SPAN, describe, first_bounds, misfits, raise_bounds

FEWEST_IN_TAIL = 10
_FEWEST_STEPS_UNDER_A_CAP = 5  # distinct values: some index fits one or two steps perfectly, whatever the data
_TIE = 1e-13  # distances this close are equal, and the lower scale wins

Tick = Callable[[], None]  # called at every round, so that the search of a huge sample can be cancelled


class Choices(NamedTuple):
    """The chosen scale for each sample of a batch. Where no scale gives a finite index, the distance is infinite."""

    place: Places
    estimate: Floats  # of the index
    distance: Floats


def no_tick() -> None:
    """Does nothing, for searches that nobody watches."""


def search_work(places: int, rows: Observations) -> float:
    """Roughly what one search of such rows costs, in plain values. Counts need zeta functions at every cap."""
    if not rows.counts:
        return places if rows.are_few and not rows.discrete else 2 * places
    return places * (20 + np.unique(rows.values[~rows.exact()]).size)


def best_scales(sorted_logs: Floats) -> Choices:
    """The scale of least distance for each row of rising ln(value). Batches of about `BLOCK` numbers are fastest."""
    return choose_scales(Tally.of_logs(sorted_logs))


def choose_scales(tally: Tally, tick: Tick = no_tick, good_enough: float | None = None) -> Choices:
    """Each sample's scale of least distance. `good_enough` only asks whether some distance is less, which is quicker.

    Where none is, it may report an infinite distance with the first candidate's estimate.
    """
    candidates = np.empty(tally.shape, np.bool_)
    candidates[:, 0] = True
    np.greater(tally.logs[:, 1:], tally.logs[:, :-1], out=candidates[:, 1:])
    observed = np.broadcast_to(tally.weight > 0, tally.shape)
    candidates &= observed & (suffix_sums(tally.exact_rows) >= FEWEST_IN_TAIL)
    if tally.censored_weight is not None:
        candidates &= suffix_sums(np.sign(tally.exact_rows)) >= _FEWEST_STEPS_UNDER_A_CAP
    candidates[np.arange(len(observed)), observed.argmax(axis=1)] = True  # the minimum, however few the values
    table, usable, first_estimate = describe(tally, candidates)
    bounds = first_bounds(table, usable, tally.counts)
    place, distance = _least_distances(table, bounds, tally.counts, tick, good_enough)
    found = distance < np.inf
    estimate = np.where(found, table[INDEX, np.arange(len(place)), place], first_estimate)
    return Choices(np.where(found, place, candidates.argmax(axis=1)), estimate, distance)


def fit_from_first(tally: Tally) -> Choices:
    """Each sample's index and distance, with the first place as the scale."""
    first = np.zeros(tally.shape, np.bool_)
    first[:, 0] = True
    table, usable, estimate = describe(tally, first)
    parts = np.split(table, range(BLOCK, table.shape[2], BLOCK), axis=2)
    worst = [side.max(axis=1) for part in parts for side in misfits(table[:, :, :1], part, tally.counts)]
    distance = np.max(worst, axis=0) / table[SPAN, :, 0]
    return Choices(np.zeros(len(first), np.intp), estimate, np.where(usable[:, 0], distance, np.inf))


def _least_distances(
    table: Floats, bounds: Floats, counts: bool, tick: Tick, good_enough: float | None
) -> tuple[Places, Floats]:
    """All samples take each round together, because numpy's cost per call outweighs the work on a short one."""
    size = bounds.shape[1]
    cells, flat_bounds = table.reshape(len(table), -1), bounds.reshape(-1)
    measured = np.full(bounds.shape, np.inf)
    limit = np.full(len(bounds), np.inf if good_enough is None else good_enough)
    probes = np.empty((2, len(bounds)), np.intp)
    while (samples := (bounds.min(axis=1) < limit).nonzero()[0]).size:
        tick()
        places = bounds.argmin(axis=1)[samples]
        laws, start = table[:, samples, places], places.min()
        points = table[:INDEX, samples if samples.size < len(bounds) else slice(None), start:]
        sides = misfits(laws[..., None], points, counts)
        worst, rows = [side.argmax(axis=1) for side in sides], np.arange(samples.size)
        distance = np.maximum(sides[0][rows, worst[0]], sides[1][rows, worst[1]]) / laws[SPAN]
        measured[samples, places], bounds[samples, places] = distance, np.inf
        if good_enough is None:
            limit[samples] = np.minimum(limit[samples], distance + _TIE)
        else:
            limit[samples[distance < good_enough]] = 0.0
        probes[:, samples] = np.array(worst) + (samples * size + start)
        del sides  # of a huge sample, they are worth freeing
        live = (bounds < limit[:, None]).reshape(-1).nonzero()[0]
        for part in np.split(live, range(BLOCK, live.size, BLOCK)):
            raised, points = flat_bounds.take(part), cells[:INDEX].take(probes.take(part // size, axis=1), axis=1)
            raise_bounds(raised, cells.take(part, axis=1), points, counts)
            flat_bounds[part] = raised
    place = (measured <= measured.min(axis=1, keepdims=True) + _TIE).argmax(axis=1)
    return place, measured[np.arange(len(place)), place]

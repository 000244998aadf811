"""How far a sample's survival lies from the law fitted at a candidate scale: the parts of the KS distance."""

import numpy as np

from planner.base.arrays import Floats
from planner.models.zeta import normaliser
from planner.pilot.sample.hill import BLOCK, survival_steps, tail_indices
from planner.pilot.sample.tally import Flags, Places, Tally, suffix_sums

# The layers of `table[layer, sample, place]`, which describes each place as a point of the data (those before INDEX)
# and as a candidate scale with its law. Below, `laws` and `points` are pieces of it that broadcast together.
# Only a tally of intervals has the layer END, so the last two are counted from the back.
LOG, BEFORE, AFTER, END = range(4)
INDEX, SPAN = -2, -1


def describe(tally: Tally, candidates: Flags) -> tuple[Floats, Flags, Floats]:
    """The table, the candidates that have a finite estimate, and each sample's first estimate, finite or not."""
    table = np.empty((5 if tally.ends is None else 6, *candidates.shape))
    # The layer is borrowed, since one of five million values takes 40 MB. Samples may share one row of weights.
    at_risk = suffix_sums(tally.weight, out=table[SPAN, : len(tally.weight)])
    table[INDEX] = tail_indices(tally, candidates, at_risk)
    survival_steps(tally, at_risk, table[BEFORE], table[AFTER])
    table[LOG] = tally.logs
    if tally.ends is not None:
        table[END] = tally.ends
    # Distances are shares of the drop that the data show. Otherwise a scale just under a cap would always win.
    np.subtract(table[BEFORE], table[AFTER, :, -1:], out=table[SPAN])
    usable = candidates & (table[INDEX] < np.inf) & (table[SPAN] > 0)
    first = table[INDEX, np.arange(len(usable)), candidates.argmax(axis=1)]
    np.copyto(table[INDEX:], 1.0, where=~usable)  # harmless in arithmetic
    return table, usable, first


def _power(laws: Floats, logs: Floats) -> Floats:
    """(scale/x)^index, where points below the scale count as the scale."""
    power: Floats = np.subtract(laws[LOG], logs)
    np.minimum(power, 0.0, out=power)
    power *= laws[INDEX]
    np.exp(power, out=power)
    return power


def _fitted(laws: Floats, points: Floats, counts: bool) -> tuple[Floats, Floats]:
    """The weight that each law puts at or above those points, and beyond their ends."""
    has_ends = len(laws) == 6
    weight = laws[BEFORE] / normaliser(laws[INDEX], np.exp(laws[LOG])) if counts else laws[BEFORE]
    sides = []
    for logs in (points[LOG], points[END]) if has_ends else (points[LOG],):
        fitted = _power(laws, logs)
        fitted *= weight
        if counts:  # only they put weight on a point itself
            values = np.maximum(np.exp(logs), np.exp(laws[LOG]))
            at = fitted * normaliser(laws[INDEX], values)
            sides += [at, at - fitted / values]
        else:
            sides.append(fitted)
    return sides[0], sides[-1]


def misfits(laws: Floats, points: Floats, counts: bool) -> tuple[Floats, Floats]:
    """The data's weight over the law's, and under it. Neither is positive at points below the law's scale."""
    at, above = _fitted(laws, points, counts)
    over = np.minimum(points[BEFORE], laws[BEFORE])
    over -= at
    above -= points[AFTER]
    return over, above


def raise_bounds(bounds: Floats, laws: Floats, points: Floats, counts: bool) -> None:
    """The misfit at any one point is a lower bound on a law's distance. Each law may be given several points."""
    over, under = misfits(laws, points, counts)
    np.maximum(over, under, out=over)
    over /= laws[SPAN]
    for misfit in over if over.ndim > bounds.ndim else (over,):
        np.maximum(bounds, misfit, out=bounds)


def first_bounds(table: Floats, usable: Flags, counts: bool) -> Floats:
    """Each candidate's misfit a third of the way through its tail, which rules out most short tails at once."""
    bounds = np.where(usable, 0.0, np.inf)
    size = usable.shape[1]
    for start in range(0, size, BLOCK):
        part = slice(start, start + BLOCK)
        probes: Places = np.arange(2 * start + size, 2 * min(start + BLOCK, size) + size, 2) // 3
        raise_bounds(bounds[:, part], table[:, :, part], table[:INDEX].take(probes, axis=2), counts)
    return bounds

"""Kolmogorov and Smirnov's test of any fitted tail model, in about a millisecond.

The tail is cut into cells. In each, the share that stops there of those that reach it is near normal, independently
of the others. So the distance's null law is drawn from normal noise, less the part that fitting would absorb, and no
sample is refitted. Caps, rounding, counts and weights only change the cells and their variances.
"""

from functools import cache

import numpy as np

from planner.base.arrays import Floats, floats
from planner.models.counts import Counts
from planner.models.model import TailModel
from planner.models.zeta import count_survival
from planner.pilot.sample.observed_tail import ObservedTail, Pooled

_CELLS = 100
_DRAWS, _PLAIN_PASS = (399, 1999), 0.2  # the first few draws settle a p-value above that
_MOST_CAPS = 20  # that get an edge of their own
_NEIGHBOURS = 10  # cells either side, over which weights are averaged


def fit_p_value(tail: ObservedTail, model: TailModel) -> float:
    """`model` must have been fitted to this tail. The noise is seeded, so the same data give the same p-value."""
    rows, edges = tail.pooled, _edges(tail, model)
    if edges.size - 1 <= len(model.parameters):
        return 1.0  # the law can match so few cells exactly
    stopped, exposed, usual_weight = _cell_totals(rows, edges)
    reached = np.flatnonzero(exposed > 0)[-1] + 1 if rows.censored.any() else exposed.size
    hazards = _hazards(model, edges)
    survival, chances = np.exp(-hazards[1:]), -np.expm1(-np.diff(hazards))
    own = np.cumprod(1 - stopped / np.maximum(np.maximum(exposed, stopped), 1e-300))
    distance = np.abs(own - survival)[:reached].max()

    uncapped = exposed / np.maximum(tail.n * np.append(1.0, own[:-1]), 1e-300) if rows.censored.any() else 1.0
    at_risk = np.maximum(tail.n * np.exp(-hazards[:-1]) * np.minimum(uncapped, 1.0), 1e-9)
    precision = (at_risk * (1 - chances) / np.maximum(chances, 1e-12))[:reached]  # of a cell's hazard
    slopes = floats(
        [np.diff(_hazards(model.moved(step), edges) - hazards)[:reached] for step in model.difference_steps()]
    )
    # Each matrix takes the cells' noise one step on: to hazards, past the fit, and to the survival at every edge.
    hazard_noise = np.sqrt(usual_weight[:reached] / precision)
    absorbed = (slopes * precision).T @ np.linalg.pinv((slopes * precision) @ slopes.T) @ slopes
    to_survival = (hazard_noise[:, None] * (np.eye(reached) - absorbed)).cumsum(axis=1) * survival[:reached]
    for draws in _DRAWS:
        distances = np.abs(to_survival.T.astype(np.float32) @ _noise()[:reached, :draws]).max(axis=0)
        if (p_value := (1 + int((distances >= distance).sum())) / (draws + 1)) > _PLAIN_PASS:
            break
    return p_value


@cache
def _noise() -> np.ndarray:
    return np.random.default_rng(0).standard_normal((_CELLS + _MOST_CAPS, _DRAWS[-1]), dtype=np.float32)


@cache
def _nearness(cells: int) -> Floats:
    window = np.abs(np.subtract.outer(np.arange(cells), np.arange(cells)))
    return floats(np.exp(-window * (2 / _NEIGHBOURS) * (_CELLS / cells) ** 0.5))


def _hazards(model: TailModel, edges: Floats) -> Floats:
    if isinstance(model, Counts):
        counts = np.rint(model.start * np.exp(edges))
        return floats(-np.log(np.maximum(count_survival(float(model.index), model.start, counts), 1e-13)))
    return np.minimum(model.cum_hazard(edges), 30.0)


def _edges(tail: ObservedTail, model: TailModel) -> Floats:
    """Quantiles of the fitted law and the commonest caps, moved so that they split no recorded value."""
    rows = tail.pooled
    caps, times = np.unique(rows.low[rows.censored], return_counts=True)
    edges = model.log_excess_at(-np.log1p(-np.arange(1, _CELLS) / _CELLS))
    if tail.counts:
        edges = np.log(np.maximum(np.ceil(tail.scale * np.exp(edges)) / tail.scale, 1.0))
    elif (wide := (rows.low < rows.high) & ~rows.censored).any():
        starts, ends = rows.low[wide], rows.high[wide]  # pooled intervals are in order
        place = np.maximum(np.searchsorted(starts, edges, side="right") - 1, 0)
        edges = np.where((starts[place] <= edges) & (edges < ends[place]), ends[place], edges)
    edges = np.unique(np.concatenate(([0.0], edges, caps[np.argsort(times)[-_MOST_CAPS:]])))
    return floats(edges[np.diff(_hazards(model, edges), prepend=-1.0) > 1e-9])


def _cell_totals(rows: Pooled, edges: Floats) -> tuple[Floats, Floats, Floats]:
    """Each cell's weight that stops in it, its weight exposed, and the usual weight of an observation there."""
    places = np.searchsorted(edges, rows.middles + 1e-10, side="right") - 1

    def totals(amounts: Floats) -> Floats:
        return floats(np.bincount(places, amounts, edges.size))

    # As in a life table, a value that is censored inside a cell was exposed for part of it.
    unexposed = 1 - (rows.low - edges[places]) / np.diff(edges, append=np.inf)[places]
    weights = totals(rows.weights)
    exposed = weights[::-1].cumsum()[::-1] - totals(rows.weights * rows.censored * unexposed)
    nearness = _nearness(edges.size)
    usual_weight = nearness @ totals(rows.squares) / (nearness @ weights)
    stopped = totals(rows.weights * ~rows.censored)
    return stopped[:-1], np.where(exposed > 1e-7, exposed, 0.0)[:-1], usual_weight[:-1]

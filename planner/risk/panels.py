"""Cutting a prior's range into panels on which a risk is smooth. All positions are logs of the parameter."""

import math
from functools import lru_cache
from itertools import pairwise

import numpy as np
from scipy import special

from planner.base.arrays import Floats, floats
from planner.priors.law import Law

_SCORES = (-7.0, -5.0, -3.3, -2.0, -1.0, 0.0, 1.0, 2.0, 3.3, 5.0, 7.0)
_LOG_REACH = math.log(1e60)


def _own_edges(law: Law) -> Floats:
    points = [math.log(max(law.quantile(float(special.ndtr(score))), 1e-300)) for score in _SCORES]
    points = np.clip(points, -_LOG_REACH, _LOG_REACH).tolist()
    edges = [points[0] - 1e-9 if points[0] == points[-1] else points[0]]  # a panel needs some width
    for (start, end), (left, right) in zip(pairwise(points), pairwise(_SCORES), strict=True):
        widest = 0.6 if max(abs(left), abs(right)) < 4 else 2.0
        edges.extend(np.linspace(start, end, min(math.ceil((end - start) / widest), 24) + 1)[1:])
    return np.union1d(edges, points[-1:])


@lru_cache(maxsize=256)
def _prior_edges(law: Law) -> Floats:
    """For a pool, panels as narrow as the most demanding expert needs at each place, and no narrower."""
    parts = [_own_edges(part) for _, part in law.parts]
    if len(parts) == 1:
        return parts[0]
    every = np.unique(np.concatenate(parts))
    shares = np.max([np.diff(np.interp(every, own, np.arange(own.size))) for own in parts], axis=0)
    progress = np.append(0, np.cumsum(shares + 1e-9))
    edges = np.interp(np.linspace(0, progress[-1], math.ceil(progress[-1]) + 1), progress, every)
    # A density that stops abruptly, as a uniform one does, needs an edge just there.
    cliffs = [own[end] for own in parts for end in (0, -1) if np.diff(own)[end] < 1e-3 * np.diff(own).max()]
    return np.union1d(edges, cliffs)


def panel_edges(law: Law, breakpoints: Floats) -> Floats:
    """`law` has no point masses."""
    edges = _prior_edges(law)
    corners = [value for _, part in law.parts for value in part.corners]
    extra = np.log(np.maximum(np.append(breakpoints, corners), 1e-300))
    return np.union1d(edges, extra[(extra > edges[0]) & (extra < edges[-1])]) if extra.size else edges


def subdivided(edges: Floats, steps: int) -> Floats:
    return floats(np.interp(np.arange(steps * (edges.size - 1) + 1) / steps, np.arange(edges.size), edges))

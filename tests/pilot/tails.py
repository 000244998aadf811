"""Raw Pareto samples with index 1.5 from 10, recorded in each of the ways that a pilot can be."""

import numpy as np

from planner.models.recording import Observed, Recording
from planner.pilot.sample.observed_tail import ObservedTail

INDEX, SCALE = 1.5, 10.0
KINDS = ("plain", "cap", "limits", "rounded", "weights", "clusters")


def observed_tail(values, scale, *, weights=None, censored=None, frequencies=None, clusters=None, step=0, counts=False):
    """The rows at or above the scale. Values rounded to a `step` are intervals, cut off at the scale."""
    kept = values >= scale
    values = values[kept]
    low, high = np.log(np.maximum(values - step / 2, scale) / scale), None
    if step:
        high = np.log((values + step / 2) / scale)
    if censored is not None and (censored := censored[kept]).any():
        high = np.where(censored, np.inf, low if high is None else high)
    return ObservedTail(
        Observed(low, high, None if weights is None else weights[kept]),
        scale,
        None if frequencies is None else frequencies[kept],
        None if clusters is None else clusters[kept],
        counts,
        Recording(step=step / scale),
    )


def pareto(rng, size, index=INDEX):
    return SCALE * (1 - rng.random(size)) ** (-1 / index)


def draw(kind, rng, n):
    values = pareto(rng, n)
    if kind in ("cap", "limits"):
        limits = 30.0 if kind == "cap" else SCALE * np.exp(rng.uniform(0.3, 3, n))
        return observed_tail(np.minimum(values, limits), SCALE, censored=values >= limits)
    if kind == "rounded":
        return observed_tail(2 * np.floor(values / 2) + 1, SCALE, step=2.0)
    if kind == "weights":  # the large values are oversampled
        values = pareto(rng, 3 * n)
        chances = np.minimum(0.015 * values, 1)
        taken = rng.random(values.size) < chances
        return observed_tail(values[taken], SCALE, weights=1 / chances[taken])
    if kind == "clusters":
        return observed_tail(np.repeat(values, 3), SCALE, clusters=np.repeat(np.arange(n), 3))
    return observed_tail(values, SCALE)

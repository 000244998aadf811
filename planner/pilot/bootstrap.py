"""The bootstrap of the index. An automatic scale is chosen again in each resample; any other is held fixed."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from planner.base.arrays import Floats, floats
from planner.base.progress import Progress, no_progress
from planner.pilot.batches import Task, resample
from planner.pilot.estimates import tail_indices
from planner.pilot.fit import PilotFit
from planner.pilot.index_intervals import order_limits, tail_levels
from planner.pilot.observations import Observations
from planner.pilot.search import choose_scales, search_work
from planner.pilot.tally import Cells, Tally

_SETTLED = 0.04  # the Monte Carlo error of each limit, as a share of the interval's length


@dataclass(frozen=True, eq=False)
class Bootstrap:
    indices: Floats  # infinite where a resample had no spread, and 0 where all of it was capped
    scales: Floats | None  # what each resample chose, in the data's units, if the scale was automatic
    seed: int

    @property
    def resamples(self) -> int:
        return self.indices.size

    @property
    def finite(self) -> Floats:
        return self.indices[(self.indices > 0) & (self.indices < np.inf)]

    @property
    def failed(self) -> int:
        return self.resamples - self.finite.size

    @property
    def se(self) -> float:
        return float(self.finite.std(ddof=1)) if self.finite.size > 1 else math.nan


def bootstrap(
    fit: PilotFit, resamples: int | None = None, seed: int = 0, progress: Progress = no_progress
) -> Bootstrap:
    """With `resamples` left out it draws 2,000, or stops sooner once the interval is settled."""
    automatic, rows = fit.scale_rule == "auto", fit.searched_rows
    if not automatic and rows.are_few and not rows.discrete and rows.clusters is None:
        return Bootstrap(resample(_from_sums(fit), resamples, seed, 1, progress)[0], None, seed)
    cells = rows.cells(None if automatic else fit.lowest)
    if not rows.are_few:
        cells = cells.coarsened(fit.lowest)
    at_scale = (cells.values == fit.lowest)[None]
    # Estimates from intervals are approximate, so they are centred on the fit's own.
    centring = 1.0 if cells.ends is None else fit.index / tail_indices(cells.tally(), at_scale)[at_scale].item()
    draw, size = _resampler(rows, cells)
    values = cells.values
    del cells  # of a huge sample, it is worth freeing

    def run(samples: int, rng: np.random.Generator) -> Floats:
        tally = draw(samples, rng)
        if not automatic:
            return tail_indices(tally, at_scale)[None, :, 0].copy()
        choices = choose_scales(tally)
        return np.stack((choices.estimate, values[choices.place]))

    work = size / 3 + (search_work(values.size, rows) if automatic else 0)
    task = Task(run, size, work, partial(_is_settled, fit))
    found = resample(task, resamples, seed, 1, progress)
    return Bootstrap(found[0] * (centring or 1.0), fit.pilot.all_shown(found[1]) if automatic else None, seed)


def _from_sums(fit: PilotFit) -> Task:
    """At a fixed scale, the estimate from exact values is a ratio of two sums."""
    tail, weights = fit.tail, fit.tail.row_weights()
    exact, excess = weights * tail.exact(), weights * tail.observed(fit.lowest).low

    def run(samples: int, rng: np.random.Generator) -> Floats:
        picks = rng.integers(tail.size, size=(samples, tail.size))
        is_plain = tail.weights is None and tail.censored is None
        total, spread = tail.size if is_plain else exact.take(picks).sum(axis=1), excess.take(picks).sum(axis=1)
        return floats(np.divide(total, spread, out=np.full(samples, np.inf), where=spread > 0))[None]

    # A resample is so little work that batches of the usual size would spend most of their time being handed out.
    return Task(run, tail.size // 16 + 1, tail.size / 10, partial(_is_settled, fit))


def _resampler(rows: Observations, cells: Cells) -> tuple[Callable[[int, np.random.Generator], Tally], int]:
    """What draws a batch of resamples, and how many numbers each takes."""
    if rows.clusters is not None:
        names, codes = np.unique(rows.clusters, return_inverse=True)
        each = rows.row_frequencies()
        return lambda samples, rng: cells.tally(times_drawn(names.size, samples, rng)[:, codes] * each), rows.size
    if rows.are_few and not (rows.discrete and rows.weights is None):
        return lambda samples, rng: cells.tally(times_drawn(rows.size, samples, rng)), rows.size
    merged = cells.merged()
    return merged.draw, merged.places.size


def _is_settled(fit: PilotFit, found: Floats) -> bool:
    """The rank of a percentile is binomial, so the estimates a standard deviation either side show its error."""
    indices, levels = found[0], tail_levels(max(fit.options.confidence, 0.95))
    error = math.sqrt(levels[0] * levels[1] / indices.size)
    outer, inner = (order_limits(indices, levels + side * np.array([-error, error])) for side in (1, -1))
    if not np.isfinite(outer[1]) or levels[0] < 3 * error:
        return False
    return max(float(inner[0] - outer[0]), float(outer[1] - inner[1])) / 2 <= _SETTLED * float(inner[1] - inner[0])


def times_drawn(rows: int, resamples: int, rng: np.random.Generator) -> NDArray[np.int64]:
    draws = rng.integers(rows, size=(resamples, rows))
    draws += rows * np.arange(resamples)[:, None]
    return np.bincount(draws.ravel(), minlength=draws.size).reshape(draws.shape)

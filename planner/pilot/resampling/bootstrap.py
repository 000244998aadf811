"""The bootstrap of any fit. A scale that was searched for is searched for in each resample; any other is held fixed."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from planner.base.arrays import Floats, floats
from planner.base.progress import Progress, no_progress
from planner.pilot.fit import PilotFit
from planner.pilot.inference.index_intervals import order_limits, tail_levels
from planner.pilot.resampling.batches import Task, resample
from planner.pilot.sample.hill import tail_indices
from planner.pilot.sample.observations import Observations
from planner.pilot.sample.tally import Cells, Tally
from planner.pilot.threshold.search import choose_scales, search_work

_SETTLED = 0.04  # the Monte Carlo error of each limit, as a share of the interval's length


@dataclass(frozen=True, eq=False)
class Bootstrap:
    parameters: Floats  # a row for each of the law's; infinite or 0 where a resample gave no estimate
    scales: Floats | None  # what each resample chose, in the data's units, if the scale was automatic
    seed: int

    @property
    def indices(self) -> Floats:
        """The resampled indices, or whichever parameter comes first."""
        return floats(self.parameters[0])

    @property
    def resamples(self) -> int:
        return self.indices.size

    @property
    def _usable(self) -> NDArray[np.bool_]:
        return (np.abs(self.indices) < np.inf) & (np.abs(self.indices) > 0)

    @property
    def finite(self) -> Floats:
        return self.indices[self._usable]

    @property
    def failed(self) -> int:
        return self.resamples - self.finite.size

    @property
    def errors(self) -> list[float]:
        return [float(row[self._usable].std(ddof=1)) if self.finite.size > 1 else math.nan for row in self.parameters]

    @property
    def se(self) -> float:
        return self.errors[0]


def bootstrap(
    fit: PilotFit, resamples: int | None = None, seed: int = 0, progress: Progress = no_progress
) -> Bootstrap:
    """Refits resamples. With `resamples` left out it draws 2,000, or stops once the interval is settled."""
    rows = fit.searched_rows
    cells = rows.cells(None if fit.is_searched else fit.lowest)
    if not rows.are_few:
        cells = cells.coarsened(fit.lowest)
    draw, size = _resampler(rows, cells)
    refit, work = (_pareto_refit if fit.options.is_strict else _refit)(fit, cells)
    del cells  # of a huge sample, it is worth freeing
    task = Task(lambda samples, rng: refit(draw(samples, rng)), size, size / 3 + work, partial(_is_settled, fit))
    found = resample(task, resamples, seed, 1, progress)
    return (
        Bootstrap(found[:1], fit.pilot.all_shown(found[1]), seed) if fit.is_searched else Bootstrap(found, None, seed)
    )


def _pareto_refit(fit: PilotFit, cells: Cells) -> tuple[Callable[[Tally], Floats], float]:
    """What gives a batch's indices, and under them any scales that were searched for; and the work of one."""
    values = cells.values
    at_scale = (values == fit.lowest)[None]
    # Estimates from intervals are approximate, so they are centred on the fit's own.
    centring = 1.0 if cells.ends is None else fit.index / tail_indices(cells.tally(), at_scale)[at_scale].item() or 1.0

    def refit(tally: Tally) -> Floats:
        if not fit.is_searched:
            return centring * tail_indices(tally, at_scale)[None, :, 0]
        choices = choose_scales(tally)
        return np.stack((centring * choices.estimate, values[choices.place]))

    return refit, search_work(values.size, fit.searched_rows) if fit.is_searched else 0


def _refit(fit: PilotFit, cells: Cells) -> tuple[Callable[[Tally], Floats], float]:
    """What gives a batch's parameters by the law's own fit, and the work of one."""
    is_rounded, scale = fit.estimate.sample.is_rounded, fit.estimate.scale

    def refit(tally: Tally) -> Floats:
        law = fit.law.fit(tally.observed(math.log(scale), is_rounded))
        return floats(np.where(law.is_degenerate, np.inf, floats(law.stated(scale))))[..., 0]

    return refit, cells.values.size * (60 if is_rounded else 3)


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

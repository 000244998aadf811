"""The bootstrap of the index. An automatic scale is chosen again in each resample; any other is held fixed."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from planner.base.arrays import Floats, floats
from planner.base.progress import Progress, no_progress
from planner.pilot.batches import batches, how_many, random_stream
from planner.pilot.estimates import tail_indices
from planner.pilot.fit import PilotFit
from planner.pilot.observations import Observations
from planner.pilot.resampled_sums import resampled_sums
from planner.pilot.search import choose_scales

_TIED = 8  # rows to a kind, from which drawing each kind's number beats drawing rows


@dataclass(frozen=True, eq=False)
class Bootstrap:
    indices: Floats  # infinite where a resample had no spread, and 0 where all of it was capped
    scales: Floats | None  # what each resample chose, if the scale was automatic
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
    """With `resamples` left out it draws 2,000, or fewer of a very large sample."""
    rng = random_stream(seed, 1)
    if fit.scale_rule == "auto" or fit.counts:
        return Bootstrap(*_refitted(fit, resamples, rng, progress), seed)
    return Bootstrap(_from_sums(fit, how_many(resamples, fit.n / 40), rng, progress), None, seed)


def _from_sums(fit: PilotFit, resamples: int, rng: np.random.Generator, progress: Progress) -> Floats:
    likelihood = fit.likelihood
    columns = [likelihood.weighted(likelihood.excess())]
    if fit.capped or fit.tail.weights is not None:
        columns.append(likelihood.weighted(fit.tail.exact()))
    spread, *exact = resampled_sums(columns, resamples, rng, progress)
    return floats(np.divide(exact[0] if exact else fit.n, spread, out=np.full(resamples, np.inf), where=spread > 0))


def _refitted(
    fit: PilotFit, resamples: int | None, rng: np.random.Generator, progress: Progress
) -> tuple[Floats, Floats | None]:
    automatic = fit.scale_rule == "auto"
    rows = fit.rows if automatic else fit.tail
    kinds, shares = _kinds(rows)
    values, places = kinds.distinct(None if automatic else fit.scale)
    logs, first = np.log(values), (np.arange(values.size) == 0)[None]
    work = kinds.size + (30 * values.size * (1 + fit.likelihood.caps.size) if fit.counts and automatic else 0)
    indices, scales = [], []
    for size, done in batches(how_many(resamples, work), kinds.size, progress):
        times = times_drawn(rows.size, size, rng) if shares is None else rng.multinomial(rows.size, shares, size)
        tally = kinds.tally_of(logs, places, times)
        del times  # of a huge sample, it is worth freeing
        if automatic:
            choices = choose_scales(tally, partial(progress, done))
            indices.append(choices.estimate)
            scales.append(values[choices.place])
        else:
            indices.append(tail_indices(tally, first)[:, 0].copy())
    return np.concatenate(indices), np.concatenate(scales) if automatic else None


def _kinds(rows: Observations) -> tuple[Observations, Floats | None]:
    """Rows that are alike, each once with its share; or the rows themselves, if few are alike."""
    if rows.weights is not None:
        return rows, None
    values, places = rows.distinct()
    if values.size * _TIED > rows.size:
        return rows, None
    codes, times = np.unique(2 * places + ~rows.exact(), return_counts=True)
    censored = None if rows.censored is None else codes % 2 == 1
    return Observations(values[codes // 2], None, censored, rows.counts), times / rows.size


def times_drawn(rows: int, resamples: int, rng: np.random.Generator) -> NDArray[np.int64]:
    draws = rng.integers(rows, size=(resamples, rows))
    draws += rows * np.arange(resamples)[:, None]
    return np.bincount(draws.ravel(), minlength=draws.size).reshape(draws.shape)

"""The intervals for the index side by side: how long they are, and how often they hold the truth."""

import math
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from planner.base.arrays import Floats, floats
from planner.base.progress import Progress, no_progress
from planner.check.simulate import SimulatedRisk
from planner.check.source import Source
from planner.pilot.inference.index_intervals import Limits, exact_limits, normal_limits, percentile_limits
from planner.pilot.resampling.batches import USUAL_RESAMPLES, random_stream
from planner.pilot.resampling.bootstrap import times_drawn

FEWEST_COMPARED, MOST_RESAMPLED = 5, 20_000
_STUDIES, _BATCH, _RESAMPLES_AT_A_TIME = 10_000, 500, 100
_VALUES = 1e7  # resampled in all, at the standard effort


class Performance(NamedTuple):
    method: str
    length: SimulatedRisk  # expected, over the true index
    coverage: SimulatedRisk
    too_high: float  # the chance that the whole interval lies above the truth
    too_low: float


@dataclass(frozen=True)
class Comparison:
    """Under the exact model every interval is a multiple of the true index, so one index stands for all."""

    confidence: float
    studies: int
    methods: tuple[Performance, ...]  # without the bootstrap's if the study is too large to resample


def formula_limits(log_sum: Floats, n: int, scale_known: bool, confidence: float) -> dict[str, Limits]:
    estimate, exact = n / log_sum, exact_limits(log_sum, n if scale_known else n - 1, confidence)
    return {"exact": exact, "wald": normal_limits(estimate, estimate / math.sqrt(n), confidence)}


def bootstrap_limits(excess: np.ndarray, confidence: float, source: Source) -> dict[str, Limits]:
    """Bootstrap limits for each row of ln(x/scale), with the scale held fixed (Efron and Tibshirani 1993).

    The rows share their resampling counts, which turns the work into one matrix product.
    """
    n, blocks = excess.shape[1], []
    for _ in range(USUAL_RESAMPLES // _RESAMPLES_AT_A_TIME):
        source.tick()
        blocks.append(excess @ times_drawn(n, _RESAMPLES_AT_A_TIME, source.rng).T.astype(excess.dtype))
    sums = np.hstack(blocks)
    usable = sums > 0  # a resample of nothing but the minimum has no finite estimate
    indices = n / np.maximum(sums, 1e-9)
    se = indices.std(axis=1, ddof=1, where=True if usable.all() else usable)
    normal = normal_limits(n / excess.sum(axis=1), se, confidence)
    return {"bootstrap-normal": normal, "bootstrap-percentile": percentile_limits(indices, confidence)}


def compare_intervals(
    n: int, scale_known: bool, confidence: float, seed: int, work: float = 1.0, progress: Progress = no_progress
) -> Comparison:
    """All methods see the same studies, so their differences are sharper than their own errors suggest."""
    source, found = Source(random_stream(seed, 0)), []
    resampled = n <= MOST_RESAMPLED
    rounds = math.ceil(work * min(_STUDIES, _VALUES / n if resampled else math.inf) / _BATCH)
    for place in range(rounds):
        source.tick = partial(progress, place / rounds)
        source.tick()
        if resampled:
            excess = source.rng.standard_exponential((_BATCH, n), np.float32)
            if not scale_known:
                excess -= excess.min(axis=1, keepdims=True)
            log_sum, limits = excess.sum(axis=1, dtype=np.float64), bootstrap_limits(excess, confidence, source)
        else:
            log_sum, limits = source.rng.standard_gamma(n if scale_known else n - 1, _BATCH), {}
        found.append(formula_limits(log_sum, n, scale_known, confidence) | limits)
    methods = tuple(_performance(method, *np.hstack([part[method] for part in found])) for method in found[0])
    return Comparison(confidence, rounds * _BATCH, methods)


def _performance(method: str, low: Floats, high: Floats) -> Performance:
    length, coverage = (
        SimulatedRisk(float(values.mean()), float(values.std(ddof=1)) / math.sqrt(values.size))
        for values in (high - low, floats((low <= 1) & (high >= 1)))
    )
    return Performance(method, length, coverage, float((low > 1).mean()), float((high < 1).mean()))

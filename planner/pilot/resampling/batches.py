"""Resampling in batches: on every core, until the answer is settled, and the same for a seed on any machine."""

import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from planner.base.arrays import Floats
from planner.base.progress import Progress
from planner.pilot.sample.hill import BLOCK

USUAL_RESAMPLES = 2000
STEADY_RESAMPLES = 400
_FEWEST_RESAMPLES = 40
_MOST_WORK = 1e8  # in values searched: some seconds
_MOST_WORK_TO_SETTLE = 7e6  # a p-value on a verdict's bound never settles, however long the user waits
_CHEAP_WORK = 1000  # of a resample that costs less, more are drawn than the fewest that would do
_COSTLY_BATCH = 100  # resamples at most, so that little is drawn in vain after the answer is settled
_MOST_AT_ONCE = 10**7  # numbers in all the batches under way, which bounds the memory


class Task(NamedTuple):
    """A batch of resamples, as a function of their number. Its result has a column for each."""

    run: Callable[[int, np.random.Generator], Floats]
    size: int  # numbers held for each resample
    work: float  # for each, in values searched
    is_settled: Callable[[Floats], bool]  # whether more would change what the user concludes
    fewest: int = STEADY_RESAMPLES  # before that is asked


def random_stream(seed: int, *purpose: int) -> np.random.Generator:
    """One seed gives each purpose a stream of its own, so a simulated sample is not resampled with its own draws."""
    return np.random.default_rng([seed, *purpose])


def batches(resamples: int, size_of_each: int, progress: Progress) -> Iterator[tuple[int, float]]:
    """Each batch's number of resamples, and the share done before it."""
    # Freeing one large block tells glibc's allocator to keep its pages between batches, which can halve their time.
    np.empty(64 * BLOCK)
    step = max(BLOCK // size_of_each, 1)
    for done in range(0, resamples, step):
        progress(done / resamples)
        yield min(step, resamples - done), done / resamples
    progress(1.0)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _affordable(work: float, budget: float, fewest: int) -> int:
    return int(min(max(budget / work // 20 * 20, fewest), USUAL_RESAMPLES))


def default_resamples(work: float, fewest: int = STEADY_RESAMPLES) -> tuple[int, int]:
    """The fewest after which resampling may stop, and the most."""
    most = _affordable(work, _MOST_WORK_TO_SETTLE, STEADY_RESAMPLES)
    most = min(most, _affordable(work, _MOST_WORK, _FEWEST_RESAMPLES))
    return min(int(fewest * max(_CHEAP_WORK / work, 1)), most), most


def resample(task: Task, asked: int | None, seed: int, purpose: int, progress: Progress) -> Floats:
    """Each batch has its own random stream, and results are judged in order, so the cores change nothing."""
    fewest, most = default_resamples(task.work, task.fewest) if asked is None else (asked, asked)
    size = task.size if task.work < _CHEAP_WORK else max(task.size, BLOCK // _COSTLY_BATCH)
    sizes = [size for size, _ in batches(most, size, lambda _: None)]
    certain = int(np.searchsorted(np.cumsum(sizes), fewest)) + 1  # batches; later ones may well not be needed
    workers = max(min(cores(), _MOST_AT_ONCE // max(task.size, BLOCK)), 1)
    under_way: deque[Future[Floats]] = deque()
    results: list[Floats] = []
    done = 0
    pool = ThreadPoolExecutor(workers)  # NumPy lets go of the interpreter's lock while it computes
    try:
        for place, size in enumerate(sizes):
            progress(done / most)
            end = min(place + workers + 1, certain if place < certain else len(sizes))
            for ahead in range(place + len(under_way), end):
                under_way.append(pool.submit(task.run, sizes[ahead], random_stream(seed, purpose, ahead)))
            results.append(under_way.popleft().result())
            done += size
            if fewest <= done < most and task.is_settled(np.hstack(results)):
                break
    finally:
        pool.shutdown(cancel_futures=True)
    progress(1.0)
    return np.hstack(results)

"""How many resamples to draw, from which random stream, and how many at a time."""

from collections.abc import Iterator

import numpy as np

from planner.base.errors import InputError
from planner.base.progress import Progress
from planner.pilot.estimates import BLOCK
from planner.pilot.options import RESAMPLES, SEED, checked

USUAL_RESAMPLES = 2000
FEWEST_BY_DEFAULT = 40
_WORK = 5e7  # values searched in all: some seconds


def how_many(asked: int | None, work_for_each: float) -> int:
    """What was asked for, or the usual number, cut down in round steps if each resample is a lot of work."""
    if asked is None:
        return int(min(max(_WORK / work_for_each // 20 * 20, FEWEST_BY_DEFAULT), USUAL_RESAMPLES))
    if checked(RESAMPLES, asked) < 2:
        raise InputError("Resampling needs at least 2 resamples, and does well with 2,000. Ask for more.")
    return int(asked)


def random_stream(seed: int, purpose: int) -> np.random.Generator:
    """One seed gives each purpose a stream of its own, so a simulated sample is not resampled with its own draws."""
    return np.random.default_rng([int(checked(SEED, seed)), purpose])


def batches(resamples: int, size_of_each: int, progress: Progress) -> Iterator[tuple[int, float]]:
    """Each batch's number of resamples, and the share done before it."""
    # Freeing one large block tells glibc's allocator to keep its pages between batches, which can halve their time.
    np.empty(64 * BLOCK)
    step = max(BLOCK // size_of_each, 1)
    for done in range(0, resamples, step):
        progress(done / resamples)
        yield min(step, resamples - done), done / resamples
    progress(1.0)

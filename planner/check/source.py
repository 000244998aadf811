"""Where simulated studies get their random numbers, in batches of bounded size and with their cost counted."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from planner.base.arrays import Floats
from planner.pilot.resampling.batches import batches
from planner.pilot.sample.tally import Places
from planner.pilot.threshold.search import Tick, no_tick

MOST_RAW = 100_000  # values in one study, where nothing less than all of them will do


class TooLarge(Exception):
    """A study needs more raw values than are simulated. `fits` is the share of its size that would do."""

    def __init__(self, values: int, most: int) -> None:
        super().__init__(values, most)
        self.fits = most / values


def require_at_most(most: int, values: int) -> None:
    if values > most:
        raise TooLarge(values, most)


@dataclass
class Source:
    rng: np.random.Generator
    tick: Tick = no_tick
    # Counted rather than timed, so that a seed gives the same result on any machine. The unit is about 10 ns.
    work: float = 0.0
    weights: Floats | None = None  # of the latest studies, if they were drawn by importance sampling

    def batches(self, shape: tuple[int, int], values: int, cost: float) -> Iterator[tuple[slice, Places]]:
        """The studies of each batch, counted along the rows, and the population of each. `cost` is one value's."""
        self.work += shape[0] * shape[1] * values * cost
        start = 0
        for size, _ in batches(shape[0] * shape[1], max(values, 1), lambda _: self.tick()):
            yield slice(start, start + size), np.arange(start, start + size) // shape[1]
            start += size

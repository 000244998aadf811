"""Totals of columns over bootstrap resamples, which is all that a fixed scale's estimate needs.

Bounded random integers and scattered reads are what make a bootstrap slow. So the rows are cut into blocks whose
sizes are powers of two, and a binomial says how many of a resample's draws fall in each. Within a block raw random
bits are a fair pick, and every read hits the cache. The result has exactly the ordinary bootstrap's law.
"""

import numpy as np

from planner.base.arrays import Floats
from planner.base.progress import Progress, no_progress

_LARGEST_BLOCK = 1 << 12
_DRAWS_AT_A_TIME = 1 << 16


def resampled_sums(
    columns: list[Floats], resamples: int, rng: np.random.Generator, progress: Progress = no_progress
) -> Floats:
    """`sums[column, resample]`, where each resample draws as many rows as there are, with replacement."""
    rows = columns[0].size
    sums = np.zeros((len(columns), resamples))
    undrawn = np.full(resamples, rows)
    start = 0
    while start < rows:
        size = min(1 << (rows - start).bit_length() - 1, _LARGEST_BLOCK)
        draws = rng.binomial(undrawn, size / (rows - start))
        undrawn -= draws
        batch = _DRAWS_AT_A_TIME // size
        for first in range(0, resamples, batch):
            progress((start + size * first / resamples) / rows)
            amounts = draws[first : first + batch]
            drawing = amounts.nonzero()[0]
            ends = amounts[drawing].cumsum()
            if not ends.size:
                continue
            bits = rng.bit_generator.random_raw(ends[-1] // 4 + 1).view(np.uint16)[: ends[-1]]
            bits &= size - 1
            picks, starts = bits.astype(np.intp), ends - amounts[drawing]
            for total, column in zip(sums, columns, strict=True):
                total[first + drawing] += np.add.reduceat(column[start : start + size].take(picks), starts)
        start += size
    return sums

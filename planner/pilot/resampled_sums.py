"""Totals of columns over bootstrap resamples, which is all that a fixed scale's estimate needs.

Bounded random integers and scattered reads are what make a bootstrap slow. So the rows are cut into blocks whose
sizes are powers of two, and a binomial says how many of a resample's draws fall in each. Within a block, 16 raw random
bits pick two rows at once from a table of all pairs' sums. The result has exactly the ordinary bootstrap's law.
"""

import numpy as np
from numpy.typing import NDArray

from planner.base.arrays import Floats
from planner.base.progress import Progress, no_progress
from planner.pilot.observations import Places

_LARGEST_BLOCK = 256
_ROWS_AT_A_TIME = 1 << 17


def resampled_sums(
    columns: list[Floats], resamples: int, rng: np.random.Generator, progress: Progress = no_progress
) -> Floats:
    """`sums[column, resample]`, where each resample draws as many rows as there are, with replacement."""
    rows = columns[0].size
    sums = np.zeros((len(columns), resamples))
    tables = np.empty((len(columns), _LARGEST_BLOCK * (_LARGEST_BLOCK + 1)))
    undrawn = np.full(resamples, rows)
    start = 0
    while start < rows:
        size = min(1 << ((rows - start).bit_length() - 1), _LARGEST_BLOCK)
        draws = rng.binomial(undrawn, size / (rows - start))
        undrawn -= draws
        for table, column in zip(tables, columns, strict=True):
            block = column[start : start + size]
            # The pairs, and after them each row alone, for a resample whose number of draws is odd.
            np.add(np.append(block, 0.0)[:, None], block, out=table[: size * (size + 1)].reshape(-1, size))
        drawing, batch = draws.nonzero()[0], _ROWS_AT_A_TIME // size
        for first in range(0, drawing.size, batch):
            progress((start + size * first / resamples) / rows)
            these = drawing[first : first + batch]
            picks, starts = _picks(draws[these], size, rng)
            for total, table in zip(sums, tables, strict=True):
                total[these] += np.add.reduceat(table.take(picks), starts)
        start += size
    return sums


def _picks(draws: NDArray[np.int64], size: int, rng: np.random.Generator) -> tuple[Places, Places]:
    """Places in the table of pairs, and where each resample's run of them starts."""
    lengths = (draws + 1) >> 1
    ends = lengths.cumsum()
    bits = rng.bit_generator.random_raw(ends[-1] // 4 + 1).view(np.uint16)[: ends[-1]]
    if size < _LARGEST_BLOCK:
        bits &= size * size - 1
    picks, starts = bits.astype(np.intp), ends - lengths
    alone = starts[draws & 1 == 1]
    picks[alone] = size * size + (picks[alone] & (size - 1))
    return picks, starts

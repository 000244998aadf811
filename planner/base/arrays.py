"""Array types and the Gauss–Legendre rule."""

from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Reals = float | Floats


def floats(values: object) -> Floats:
    return np.asarray(values, dtype=np.float64)


@cache
def _unit_rule(order: int) -> tuple[Floats, Floats]:
    nodes, weights = np.polynomial.legendre.leggauss(order)
    return (nodes + 1) / 2, weights / 2


def gauss_rule(low: Reals, high: Reals, order: int) -> tuple[Floats, Floats]:
    """Gauss–Legendre nodes and weights along a new last axis. A range that ends before it starts has no weight."""
    nodes, weights = _unit_rule(order)
    width = np.maximum(floats(high) - low, 0.0)[..., None]
    return floats(low)[..., None] + width * nodes, width * weights


def running_sums(rows: Floats) -> Floats:
    """`rows.cumsum(axis=0)`, which NumPy works out column by column. For wide rows this is several times as fast."""
    if rows.shape[1] < len(rows):
        return rows.cumsum(axis=0)
    sums = rows.copy()
    for above, row in pairwise(sums):
        row += above
    return sums

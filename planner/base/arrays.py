"""Array types, the Gauss–Legendre rule, and the root of a function."""

from collections.abc import Callable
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


def find_root(function: Callable[[float], float], low: float, high: float, tolerance: float = 1e-13) -> float:
    """The point where `function` changes sign, by Brent's method. If it does not, the end nearer to a root."""
    from scipy.optimize import brentq  # most plans need no root, and the import takes a tenth of a second

    at = cache(function)
    if (at(low) > 0) == (at(high) > 0):
        return low if abs(at(low)) <= abs(at(high)) else high
    return float(brentq(at, low, high, xtol=tolerance, maxiter=200))

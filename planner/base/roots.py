"""The root of a function of one number."""

from collections.abc import Callable
from functools import cache


def find_root(function: Callable[[float], float], low: float, high: float, tolerance: float = 1e-13) -> float:
    """The point where `function` changes sign, by Brent's method. If it does not, the end nearer to a root."""
    from scipy.optimize import brentq  # most plans need no root, and the import takes a tenth of a second

    at = cache(function)
    if (at(low) > 0) == (at(high) > 0):
        return low if abs(at(low)) <= abs(at(high)) else high
    return float(brentq(at, low, high, xtol=tolerance, maxiter=200))

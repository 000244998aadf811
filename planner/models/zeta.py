"""The discrete power law, P(X = k) ∝ k^−(θ+1) for whole k from a start.

scipy's Hurwitz zeta has no derivatives, and underflows at large exponents. Here it is summed relative to its first
term, by the Euler–Maclaurin formula (Abramowitz and Stegun 1964, 23.1.30).
"""

import math

import numpy as np

from planner.base.arrays import Floats, Reals, floats

_DIRECT_TERMS = 8
_BERNOULLI = (1 / 12, -1 / 720, 1 / 30240, -1 / 1209600)  # B₂ⱼ / (2j)!
_TABULATED = 1000


def _first_terms(index: Floats, start: Floats) -> tuple[Floats, Floats]:
    """y = ln(k/start) and e^−(θ+1)y / start, along a new first axis of k from the start."""
    steps = np.arange(_DIRECT_TERMS + 1.0).reshape(-1, *(1,) * max(index.ndim, start.ndim))
    excess = np.log1p(steps / start)
    return excess, np.exp(-(index + 1) * excess) / start


def _far_sum(index: Floats, start: Floats) -> Floats:
    """`normaliser` by the Euler–Maclaurin series alone, which needs a start well above the index."""
    inverse, coefficients, rising = 1 / start, [], index + 1
    for order, bernoulli in enumerate(_BERNOULLI, 1):
        coefficients.append(bernoulli * rising)
        rising = rising * (index + 2 * order) * (index + 2 * order + 1)
    square = inverse * inverse
    series = floats(coefficients.pop() * square)
    for coefficient in reversed(coefficients):  # in place, as a scale's search spends most of its time here
        series += coefficient
        series *= square
    series += 0.5 * inverse
    series += 1 / index
    return series


def normaliser(index: Reals, start: Reals) -> Floats:
    """start^θ ζ(θ + 1, start), which tends to 1/θ as the start grows."""
    index, start = floats(index), floats(start)
    total, near = _far_sum(index, start), start < index + _DIRECT_TERMS + 1
    if near.any():
        index, start = (np.broadcast_to(part, near.shape)[near] for part in (index, start))
        terms, far = _first_terms(index, start)[1], start + _DIRECT_TERMS
        total[near] = terms[:-1].sum(axis=0) + terms[-1] * far * _far_sum(index, far)
    return total


def _sums(index: Reals, start: Reals) -> tuple[Floats, Floats, Floats]:
    """Σ yᵖ e^−(θ+1)y / start over k ≥ start, with y = ln(k/start), for p = 0, 1 and 2."""
    index, start = floats(index), floats(start)
    far = start + _DIRECT_TERMS
    excess, terms = _first_terms(index, start)
    near, reach, last = terms[:-1], excess[-1], terms[-1] * far

    # The rest of the sum is last × rest. `rising` is (θ+1)(θ+2)… over a power of `far`; slopes and curvatures are in θ.
    rest, rest_slope, rest_curvature = _far_sum(index, far), -(index**-2), 2 * index**-3
    rising, slope, curvature = 1 / far, floats(0.0), floats(0.0)
    for order in range(2 * len(_BERNOULLI) - 1):
        factor = (index + 1 + order) / far
        curvature, slope, rising = curvature * factor + 2 * slope / far, slope * factor + rising / far, rising * factor
        if order % 2 == 0:
            coefficient = _BERNOULLI[order // 2]
            rest_slope, rest_curvature = rest_slope + coefficient * slope, rest_curvature + coefficient * curvature
    moment = near * excess[:-1]
    first = moment.sum(axis=0) + last * (reach * rest - rest_slope)
    second = (moment * excess[:-1]).sum(axis=0) + last * (reach * (reach * rest - 2 * rest_slope) + rest_curvature)
    return near.sum(axis=0) + last * rest, first, second


def excess_moments(index: Reals, start: Reals) -> tuple[Floats, Floats]:
    """The mean and variance of ln(X/start). The variance is also one observation's information on the index."""
    total, first, second = _sums(index, start)
    mean = first / total
    return mean, second / total - mean * mean


def count_factor(index: Reals, start: Reals) -> Floats:
    """The discrete estimator's variance over the continuous one's."""
    return floats(np.maximum(1 / (floats(index) ** 2 * excess_moments(index, start)[1]), 1.0))


def count_survival(index: float, start: float, at: Floats) -> Floats:
    """P(X ≥ at), for whole `at` from the start."""
    return floats((start / at) ** index * normaliser(index, at) / normaliser(index, start))


class CountQuantiles:
    """Turns survival chances into counts."""

    def __init__(self, index: float, start: float) -> None:
        self._index, self._start = index, start
        self._survival = count_survival(index, start, start + np.arange(_TABULATED + 1.0))

    def __call__(self, chances: Floats) -> Floats:
        counts = self._start + np.searchsorted(-self._survival[1:], -chances).astype(np.float64)
        # Beyond the table a rounded continuous law is right to about (θ/1000)²/24.
        beyond = chances < self._survival[-1]
        logs = math.log(self._start + _TABULATED - 0.5) + np.log(self._survival[-1] / chances[beyond]) / self._index
        counts[beyond] = np.rint(np.exp(np.minimum(logs, 700.0)))
        return counts

"""Maximum likelihood for the generalized Pareto law, for every sample of a batch at once.

Given τ = ξ/σ the best ξ is a mean of logarithms (Grimshaw 1993), so Newton's method has one parameter to find.
Below ξ = −1 the likelihood has no maximum, and the fit stops there.
"""

from collections.abc import Callable

import numpy as np

from planner.base.arrays import Floats, floats
from planner.models.recording import Observed

LOWEST_XI = -1.0
_BLOCK = 1 << 15  # values handled at a time, which stay in the cache
_MOST_STEPS = 60
_NEAR_ZERO = 1e-6  # the slope is 0/0 at the exponential law, so the search keeps this far from it
_LAST_STEP = 1e-3  # the error left after it is about its square
_LOWEST_REACH, _HIGHEST_REACH = -25.0, 300.0
_DIFFERENCE = 1e-4

LogLikelihood = Callable[[Floats, Floats], Floats]  # of ξ and ln σ


def fit_points(data: Observed) -> tuple[Floats, Floats]:
    """ξ and σ, with an axis of 1 kept. An interval counts as its middle."""
    excess, exact = data.low, None
    if data.high is not None:
        censored = np.isinf(data.high)
        excess = np.where(censored, data.low, (data.low + data.high) / 2)
        exact = floats(~censored) if censored.any() else None
    shape = excess.shape if data.weights is None else np.broadcast_shapes(excess.shape, data.weights.shape)
    rows = [None if part is None else _as_rows(part, shape) for part in (data.weights, exact)]
    excess = _as_rows(excess, shape)
    xi, sigma = np.empty(len(excess)), np.empty(len(excess))
    step = max(_BLOCK // shape[-1], 1)
    for first in range(0, len(excess), step):
        block = slice(first, first + step)
        weights, exact = (None if part is None else part[block] for part in rows)
        xi[block], sigma[block] = _Profile(excess[block], weights, exact).maximum()
    return xi.reshape(*shape[:-1], 1), sigma.reshape(*shape[:-1], 1)


def _as_rows(part: Floats, shape: tuple[int, ...]) -> Floats:
    return (part if part.shape == shape else np.broadcast_to(part, shape)).reshape(-1, shape[-1])


class _Profile:
    """The profile log-likelihood of each row, in reach = ln(1 + τ × the largest overshoot), which has no limits."""

    def __init__(self, excess: Floats, weights: Floats | None, exact: Floats | None) -> None:
        if weights is None:
            weights = np.full((1, excess.shape[1]), 1 / excess.shape[1])
        else:
            excess = np.where(weights > 0, excess, 0.0)  # a value that a resample leaves out must not bound it
            weights = weights / weights.sum(axis=1, keepdims=True)
        self._typical = np.expm1(np.minimum(np.vecdot(excess, weights), _HIGHEST_REACH))
        self._overshoot = np.expm1(np.minimum(excess, _HIGHEST_REACH))
        self._largest = np.maximum(self._overshoot.max(axis=1), 1e-100)
        self._overshoot /= self._largest[:, None]
        self._weights = weights
        self._exact_weights = None if exact is None else weights * exact
        self._exact_share = 1.0 if exact is None else np.maximum(np.vecdot(weights, exact), 1e-12)

    def _mean_log(self, stretched: Floats, tau: Floats) -> Floats:
        """The tiny term is for a sample with no spread."""
        return floats(np.vecdot(np.log1p(stretched), self._weights) + 1e-100 * tau)

    def _at(self, reach: Floats) -> tuple[Floats, Floats, Floats]:
        """The mean of ln(1 + τ × overshoot), and the profile's slope and curvature in the reach."""
        tau = np.expm1(reach)
        stretched = self._overshoot * tau[:, None]
        mean_log, growth = self._mean_log(stretched, tau), tau + 1.0
        stretched += 1.0
        pull = np.divide(self._overshoot, stretched, out=stretched)
        first, exact_first = self._means(pull)
        pull *= pull
        second, exact_second = self._means(pull)
        ratio, inverse = first / mean_log, np.reciprocal(tau)
        slope = (inverse - ratio - exact_first) * growth
        curvature = (ratio * ratio - inverse * inverse + second / mean_log + exact_second) * growth * growth + slope
        return mean_log, slope, curvature

    def _means(self, terms: Floats) -> tuple[Floats, Floats]:
        """Over all values, and over the exact ones."""
        mean = np.vecdot(terms, self._weights)
        return mean, mean if self._exact_weights is None else np.vecdot(terms, self._exact_weights) / self._exact_share

    def maximum(self) -> tuple[Floats, Floats]:
        """Newton's steps, which give way to halving when they leave the bracket found so far."""
        guess = 0.5 / np.maximum(self._typical, 1e-100)
        reach = _off_zero(np.log1p(np.maximum(guess * self._largest, -0.99)))
        low, high = np.full(reach.size, _LOWEST_REACH), np.full(reach.size, _HIGHEST_REACH)
        lowest_mean_log = LOWEST_XI * self._exact_share
        for _ in range(_MOST_STEPS):
            mean_log, slope, curvature = self._at(reach)
            np.putmask(low, slope > 0.0, reach)
            np.putmask(high, slope < 0.0, reach)
            longest = np.maximum(0.5 * reach, 1.0)
            trial = reach + slope / np.maximum(-curvature, np.abs(slope) / longest + 1e-300)
            if (outside := (trial < low) | (trial > high)).any():
                np.putmask(trial, outside, (low + high) / 2)
            np.putmask(trial, mean_log < lowest_mean_log, np.maximum(trial, reach))
            reach, before = _off_zero(trial), reach
            if np.abs(reach - before).max() < _LAST_STEP:
                break
        tau = np.expm1(reach)
        xi = np.maximum(self._mean_log(self._overshoot * tau[:, None], tau) / self._exact_share, LOWEST_XI)
        if self._exact_weights is None:
            tau[xi == LOWEST_XI] = np.expm1(_LOWEST_REACH)  # the uniform law that ends at the largest value
        return xi, np.maximum(xi * self._largest / tau, 1e-80)


def _off_zero(reach: Floats) -> Floats:
    return floats(np.copysign(np.maximum(np.abs(reach), _NEAR_ZERO), reach))


def fit_intervals(log_likelihood: LogLikelihood, xi: Floats, log_sigma: Floats) -> tuple[Floats, Floats]:
    """Newton's method in both parameters from a start nearby, for intervals, which have no profile in closed form."""
    height = log_likelihood(xi, log_sigma)
    for _ in range(_MOST_STEPS // 2):
        step_xi, step_sigma = _newton_step(log_likelihood, xi, log_sigma, height)
        longest = np.maximum(np.abs(step_xi), np.abs(step_sigma))
        share = 1 / np.maximum(2 * longest, 1.0)
        waiting, furthest = longest > 1e-6, 0.0
        for _ in range(8):
            if not waiting.any():
                break
            trial = np.maximum(xi + share * step_xi, LOWEST_XI), log_sigma + share * step_sigma
            reached = log_likelihood(*trial)
            better = waiting & (reached > height)
            xi, log_sigma = np.where(better, trial[0], xi), np.where(better, trial[1], log_sigma)
            height = np.where(better, reached, height)
            furthest = max(furthest, float(np.where(better, share * longest, 0.0).max()))
            waiting, share = waiting & ~better, share / 4
        if furthest < 1e-3:  # the error left is about its square
            break
    return xi, log_sigma


def _newton_step(at: LogLikelihood, xi: Floats, log_sigma: Floats, height: Floats) -> tuple[Floats, Floats]:
    h = _DIFFERENCE
    right, left, up, down, both = (
        at(xi + across * h, log_sigma + along * h) - height
        for across, along in ((1, 0), (-1, 0), (0, 1), (0, -1), (1, 1))
    )
    slope_xi, slope_sigma = (right - left) * h / 2, (up - down) * h / 2
    curvature_xi, curvature_sigma = np.abs(right + left) + 1e-20, np.abs(up + down) + 1e-20
    most = 0.999 * np.sqrt(curvature_xi * curvature_sigma)  # keeps the step uphill where the surface is not concave
    cross = np.clip(right + up - both, -most, most)
    determinant = curvature_xi * curvature_sigma - cross * cross
    return (
        (curvature_sigma * slope_xi - cross * slope_sigma) / determinant,
        (curvature_xi * slope_sigma - cross * slope_xi) / determinant,
    )

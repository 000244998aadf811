"""Distributions known from simulated values."""

import math
from collections.abc import Callable
from functools import cache, cached_property

import numpy as np
from scipy import special

from planner.base.arrays import Floats, Reals, floats
from planner.risk.distribution import RiskDistribution

LARGEST = 1e100  # stands for an infinite value
_UNTRUSTED = 2  # of the largest values
_FAR_SCORE = 8.0


def _score(level: Reals) -> Floats:
    """The log of a half-normal quantile, in which the log of an error's quantile is nearly straight."""
    return np.log(np.maximum(special.ndtri((1 + floats(level)) / 2), 1e-12))


@cache
def _scores(size: int) -> Floats:
    return np.append(_score((np.arange(size - _UNTRUSTED) + 1) / (size + 1)), math.log(_FAR_SCORE))


class Sizes:
    """Positive values along the last axis, such as errors. Their quantiles go on past the largest."""

    def __init__(self, values: Floats) -> None:
        self._sorted, self._scores = np.sort(values), _scores(values.shape[-1])

    def _log_at(self, place: int) -> Floats:
        if place < self._scores.size - 1:
            return np.log(np.clip(self._sorted[..., place], 1 / LARGEST, LARGEST))
        near, last = int(0.9 * (place - 1)), place - 1
        slope = (self._log_at(last) - self._log_at(near)) / (self._scores[last] - self._scores[near])
        return floats(self._log_at(last) + slope * (self._scores[-1] - self._scores[last]))

    def quantile(self, level: float) -> Floats:
        place = float(np.interp(_score(level), self._scores, np.arange(self._scores.size)))
        first = min(int(place), self._scores.size - 2)
        low, high = self._log_at(first), self._log_at(first + 1)
        return np.exp(np.minimum(low + (place - first) * (high - low), math.log(LARGEST)))

    def cdf(self, values: Reals) -> Floats:
        """The inverse of `quantile`. There is a row for each set of values."""
        logs = np.log(np.clip(np.atleast_2d(self._sorted)[:, :-_UNTRUSTED], 1 / LARGEST, LARGEST))
        table = np.hstack([logs, self._log_at(self._scores.size - 1).reshape(-1, 1)])
        scores = [np.interp(np.log(np.maximum(values, 1e-300)), row, self._scores, left=-np.inf) for row in table]
        return floats(special.erf(np.exp(scores) / math.sqrt(2)))


class SampledRisk(RiskDistribution):
    """A risk known by its value in some populations. It is drawn smoothed, by a kernel that keeps its spread."""

    def __init__(self, risks: Callable[[], Floats], is_chance: bool = False, mean: float | None = None) -> None:
        """The risks are simulated only if they are needed, which they are not for a `mean` that is known better."""
        self._sample, self._is_chance, self._mean = risks, is_chance, mean

    @cached_property
    def _risks(self) -> Floats:
        return np.sort(self._sample())

    @property
    def mean(self) -> float:
        return _or_infinite(float(self._risks.mean()) if self._mean is None else self._mean)

    @cached_property
    def _levels(self) -> Floats:
        return floats((np.arange(self._risks.size) + 1) / (self._risks.size + 1))

    def quantile(self, probability: float) -> float:
        return _or_infinite(float(np.interp(probability, self._levels, self._risks)))

    def cdf(self, risk: float) -> float:
        return float(np.interp(risk, self._risks, self._levels, left=0.0, right=1.0))

    def _stretched(self, risks: Reals) -> Floats:
        risks = np.maximum(risks, 1e-300)
        return floats(special.ndtri(np.minimum(risks, 1 - 1e-16)) if self._is_chance else np.log(risks))

    def sketch_cdf(self, risks: Floats) -> Floats:
        points = self._stretched(np.clip(self._risks, 1e-5, 1 - 1e-5) if self._is_chance else self._risks)
        low, middle, high = np.quantile(points, [0.25, 0.5, 0.75])
        bandwidth = 0.3 * (high - low) + 1e-9  # 0.4 standard deviations (Jones 1991, for the shrinking)
        centres = middle + math.sqrt(1 - 0.4**2) * (points - middle)
        return floats(special.ndtr((self._stretched(risks)[..., None] - centres) / bandwidth).mean(axis=-1))

    def pdf(self, risks: Reals) -> Floats:
        risks = np.maximum(risks, 1e-100)
        return floats((self.sketch_cdf(risks * (1 + 1e-5)) - self.sketch_cdf(risks * (1 - 1e-5))) / (2e-5 * risks))


def _or_infinite(value: float) -> float:
    return value if value < math.sqrt(LARGEST) else math.inf

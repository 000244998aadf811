"""Tests of the ratio of two groups' indices: for a difference, or for equivalence.

Equivalence takes two one-sided tests (Schuirmann 1987).
"""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy import special

from planner.analyses.analysis import Asymptotic, Test
from planner.analyses.line_sampling import LineSampler
from planner.analyses.numerics import around
from planner.analyses.samples import Populations, Samples
from planner.base.arrays import Floats, Reals, find_root, floats
from planner.base.errors import InputError
from planner.base.rounding import rounded_down
from planner.targets.hypotheses import TwoGroupTest


@dataclass(frozen=True)
class OfTwoGroups(Test[TwoGroupTest], ABC):
    TARGET = TwoGroupTest
    METHODS = {"type-ii": ("exact",)}

    @abstractmethod
    def _chance_above(self, null: float, level: float, ratios: Floats, n: int) -> Floats:
        """That the estimated ratio is above what it passes with the chance `level` when the ratio is `null`."""

    @abstractmethod
    def _upper_p_value(self, null: float, first: Samples, second: Samples) -> Floats: ...

    @abstractmethod
    def _chance_of_higher(self, null: float, indices: tuple[float, float], sizes: tuple[int, int]) -> float:
        """Of a higher ratio than that of two estimates from so many independent values, when the ratio is `null`."""

    def p_value(self, first: tuple[float, int], second: tuple[float, int]) -> float:
        """From each group's estimate, and the tail observations that it collected."""
        target, indices = self.target, (first[0], second[0])
        sizes = max(rounded_down(first[1] / self.inflation), 2), max(rounded_down(second[1] / self.inflation), 2)
        higher = [self._chance_of_higher(null, indices, sizes) for null in target.boundaries()]
        if target.is_equivalence:
            return max(higher[0], 1 - higher[1])
        sides = {"greater": higher[0], "less": 1 - higher[0]}
        return sides.get(target.alternative, 2 * min(sides.values()))

    @property
    def has_floor(self) -> bool:
        return self.target.second_n is not None

    def _second(self, n: int) -> int:
        collected = self.target.second_n
        return max(rounded_down(collected / self.inflation), 2) if collected else self.target.second_size(n)

    def _least_for(self, each: int) -> int:
        """The first n that gives both groups so many."""
        return each if self.target.second_n else max(each, rounded_down((each - 1) / self.target.allocation) + 1)

    def chance_of_keeping_null(self, values: Floats, n: int) -> Floats:
        target = self.target
        if target.is_equivalence:
            low, high = target.boundaries()
            shown = self._chance_above(low, target.alpha, values, n) - self._chance_above(
                high, 1 - target.alpha, values, n
            )
            return 1 - np.maximum(shown, 0.0)
        too_low, too_high = target.rejection_chances()
        kept = self._chance_above(1.0, 1 - too_low, values, n) if too_low else np.ones_like(values)
        return kept - (self._chance_above(1.0, too_high, values, n) if too_high else 0.0)

    def breakpoints(self, n: int) -> Floats:
        first, second = self.degrees_of_freedom(n), self.degrees_of_freedom(self._second(n))
        return np.concatenate([around(null, first * second / (first + second)) for null in self.target.boundaries()])

    def keeps_null(self, populations: Populations, n: int) -> np.ndarray:
        target = self.target
        groups = populations.draw(n, self.scale_known), populations.draw(self._second(n), self.scale_known, True)
        p_values = [self._upper_p_value(null, *groups) for null in target.boundaries()]
        if target.is_equivalence:
            return ~((p_values[0] < target.alpha) & (p_values[1] > 1 - target.alpha))
        too_low, too_high = target.rejection_chances()
        return (p_values[0] >= too_high) & (p_values[0] <= 1 - too_low)


@dataclass(frozen=True)
class FTest(OfTwoGroups):
    """The ratio times S₁/S₂ is G₁/G₂, the odds of a Beta law. It is small when the estimated ratio is high."""

    @property
    def least_size(self) -> int:
        return self._least_for(super().least_size)

    def _chance_above(self, null: float, level: float, ratios: Floats, n: int) -> Floats:
        shapes = self.degrees_of_freedom(n), self.degrees_of_freedom(self._second(n))
        return _odds_cdf(_odds_quantile(level, *shapes) * ratios / null, *shapes)

    def _chance_of_higher(self, null: float, indices: tuple[float, float], sizes: tuple[int, int]) -> float:
        odds = null * (sizes[0] / indices[0]) / (sizes[1] / indices[1])
        return float(_odds_cdf(odds, *map(self.degrees_of_freedom, sizes)))

    def _upper_p_value(self, null: float, first: Samples, second: Samples) -> Floats:
        share = null * first.log_sum / (null * first.log_sum + second.log_sum)
        return floats(
            special.betainc(np.maximum(first.degrees_of_freedom, 1), np.maximum(second.degrees_of_freedom, 1), share)
        )


@dataclass(frozen=True)
class TwoGroupWaldTest(OfTwoGroups, Asymptotic[TwoGroupTest]):
    """Under any other model, the log of the estimated ratio is set against its standard error."""

    def check(self) -> None:
        if self.usual_index is None:
            cause = "is missing. What these values tell depends on the index, so give the first group's."
            raise InputError(cause, ("priors", "index"))

    @property
    def least_size(self) -> int:
        return self._least_for(self._sampling_law.least_size)

    def _statistic(self, null: float, xis: tuple[Reals, Reals], sizes: tuple[Reals, Reals]) -> Floats:
        """From each group's estimate of 1/index. One that is not heavy counts as very light."""
        first, second = (1 / np.maximum(xi, 1e-2 / (self.usual_index or 1.0)) for xi in xis)
        variance = self._sampling_law.relative_error(first) ** 2 / sizes[0]
        variance = variance + self._sampling_law.relative_error(second) ** 2 / sizes[1]
        return floats(np.log(first / second / null) / np.sqrt(variance))

    def _chance_above(self, null: float, level: float, ratios: Floats, n: int) -> Floats:
        index, sizes = self.usual_index or 1.0, (self.degrees_of_freedom(n), self.degrees_of_freedom(self._second(n)))

        def past_the_limit(scores: Floats) -> Floats:
            xis = (
                self._sampling_law.xi(index, sizes[0], scores[0]),
                self._sampling_law.xi(index / ratios, sizes[1], scores[1]),
            )
            return floats((self._statistic(null, xis, sizes) + special.ndtri(level)) / 100)  # small, to stay straight

        return 1 - LineSampler(past_the_limit, 2).cdf(floats(0.0))

    def _chance_of_higher(self, null: float, indices: tuple[float, float], sizes: tuple[int, int]) -> float:
        return float(special.ndtr(-self._statistic(null, (1 / indices[0], 1 / indices[1]), sizes)))

    def _upper_p_value(self, null: float, first: Samples, second: Samples) -> Floats:
        xis = 1 / first.fitted.index, 1 / second.fitted.index
        return floats(special.ndtr(-self._statistic(null, xis, (first.degrees_of_freedom, second.degrees_of_freedom))))


def _odds_cdf(odds: Reals, first: int, second: int) -> Floats:
    if first > 1e6 * second:  # the share would round to 1
        return floats(special.betaincc(second, first, 1 / (1 + odds)))
    return floats(special.betainc(first, second, odds / (1 + odds)))


@lru_cache(maxsize=1024)
def _odds_quantile(probability: float, first: int, second: int) -> float:
    """Solved from betainc, because betaincinv is sporadically wrong at a shape of exactly 1000."""
    centre, spread = math.log(first / second), math.sqrt(1 / first + 1 / second)
    score = float(special.ndtri(probability))

    def excess(standard: float) -> float:
        below = float(_odds_cdf(math.exp(centre + spread * standard), first, second))
        return float(special.ndtri(min(max(below, 1e-300), 1 - 1e-16))) - score

    reach = 0.01 + spread * (2 + score * score)
    return math.exp(centre + spread * find_root(excess, score - reach, score + reach, 1e-11))

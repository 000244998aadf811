"""What a target happens to be in a finite population. With heavy tails that can lie far from its law's value."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from scipy import special

from planner.base.arrays import Floats, Reals, floats
from planner.models.law import TailLaw
from planner.models.population import Population
from planner.targets.target import Quantity, Tail

DRAWS = 4096
_SINGLE_RANKS, _BLOCK_RATIO = 12, 1.15
_SCORES = np.linspace(-3.4, 3.4, 35)
# The values of ξ = 1/index that are simulated, closer together where the mean is about to become infinite.
_XIS = floats(
    [1e-4, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.68, 0.75, 0.81, 0.86, 0.9, 0.94, 0.97, 0.99, 0.999, 1.5, 3, 10, 30]
)


@dataclass(frozen=True, eq=False)
class Census(TailLaw):
    """Populations along the last axis, each known at the same ranks from the top."""

    ranks: Floats
    excesses: Floats  # at those ranks
    block_sums: Floats  # of the values after the rank before, up to this one

    def _at_rank(self, logs: Callable[[int], Floats], hazard: Reals) -> Floats:
        place = float(np.interp(math.log(self.ranks[-1]) - hazard, np.log(self.ranks), np.arange(self.ranks.size)))
        first = min(int(place), self.ranks.size - 2)
        low, high = logs(first), logs(first + 1)
        return floats(low + (place - first) * (high - low))

    def log_excess_at(self, hazard: Reals) -> Floats:
        return self._at_rank(lambda place: self.excesses[place], hazard)

    def cum_hazard(self, excess: Reals) -> Floats:
        passed = (self.excesses > excess).sum(axis=0)
        return floats(np.log(self.ranks[-1] / self.ranks[np.maximum(passed - 1, 0)]))

    def log_mean_beyond(self, hazard: Reals) -> Floats:
        return self._at_rank(lambda place: np.log(self.block_sums[: place + 1].sum(axis=0) / self.ranks[place]), hazard)

    def gini(self) -> Floats:
        middles = (self.ranks + np.append(0, self.ranks[:-1]) + 1) / 2
        return floats((1 + (1 - 2 * middles) / self.ranks[-1]) @ self.block_sums / self.block_sums.sum(axis=0))


@lru_cache(maxsize=2)
def _order_statistics(size: int) -> tuple[Floats, Floats]:
    """Ranks from the top, and each population's uniform order statistics there (Devroye 1986, V.3)."""
    blocks = math.ceil(math.log(max(size / _SINGLE_RANKS, 1)) / math.log(_BLOCK_RATIO))
    coarse = np.geomspace(_SINGLE_RANKS, size, blocks + 1).round()
    ranks = floats(np.unique(np.minimum(np.append(np.arange(1, _SINGLE_RANKS), coarse), size)))
    rng = np.random.default_rng(0)
    spacings = rng.standard_gamma(np.append(np.diff(ranks, prepend=0), 1)[:, None], (ranks.size + 1, DRAWS))
    # The largest few decide most, so their spacings are stratified.
    spacings[:8] = rng.permuted(np.tile(-np.log((np.arange(DRAWS) + 0.5) / DRAWS), (8, 1)), axis=1)
    arrivals = spacings.cumsum(axis=0)
    return ranks, arrivals[:-1] / arrivals[-1]


def census_of(law: TailLaw, ranks: Floats, shares_above: Floats) -> Census:
    """The values between two ranks count at their mean given both ends, by Simpson's rule."""
    excesses = law.log_excess_at(-np.log(shares_above))
    sums = np.exp(np.minimum(excesses, 600.0))
    # Rank by rank, from the bottom: one rank's values stay in the cache, and the one above is not yet a sum.
    for place in np.flatnonzero(np.diff(ranks) > 1)[::-1] + 1:
        halfway = law.log_excess_at(-np.log((shares_above[place] + shares_above[place - 1]) / 2))
        mean = (sums[place] + 4 * np.exp(np.minimum(halfway, 600.0)) + sums[place - 1]) / 6
        sums[place] += (ranks[place] - ranks[place - 1] - 1) * mean
    return Census(ranks, excesses, sums)


@lru_cache(maxsize=512)
def _departures(target: Quantity, population: Population, xi: float) -> Floats:
    """Quantiles of ln(the population's value / the law's), and then its score's correlation with the mean excess."""
    law = population.tail_model.at(1 / xi)
    census = census_of(law, *_order_statistics(population.tail_size or 0))
    tail = Tail.of(population, law)
    departures = target.log_value(replace(tail, law=census)) - min(float(target.log_value(tail)), 1e3)
    scores = special.ndtri((departures.argsort().argsort() + 0.5) / DRAWS)
    correlation = np.corrcoef(scores, np.gradient(census.ranks) @ census.excesses)[0, 1]
    return np.append(np.quantile(departures, special.ndtr(_SCORES)), correlation)


class CensusLaw:
    """The law of ln(the population's value / the law's), at each of some true indices."""

    def __init__(self, target: Quantity, population: Population, index: Floats) -> None:
        place = np.interp(1 / index, _XIS, np.arange(_XIS.size))
        first = np.minimum(place.astype(np.intp), _XIS.size - 2)
        needed = range(first.min(), first.max() + 2)
        table = floats([_departures(target, population, float(_XIS[row])) for row in needed])
        low, high = table[first - needed.start], table[first - needed.start + 1]
        rows = low + (place - first)[:, None] * (high - low)
        self._quantiles, self.correlation = rows[:, :-1], rows[:, -1]

    def at(self, scores: Floats) -> Floats:
        place = (scores - _SCORES[0]) / (_SCORES[1] - _SCORES[0])
        first, cases = np.clip(place.astype(np.intp), 0, _SCORES.size - 2), np.arange(len(self._quantiles))
        low, high = self._quantiles[cases, first], self._quantiles[cases, first + 1]
        return floats(low + (place - first) * (high - low))

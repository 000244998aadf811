"""A sample's order statistics at a ladder of ranks, in a time that hardly grows with its size.

With G(r) a sum of r exponentials, the r-th largest of n values lies at the hazard ln(G(n + 1)/G(r)) (Rényi 1953).
G is drawn once, so every size and every analysis shares its luck, and their risks differ smoothly.
"""

import math
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from planner.analyses.sampling_law import gamma_ratio
from planner.base.arrays import Floats, floats

_MOST_HALVINGS = 41  # past the largest population


@cache
def _ranks(per_halving: int) -> Floats:
    return np.unique(np.rint(2 ** (np.arange(_MOST_HALVINGS * per_halving) / per_halving)))


@dataclass(frozen=True)
class Ladder:
    """The luck of so many studies. Each result has a row for each rank, and a column for each study."""

    studies: int
    seed: int = 0
    per_halving: int = 4  # ranks

    def ranks(self, n: int) -> Floats:
        """The last is n + 1, which stands for the scale."""
        ranks = _ranks(self.per_halving)
        return np.append(ranks[ranks <= n], n + 1.0)

    def scores(self, source: int) -> Floats:
        """Standard normal, for another source of error."""
        return _scores(self, source)

    def hazards(self, n: int, stream: int = 0) -> Floats:
        ranks = self.ranks(n)
        arrivals = _log_arrivals(self, stream, math.ceil(math.log2(n + 1) / 8))[: ranks.size]
        last = arrivals[-1]
        if ranks[-1] != _ranks(self.per_halving)[ranks.size - 1]:
            gap = ranks[-1] - ranks[-2]
            last = np.log(np.exp(arrivals[-2]) + gap * gamma_ratio(self.scores(-1 - stream), gap))
        hazards = last - arrivals
        hazards[-1] = 0.0
        return floats(hazards)

    def hazards_among(self, n: int, size: int) -> Floats:
        """The cumulative hazards of n units drawn without replacement from a population of that size."""
        ranks, left = self.ranks(n), math.sqrt(1 - n / size)
        # Each unit's rank in the population, with the mean and the variance of its negative hypergeometric law.
        among = (size + 1) * ((1 - left) * ranks[:, None] / (n + 1) + left * np.exp(-self.hazards(n)))
        return self.hazards_at(among, ranks, size)

    def hazards_at(self, among: Floats, ranks: Floats, size: int) -> Floats:
        """Of the units that have those `ranks` in a sample, and about those `among` a population of that size."""
        population, all_ranks = self.census(size), self.ranks(size)
        logs = np.log(np.maximum(np.rint(among), ranks[:, None]))
        places = np.interp(logs, np.log(all_ranks), np.arange(all_ranks.size))
        rows, columns = np.minimum(places.astype(np.intp), all_ranks.size - 2), np.arange(self.studies)
        upper = population[rows, columns]
        return floats(upper + (places - rows) * (population[rows + 1, columns] - upper))

    def census(self, size: int) -> Floats:
        """The hazards of a whole population."""
        return _census(self, size)

    def score_rows(self, source: int, rows: int) -> Floats:
        """Standard normal. A row is the same however many are asked for."""
        return _score_rows(self, source, -(-rows // 32) * 32)[:rows]


@lru_cache(maxsize=4)
def _census(ladder: Ladder, size: int) -> Floats:
    return ladder.hazards(size, stream=1)


@lru_cache(maxsize=8)
def _score_rows(ladder: Ladder, source: int, rows: int) -> Floats:
    return np.random.default_rng([ladder.seed, 200 + source]).standard_normal((rows, ladder.studies))


@lru_cache(maxsize=16)
def _log_arrivals(ladder: Ladder, stream: int, stretches: int) -> Floats:
    """ln G over so many stretches of eight halvings. The draws come row by row, so a longer run begins the same."""
    ranks = _ranks(ladder.per_halving)
    gaps = np.diff(ranks[ranks <= 2.0 ** (8 * stretches)], prepend=0.0)[:, None]
    rng = np.random.default_rng([ladder.seed, stream])
    return floats(np.log(rng.standard_gamma(gaps, (gaps.size, ladder.studies)).cumsum(axis=0)))


@lru_cache(maxsize=32)
def _scores(ladder: Ladder, source: int) -> Floats:
    half = np.random.default_rng([ladder.seed, 100 + source]).standard_normal((ladder.studies + 1) // 2)
    return np.concatenate([half, -half])[: ladder.studies]

"""How a study's values are collected, and what that tells it of the rate, the tail share and the mean below."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from planner.base.arrays import Floats, Reals, floats
from planner.models.population import Population
from planner.plan.plan import Plan

_MOST_UNITS = 1e18  # that NumPy's samplers can count


@dataclass(frozen=True)
class Strata:
    """The default is a simple random sample."""

    shares: tuple[float, ...] = (1.0,)  # of all tail units
    observations: tuple[float, ...] = (1.0,)  # in the tail, for each that the sample is worth
    tail_shares: tuple[float, ...] = ()

    @classmethod
    def of(cls, plan: Plan) -> Self:
        """The strata in the proportions of the plan's split."""
        split = plan.collection.groups[0].split if plan.collection else None
        if split is None or np.count_nonzero(split.observations) < 2:
            return cls()
        used = split.observations > 0
        shares, observations = split.frame.shares[used] / split.frame.shares[used].sum(), split.observations[used]
        tail_shares = floats([stratum.tail_share for stratum in split.frame.how.strata])[used]
        for_each = observations * np.sum(shares**2 / observations)  # the effective size is 1/Σ(a²/k) (Kish 1965)
        return cls(*(tuple(part.tolist()) for part in (shares, for_each, tail_shares)))

    def sizes(self, n: int) -> list[int]:
        return [max(round(n * observations), 1) for observations in self.observations]

    def weights(self, n: int) -> Floats | None:
        """The weight of each value, in a sample that is worth n."""
        sizes = self.sizes(n)
        return np.repeat(n * floats(self.shares) / sizes, sizes) if self.tail_shares else None


def estimated_facts(
    population: Population, strata: Strata, n: int, seen: Reals, shape: tuple[int, int], rng: np.random.Generator
) -> dict[str, Floats]:
    """Each study's own estimates. `seen` is how many values it takes for tail values, for each that there is."""
    found = {}
    if population.events_per_year:  # collection stops at the n-th event
        size = population.rate_size(n)
        found["events_per_year"] = size * seen * population.events_per_year / rng.standard_gamma(size, shape)
    if population.tail_share:
        odds_against = (1 / population.tail_share - 1) / seen
        if strata.tail_shares:
            found["tail_share"], others = _stratified_share(strata, n, 1 / (1 + odds_against), shape, rng)
        else:
            others = _units_below(n, odds_against, population.tail_size, shape, rng)
            found["tail_share"] = n / (n + others)
        if population.mean_below is not None:
            # Values at 0 or at the scale: no others with this mean vary more (Bhatia and Davis 2000).
            counted = np.clip(others, 1, _MOST_UNITS).astype(np.int64)
            found["mean_below"] = rng.binomial(counted, population.mean_below, shape) / counted
    return found


def _units_below(
    n: int, odds_against: Reals, tail_size: int | None, shape: tuple[int, int], rng: np.random.Generator
) -> Floats:
    """Met before the n-th tail value: negative binomial, or in a finite population negative hypergeometric."""
    if tail_size is None or n > tail_size:
        return floats(rng.poisson(np.minimum(odds_against * rng.standard_gamma(n, shape), _MOST_UNITS)))
    below = np.minimum(np.rint(odds_against * tail_size), _MOST_UNITS).astype(np.int64)
    return floats(rng.binomial(below, rng.beta(n, tail_size - n + 1, shape)))


def _stratified_share(
    strata: Strata, n: int, share: Reals, shape: tuple[int, int], rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """The weighted share of each stratum's respondents who are in the tail, and how many the others are worth."""
    ratio, variance_below = np.zeros(shape), 0.0
    units = floats(strata.shares) / strata.tail_shares
    for part, size, tail_share, own in zip(strata.shares, strata.sizes(n), strata.tail_shares, units, strict=True):
        respondents = min(round(size / tail_share), int(_MOST_UNITS))
        ratio += part * rng.binomial(respondents, tail_share, shape) / (respondents * tail_share)
        variance_below += own**2 * (1 - tail_share) / respondents
    others = (units.sum() - 1) ** 2 / max(variance_below, 1e-300)
    return np.clip(share * ratio, 1e-100, 1.0), np.full(shape, others)

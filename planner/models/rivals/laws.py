"""The laws that are mistaken for a power law.

With y = ln(x/scale), a rival's density is ∝ exp(−slope·y − strength·penalty(y)), and no strength is the power law.
For counts the same formula gives each whole number's chance.
"""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import ClassVar

import numpy as np
from scipy import special

from planner.base.arrays import Floats, Reals, floats
from planner.models.recording import Observed
from planner.models.rivals.recorded_law import PLAIN, Nodes, RecordedLaw


@dataclass(frozen=True)
class Rival(ABC):
    """An instance is one such law for each index; the class alone is enough to test data.

    Beside its own fields a rival has one more parameter, its steepness, which the index settles.
    """

    KEY: ClassVar[str]

    recorded: RecordedLaw = field(default=PLAIN, kw_only=True)

    @staticmethod
    @abstractmethod
    def penalty(excess: Reals) -> Floats: ...

    @staticmethod
    @abstractmethod
    def slope(excess: Floats) -> Floats:
        """The penalty's derivative."""

    @staticmethod
    @abstractmethod
    def greatest_strength(mean: Floats) -> Floats:
        """The strength at which excesses with this mean vary by only about a sixth of it."""

    @staticmethod
    @abstractmethod
    def reach(total_penalty: Reals, index: Floats) -> Floats:
        """An excess beyond which the law fitted to such a sample has no detail."""

    @abstractmethod
    def terms(self, steepness: Floats) -> tuple[Floats, Floats]:
        """The slope and the strength."""

    @abstractmethod
    def rough_index(self, steepness: Floats) -> Floats:
        """An index within a small factor of what a power-law fit finds."""

    @property
    def is_pivotal(self) -> bool:
        """Whether its test has the same power at every index."""
        return False

    def steepness(self, index: Reals) -> Floats:
        """The steepness at which a power-law fit to the recorded values finds that index, or comes nearest to it."""
        steepnesses, indices = _fitted_indices(self)
        return floats(np.exp(np.interp(np.log(index), np.log(indices), np.log(steepnesses))))

    def nodes(self, steepness: Floats, index: Floats) -> tuple[Nodes, Floats]:
        """A power law's nodes that suit this rival too, and its log masses on their recorded values."""
        slope, strength = self.terms(steepness)
        nodes = self.recorded.nodes(index, self.reach(7 / strength, index))
        return nodes, nodes.recorded((index - slope) * nodes.excess - strength * self.penalty(nodes.excess))

    def chances(self, steepness: Floats) -> Observed:
        """Recorded values, weighted so that they stand for the law. The steepness has a last axis of 1."""
        nodes, log_masses = self.nodes(steepness, self.rough_index(steepness))
        return Observed(nodes.values.low, nodes.values.high, np.exp(log_masses))

    def survivals(self, steepness: Floats, index: Floats) -> tuple[Floats, Floats, Floats]:
        """For drawing: rising excesses, and the shares of that power law and of the rival that reach each."""
        model = self.recorded.model
        nodes, log_masses = replace(self, recorded=RecordedLaw(model)).nodes(steepness, index)
        masses = np.exp(np.maximum([nodes.recorded(), log_masses], -600.0))
        # A node stands in the middle of its stretch, and a count at its start.
        shares = masses[:, ::-1].cumsum(axis=1)[:, ::-1] - masses / 2 * (np.arange(masses.shape[1]) >= nodes.counts)
        return np.append(0.0, nodes.excess), np.append(1.0, shares[0]), np.append(1.0, shares[1])


@lru_cache(maxsize=64)
def _fitted_indices(rival: Rival) -> tuple[Floats, Floats]:
    steepnesses = np.geomspace(0.01, 1000, 160)
    if (first := rival.recorded.first_values) is not None:  # steeper laws leave only the first value
        steepnesses = steepnesses[
            : max(np.count_nonzero(rival.rough_index(steepnesses) * (first[1] - first[0]) < 12), 2)
        ]
    indices = rival.recorded.fitted_index(rival.chances(steepnesses[:, None]))[:, 0]
    return steepnesses, np.maximum.accumulate(np.clip(indices, 1e-6, 1e6))


@dataclass(frozen=True)
class Lognormal(Rival):
    """The top share `top` of a lognormal law. Its steepness is 1/σ."""

    KEY = "lognormal"
    top: float
    sigma: float | None = None  # left out, it is as wide as it must be for a power-law fit to find the index

    @staticmethod
    def penalty(excess: Reals) -> Floats:
        return floats(np.square(excess))

    @staticmethod
    def slope(excess: Floats) -> Floats:
        return 2 * excess

    @staticmethod
    def greatest_strength(mean: Floats) -> Floats:
        return 20 / mean**2

    @staticmethod
    def reach(total_penalty: Reals, index: Floats) -> Floats:
        return 20 / index

    @property
    def start(self) -> float:
        """The normal score of the scale."""
        return -float(special.ndtri(self.top))

    @property
    def mean_score(self) -> float:
        """The mean normal score of the tail, less that of the scale."""
        return math.sqrt(2 / math.pi) / float(special.erfcx(self.start / math.sqrt(2))) - self.start

    @property
    def is_pivotal(self) -> bool:
        return self.sigma is not None or self.recorded.is_exact

    def terms(self, steepness: Floats) -> tuple[Floats, Floats]:
        return self.start * steepness, steepness**2 / 2

    def rough_index(self, steepness: Floats) -> Floats:
        return steepness / self.mean_score

    def steepness(self, index: Reals) -> Floats:
        if self.sigma is not None:
            return np.full(np.shape(index), 1 / self.sigma)
        return floats(index) * self.mean_score if self.recorded.is_exact else super().steepness(index)


@dataclass(frozen=True)
class CutOff(Rival):
    """A power law's density times exp(−x/(cutoff × scale)). Its steepness is that power law's index."""

    KEY = "cut-off"
    cutoff: float
    as_fitted: bool = False  # whether an index is what a power-law fit finds, and not the one before the cut-off

    @staticmethod
    def penalty(excess: Reals) -> Floats:
        """x/scale, less the terms that Σy fixes."""
        excess = np.minimum(excess, 100.0)
        return floats(np.expm1(excess) - excess)

    @staticmethod
    def slope(excess: Floats) -> Floats:
        return np.expm1(np.minimum(excess, 100.0))

    @staticmethod
    def greatest_strength(mean: Floats) -> Floats:
        return (40 / mean**2 + 4 / mean) * np.exp(-np.minimum(mean, 100.0))

    @staticmethod
    def reach(total_penalty: Reals, index: Floats) -> Floats:
        return floats(np.log1p(total_penalty) + 5)

    def terms(self, steepness: Floats) -> tuple[Floats, Floats]:
        return steepness + 1 / self.cutoff, np.full_like(steepness, 1 / self.cutoff)

    def rough_index(self, steepness: Floats) -> Floats:
        return steepness + 1 / math.log1p(self.cutoff)

    def steepness(self, index: Reals) -> Floats:
        return super().steepness(index) if self.as_fitted else floats(index)

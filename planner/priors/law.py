"""The distribution of a positive parameter."""

import math
from abc import ABC, abstractmethod
from functools import lru_cache

import numpy as np

from planner.base.arrays import Floats, Reals, floats


class Law(ABC):
    """Laws are frozen dataclasses, so they can key caches."""

    @abstractmethod
    def pdf(self, x: Reals) -> Floats: ...

    @abstractmethod
    def cdf(self, x: Reals) -> Floats: ...

    @abstractmethod
    def quantile(self, probability: float) -> float: ...

    @abstractmethod
    def moment(self, power: int) -> float:
        """E[X^power], which may be infinite."""

    @abstractmethod
    def peak(self, power: int) -> float:
        """The x at which the density of X^power is highest, that is, where pdf(x)·x^(1 − power) is."""

    @abstractmethod
    def describe(self) -> str:
        """The family and its parameters, as a report names them."""

    @property
    def parts(self) -> tuple[tuple[float, "Law"], ...]:
        """Weights and unmixed laws."""
        return ((1.0, self),)

    @property
    def corners(self) -> tuple[float, ...]:
        """Values at which a quadrature needs a new panel, as the density turns sharply there."""
        return ()

    @property
    def is_fixed(self) -> bool:
        return False

    @property
    def mean(self) -> float:
        return self.moment(1)

    @property
    def variance(self) -> float:
        return max(self.moment(2) - self.mean**2, 0.0)

    def chance_of(self, value: float) -> float:
        """The mass at exactly this value."""
        return sum(weight for weight, part in self.parts if part.is_fixed and part.mean == value)


def raised(value: float, power: float) -> float:
    """value^power, infinite where a float cannot hold it."""
    try:
        return math.pow(value, power) if value or power >= 0 else math.inf
    except OverflowError:
        return math.inf


def quantiles(law: Law, levels: Floats) -> Floats:
    """Many at once, from a table. Levels must not be far nearer to 0 or 1 than a thousandth."""
    values, below = cdf_table(law)
    return np.full(levels.shape, law.mean) if law.is_fixed else floats(np.interp(levels, below, values))


@lru_cache(maxsize=16)
def cdf_table(law: Law) -> tuple[Floats, Floats]:
    """Values that span the law, and its distribution function there."""
    ends = [max(part.quantile(level), 1e-50) for _, part in law.parts for level in (5e-4, 1 - 5e-4)]
    values = np.geomspace(min(ends) * (1 - 1e-9), max(ends), 1200)
    return values, law.cdf(values)

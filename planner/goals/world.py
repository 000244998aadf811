"""What a goal needs in order to simulate its loss: many true populations, and a study of each."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from planner.base.arrays import Floats, Reals, floats
from planner.base.formatting import percent
from planner.priors.law import Law
from planner.priors.terms import gini, top_share


class Samples(ABC):
    """Samples reduced to what estimators use: a row for each population, and a column for each study of it."""

    size: Reals  # n: the observations at or above the scale in use
    freedom: Reals  # m: n if the scale is known, else n − 1
    log_scale: Floats  # of the scale in use
    log_sum: Floats  # S = Σ ln(x / scale in use)

    @abstractmethod
    def log_neighbours(self, rank: int) -> tuple[Floats, Floats]:
        """The logs of the rank-th smallest of the n values and of the next one (the same one, at rank n)."""

    @abstractmethod
    def mean(self) -> Floats: ...

    @property
    def index(self) -> Floats:
        """The maximum-likelihood estimate."""
        return self.size / self.log_sum

    def log_quantile(self, depth: float) -> Floats:
        """The fitted law's estimate of `World.log_quantile`."""
        return self.log_scale + depth * self.log_sum / self.size


@dataclass(frozen=True)
class World(ABC):
    """Populations, as columns that broadcast against `Samples`. The true values here are an exact Pareto tail's."""

    index: Floats  # of the first group
    scale: Floats
    ratio: Floats  # the first group's index over the second's

    @abstractmethod
    def draw(self, n: int, scale_known: bool, second_group: bool = False) -> Samples: ...

    def log_quantile(self, depth: float) -> Floats:
        """Of the value that a share e^−depth of the tail exceeds."""
        return np.log(self.scale) + depth / self.index

    def log_shortfall(self, depth: float) -> Floats:
        return self.log_quantile(depth) + log_mean_excess(self.index)

    def gini(self) -> Floats:
        return gini(self.index)

    def top_share(self, top: float) -> Floats:
        return top_share(self.index, top)

    def scale_over_mean(self) -> Floats:
        return np.exp(-log_mean_excess(self.index))


def log_mean_excess(index: Floats) -> Floats:
    """ln(θ/(θ − 1)), a Pareto tail's mean over its start; infinite at an index of at most 1."""
    return floats(np.where(index > 1, -np.log1p(-1 / np.maximum(index, 1 + 1e-15)), math.inf))


def infinite_mean_remark(law: Law, treatment: str) -> str:
    chance = float(law.cdf(1.0))
    odds = f"The prior's chance is {percent(chance, 2)}" if chance else "The prior gives no chance"
    return f"{odds} that the index is at most 1, where the mean is infinite; {treatment}."

"""What an analysis is run on: studies of many simulated populations, reduced to the statistics that it uses."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from planner.base.arrays import Floats, Reals
from planner.models.law import TailLaw
from planner.models.model import TailModel
from planner.models.pareto import Pareto
from planner.models.rivals.laws import Rival


class Samples(ABC):
    """Each statistic has a row for each population, and a column for each study of it."""

    size: Reals  # n: the observations at or above the scale in use
    degrees_of_freedom: Reals  # m: n if the scale is known, else n − 1
    log_scale: Floats  # of the scale in use, where the true one is `Populations.scale`
    log_sum: Floats  # S = Σ ln(x / scale in use)

    @abstractmethod
    def log_neighbours(self, rank: Reals) -> tuple[Floats, Floats]:
        """The logs of the rank-th smallest of the n values and of the next one (the same one, at rank n)."""

    @abstractmethod
    def mean(self) -> Floats: ...

    @property
    def fitted(self) -> TailModel:
        """The population's model, fitted by maximum likelihood. The sums suffice for plain Pareto values."""
        return Pareto(self.size / self.log_sum)

    def estimates(self, facts: tuple[str, ...]) -> Mapping[str, Any]:
        """The study's own estimates of those of the population's facts: its rate, tail share or mean below."""
        return {}


@dataclass(frozen=True)
class Populations(ABC):
    """True populations, as columns that broadcast against `Samples`."""

    law: TailLaw  # of the first group
    scale: Floats  # 1, unless the scale is the target
    ratio: Floats  # the first group's index over the second's

    @abstractmethod
    def draw(self, n: int, scale_known: bool, second_group: bool = False) -> Samples: ...

    def rival_statistics(self, rival: Rival, n: int) -> Floats:
        """Each study's statistics for `ConditionalTest`, where the tail is this rival at the population's index."""
        raise NotImplementedError

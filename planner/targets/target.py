"""What every target declares."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar, Literal, Self

import numpy as np

from planner.base.arrays import Floats, Reals, floats
from planner.models.body import Body
from planner.models.law import TailLaw
from planner.models.population import Population

Unit = Literal["number", "fraction", "share", "amount"]  # a fraction and a share are at most 1


@dataclass(frozen=True, eq=False)
class Tail:
    """A population's tail, as it truly is or as a study estimates it. Any field may be an array."""

    law: TailLaw
    scale: Reals = 1.0
    events_per_year: Reals = 1.0
    tail_share: Reals = 1.0
    mean_below: Reals = 0.0
    body: Body | None = None  # what lies below the scale, where its mean is known

    @classmethod
    def of(cls, population: Population, law: TailLaw) -> Self:
        rate, share = population.events_per_year or 1.0, population.tail_share or 1.0
        return cls(law, population.scale or 1.0, rate, share, population.mean_below or 0.0, population.body)

    def place_in_body(self, top: float) -> Reals:
        """The share of the body that is within so large a top group of the population; negative if none is."""
        return (top - self.tail_share) / np.maximum(1 - self.tail_share, 1e-12)


@dataclass(frozen=True)
class Target:
    """What a goal is about. Its fields are the goal's keys, each declared with its input and its first suggestion."""

    KEY: ClassVar[str]
    LOSSES: ClassVar[tuple[str, ...]]  # those that make sense for it; the first is suggested
    FIELDS: ClassVar[tuple[str, ...]] = ()  # the fields that ask it, besides "general"
    PARAMETER: ClassVar[str] = "index"  # the prior that the risk depends on
    VARIANTS: ClassVar[tuple[Mapping[str, str], ...]] = ({},)  # keys that each make a question of its own
    OPTIONAL_KEYS: ClassVar[tuple[str, ...]] = ("meaning",)  # a file must state the others, where they are in use
    SCALE_MAY_BE_CHOSEN: ClassVar[bool] = True
    IS_THE_INDEX: ClassVar[bool] = False  # it is quoted as its field quotes the index, and needs no law beyond the data
    IS_THE_SCALE: ClassVar[bool] = False
    IS_A_PRICE: ClassVar[bool] = False  # the data's own value of it is a burning cost
    HAS_TWO_GROUPS: ClassVar[bool] = False
    PRIOR_TERMS: ClassVar[str] = ""  # those in which a prior states this very target, if any do
    ASSUMES_THE_LAW: ClassVar[bool] = True  # false if the law itself is in question
    FIRST_LIMITS: ClassVar[Mapping[str, float]] = {}  # by loss, where the loss's own does not suit

    def keys(self) -> tuple[str, ...]:
        """Its own keys that are in use, in the form's order."""
        return tuple(self.__dict__)

    def facts(self) -> tuple[str, ...]:
        """The population's keys that it cannot do without."""
        return ()

    def check(self, population: Population) -> None:
        """Raises InputError if it makes no sense in this population, which has the facts that it needs."""

    @property
    def equivalence_factor(self) -> float | None:
        """The factor within which the study is to show two values to agree, if that is its aim."""
        return None

    @property
    def known_index(self) -> float | None:
        """The index, if the target takes it as known."""
        return None

    @property
    def span(self) -> tuple[float, float] | None:
        """The amounts between which it counts the values, if it states them."""
        return None

    def second_size(self, n: int) -> int:
        """How many must be collected in a second group."""
        return 0


@dataclass(frozen=True)
class Quantity(Target, ABC):
    """A positive number to estimate. The same function gives the truth and, from the fitted tail, the estimate."""

    LOSSES: ClassVar[tuple[str, ...]] = ("miss",)
    UNIT: ClassVar[Unit] = "number"
    IS_LOG_LINEAR: ClassVar[bool] = False  # under Pareto's law its log is ln(scale) + hazard × ξ
    FIRST_TOLERANCE: ClassVar[float] = 0.1

    @abstractmethod
    def log_value(self, tail: Tail) -> Floats: ...

    def hazard(self, tail: Tail) -> Floats:
        """L: the level that it is about has a share e^−L of the tail beyond it."""
        return floats(0.0)

    @property
    def needs_mean(self) -> bool:
        """Whether it has no useful value when the tail's mean is infinite."""
        return False

    @property
    def is_census_figure(self) -> bool:
        """Whether a finite population has a value of its own, apart from its law's."""
        return False

    def reaches_body(self, population: Population) -> bool:
        """Whether it rests on how the values below the scale are spread. Its risk then has no formula."""
        return False


@dataclass(frozen=True)
class Invertible(Quantity, ABC):
    """A quantity that rises with ξ = 1/index under Pareto's law, and has an inverse there. Its risks are exact."""

    @abstractmethod
    def xi_at(self, log_value: Floats, tail: Tail) -> Floats:
        """The ξ that gives this value, or at most zero where none gives so little. Only the tail's facts are read."""

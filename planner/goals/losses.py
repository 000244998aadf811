"""How a result is judged. A loss turns an analysis's sampling law into a risk, and its results into losses."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, Self, TypeVar

import numpy as np

from planner.analyses.analysis import Analysis, Estimator, IntervalMethod, Test
from planner.analyses.precision import Precision
from planner.analyses.samples import Populations
from planner.base.arrays import Floats, Reals, floats
from planner.base.formatting import number, percent

A = TypeVar("A", bound=Analysis[Any])


@dataclass(frozen=True)
class Loss(ABC, Generic[A]):
    """A way to judge a result. Its class holds its traits and its words, so nothing else needs to know it by name."""

    LABEL: ClassVar[str]  # in the form's list
    MEASURE: ClassVar[str]  # what is shown of the risk, as a noun phrase
    NOUN: ClassVar[str] = "risk"  # the same in one word
    ROOT: ClassVar[str] = ""  # the name of the risk's square root, where that is the natural unit
    KEYS: ClassVar[tuple[str, ...]] = ()  # the goal's keys that it reads
    IS_CHANCE: ClassVar[bool] = False  # the risk is a chance of failure, and people read its complement
    HAS_MARGIN: ClassVar[bool] = False  # the goal is stated as ±
    IS_TEST: ClassVar[bool] = False
    IGNORES_BIAS: ClassVar[bool] = False  # a result may be wrong and still meet it
    FIRST_LIMIT: ClassVar[float]

    analysis: A

    @classmethod
    def of(cls, analysis: A, **keys: float) -> Self:
        return cls(analysis)

    @classmethod
    def shown(cls, risk: float) -> float:
        """The risk as people read it; also the reverse."""
        return 1 - risk if cls.IS_CHANCE else risk

    @classmethod
    def show(cls, risk: float, digits: int = 3) -> str:
        return percent(1 - risk, digits) if cls.IS_CHANCE else number(risk, digits)

    @classmethod
    def natural(cls, risk: float) -> str:
        """An aside that gives a squared risk in natural units, or nothing."""
        return f" ({cls.ROOT} {number(math.sqrt(risk))})" if cls.ROOT and math.isfinite(risk) else ""

    @abstractmethod
    def risk(self, values: Any, n: int) -> Reals:
        """The expected loss at an array of the parameter's values, or at one number if the risk has a degree."""

    @abstractmethod
    def simulate(self, populations: Populations, log_truth: Floats, n: int) -> Floats: ...

    @property
    def degree(self) -> int | None:
        """p, if the risk is factor(n)·parameter^p."""
        return None

    @property
    def pole(self) -> int:
        """p, if the risk grows like parameter^p as the parameter nears zero; else 0."""
        return min(self.degree or 0, 0)

    @property
    def least_size(self) -> int:
        """Below this n the analysis is impossible or its risk is infinite."""
        return self.analysis.least_size

    @property
    def is_falling(self) -> bool:
        """Whether the risk is known to fall as the parameter rises, so that one value gives its quantile."""
        return False

    def breakpoints(self, n: int) -> Floats:
        return floats(())


@dataclass(frozen=True)
class SquaredError(Loss[Estimator[Any]]):
    LABEL, MEASURE, ROOT = "Squared error", "mean squared error", "root-mean-square error"
    FIRST_LIMIT = 0.05

    def risk(self, values: Reals, n: int) -> Reals:
        return self.analysis.squared_error(values, n)

    def simulate(self, populations: Populations, log_truth: Floats, n: int) -> Floats:
        return floats((np.exp(self.analysis.log_estimates(populations, n)) - np.exp(log_truth)) ** 2)

    @property
    def degree(self) -> int | None:
        return self.analysis.squared_error_degree

    @property
    def least_size(self) -> int:
        return self.analysis.least_size_for_variance

    def breakpoints(self, n: int) -> Floats:
        return self.analysis.breakpoints(None, n)


@dataclass(frozen=True)
class LogSquaredError(SquaredError):
    LABEL, MEASURE, ROOT = "Squared log error", "mean squared log error", "root-mean-square log error"

    def risk(self, values: Reals, n: int) -> Reals:
        return self.analysis.log_squared_error(values, n)

    def simulate(self, populations: Populations, log_truth: Floats, n: int) -> Floats:
        return floats((self.analysis.log_estimates(populations, n) - log_truth) ** 2)

    @property
    def degree(self) -> int | None:
        return self.analysis.log_squared_error_degree

    @property
    def pole(self) -> int:
        return -2 if self.analysis.population.has_infinite_mean_up_to_one else 0

    @property
    def is_falling(self) -> bool:
        return self.analysis.improves_with_index


@dataclass(frozen=True)
class Miss(Loss[Estimator[Any]]):
    """1 if the estimate is further from the truth than the precision allows."""

    LABEL, MEASURE, NOUN = "Within ±", "chance of being within", "chance"
    KEYS = ("tolerance", "margin")
    IS_CHANCE = HAS_MARGIN = True
    FIRST_LIMIT = 0.1

    precision: Precision

    @classmethod
    def of(cls, analysis: Estimator[Any], **keys: float) -> Self:
        return cls(analysis, Precision(keys["margin"], True) if "margin" in keys else Precision(keys["tolerance"]))

    def risk(self, values: Floats, n: int) -> Floats:
        return self.analysis.miss_chance(self.precision, values, n)

    def simulate(self, populations: Populations, log_truth: Floats, n: int) -> Floats:
        log_ratio = np.maximum(self.analysis.log_estimates(populations, n) - log_truth, -700.0)
        low, high = self.precision.log_bounds(log_truth)
        return floats(~((log_ratio >= low) & (log_ratio <= high)))  # a ratio that is not a number is a miss

    @property
    def degree(self) -> int | None:
        return 0 if self.analysis.is_pivotal and not self.precision.is_absolute else None

    @property
    def is_falling(self) -> bool:
        return self.analysis.improves_with_index and not self.precision.is_absolute

    def breakpoints(self, n: int) -> Floats:
        return self.analysis.breakpoints(self.precision, n)


@dataclass(frozen=True)
class Length(Loss[IntervalMethod[Any]]):
    LABEL, MEASURE = "An interval's expected length", "expected length"
    KEYS = ("confidence",)
    IGNORES_BIAS = True
    FIRST_LIMIT = 0.5

    def risk(self, values: Reals, n: int) -> Reals:
        return self.analysis.expected_length(values, n)

    def simulate(self, populations: Populations, log_truth: Floats, n: int) -> Floats:
        return self.analysis.lengths(populations, n)

    @property
    def degree(self) -> int | None:
        return self.analysis.length_degree

    @property
    def least_size(self) -> int:
        return self.analysis.least_size_for_mean


@dataclass(frozen=True)
class TooLong(Loss[IntervalMethod[Any]]):
    """1 if the interval that the study gets is longer than `max_length`."""

    LABEL, MEASURE, NOUN = "An interval no longer than…", "chance of a short enough interval", "chance"
    KEYS = ("confidence", "max_length")
    IS_CHANCE = IGNORES_BIAS = True
    FIRST_LIMIT = 0.1

    max_length: float

    @classmethod
    def of(cls, analysis: IntervalMethod[Any], **keys: float) -> Self:
        return cls(analysis, keys["max_length"])

    def risk(self, values: Floats, n: int) -> Floats:
        return self.analysis.chance_longer(self.max_length, values, n)

    def simulate(self, populations: Populations, log_truth: Floats, n: int) -> Floats:
        return floats(self.analysis.lengths(populations, n) > self.max_length)

    def breakpoints(self, n: int) -> Floats:
        return self.analysis.breakpoints(self.max_length, n)


@dataclass(frozen=True)
class TypeTwoError(Loss[Test[Any]]):
    """1 if the test keeps its null hypothesis."""

    LABEL, MEASURE, NOUN = "Power", "power", "power"
    IS_CHANCE = IS_TEST = IGNORES_BIAS = True
    FIRST_LIMIT = 0.2

    def risk(self, values: Floats, n: int) -> Floats:
        return self.analysis.chance_of_keeping_null(values, n)

    def simulate(self, populations: Populations, log_truth: Floats, n: int) -> Floats:
        return floats(self.analysis.keeps_null(populations, n))

    @property
    def degree(self) -> int | None:
        return 0 if self.analysis.is_pivotal else None

    def breakpoints(self, n: int) -> Floats:
        return self.analysis.breakpoints(n)


LOSSES: dict[str, type[Loss[Any]]] = {
    "squared": SquaredError,
    "log-squared": LogSquaredError,
    "miss": Miss,
    "length": Length,
    "too-long": TooLong,
    "type-ii": TypeTwoError,
}

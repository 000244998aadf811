"""What every analysis declares. There are three kinds: an estimator, an interval and a test."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Generic, TypeVar

import numpy as np

from planner.analyses.precision import Precision
from planner.analyses.samples import Populations
from planner.analyses.sampling_law import SamplingLaw, sampling_law
from planner.base.arrays import Floats, Reals, floats
from planner.models.population import LOCAL_FACTS, Population
from planner.priors.gamma import GammaLaw
from planner.targets.target import Quantity, Tail, Target

T = TypeVar("T", bound=Target, covariant=True)
Q = TypeVar("Q", bound=Quantity, covariant=True)


@dataclass(frozen=True)
class Analysis(ABC, Generic[T]):
    """Below, `values` are true values of the target's parameter, and n is at least `least_size`."""

    TARGET: ClassVar[type[Target]]
    METHODS: ClassVar[Mapping[str, tuple[str, ...]]]  # by loss; the first of each is suggested
    FITS_THE_MODEL: ClassVar[bool] = True  # it rests on the fitted index, and so on how the scale is set
    IS_SAWTOOTH: ClassVar[bool] = False  # its risk falls in teeth as n grows

    target: T
    population: Population
    method: str
    scale_known: bool = False
    rate_known: bool = False
    confidence: float = 0.95
    benchmark: GammaLaw | None = None  # the analysis prior, for the method "bayes"
    usual_index: float | None = None  # what to assume of the index where it is not the parameter
    inflation: float = 1.0  # how many collected observations are worth one from the model

    @classmethod
    def takes(cls, target: type[Target]) -> bool:
        return issubclass(target, cls.TARGET) and target.PARAMETER == cls.TARGET.PARAMETER

    def suits(self, loss: str) -> bool:
        """Whether it can be done in this population. The first in the catalogue that suits is used."""
        return self.population.is_plain_pareto

    def check(self) -> None:
        """Raises InputError if its settings contradict each other."""

    @property
    def is_exact(self) -> bool:
        """Whether its sampling law is exact, rather than an approximation that simulation bounds."""
        return True

    @property
    def simulated_draws(self) -> int:
        """How many seeded draws its sampling law rests on; 0 for a formula."""
        return 0

    @property
    def least_size(self) -> int:
        return 1 + self.spent_on_scale

    @property
    def has_floor(self) -> bool:
        """Whether some of its error stays however large n grows."""
        return False

    @property
    def spent_on_scale(self) -> int:
        """How many observations go to estimating the scale."""
        return 0 if self.scale_known else 1

    @property
    def census_size(self) -> int | None:
        """The units in the tail, where the truth is what a finite population happens to have."""
        target = self.target
        return self.population.tail_size if isinstance(target, Quantity) and target.is_census_figure else None

    def degrees_of_freedom(self, n: int) -> int:
        """m: the observations that inform on the index. The minimum spends one on the scale."""
        return n if self.scale_known else n - 1

    def tooth(self, n: int) -> tuple[int, int]:
        """For a sawtooth, the first and last size of the smooth stretch that holds n."""
        raise NotImplementedError

    @cached_property
    def estimated_facts(self) -> tuple[str, ...]:
        """The population's facts that the study must estimate beside the law."""
        return () if self.rate_known else tuple(key for key in self.target.facts() if key in LOCAL_FACTS)

    def true_tail(self, values: Reals) -> Tail:
        return Tail.of(self.population, self.population.tail_model.at(values))


@dataclass(frozen=True)
class Asymptotic(Analysis[T], ABC):
    """It rests on the large-sample law of the maximum-likelihood fit, and so serves any model."""

    is_exact = False

    def suits(self, loss: str) -> bool:
        return True

    @property
    def least_size(self) -> int:
        return self._sampling_law.least_size

    @cached_property
    def _sampling_law(self) -> SamplingLaw:
        return sampling_law(self.population.tail_model, self.population.recording, self._spends_one_on_scale)

    @property
    def _spends_one_on_scale(self) -> bool:
        return not (self.scale_known or self.population.is_discrete)


@dataclass(frozen=True)
class Estimator(Analysis[Q], ABC):
    """A degree is p where that risk is factor(n)·parameter^p, which gives its distribution a closed form."""

    def log_estimates(self, populations: Populations, n: int) -> Floats:
        """Runs it on studies of those populations."""
        raise NotImplementedError

    def log_ratio_cdf(self, bounds: Floats, values: Floats, n: int) -> Floats:
        """P(ln(estimate / truth) ≤ bound)."""
        raise NotImplementedError

    def miss_chance(self, precision: Precision, values: Floats, n: int) -> Floats:
        low, high = precision.log_bounds(self.log_truth(values) if precision.is_absolute else 0.0)
        return self.log_ratio_cdf(low, values, n) + (1 - self.log_ratio_cdf(high, values, n))

    def squared_error(self, values: Reals, n: int) -> Reals:
        raise NotImplementedError

    def log_squared_error(self, values: Reals, n: int) -> Reals:
        raise NotImplementedError

    def log_truth(self, values: Reals) -> Floats:
        return self.target.log_value(self.true_tail(values))

    @property
    def squared_error_degree(self) -> int | None:
        return None

    @property
    def log_squared_error_degree(self) -> int | None:
        return None

    @property
    def is_pivotal(self) -> bool:
        """Whether estimate / truth has the same law whatever the parameter."""
        return False

    @property
    def improves_with_index(self) -> bool:
        """Whether ln(estimate / truth) is a pivot over the index."""
        return False

    @property
    def least_size_for_variance(self) -> int:
        return self.least_size

    def breakpoints(self, precision: Precision | None, n: int) -> Floats:
        """Parameter values near which the risk bends sharply, for the quadrature over the prior."""
        return floats(())


@dataclass(frozen=True)
class IntervalMethod(Analysis[Q], ABC):
    @abstractmethod
    def lengths(self, populations: Populations, n: int) -> Floats: ...

    @abstractmethod
    def expected_length(self, values: Reals, n: int) -> Reals: ...

    @abstractmethod
    def chance_longer(self, length: float, values: Floats, n: int) -> Floats: ...

    @abstractmethod
    def breakpoints(self, length: float, n: int) -> Floats:
        """Parameter values near which that chance bends sharply."""

    @property
    def length_degree(self) -> int | None:
        return 1

    @property
    def least_size_for_mean(self) -> int:
        return self.least_size


@dataclass(frozen=True)
class Test(Analysis[T], ABC):
    def keeps_null(self, populations: Populations, n: int) -> np.ndarray:
        """Runs it on studies of those populations."""
        raise NotImplementedError

    @abstractmethod
    def chance_of_keeping_null(self, values: Floats, n: int) -> Floats: ...

    def breakpoints(self, n: int) -> Floats:
        """Parameter values near which that chance bends sharply."""
        return floats(())

    @property
    def is_pivotal(self) -> bool:
        """Whether its power is the same whatever the parameter."""
        return False

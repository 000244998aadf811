"""A family of tail laws that data can be fitted to. A new one needs only `cum_hazard` and `log_excess_at`."""

from dataclasses import dataclass, replace
from typing import ClassVar, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from planner.base.arrays import Floats, Reals, floats
from planner.models.law import TailLaw
from planner.models.recording import EXACT, Observed, Recording

_DIFFERENCE = 1e-5  # the step of a numerical derivative
# The cells in which information is summed. They are narrow enough to lose about a thousandth of it.
_CELL_HAZARDS = 30 * np.linspace(0, 1, 161) ** 2


class ModelFacts(Protocol):
    """What a population states that some model needs."""

    upper: float | None
    local_index: float | None

    def log_excess_of(self, key: str) -> float: ...


@dataclass(frozen=True)
class TailModel(TailLaw):
    """One member of the family, or an array of them. With plain numbers as its fields it can key a cache."""

    KEY: ClassVar[str]  # as `population.model` names it
    LABEL: ClassVar[str]
    OWN_KEYS: ClassVar[tuple[str, ...]] = ()  # the population's keys that only this model reads
    IS_STRICT: ClassVar[bool] = False  # Pareto's own law, which has exact analyses and the search for a scale
    IS_BOUNDED: ClassVar[bool] = False  # it takes a known upper bound
    HAS_LOCAL_INDEX: ClassVar[bool] = False  # a second parameter sets its slope at the scale
    PARAMETERS: ClassVar[dict[str, str]] = {"index": "Index"}  # the keys and labels of `stated`
    FEWEST_VALUES: ClassVar[int] = 1  # uncapped, that a fit needs
    IF_DEGENERATE: ClassVar[str] = "give no estimate of the index. Try another scale."  # follows "The values"

    index: Reals = 1.0

    @classmethod
    def of(cls, population: ModelFacts) -> Self:
        """Raises InputError if the population lacks a fact that the model needs."""
        return cls()

    @classmethod
    def name(cls) -> str:
        """The label within a sentence. A first word of several is taken for an adjective."""
        return cls.LABEL[0].lower() + cls.LABEL[1:] if " " in cls.LABEL else cls.LABEL

    def at(self, index: Reals) -> Self:
        """The same model with another true index."""
        return replace(self, index=index)

    @property
    def parameters(self) -> tuple[Reals, ...]:
        """The parameters that a study estimates."""
        return (self.index,)

    def with_parameters(self, *parameters: Reals) -> Self:
        return self.at(parameters[0])

    def moved(self, step: Floats) -> Self:
        return self.with_parameters(*(floats(self.parameters) + step))

    def difference_steps(self) -> Floats:
        """A row for each parameter: a small step in it alone. A lone index has no natural unit but itself."""
        at = floats(self.parameters)
        return floats(2e-4 * np.diag(at if at.size == 1 else np.ones(at.size)))

    def stated(self, scale: float) -> tuple[Reals, ...]:
        """The parameters as users quote them, in the data's units."""
        return self.parameters

    @property
    def is_degenerate(self) -> NDArray[np.bool_]:
        """Whether a fit has run off to the edge of the family."""
        return floats(self.index) < 1e-5

    @property
    def is_regular(self) -> bool:
        """Whether the likelihood has a smooth peak, so that its curvature gives the errors."""
        return True

    def plausible(self, covariance: Floats, normals: Floats) -> Self:
        """The laws that this estimate leaves plausible, one for each column of standard normal numbers.

        `normals` has a row for each parameter, and the rows are correlated as `covariance` says. A lone index is
        skewed like a Gamma variable (Wilson and Hilferty 1931).
        """
        spread = np.sqrt(covariance.item()) / self.index / 3
        return self.at(self.index * np.maximum(1 - spread**2 + spread * normals[0], 0.0) ** 3)

    def index_moments(self, covariance: Floats) -> tuple[float, float]:
        """The mean and variance of the Gamma prior that this estimate gives the index."""
        return float(self.index), covariance.item()

    def log_density(self, log_excess: Floats) -> Floats:
        """The log density of ln(x/scale)."""
        hazard = self.cum_hazard(log_excess)
        rate = (self.cum_hazard(log_excess + _DIFFERENCE) - hazard) / _DIFFERENCE
        return floats(np.log(np.maximum(rate, 1e-300)) - hazard)

    def log_terms(self, data: Observed) -> Floats:
        """Each value's term in the log-likelihood: its density if it is exact, and else its interval's chance."""
        if data.high is None:
            return self.log_density(data.low)
        start, end = np.minimum(self.cum_hazard(data.low), 1e100), self.cum_hazard(data.high)
        interval = np.log(np.maximum(-np.expm1(start - end), 1e-300)) - start
        return np.where(data.low == data.high, self.log_density(data.low), interval)

    def log_likelihood(self, data: Observed) -> Floats:
        return data.total(self.log_terms(data))

    def fit(self, data: Observed) -> Self:
        """Maximum likelihood for every sample at once, by Newton's method in ln(index). It keeps an axis of 1."""
        log_index = np.log(data.total(np.ones_like(data.low)) / np.maximum(data.total(data.low), 1e-9))
        for _ in range(60):
            below, at, above = (self.at(np.exp(log_index + side * 1e-3)).log_likelihood(data) for side in (-1, 0, 1))
            slope, curvature = (above - below) / 2e-3, (above - 2 * at + below) / 1e-6
            step = np.clip(slope / np.maximum(-curvature, 1e-9), -1.0, 1.0)
            log_index, before = np.clip(log_index + step, -14.0, 14.0), log_index
            if np.abs(log_index - before).max() < 1e-6:
                break
        return self.at(np.exp(log_index))

    def information(self, recording: Recording = EXACT) -> Floats:
        """One value's Fisher information on `parameters`, as a matrix in the last two axes.

        It is the multinomial's, Σ ∂p ∂p′ / p (Kulldorff 1961), over cells that the recording can tell apart.
        """
        columns = [floats(parameter)[..., None] for parameter in np.broadcast_arrays(*self.parameters)]
        law = self.with_parameters(*columns)
        edges = np.minimum(recording.bin_of(law.log_excess_at(_CELL_HAZARDS))[0], recording.cap)

        def chances(place: int, shift: Reals) -> Floats:
            moved = [column + shift if other == place else column for other, column in enumerate(columns)]
            return -np.diff(np.exp(-self.with_parameters(*moved).cum_hazard(edges)), append=0.0)

        slopes = []
        for place, column in enumerate(columns):
            shift = _DIFFERENCE * (np.abs(column) if place == 0 else 1.0)
            slopes.append((chances(place, shift) - chances(place, -shift)) / (2 * shift))
        own = chances(0, 0.0)
        scaled = np.stack(slopes, axis=-2) / np.sqrt(np.where(own > 1e-13, own, np.inf))[..., None, :]
        return floats(scaled @ scaled.swapaxes(-1, -2))

    def observed_information(self, data: Observed) -> Floats | None:
        """The log-likelihood's curvature at this law, if it has a formula. Otherwise it is found numerically."""
        return None

    def bias(self) -> tuple[Reals, ...]:
        """n times the bias of the estimated parameters. Only a model with several needs to give it."""
        return (0.0,) * len(self.parameters)

"""Pareto's law cut off at a known upper bound (Aban, Meerschaert and Panorska 2006)."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from planner.base.arrays import Floats, Reals, floats
from planner.base.errors import InputError
from planner.models.law import log_integral
from planner.models.model import ModelFacts, TailModel
from planner.models.recording import Observed


@dataclass(frozen=True)
class Bounded(TailModel):
    KEY, LABEL, OWN_KEYS = "bounded", "Bounded Pareto", ("upper",)
    IS_BOUNDED = True
    IF_DEGENERATE = "do not thin out towards the upper bound, so the index is not above 0. Raise the scale."

    upper: float = math.log(1000)  # the bound, as an excess

    @classmethod
    def of(cls, population: ModelFacts) -> Self:
        if population.upper is None:
            raise InputError("is missing, and a bounded tail needs it. Give the largest possible value.", ("upper",))
        return cls(upper=population.log_excess_of("upper"))

    def at(self, index: Reals) -> Self:
        """Nearer to zero the law hardly changes, and its formulas cancel."""
        return super().at(np.maximum(index, 1e-7) if np.ndim(index) else max(float(index), 1e-7))

    def _log_mass(self, power: Reals, start: Reals) -> Floats:
        """ln ∫e^(power·y)dy from an excess to the bound."""
        return floats(power * start + log_integral(power, np.maximum(self.upper - start, 0.0)))

    def cum_hazard(self, log_excess: Reals) -> Floats:
        inside = np.minimum(log_excess, self.upper)
        hazard = self._log_mass(-self.index, 0.0) - self._log_mass(-self.index, inside)
        return floats(np.where(inside < self.upper, hazard, np.inf))

    def log_excess_at(self, hazard: Reals) -> Floats:
        whole = self.index * self.upper
        log_survival = np.logaddexp(np.log(-np.expm1(-whole)) - hazard, -whole)
        return floats(-log_survival / self.index)

    def log_mean_beyond(self, hazard: Reals) -> Floats:
        start = np.minimum(self.log_excess_at(hazard), self.upper * (1 - 1e-12))
        return self._log_mass(1 - self.index, start) - self._log_mass(-self.index, start)

    def gini(self) -> Floats:
        # E[the smaller of two] = 2∫x·density·survival, and the survival is a difference of two powers.
        floor = np.exp(-self.index * self.upper)
        both = np.exp(self._log_mass(1 - 2 * self.index, 0.0)) - floor * np.exp(self._log_mass(1 - self.index, 0.0))
        return floats(1 - 2 * both / (1 - floor) / np.exp(self._log_mass(1 - self.index, 0.0)))

    def log_density(self, log_excess: Floats) -> Floats:
        return floats(-self.index * log_excess - self._log_mass(-self.index, 0.0))

    def log_terms(self, data: Observed) -> Floats:
        """A value that is capped at the bound is exactly the bound."""
        if data.high is not None:
            data = replace(data, high=np.where(data.low >= self.upper - 1e-9, data.low, data.high))
        return super().log_terms(data)

    @property
    def is_degenerate(self) -> NDArray[np.bool_]:
        return floats(self.index * self.upper) < 0.012

    def plausible(self, covariance: Floats, normals: Floats) -> Self:
        """The estimate is near normal where the bound bites, and near Gamma where it does not: hence the skew."""
        se, z = math.sqrt(covariance.item()), normals[0]
        skew = -np.expm1(-((self.index * self.upper / 4) ** 2)) * se / self.index / 3
        return self.at(np.maximum(self.index + se * (z + skew * (z * z - 1)), 1e-9))

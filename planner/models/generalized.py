"""The generalized Pareto law: P(X > x) = (1 + ξ(x − scale)/σ)^(−1/ξ), whose far tail has the index 1/ξ."""

import math
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np
from numpy.typing import NDArray
from scipy import special

from planner.base.arrays import Floats, Reals, floats
from planner.models.generalized_fit import fit_intervals, fit_points
from planner.models.law import log_integral
from planner.models.model import ModelFacts, TailModel
from planner.models.recording import EXACT, Observed, Recording

_LARGEST_POWER = 600.0  # e to this is still a float
_LARGEST_XI = 50.0  # past this a fit has run off towards a spike on values that equal the scale
_LOWEST_REGULAR_XI = -0.4  # the usual errors hold above −0.5 (Smith 1985)


@dataclass(frozen=True)
class Generalized(TailModel):
    """`local_index` is scale/σ, the slope of the log survival at the scale. Without it the law is strict Pareto.

    A fitted ξ may be negative, and `index` is then negative too: such a tail ends, and is not heavy.
    """

    KEY, LABEL, OWN_KEYS = "generalized", "Generalized Pareto", ("local_index",)
    PARAMETERS: ClassVar = {"xi": "Shape ξ", "sigma": "Spread σ"}
    HAS_LOCAL_INDEX = True
    FEWEST_VALUES = 10
    IF_DEGENERATE = "are too often tied for this law. Give the step that they are rounded to, or choose another scale."

    local_index: Reals | None = None

    @classmethod
    def of(cls, population: ModelFacts) -> Self:
        return cls(local_index=population.local_index)

    @property
    def xi(self) -> Reals:
        return 1 / self.index

    @property
    def sigma(self) -> Reals:
        """The spread σ, in units of the scale."""
        return 1 / (self.index if self.local_index is None else self.local_index)

    @property
    def parameters(self) -> tuple[Reals, ...]:
        return self.xi, np.log(self.sigma)

    def with_parameters(self, *parameters: Reals) -> Self:
        xi, log_sigma = parameters
        nonzero_xi = np.where(np.abs(xi) < 1e-12, 1e-12, xi)
        return replace(self, index=1 / nonzero_xi, local_index=np.exp(-np.minimum(np.maximum(log_sigma, -200), 200)))

    def stated(self, scale: float) -> tuple[Reals, ...]:
        return self.xi, self.sigma * scale

    @property
    def is_degenerate(self) -> NDArray[np.bool_]:
        return floats(self.xi) > _LARGEST_XI

    @property
    def is_regular(self) -> bool:
        return bool(self.xi > _LOWEST_REGULAR_XI)

    def plausible(self, covariance: Floats, normals: Floats) -> Self:
        """The errors of ln(1 + ξ) and ln σ hardly depend on the truth, so these are taken as normal, less bias."""
        xi, log_sigma = map(float, self.parameters)
        width = max(1 + xi, 0.5)
        error, log_sigma_error = np.sqrt(np.diag(covariance)) / (width, 1.0)
        xi_bias, log_sigma_bias = (error**2 * bias for bias in Generalized(1 / max(xi, 0.01)).bias())
        shift = np.minimum(error * normals[0] + error**2 / 2 - xi_bias / width, 5.0)
        spread = log_sigma_error * normals[1] - log_sigma_bias
        return self.with_parameters(xi + width * np.expm1(shift), log_sigma + spread)

    def index_moments(self, covariance: Floats) -> tuple[float, float]:
        """The moments of the Gamma prior for 1/ξ under which ξ has its estimate's mean and variance, given ξ > 0."""
        xi, se = float(self.xi), math.sqrt(covariance[0, 0])
        z = xi / se
        lift = math.exp(-z * z / 2) / math.sqrt(math.tau) / float(special.ndtr(z))
        mean, variance = xi + se * lift, se**2 * (1 - lift * (z + lift))
        shape = 2 + mean**2 / variance
        rate = mean * (shape - 1)
        return shape / rate, shape / rate**2

    def cum_hazard(self, log_excess: Reals) -> Floats:
        near = np.minimum(log_excess, _LARGEST_POWER / 2)
        stretch = self.xi * np.expm1(near) / self.sigma
        hazard = (np.log1p(np.maximum(stretch, -1 + 1e-16)) + (log_excess - near)) * self.index
        return floats(np.where(stretch > -1, hazard, np.inf))

    def log_excess_at(self, hazard: Reals) -> Floats:
        power = self.xi * hazard
        near = np.minimum(power, _LARGEST_POWER / 2)
        rise = self.sigma * hazard * special.exprel(near)
        return floats(np.log1p(np.maximum(rise, -0.999)) + (power - near))

    def log_mean_beyond(self, hazard: Reals) -> Floats:
        # The mean excess over a quantile is σ·e^(ξ·hazard)/(1 − ξ).
        log_mean_excess = np.log(self.sigma) + self.xi * hazard + log_integral(self.xi - 1, np.inf)
        return floats(np.logaddexp(self.log_excess_at(hazard), log_mean_excess))

    def log_layer_mean(self, start: Reals, end: Reals) -> Floats:
        first = np.minimum(self.cum_hazard(start), 1e6)
        width = np.maximum(self.cum_hazard(end) - first, 0.0)
        return floats(np.log(self.sigma) + (self.xi - 1) * first + log_integral(self.xi - 1, width))

    def gini(self) -> Floats:
        mean_of_smaller = 1 + self.sigma / (2 - np.minimum(self.xi, 1.0))
        return floats(1 - mean_of_smaller * np.exp(-self.log_mean_beyond(0.0)))

    def log_density(self, log_excess: Floats) -> Floats:
        hazard = self.cum_hazard(log_excess)
        inside = log_excess - np.log(self.sigma) - (1 + self.xi) * np.minimum(hazard, 1e100)
        return floats(np.where(np.isfinite(hazard), inside, -np.inf))

    def fit(self, data: Observed) -> Self:
        xi, sigma = fit_points(data)
        log_sigma = np.log(sigma)
        if data.high is not None and ((data.low < data.high) & np.isfinite(data.high)).any():
            xi, log_sigma = fit_intervals(lambda *at: self._interval_likelihood(data, *at), xi, log_sigma)
        return self.with_parameters(xi, log_sigma)

    def _interval_likelihood(self, data: Observed, xi: Floats, log_sigma: Floats) -> Floats:
        """A value beyond the law's end costs much, but not so much that differences are lost."""
        return data.total(np.maximum(self.with_parameters(xi, log_sigma).log_terms(data), -1e4))

    def information(self, recording: Recording = EXACT) -> Floats:
        """One value's information on (ξ, ln σ). Exact values have Smith's (1984) formula."""
        if not recording.is_exact:
            return super().information(recording)
        xi = floats(np.maximum(self.xi, _LOWEST_REGULAR_XI))
        cross = 1 / ((1 + xi) * (1 + 2 * xi))
        return np.stack([np.stack([2 * cross, cross], -1), np.stack([cross, 1 / (1 + 2 * xi)], -1)], -2)

    def bias(self) -> tuple[Reals, ...]:
        """n times the bias, from Giles, Feng and Godwin (2016), with σ's turned into that of ln σ."""
        xi = self.xi
        return -(1 + xi) * (3 + xi) / (1 + 3 * xi), (3 + 5 * xi + 4 * xi**2) / (1 + 3 * xi) - (1 + xi)

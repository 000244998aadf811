"""The exact law of a target at the fitted Pareto index, when nothing else but the scale is estimated."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from planner.analyses.numerics import EXPONENTIAL_REACH, gamma_range
from planner.analyses.pareto_fit import FittedEstimator
from planner.base.arrays import Floats, Reals, floats, gauss_rule
from planner.base.gamma_law import gamma_cdf, gamma_pdf, gamma_sf
from planner.targets.quantile import Quantile
from planner.targets.target import Invertible, Tail


@dataclass(frozen=True)
class ExactPlugIn(FittedEstimator[Invertible]):
    """The estimate rises with the pivot G = θS, so each chance is one of the Gamma law."""

    TARGET = Invertible
    METHODS = {"miss": ("ml", "bayes"), "squared": ("ml", "bayes"), "log-squared": ("ml",)}
    log_squared_error_degree = -2

    def suits(self, loss: str) -> bool:
        has_formula = {"log-squared": self.target.IS_LOG_LINEAR, "squared": self._is_at_most_one, "miss": True}
        has_other_errors = bool(self.estimated_facts or self.census_size or self.target.reaches_body(self.population))
        return self.population.is_plain_pareto and not has_other_errors and has_formula[loss]

    @property
    def _is_at_most_one(self) -> bool:
        return self.target.UNIT in ("fraction", "share")

    @property
    def improves_with_index(self) -> bool:
        return self.target.IS_LOG_LINEAR and self.benchmark is None

    @property
    def least_size_for_variance(self) -> int:
        return 1 if self.target.IS_LOG_LINEAR else self.least_size

    def _pivot_for(self, log_estimate: Floats, index: Floats, n: int) -> Floats:
        xi = self.target.xi_at(log_estimate, self._facts)
        return floats(index * (self.numerator(n, self.degrees_of_freedom(n)) * xi - self.offset))

    def _log_estimate_at(self, pivots: Floats, index: Floats, n: int) -> Floats:
        fitted = self.numerator(n, self.degrees_of_freedom(n)) / np.maximum(self.offset + pivots / index, 1e-200)
        return self.log_truth(fitted)

    @cached_property
    def _facts(self) -> Tail:
        return Tail.of(self.population, self.population.tail_model)

    @cached_property
    def _hazard(self) -> float:
        assert isinstance(self.target, Quantile)
        return -math.log(self.target.exceedance(self._facts))

    def log_ratio_cdf(self, bounds: Floats, values: Floats, n: int) -> Floats:
        m, bound = self.degrees_of_freedom(n), self.log_truth(values) + bounds
        if self._is_at_most_one:
            return np.where(bound >= 0, 1.0, gamma_cdf(m, self._pivot_for(np.minimum(bound, 0.0), values, n)))
        reach = self._pivot_for(bound, values, n)
        if self.scale_known or self.target.UNIT != "amount":
            return gamma_cdf(m, reach)
        # The minimum adds E/(nθ) to the log, with E ~ Exp(1). Take away the chance that G stays within reach but E
        # carries the estimate over. The window is the narrower of G's own range and the stretch that E can bridge,
        # so few nodes are needed at any n.
        (low, high), rate = gamma_range(m), n * values
        start = np.maximum(self._pivot_for(bound - EXPONENTIAL_REACH / rate, values, n), low)
        pivots, weights = gauss_rule(start, np.minimum(reach, high), 32)
        gap = rate[..., None] * (bound[..., None] - self._log_estimate_at(pivots, values[..., None], n))
        carried: Floats = (weights * gamma_pdf(m, pivots) * np.exp(-np.maximum(gap, 0))).sum(axis=-1)
        return gamma_cdf(m, reach) - carried

    def squared_error(self, values: Reals, n: int) -> Floats:
        """The mean squared error, by quadrature up to the pivot from which the estimate is 1."""
        m, index = self.degrees_of_freedom(n), floats(values)
        (low, high), truth = gamma_range(m), np.exp(self.log_truth(index))
        last = self._pivot_for(floats(0.0), index, n)
        pivots, weights = gauss_rule(low, np.minimum(last, high), 40)
        errors = np.exp(self._log_estimate_at(pivots, index[..., None], n)) - truth[..., None]
        below: Floats = (weights * gamma_pdf(m, pivots) * errors**2).sum(axis=-1)
        return floats(below + gamma_sf(m, last) * (1 - truth) ** 2)

    def log_squared_error(self, values: Reals, n: int) -> Reals:
        hazard = self._hazard
        factor = hazard**2 / n if self.scale_known else (2 - 2 * hazard + n * hazard**2) / n**2
        return factor / values**2

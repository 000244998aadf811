"""Tests of the index against a value."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
from scipy import special

from planner.analyses.analysis import Asymptotic, Test
from planner.analyses.line_sampling import LineSampler
from planner.analyses.numerics import around
from planner.analyses.samples import Populations
from planner.base.arrays import Floats, floats
from planner.base.gamma_law import gamma_cdf, gamma_quantile
from planner.targets.hypotheses import IndexTest


@dataclass(frozen=True)
class OneGroupTest(Test[IndexTest], ABC):
    TARGET = IndexTest
    METHODS = {"type-ii": ("exact",)}

    @abstractmethod
    def _chance_below(self, estimate: float, se: float) -> float:
        """Under the null hypothesis, of a lower estimate from as many values as give that standard error."""

    def p_value(self, estimate: float, se: float) -> float:
        below = self._chance_below(estimate, se)
        return {"less": below, "greater": 1 - below}.get(self.target.alternative, 2 * min(below, 1 - below))


@dataclass(frozen=True)
class ChiSquaredTest(OneGroupTest):
    """Under the null hypothesis θ₀S follows Gamma(m, 1). It is large when the index is low."""

    def _chance_below(self, estimate: float, se: float) -> float:
        n = (estimate / se) ** 2
        return 1 - float(gamma_cdf(max(n - self.spent_on_scale, 1), n * self.target.null / estimate))

    def chance_of_keeping_null(self, values: Floats, n: int) -> Floats:
        (too_low, too_high), m, shift = (
            self.target.rejection_chances(),
            self.degrees_of_freedom(n),
            values / self.target.null,
        )
        kept = gamma_cdf(m, gamma_quantile(m, 1 - too_low) * shift) if too_low else np.ones_like(values)
        return kept - (gamma_cdf(m, gamma_quantile(m, too_high) * shift) if too_high else 0.0)

    def breakpoints(self, n: int) -> Floats:
        return around(self.target.null, self.degrees_of_freedom(n))

    def keeps_null(self, populations: Populations, n: int) -> np.ndarray:
        samples, (too_low, too_high) = populations.draw(n, self.scale_known), self.target.rejection_chances()
        below = floats(special.gammainc(np.maximum(samples.degrees_of_freedom, 1), self.target.null * samples.log_sum))
        return (below >= too_high) & (below <= 1 - too_low)


@dataclass(frozen=True)
class FittedIndexTest(Asymptotic[IndexTest], OneGroupTest):
    """Under any other model, it rejects an estimate that lies in a tail of its law under the null hypothesis."""

    def _chance_below(self, estimate: float, se: float) -> float:
        law, scores = self._sampling_law, np.linspace(8, -8, 321)
        n = max(float(law.relative_error(estimate) * estimate / se) ** 2 - self.spent_on_scale, 1)
        return float(special.ndtr(np.interp(1 / estimate, law.xi(self.target.null, n, scores), scores)))

    def _kept_range(self, n: int) -> tuple[float, float]:
        """Of the estimate of 1/index."""
        too_low, too_high = self.target.rejection_chances()
        law, null, m = self._sampling_law, self.target.null, self.degrees_of_freedom(n)
        least = float(law.xi(null, m, -special.ndtri(too_high))) if too_high else -np.inf
        return least, float(law.xi(null, m, special.ndtri(too_low))) if too_low else np.inf

    def chance_of_keeping_null(self, values: Floats, n: int) -> Floats:
        (least, most), law, m = self._kept_range(n), self._sampling_law, self.degrees_of_freedom(n)
        errors = LineSampler(lambda scores: values * law.xi(values, m, scores[0]) - 1, 1)
        below_most = errors.cdf(values * most - 1) if most < np.inf else np.ones_like(values)
        return below_most - (errors.cdf(values * least - 1) if least > -np.inf else 0.0)

    def breakpoints(self, n: int) -> Floats:
        return around(self.target.null, n / float(self._sampling_law.relative_error(self.target.null)) ** 2)

    def keeps_null(self, populations: Populations, n: int) -> np.ndarray:
        (least, most), xi = self._kept_range(n), 1 / floats(populations.draw(n, self.scale_known).fitted.index)
        return (xi >= least) & (xi <= most)

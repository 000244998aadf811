"""The risk's distribution under several experts' priors."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from planner.base.arrays import Floats, Reals, floats
from planner.risk.distribution import RiskDistribution
from planner.risk.numerical import polished_quantile

_LEVELS = floats([0, *special.ndtr(np.linspace(-4, 4, 81)), 1])


@dataclass(frozen=True)
class PooledRisk(RiskDistribution):
    parts: tuple[tuple[float, RiskDistribution], ...]

    @property
    def mean(self) -> float:
        return sum(weight * part.mean for weight, part in self.parts)

    def pdf(self, risks: Reals) -> Floats:
        return floats(sum(weight * part.pdf(risks) for weight, part in self.parts))

    def cdf(self, risk: float) -> float:
        return sum(weight * part.cdf(risk) for weight, part in self.parts)

    def quantile(self, probability: float) -> float:
        return polished_quantile(self, probability, self.sketch_quantiles)

    def sketch_cdf(self, risks: Floats) -> Floats:
        return floats(sum(weight * part.sketch_cdf(risks) for weight, part in self.parts))

    @cached_property
    def _ladder(self) -> tuple[Floats, Floats]:
        """The pooled distribution function at every part's quantiles, and just before them, where it may jump."""
        rungs = [np.maximum.accumulate(part.sketch_quantiles(_LEVELS.tolist())) for _, part in self.parts]
        risks = np.unique(np.concatenate([*rungs, [own[0] * (1 - 1e-12) for own in rungs]]))
        pairs = zip(self.parts, rungs, strict=True)
        return floats(sum(weight * np.interp(risks, own, _LEVELS, left=0.0) for (weight, _), own in pairs)), risks

    def sketch_quantiles(self, probabilities: Sequence[float]) -> Floats:
        return floats(np.interp(floats(probabilities) * (1 - 1e-14), *self._ladder))

"""The distribution of factor·parameter^power, for any prior."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from planner.base.arrays import Floats, Reals, floats
from planner.priors.law import Law, raised
from planner.risk.distribution import RiskDistribution


@dataclass(frozen=True)
class PowerRisk(RiskDistribution):
    factor: float
    power: int
    law: Law

    def _parameter(self, risks: Reals) -> Floats:
        return floats(np.clip(risks, 1e-150 * self.factor, 1e150 * self.factor) / self.factor) ** (1 / self.power)

    @property
    def mean(self) -> float:
        return self.factor * self.law.moment(self.power)

    @property
    def mode(self) -> float:
        return self.factor * raised(self.law.peak(self.power), self.power)

    def pdf(self, risks: Reals) -> Floats:
        parameter = self._parameter(risks)
        slope = parameter / abs(self.power) / np.where(floats(risks) > 0, risks, np.inf)
        return self.law.pdf(parameter) * slope

    def cdf(self, risk: float) -> float:
        return float(self.sketch_cdf(floats(risk)))

    def quantile(self, probability: float) -> float:
        return self.factor * raised(prior_quantile(self.law, probability, self.power < 0), self.power)

    def sketch_cdf(self, risks: Floats) -> Floats:
        below = self.law.cdf(self._parameter(risks))
        return below if self.power > 0 else 1 - below


@lru_cache(maxsize=256)  # a pool's quantile takes a root search, and every n asks for the same one
def prior_quantile(law: Law, probability: float, falling: bool) -> float:
    """The parameter at which a risk that only rises, or only falls, has this quantile."""
    # A falling risk turns the quantiles round; the nudge takes the far end of a gap between experts.
    return law.quantile(min((1 - probability) * (1 + 1e-13) + 4e-16, 1 - 1e-16) if falling else probability)

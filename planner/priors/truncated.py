"""A law cut off below a value."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from scipy import special

from planner.base.arrays import Floats, Reals, floats, gauss_rule
from planner.base.formatting import stated
from planner.priors.law import Law
from planner.priors.pooled import MixtureLaw


@dataclass(frozen=True)
class TruncatedLaw(Law):
    whole: Law  # with no point masses
    bound: float

    @cached_property
    def _lost(self) -> float:
        return float(self.whole.cdf(self.bound))

    def pdf(self, x: Reals) -> Floats:
        return floats(np.where(x >= self.bound, self.whole.pdf(x), 0.0) / (1 - self._lost))

    def cdf(self, x: Reals) -> Floats:
        return np.maximum(self.whole.cdf(x) - self._lost, 0.0) / (1 - self._lost)

    def quantile(self, probability: float) -> float:
        return max(self.whole.quantile(min(self._lost + probability * (1 - self._lost), 1 - 1e-16)), self.bound)

    @cached_property
    def _rule(self) -> tuple[Floats, Floats]:
        """Values and their masses, on panels between quantiles."""
        edges = np.log(sorted([self.bound, *self.corners, *map(self.quantile, special.ndtr(np.arange(-7, 8.5, 0.5)))]))
        logs, widths = (part.ravel() for part in gauss_rule(edges[:-1], edges[1:], 10))
        masses = widths * np.exp(logs) * self.whole.pdf(np.exp(logs))
        return np.exp(logs), masses / masses.sum()

    def moment(self, power: int) -> float:
        values, masses = self._rule
        return float(masses @ values**power)

    def peak(self, power: int) -> float:
        return max(self.whole.peak(power), self.bound)

    @property
    def corners(self) -> tuple[float, ...]:
        return tuple(value for value in self.whole.corners if value > self.bound)

    def describe(self) -> str:
        return f"{self.whole.describe()} above {stated(self.bound)}"


@lru_cache(maxsize=64)
def cut_off(law: Law, bound: float) -> Law:
    """The law given a value above the bound, which must have some chance."""
    kept: list[tuple[float, Law]] = []
    for weight, part in law.parts:
        lost = float(part.cdf(bound))
        if lost < 1 - 1e-12:
            kept.append((weight * (1 - lost), TruncatedLaw(part, bound) if lost else part))
    total = sum(weight for weight, _ in kept)
    return kept[0][1] if len(kept) == 1 else MixtureLaw(tuple((weight / total, part) for weight, part in kept))

"""Goals on a level far out in the tail, which people name in three ways."""

import math
from abc import abstractmethod
from typing import Annotated

import numpy as np

from planner.base.arrays import Floats, gauss_rule
from planner.base.errors import InputError
from planner.base.formatting import percent, stated, stated_percent
from planner.base.gamma_law import gamma_cdf, gamma_pdf
from planner.base.inputs import Choice, Number, Share
from planner.goals.goal import Goal, Tolerance
from planner.goals.numerics import EXPONENTIAL_REACH, gamma_range

MEANINGS = {
    "tail": "A quantile of the tail",
    "population": "A quantile of the whole population",
    "return-period": "The 1-in-T-year loss",
}
_KEYS = {
    "tail": ("probability",),
    "population": ("probability", "tail_share"),
    "return-period": ("return_period", "events_per_year"),
}
TailShare = Annotated[float, Share("Tail share", "The share of the whole population at or above the scale.", "]")]


class TailLevelGoal(Goal):
    meaning: Annotated[str, Choice("Beyond", "Which level the shortfall starts at.", MEANINGS)] = "tail"
    probability: Annotated[float, Share("Quantile level", "The share of values that lie below the quantile.")] = 0.995
    tail_share: TailShare = 0.05
    return_period: Annotated[
        float, Number("Return period T, in years", "The loss is exceeded on average once in this many years.")
    ] = 200.0
    events_per_year: Annotated[
        float, Number("Tail events a year", "The average number of losses a year at or above the scale.")
    ] = 20.0
    tolerance: Tolerance = 0.2

    def own_keys(self) -> tuple[str, ...]:
        scale = ("scale_known",) if self.method == "ml" else ()
        return ("meaning", *_KEYS[self.meaning], *scale, *self.tolerance_key())

    @property
    def exceedance(self) -> float:
        """The share of the tail beyond the level."""
        if self.meaning == "return-period":
            return 1 / (self.return_period * self.events_per_year)
        return (1 - self.probability) / (self.tail_share if self.meaning == "population" else 1)

    @property
    def depth(self) -> float:
        """L = −ln(exceedance)."""
        return -math.log(self.exceedance)

    def complete(self) -> None:
        key = _KEYS[self.meaning][0]
        if self.exceedance > 1 - 1e-9:
            least = {
                "tail": "0",
                "population": f"{percent(1 - self.tail_share, 6)}, where the tail starts",
                "return-period": f"{stated(1 / self.events_per_year)} years, the time between tail events",
            }
            raise InputError(f"must be clearly above {least[self.meaning]}.", (key,))
        if self.exceedance < 1e-15:
            raise InputError("is further out than one in 10¹⁵ of the tail. Lower it.", (key,))

    def level_name(self) -> str:
        if self.meaning == "return-period":
            return f"the 1-in-{stated(self.return_period)}-year loss"
        whole = "the whole population" if self.meaning == "population" else "the tail"
        return f"the {stated_percent(self.probability)} quantile of {whole}"

    def level_remarks(self) -> tuple[str, ...]:
        if self.meaning == "tail":
            return ()
        given = (
            f"a tail share of {stated_percent(self.tail_share)}"
            if self.meaning == "population"
            else f"{stated(self.events_per_year)} tail events a year"
        )
        level = percent(1 - self.exceedance, 6)
        return (f"With {given}, taken as known, {self.level_name()} is the {level} quantile of the tail.",)

    @abstractmethod
    def log_level(self, inverse_index: Floats) -> Floats:
        """ln(target / scale) at 1/θ, which rises with 1/θ."""

    @abstractmethod
    def inverse_index_at(self, log_level: Floats) -> Floats:
        """The inverse of `log_level`."""

    def ml_miss(self, index: Floats, n: int) -> Floats:
        truth = self.log_level(1 / index)
        under = self._ml_cdf(truth + math.log1p(-self.tolerance), index, n)
        return under + 1 - self._ml_cdf(truth + math.log1p(self.tolerance), index, n)

    def _ml_cdf(self, bound: Floats, index: Floats, n: int) -> Floats:
        """P(E/(nθ) + log_level(G/(nθ)) ≤ bound), where E ~ Exp(1) is the minimum's error if the scale is estimated."""
        m, rate = self.freedom(n), n * index
        reach = rate * self.inverse_index_at(bound)
        if self.scale_known:
            return gamma_cdf(m, reach)
        # Take away the chance that G stays within reach but E carries the estimate over. The window is the
        # narrower of G's own range and the stretch that E can bridge, so few nodes are needed at any n.
        low, high = gamma_range(m)
        start = np.maximum(rate * self.inverse_index_at(bound - EXPONENTIAL_REACH / rate), low)
        pivots, weights = gauss_rule(start, np.minimum(reach, high), 32)
        gap = rate[..., None] * (bound[..., None] - self.log_level(pivots / rate[..., None]))
        carried: Floats = (weights * gamma_pdf(m, pivots) * np.exp(-np.maximum(gap, 0))).sum(axis=-1)
        return gamma_cdf(m, reach) - carried

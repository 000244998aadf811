"""Expected shortfall: the mean of the values beyond a quantile."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from planner.base.arrays import Floats, floats
from planner.targets.level import TailLevel
from planner.targets.target import Tail


@dataclass(frozen=True)
class Shortfall(TailLevel):
    KEY = "shortfall"
    LOSSES = ("miss", "type-ii")
    FIELDS = ("wealth", "claims")

    @property
    def needs_mean(self) -> bool:
        return True

    def log_value(self, tail: Tail) -> Floats:
        return floats(np.log(tail.scale) + tail.law.log_mean_beyond(self.hazard(tail)))

    def xi_at(self, log_value: Floats, tail: Tail) -> Floats:
        # With w = L(1 − ξ) the equation is w + ln w = L + ln L − ln(value/scale), which Wright's omega function
        # solves (Corless and Jeffrey 2002).
        hazard = self.hazard(tail)
        return floats(1 - special.wrightomega(hazard + np.log(hazard) - log_value + np.log(tail.scale)) / hazard)

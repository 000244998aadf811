"""A quantile, or value at risk."""

from dataclasses import dataclass

import numpy as np

from planner.base.arrays import Floats, floats
from planner.targets.level import MEANINGS, TailLevel
from planner.targets.target import Tail


@dataclass(frozen=True)
class Quantile(TailLevel):
    KEY = "quantile"
    FIELDS = ("wealth", "claims", "science")
    LOSSES = ("miss", "log-squared")
    VARIANTS = tuple({"meaning": meaning} for meaning in MEANINGS)

    def log_value(self, tail: Tail) -> Floats:
        return floats(np.log(tail.scale) + tail.law.excess_at(self.hazard(tail)))

    def xi_at(self, log_value: Floats, tail: Tail) -> Floats:
        return floats((log_value - np.log(tail.scale)) / self.hazard(tail))

"""The Gini index of the tail."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from planner.base.arrays import Floats, floats
from planner.targets.target import Invertible, Tail


@dataclass(frozen=True)
class Gini(Invertible):
    KEY = "gini"
    FIELDS = ("wealth",)
    LOSSES = ("miss", "squared")
    UNIT = "fraction"
    FIRST_LIMITS = {"squared": 0.0025}

    @property
    def needs_mean(self) -> bool:
        return True

    @property
    def is_census_figure(self) -> bool:
        return True

    def log_value(self, tail: Tail) -> Floats:
        return floats(np.log(np.maximum(tail.law.gini(), 1e-300)))

    def xi_at(self, log_value: Floats, tail: Tail) -> Floats:
        return floats(2 * special.expit(log_value))  # 2g/(1 + g)

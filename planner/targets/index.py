"""The Pareto index: the exponent less 1, or for magnitudes the b-value."""

from dataclasses import dataclass

import numpy as np

from planner.base.arrays import Floats, floats
from planner.targets.target import Quantity, Tail


@dataclass(frozen=True)
class Index(Quantity):
    KEY = "index"
    IS_THE_INDEX = True
    FIELDS = ("wealth", "claims", "science")
    LOSSES = ("squared", "miss", "length", "too-long")

    def log_value(self, tail: Tail) -> Floats:
        index = floats(tail.law.index)
        # A generalized fit with a negative ξ is lighter than any index.
        return np.log(np.where(index < 0, np.inf, np.maximum(index, 1e-300)))

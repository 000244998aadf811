"""The scale, where the tail starts, when the index is known."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from planner.base.arrays import Floats, floats
from planner.base.inputs import Number
from planner.targets.target import Quantity, Tail


@dataclass(frozen=True)
class Scale(Quantity):
    KEY = "scale"
    IS_THE_SCALE = True
    LOSSES = ("squared", "length", "miss")
    PARAMETER = "scale"
    UNIT = "amount"
    FIRST_LIMITS = {"squared": 1.0, "length": 3.0}
    FIRST_TOLERANCE = 0.02

    index: Annotated[float, Number("Known index θ", "The Pareto index, which this goal takes as known.", 1e-6)] = 2.5

    @property
    def known_index(self) -> float:
        return self.index

    def log_value(self, tail: Tail) -> Floats:
        return floats(np.log(tail.scale))

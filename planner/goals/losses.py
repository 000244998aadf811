"""How each loss's risk is named and read."""

import math
from dataclasses import dataclass

from planner.base.formatting import number, percent


@dataclass(frozen=True)
class Loss:
    label: str  # in the form's list
    measure: str  # what is shown of the risk, as a noun
    definition: str  # of the loss, for the report
    start: float  # a first limit for a new goal
    root: str = ""  # the name of the risk's square root, where that is the natural unit
    is_chance: bool = False  # the risk is a chance of failure, and people read its complement

    def shown(self, risk: float) -> float:
        """The risk as it is shown; also the reverse."""
        return 1 - risk if self.is_chance else risk

    def show(self, risk: float, digits: int = 3) -> str:
        return percent(1 - risk, digits) if self.is_chance else number(risk, digits)

    def natural(self, risk: float) -> str:
        """An aside that gives a squared risk in natural units, or nothing."""
        return f" ({self.root} {number(math.sqrt(risk))})" if self.root and math.isfinite(risk) else ""


LOSSES = {
    "squared": Loss(
        "Squared error", "mean squared error", "the squared error of the estimate", 0.05, "root-mean-square error"
    ),
    "log-squared": Loss(
        "Squared log error",
        "mean squared log error",
        "the squared error of the estimate's logarithm",
        0.05,
        "root-mean-square log error",
    ),
    "miss": Loss(
        "Within ± a percentage",
        "chance of being within",
        "1 if the estimate is off by more than the tolerance, and 0 otherwise",
        0.1,
        is_chance=True,
    ),
    "length": Loss("An interval's expected length", "expected length", "the length of the interval", 0.5),
    "too-long": Loss(
        "An interval no longer than…",
        "chance of a short enough interval",
        "1 if the interval is longer than the stated length, and 0 otherwise",
        0.1,
        is_chance=True,
    ),
    "type-ii": Loss(
        "Power", "power", "1 if the test fails to reject the null hypothesis, and 0 otherwise", 0.2, is_chance=True
    ),
}

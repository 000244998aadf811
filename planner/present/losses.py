"""How each loss's risk is named and read."""

import math
from dataclasses import dataclass

from planner.base.formatting import number, percent
from planner.goals.goal import Goal


@dataclass(frozen=True)
class LossWords:
    label: str  # in the form's list
    measure: str  # what is shown of the risk, as a noun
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


LOSS_WORDS = {
    "squared": LossWords("Squared error", "mean squared error", "root-mean-square error"),
    "log-squared": LossWords("Squared log error", "mean squared log error", "root-mean-square log error"),
    "miss": LossWords("Within ±", "chance of being within", is_chance=True),
    "length": LossWords("An interval's expected length", "expected length"),
    "too-long": LossWords("An interval no longer than…", "chance of a short enough interval", is_chance=True),
    "type-ii": LossWords("Power", "power", is_chance=True),
}


def loss_label(goal: Goal, loss: str) -> str:
    return "Change since last wave" if goal.quantity and loss == "type-ii" else LOSS_WORDS[loss].label


def loss_words(goal: Goal) -> LossWords:
    return LOSS_WORDS[goal.loss]

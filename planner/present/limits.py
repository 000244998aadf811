"""A goal's limit in the units that people type it in."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from planner.base.formatting import capitalised
from planner.base.inputs import Number, Share
from planner.goals.goal import Goal
from planner.priors.prior import tidy


@dataclass(frozen=True)
class Limit:
    kind: Number
    value: float
    to_risk: Callable[[float], float]  # gives `max_risk`


def limits_of(goal: Goal) -> dict[str, Limit]:
    """The goal's limits by name. A squared error has two, of which "root" restates the other."""
    reading = goal.loss_kind
    if reading.IS_CHANCE:
        if goal.is_test:
            kind = Share("Power", "The chance that the test finds the difference that you expect.")
        else:
            kind = Share("With probability", "The chance that the study turns out at least this precise.")
        return {"chance": Limit(kind, tidy(1 - goal.max_risk), lambda chance: tidy(1 - chance))}
    kind = Number(f"{capitalised(reading.MEASURE)} ≤", f"The largest acceptable {reading.MEASURE}.")
    limits = {"max_risk": Limit(kind, goal.max_risk, float)}
    if reading.ROOT:
        label = f"{reading.ROOT.replace('root-mean-square', 'or RMS')} ≤"
        kind = Number(label, f"The same in natural units: the {reading.ROOT}.", 1e-50, 1e50)
        limits["root"] = Limit(kind, math.sqrt(goal.max_risk), lambda root: tidy(root * root))
    return limits

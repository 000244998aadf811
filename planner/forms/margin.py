"""A "within ±" goal's width: a bare number, with its unit chosen beside it."""

import math
from dataclasses import dataclass

from planner.base.errors import InputError
from planner.base.inputs import Choice, Number
from planner.forms.items import Item
from planner.goals.goal import Goal
from planner.goals.questions import revised
from planner.present.vocabulary import Vocabulary
from planner.present.words.goals import absolute_unit, width_of
from planner.priors.prior import tidy
from planner.study.editing import with_goal
from planner.study.study import Study
from planner.targets.target import Quantity


@dataclass(frozen=True, eq=False)
class Width(Number):
    """In hundredths, 3 and 3% are the same. Otherwise a % sign is a mistake."""

    in_hundredths: bool = False


def _quantity(goal: Goal) -> Quantity:
    target = goal.as_target
    assert isinstance(target, Quantity)
    return target


def in_hundredths(goal: Goal) -> bool:
    return goal.margin is None or _quantity(goal).UNIT == "share"


def margin_items(goal: Goal, words: Vocabulary) -> list[Item]:
    is_relative, hundredths = goal.margin is None, in_hundredths(goal)
    is_shifted = words.quotes_exponent and goal.as_target.IS_THE_INDEX
    units = {
        "absolute": absolute_unit(goal, words) or "absolute",
        "relative": f"% of ({words.index} − 1)" if is_shifted else "% of the value",
    }
    how = "as a percentage of it" if is_relative else "in percentage points" if hundredths else "in its own units"
    kind = Width(
        "Within ±",
        f"How far the estimate may be from the true value, {how}.",
        low=1e-4 if hundredths else 0.0,
        high=100 if hundredths else 1e100,
        is_amount=not hundredths and _quantity(goal).UNIT == "amount",
        unit=words.unit,
        in_hundredths=hundredths,
    )
    help = "An absolute margin is added and taken away. A relative one is a percentage of the true value."
    return [
        Item(
            "width",
            kind,
            tidy(width_of(goal) * (100 if hundredths else 1)),
            caption="To within ±",
            states=("margin", "tolerance"),
        ),
        Item(
            "width_unit",
            Choice("Unit of the margin", help, units),
            "relative" if is_relative else "absolute",
            restates=True,
        ).joined(),
    ]


def with_width(goal: Goal, width: float) -> Goal:
    """`width` is of the goal's own kind: a share of the truth, or an amount."""
    return revised(goal, **{"tolerance" if goal.margin is None else "margin": tidy(width)})


def with_typed_width(goal: Goal, typed: float) -> Goal:
    return with_width(goal, typed / 100 if in_hundredths(goal) else typed)


def with_unit(study: Study, goal_index: int, unit: str) -> Study:
    """The same precision at the expected value, in the other unit."""
    goal = study.goals[goal_index]
    if (unit == "relative") == (goal.margin is None):
        return study
    if unit == "absolute":  # an amount needs a scale, which this brings
        study = with_goal(study, goal_index, revised(goal, margin=goal.tolerance))
    problem = study.problem(study.goals[goal_index])
    values = problem.risk.value_at(problem.law.quantile(0.5))
    if values is None or not 0 < float(values) < math.inf:
        raise InputError("The prior expects no finite value, so the margin cannot be converted. Revise the prior.")
    if unit == "absolute":
        return with_goal(study, goal_index, revised(goal, margin=_rounded(width_of(goal) * float(values))))
    share = min(max(width_of(goal) / float(values), 1e-5), 0.95)
    return with_goal(study, goal_index, revised(goal, tolerance=_rounded(share)))


def _rounded(width: float) -> float:
    return float(f"{width:.3g}")

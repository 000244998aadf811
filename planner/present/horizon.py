"""What is within reach, in words, where the goal is not."""

from planner.base.rounding import rounded_down
from planner.plan.horizon import horizon_of, size_at_horizon
from planner.plan.plan import GoalPlan
from planner.present.collection import duration
from planner.present.requirement import reached_width
from planner.present.vocabulary import Vocabulary


def margins_within_reach(item: GoalPlan, words: Vocabulary) -> dict[str, str]:
    """The margins by when: "today" with what is held, and "in 10 years". One that is not reached is empty."""
    design, horizon = item.design, horizon_of(item.design)
    held = rounded_down(design.recruitment.held / design.design_effect) if design.recruitment else 0
    sizes = {"today": held} | ({f"in {duration(horizon)}": size_at_horizon(design)} if horizon else {})
    return {when: reached_width(item.problem, size, words) if size else "" for when, size in sizes.items()}

"""Which of a plan's goals the report dwells on, and how their figures and tables are captioned."""

from dataclasses import replace

from planner.base.figure import Figure
from planner.plan.plan import GoalPlan, Plan
from planner.present.figures.comparison import focus_size
from planner.present.plan.answer import Answer
from planner.report.text import sentences

MOST_DRAWN, _MOST_SPELLED_OUT = 4, 3


def is_disputed(plan: Plan, said: Answer) -> bool:
    """Whether a size is given although something grave is known against it."""
    return bool(plan.size and plan.n) and any(finding.severity == "problem" for finding in said.cautions)


def drawn_places(plan: Plan) -> list[int]:
    """The places of the most demanding goals, in the study's order."""
    ranked = sorted(
        plan.goals, key=lambda item: (item.place != plan.binding, item.solution.n is not None, -(item.solution.n or 0))
    )
    return sorted(item.place for item in ranked[:MOST_DRAWN])


def caption(text: str, plan: Plan, goal_index: int) -> str:
    """Keeps a reader from taking a drawn size for the answer, or the model's risk for the simulated one."""
    item, caveat = plan.goals[goal_index], ""
    if not (plan.size or item.solution.n):
        caveat = f"There is no planned size, so n = {focus_size(plan, goal_index):,} is only an illustration."
    elif plan.adoption:
        caveat = "This is under the exact model, without the simulated departures."
    return sentences(f"Goal {goal_index + 1}." if len(plan.goals) > 1 else "", text, caveat)


def with_caveat(figure: Figure, plan: Plan, goal_index: int) -> Figure:
    return replace(figure, caption=caption(figure.caption, plan, goal_index))


def spelled_out(plan: Plan) -> tuple[GoalPlan, ...]:
    """The goals that page one states in full. An appendix has a table of all."""
    return plan.goals if len(plan.goals) <= _MOST_SPELLED_OUT else (plan.goals[plan.binding],)

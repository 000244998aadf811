"""What dragging a plot's line does to the study."""

from planner.forms.margin import with_width
from planner.present.figures.margin import drawn_per_unit
from planner.priors.prior import tidy
from planner.solver.solve import LARGEST_SIZE
from planner.study.editing import with_goal
from planner.study.study import Study


def dragged(study: Study, goal_index: int, handle: str, value: float) -> Study:
    """`handle` is "width", "limit", or a key of what is given. The value is rounded to what a hand can mean."""
    goal, rounded = study.goals[goal_index], float(f"{value:.3g}")
    if handle == "width":
        return with_goal(study, goal_index, with_width(goal, float(f"{value:.2g}") / drawn_per_unit(goal)))
    if handle == "limit":
        return study.with_value(("goals", goal_index, "max_risk"), tidy(goal.loss_kind.shown(rounded)))
    if handle in ("n", "invitations"):
        rounded = max(round(rounded), 1)
    return study.changed(given={handle: min(rounded, LARGEST_SIZE) if handle == "n" else rounded})

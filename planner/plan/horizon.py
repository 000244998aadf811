"""What a study that waits for events can reach in the years that its user can wait."""

from planner.plan.plan import Plan
from planner.plan.recruiting import size_bought
from planner.study.design import Design
from planner.study.recruitment import Given, recruitment_in_force


def horizon_of(design: Design) -> float | None:
    """The user's horizon. None unless the study waits for events, to reach margins, and no effort is given."""
    how = recruitment_in_force(design)
    if how is None or not how.events_per_year or how.states_survey or design.given:
        return None
    return how.horizon if all(goal.has_margin for goal in design.goals) else None


def size_at_horizon(design: Design) -> int:
    return size_bought(design, Given(years=horizon_of(design)))


def is_beyond_horizon(plan: Plan) -> bool:
    """A goal that no size meets is, too."""
    horizon, collection = horizon_of(plan.design), plan.collection
    return horizon is not None and (collection is None or (collection.years or 0) > horizon)

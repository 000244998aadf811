"""What the answer rests on: only what applies to this study."""

from collections.abc import Iterator

from planner.base.formatting import capitalised, number, stated
from planner.plan.plan import GoalPlan, Plan
from planner.present.requirement import is_certain


def assumptions(plan: Plan) -> tuple[str, ...]:
    model = (
        "Tail observations are independent, and follow a Pareto distribution exactly from the scale upwards "
        "(Kleiber and Kotz, 2003). They are recorded without error, rounding or capping."
    )
    adopted = ["The adopted size also allows for the departures from this model that were simulated."]
    of_goals = [found for item in plan.goals for found in _of_goal(plan, item)]
    return tuple(dict.fromkeys([model, *(adopted if plan.adoption else []), *of_goals, *_of_collection(plan)]))


def _of_goal(plan: Plan, item: GoalPlan) -> Iterator[str]:
    goal, law = item.goal, item.problem.law
    allowances = plan.design.allowances(goal)
    if goal.known_index is not None:
        yield f"In estimating the scale, the index is known to be {stated(goal.known_index)}."
    elif goal.scale_known and goal.estimates_index:
        lead = f"For {goal.subject()}, the" if len(plan.goals) > 1 else "The"
        yield f"{lead} scale is known, and fixed before the data are seen."
    elif not any("scale" in reason for reason in allowances) and not plan.adoption:
        yield (
            "Which observations belong to the tail is settled in advance. Choosing the start of the tail from the "
            "data would call for a larger sample."
        )
    for reason, factor in allowances.items():
        yield f"{capitalised(reason)} multiplies the size needed by {number(factor)}, as it did in the pilot."
    if goal.second_size(1):
        yield "The two groups are sampled independently of each other."
    if goal.method in ("wald", "moments") and "confidence" in goal.own_keys():
        yield f"The interval for {goal.subject()} is asymptotic, so its coverage is only approximately as stated."
    if not is_certain(item.problem):
        yield f"The design prior describes what is known of the {goal.PARAMETER} before the study."
    elif goal.power != 0:
        yield f"The {goal.PARAMETER} equals its assumed value. No allowance is made for doubt about it."
    yield from goal.remarks(law)


def _of_collection(plan: Plan) -> Iterator[str]:
    how = plan.design.recruitment
    if how is None or plan.collection is None:
        return
    if plan.design.design_effect != 1:
        yield "Weighting and clustering act only through the design effect, which multiplies the observations needed."
    if how.tail_share or how.response_rate:
        yield "Each invitation yields a tail observation independently of the others, with a known chance."
    if (how.response_rate or 1) < 1:
        yield "Whether a unit responds does not depend on its value. If the largest respond less, estimates are biased."
    if how.events_per_year:
        yield "Tail events arrive as a Poisson process at a known, constant rate, and their sizes do not drift."
    if how.held:
        group = ", and belong to the first group" if plan.second_size else ""
        yield f"The observations already held come from the same distribution as those still to come{group}."

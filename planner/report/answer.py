"""The answer that heads the report, for a reader who did not ask the question."""

from planner.plan.plan import Plan
from planner.present.collection import collection_sentence
from planner.present.requirement import requirement
from planner.present.sentences import given_phrase, headline, observations, outcome
from planner.report.text import sentences


def every(plan: Plan, noun: str) -> str:
    """All the goals, under this name."""
    total = len(plan.goals)
    return {1: f"the {noun}", 2: f"both {noun}s"}.get(total, f"all {total} {noun}s")


def report_headline(plan: Plan) -> str:
    return f"Sample size: {observations(plan, plan.size)}" if plan.size else headline(plan)


def short_answer(plan: Plan) -> str:
    n, several = plan.size, len(plan.goals) > 1
    goals = every(plan, "goal")
    needed = f"Meeting {goals} takes {observations(plan, plan.n)}." if plan.n else f"No sample size meets {goals}."
    if not n:
        unmet = plan.goals[plan.binding].solution.n is None and not plan.design.given
        return sentences(f"Goal {plan.binding + 1}:" * several, outcome(plan, plan.binding)) if unmet else needed
    if not plan.suffices(n):
        verdict = f"This is not enough. {needed}"
    elif several and plan.adoption:
        verdict = f"This meets {goals}."
    elif several:
        verdict = f"This meets {goals}. The most demanding is goal {plan.binding + 1}: {_binding(plan)}."
    else:
        verdict = f"At this size, {_binding(plan)}."
    return sentences(_origin(plan), verdict, collection_sentence(plan))


def _origin(plan: Plan) -> str:
    given = plan.design.given
    if given is None:
        return "The size comes from a simulation check." if plan.adoption else ""
    return f"The size is the most that the study can afford with {given_phrase(plan)}." if given.n is None else ""


def _binding(plan: Plan) -> str:
    return requirement(plan.goals[plan.binding].problem)

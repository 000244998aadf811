"""What a check's record says of each goal, as short marked lines."""

import math

from planner.base.formatting import capitalised, listing, percent, stated_percent
from planner.check.outcome import fails, misleads, worse_alone
from planner.goals.goal import Goal
from planner.plan.plan import Plan
from planner.plan.recruiting import shortage_for
from planner.present.check.wording import (
    condition,
    criterion_phrase,
    goal_level,
    short_name,
    shown,
    size_range,
    size_with_effort,
    with_error,
)
from planner.present.finding import Finding, Severity
from planner.present.pilot.plan_findings import pilot_cautions
from planner.present.vocabulary import vocabulary
from planner.present.words.obstacles import explain_infinite
from planner.study.check_record import ERRORS, CheckRecord, GoalRecord, Result
from planner.study.check_settings import takes_departures

_CLEAR_POINTS, _CLEAR_SHARE = 0.015, 0.1


def objections(plan: Plan) -> list[Finding]:
    """What the pilot holds against the model. A simulation of that model cannot answer them."""
    return [finding for finding in pilot_cautions(plan, vocabulary(plan.design)) if finding.severity == "problem"]


def goal_findings(plan: Plan, record: CheckRecord, goal_index: int) -> list[Finding]:
    found = (
        finding(plan, record, goal_index) for finding in (departure_finding, cancelling, lost_coverage, stated_finding)
    )
    return [finding for finding in found if finding]


def is_cautious(goal: Goal, item: GoalRecord) -> bool:
    """Whether the study as stated does clearly better than planned: beyond noise, and by enough to matter."""
    if item.stated.risk is None or item.verdict not in ("agrees", "differs") or math.isinf(item.planned):
        return False
    room = _CLEAR_POINTS if goal.is_chance else _CLEAR_SHARE * item.planned
    return item.planned - item.stated.risk > max(ERRORS * item.stated.se, room)


def cautious_clause(plan: Plan, record: CheckRecord) -> str:
    """For the goal that sets the size, if no other does worse than planned: "93.7% in simulation, for 90% planned"."""
    item, goal = record.goals[plan.binding], plan.goals[plan.binding].goal
    is_safe = all((other.stated.risk or 0) <= other.planned for other in record.goals if other.verdict == "differs")
    if not (is_safe and is_cautious(goal, item) and plan.suffices(item.n)):
        return ""
    return f"{shown(goal, item.stated.risk or 0)} in simulation, for {shown(goal, item.planned)} planned"


def refusal(plan: Plan, goal_index: int, n: int, result: Result) -> str:
    if result.largest_n is not None:
        return f"This needs every value of a study, so it is simulated up to n = {result.largest_n:,} only."
    return f"{capitalised(explain_infinite(plan.goals[goal_index].problem, n))}."


def stated_finding(plan: Plan, record: CheckRecord, goal_index: int) -> Finding:
    """The finding on the formulas, for the population as stated."""
    item, goal, words = record.goals[goal_index], plan.goals[goal_index].goal, vocabulary(plan.design)
    kind, result = f"check-{item.verdict}", item.stated
    if result.risk is None:
        return Finding(kind, "note", refusal(plan, goal_index, item.n, result))
    if math.isinf(item.planned):
        return Finding(
            kind, "note", f"{refusal(plan, goal_index, item.n, result)} A simulated average confirms nothing."
        )
    text = (
        f"At n = {item.n:,}, {criterion_phrase(goal, words)} is {with_error(goal, result)} in simulation "
        f"({shown(goal, item.planned)} planned)."
    )
    severity: Severity = "note"
    if item.verdict == "inconclusive":
        text += " It rests on cases too rare for a simulation to confirm."
    elif item.verdict == "differs" and result.risk > item.planned:
        severity = "problem" if fails(goal, result) and item.planned <= goal.max_risk else "caution"
        text += f" {_restoration(plan, goal, result)}".rstrip()
    elif item.verdict == "differs" or is_cautious(goal, item):
        severity = "note" if objections(plan) else "good"
        text += " The plan is cautious."
    elif not objections(plan):
        severity = "good"
    if (
        plan.goals[goal_index].problem.inflation != 1
        and takes_departures(goal)
        and result.risk + 2 * result.se < item.planned
    ):
        text += f" The allowance for choosing {words.the_scale} is ample."
    return Finding(kind, severity, text)


def departure_finding(plan: Plan, record: CheckRecord, goal_index: int) -> Finding | None:
    """The finding on all the departures together."""
    item, goal, words = record.goals[goal_index], plan.goals[goal_index].goal, vocabulary(plan.design)
    result, start = item.deciding, condition(item, record.settings, words)
    if not item.departures:
        return None
    if not takes_departures(goal):
        return Finding("check-departures", "note", "This test is simulated under its rival, with no other departure.")
    if result.risk is None:
        return Finding(
            "check-departures", "caution", f"{start}, no result. {refusal(plan, goal_index, item.n, result)}"
        )
    restoration = "" if worse_alone(item) else _restoration(plan, goal, result)
    text = (
        f"{start}, {criterion_phrase(goal, words)} at n = {item.n:,} is {with_error(goal, result)}, against "
        f"the {goal_level(goal, words)}. {restoration}"
    )
    is_lost = result.restored is not None and result.restored.status == "bias"
    is_sound = not (objections(plan) or worse_alone(item) or misleads(goal, result, record.confidence))
    severity: Severity = "problem" if is_lost else "caution" if fails(goal, result) else "good" if is_sound else "note"
    return Finding("check-departures", severity, text.strip())


def _restoration(plan: Plan, goal: Goal, result: Result) -> str:
    restored, formula_n = result.restored, plan.solution.n
    if restored is None:
        return ""
    if restored.n is None:
        if restored.status == "bias":
            return "That is bias, which no larger study mends: change the analysis or loosen the goal."
        return f"No n up to {restored.largest_tried:,} restores the goal."
    if restored.high is None:
        return f"It nears the goal at n = {restored.n:,}, but no n up to {restored.largest_tried:,} clearly meets it."
    if restored.low == formula_n:
        return "The formulas' n is still enough." if restored.high == formula_n else "That is no clear harm."
    if shortage := shortage_for(plan.design, restored.n):
        return f"It would take n = {restored.n:,}, and the population can give only {shortage.largest_n:,}."
    size = size_with_effort(plan.design, restored.n, vocabulary(plan.design))
    return f"{size} restores the goal; the 95% range of n is {size_range(restored)}."


def cancelling(plan: Plan, record: CheckRecord, goal_index: int) -> Finding | None:
    words = vocabulary(plan.design)
    names = [short_name(result.name, record.settings, words) for result in worse_alone(record.goals[goal_index])]
    if not names:
        return None
    text = f"Errors partly cancel, which is unsafe to rely on: it is worse with {listing(names, 'or')} alone."
    return Finding("check-cancels", "caution", text)


def lost_coverage(plan: Plan, record: CheckRecord, goal_index: int) -> Finding | None:
    goal = plan.goals[goal_index].goal
    lost = [
        result.coverage or 0.0
        for result in record.goals[goal_index].departures
        if misleads(goal, result, record.confidence)
    ]
    if not lost:
        return None
    harm = "the test errs more often than stated" if goal.is_test else "a short interval may well be wrong"
    interval = (
        f"a {stated_percent(record.confidence)} interval holds the truth only {percent(min(lost), 2)} of the time"
    )
    return Finding("check-misleads", "caution", f"With these departures {interval}, so {harm}.")

"""What the results of all goals come to, and the one size that would serve them all."""

from collections.abc import Sequence

from planner.goals.goal import Goal
from planner.plan.plan import Plan
from planner.study.check_record import ERRORS, VERDICTS, GoalRecord, Result

_LOST_COVERAGE = 0.03


def fails(goal: Goal, result: Result) -> bool:
    """Whether the simulated risk is clearly over the limit."""
    return result.risk is not None and not result.risk - ERRORS * result.se <= goal.max_risk


def misleads(goal: Goal, result: Result, confidence: float) -> bool:
    """A length or a power never compares the result with the truth, so it does not show lost coverage."""
    ignores_bias = goal.loss_kind.IGNORES_BIAS
    return ignores_bias and result.coverage is not None and result.coverage < confidence - _LOST_COVERAGE


def worse_alone(item: GoalRecord) -> list[Result]:
    """The departures that need clearly more on their own than all do together, where their errors partly cancel."""
    together = item.deciding.restored
    if together is None or together.n is None:
        return []
    enough = 1.01 * (together.high or together.n)
    alone = (result for result in item.departures[:-1] if result.restored)
    return [result for result in alone if result.restored and (result.restored.low or enough + 1) > enough]


def size_for_all(goals: Sequence[GoalRecord], formula_n: int) -> int | None:
    """The largest restoring size, of all departures together or of one alone, so that it rests on no cancelling.

    None if the formulas' size may well do, or if for some of them no size is clearly enough.
    """
    found = [result.restored for item in goals for result in (item.deciding, *worse_alone(item))]
    sizes = [restored.n for restored in found if restored and restored.n and restored.high]
    is_harmed = any(restored and restored.low != formula_n for restored in found)
    return max(sizes) if is_harmed and len(sizes) == len(found) else None


def outcome_of(plan: Plan, goals: Sequence[GoalRecord], proposal: int | None, confidence: float) -> str:
    verdict = min((item.verdict for item in goals), key=VERDICTS.index)
    found = [item.deciding.restored for item in goals]
    if proposal:
        return "needs-more"
    if any(restored and restored.status == "bias" for restored in found):
        return "bias"
    if plan.solution.n is None or not (goals[0].departures or any(found)):
        return verdict
    if not all(found):
        return "not-simulated"
    if any(worse_alone(item) for item in goals):
        return "cancels"
    if not all(restored and restored.high and restored.low == plan.solution.n for restored in found):
        return "beyond"
    if any(misleads(goal.goal, item.deciding, confidence) for goal, item in zip(plan.goals, goals, strict=True)):
        return "misleads"
    return "holds" if goals[0].departures else verdict

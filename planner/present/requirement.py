"""A goal's limit and criterion as clauses."""

from planner.base.formatting import stated, stated_percent
from planner.goals.goal import Goal
from planner.risk.problem import Problem


def bound_clause(goal: Goal, risk: float, digits: int = 3) -> str:
    """That the risk is no worse than `risk`, in the loss's natural reading."""
    reading, subject = goal.reading, goal.subject()
    value = reading.show(risk, digits)
    if goal.loss == "type-ii":
        return f"{subject} has a power of at least {value}"
    if goal.loss == "miss":
        tolerance = stated_percent(goal.value_at(("tolerance",)))
        return f"{subject} is estimated to within ±{tolerance} with probability at least {value}"
    if goal.loss == "length":
        return f"the interval for {subject} has an expected length of at most {value}"
    if goal.loss == "too-long":
        longest = stated(goal.value_at(("max_length",)))
        return f"the interval for {subject} is no longer than {longest} with probability at least {value}"
    return f"{subject} is estimated with a {reading.measure} of at most {value}{reading.natural(risk)}"


def criterion_clause(goal: Goal) -> str:
    if goal.criterion == "mean":
        return "on average over the prior"
    return f"with {stated_percent(goal.assurance)} assurance"


def is_certain(problem: Problem) -> bool:
    """Whether the risk is one number, so that the criterion plays no part."""
    return problem.law.is_fixed or problem.goal.power == 0


def requirement(problem: Problem, reached: float | None = None) -> str:
    """A clause with the goal's limit, or else the risk that is reached, and how surely it holds."""
    goal = problem.goal
    clause = bound_clause(goal, goal.max_risk, 6) if reached is None else bound_clause(goal, reached)
    if goal.power == 0:
        return f"{clause}, whatever the true {goal.PARAMETER}"
    if problem.law.is_fixed:
        return f"{clause} at the assumed {goal.PARAMETER}"
    if goal.criterion == "mean":
        return f"{clause}, {criterion_clause(goal)}"
    return f"there is {stated_percent(goal.assurance)} assurance that {clause}"

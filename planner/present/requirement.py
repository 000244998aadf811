"""A goal's limit and criterion as clauses."""

import math

from planner.base.formatting import number, stated, stated_percent
from planner.base.rounding import TIE
from planner.goals.goal import Goal
from planner.plan.precision import as_stated_at, is_factor, reached
from planner.present.goals import plus_or_minus, subject
from planner.present.vocabulary import GENERAL, Vocabulary
from planner.priors.prior import tidy
from planner.risk.problem import Problem
from planner.targets.change import Change


def bound_clause(goal: Goal, risk: float, words: Vocabulary = GENERAL) -> str:
    """That the risk is no worse than `risk`, in the loss's natural reading."""
    reading, about = goal.loss_kind, subject(goal, words)
    value = reading.show(risk, 9)
    if goal.is_test:
        return f"{about} has a power of at least {value}"
    if goal.has_margin:
        return f"{about} is estimated to within {plus_or_minus(goal, words)} with probability at least {value}"
    if goal.loss == "length":
        return f"the interval for {about} has an expected length of at most {value}"
    if goal.loss == "too-long":
        longest = stated(goal.max_length or 0)
        return f"the interval for {about} is no longer than {longest} with probability at least {value}"
    return f"{about} is estimated with a {reading.MEASURE} of at most {value}{reading.natural(risk)}"


def criterion_clause(goal: Goal) -> str:
    if goal.criterion == "mean":
        return "on average over the prior"
    return f"with {stated_percent(goal.assurance)} assurance"


def rounded_up_risk(risk: float, limit: float) -> float:
    """A risk to the fewest digits that keep it on its side of the limit, so that "at most" stays true."""
    if not 0 < risk < math.inf:
        return risk
    for digits in range(3, 10):
        unit = 10.0 ** (math.floor(math.log10(risk)) + 1 - digits)
        rounded = tidy(math.ceil(risk / unit * (1 - TIE)) * unit)
        if rounded <= limit or risk > limit * (1 + TIE):
            break
    return rounded


def requirement(problem: Problem, reached: float | None = None, words: Vocabulary = GENERAL) -> str:
    """A clause with the goal's limit, or else the risk that is reached, and how surely it holds."""
    goal = problem.goal
    clause = bound_clause(goal, goal.max_risk if reached is None else rounded_up_risk(reached, goal.max_risk), words)
    if isinstance(problem.risk.target, Change):
        return clause
    if problem.degree == 0:
        return f"{clause}, whatever the true {words.parameter(goal.parameter)}"
    if problem.law.is_fixed:
        return f"{clause} at the assumed {words.parameter(goal.parameter)}"
    if goal.criterion == "mean":
        return f"{clause}, {criterion_clause(goal)}"
    return f"there is {stated_percent(goal.assurance)} assurance that {clause}"


def width_phrase(problem: Problem, words: Vocabulary, width: float | None = None) -> str:
    """A width that was worked out is rounded up, so that the promise stays true: "±34.1%", "a factor of 2.31"."""
    if width and is_factor(problem):
        return f"a factor of {number(rounded_up_risk(1 + width, math.inf))}"
    return plus_or_minus(problem.goal, words, width and rounded_up_risk(width, math.inf))


def reached_width(problem: Problem, n: int, words: Vocabulary) -> str:
    """The margin that n reaches, as a factor if it is too wide for ±. It is empty if there is none."""
    problem = as_stated_at(problem, n)
    return width_phrase(problem, words, width) if (width := reached(problem, n)) else ""

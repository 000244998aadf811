"""A goal's limit and criterion as clauses, and the smallest difference that a test detects."""

import math
from collections.abc import Sequence

from planner.base.formatting import listing, number, stated, stated_percent
from planner.base.rounding import TIE
from planner.goals.goal import Goal
from planner.plan.precision import as_stated_at, is_factor, reached
from planner.present.vocabulary import GENERAL, Vocabulary
from planner.present.words.goals import plus_or_minus, subject
from planner.present.words.targets import change_phrase
from planner.priors.prior import tidy
from planner.risk.problem import Problem
from planner.study.design import Design
from planner.targets.change import Change

A_FACTOR = "a factor of "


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


def factor_phrase(factor: float) -> str:
    return A_FACTOR + number(rounded_up_risk(factor, math.inf))


def width_phrase(problem: Problem, words: Vocabulary, width: float | None = None) -> str:
    """A width that was worked out is rounded up, so that the promise stays true: "±34.1%", "a factor of 2.31"."""
    if width and is_factor(problem):
        return factor_phrase(1 + width)
    return plus_or_minus(problem.goal, words, width and rounded_up_risk(width, math.inf))


def reached_width(problem: Problem, n: int, words: Vocabulary) -> str:
    """The margin that n reaches, as a factor if it is too wide for ±. It is empty if there is none."""
    return reached_widths([(problem, n)], words)[0]


def reached_widths(studies: Sequence[tuple[Problem, int | None]], words: Vocabulary) -> list[str]:
    """Margins that stand side by side. If one must be a factor all are, so that they can be compared."""
    as_factors = any(n and is_factor(as_stated_at(problem, n)) for problem, n in studies)

    def phrase(problem: Problem, n: int) -> str:
        if as_factors and problem.goal.tolerance is not None:
            problem = problem.with_risk(problem.risk.as_factor())
        return width_phrase(problem, words, width) if (width := reached(problem, n)) else ""

    return [phrase(problem, n) if n else "" for problem, n in studies]


def briefly(width: str) -> str:
    """A margin for a table's cell: "factor 2.31"."""
    return width.replace(A_FACTOR, "factor ")


def detectable_phrase(problem: Problem, values: tuple[float, ...], words: Vocabulary, design: Design | None) -> str:
    """A noun phrase for those values of the parameter, or nothing if there are none."""
    if not values:
        return ""
    if isinstance(target := problem.risk.target, Change):
        return change_phrase(target, words, rounded_up_risk(abs(values[0]), math.inf))
    if problem.goal.parameter == "index":
        return f"{_with_article(words.parameter('index'))} of {listing([*map(words.show_index, values)], 'or')}"
    prior = design.priors.index if design else None
    if prior is None:
        return f"a ratio of {listing([number(value) for value in values], 'or')} between the indices"
    terms = prior.quantity if prior.terms != "index" or not words.quotes_exponent else prior.in_terms("exponent")
    second = prior.law.quantile(0.5) / problem.prior.quantile(0.5)  # the prior of the index is the first group's
    firsts = listing(
        [terms.show(first) for first in sorted(terms.from_index(second * ratio) for ratio in values)], "or"
    )
    name = words.the_index if prior.terms == "index" else terms.range.label
    return f"a change in {name} from {terms.show(terms.from_index(second))} to {firsts}"


def _with_article(noun: str) -> str:
    return f"{'an' if noun[0] in 'aei' else 'a'} {noun}"

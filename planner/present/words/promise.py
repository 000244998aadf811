"""The one sentence that says what a study of some size will deliver."""

import math
from dataclasses import replace

from planner.base.formatting import capitalised, percent, stated, stated_percent, with_article
from planner.plan.expected import expected
from planner.plan.plan import GoalPlan
from planner.plan.precision import as_stated_at, detectable, is_factor, reached
from planner.present.vocabulary import Vocabulary
from planner.present.words.goals import is_of_unshifted, subject
from planner.present.words.obstacles import explain_infinite
from planner.present.words.requirement import (
    detectable_phrase,
    reached_width,
    requirement,
    rounded_up_risk,
    width_phrase,
)
from planner.present.words.targets import change_phrase, claim, show_value, target_name
from planner.risk.problem import Problem
from planner.targets.change import Change
from planner.targets.hypotheses import Hypothesis
from planner.targets.target import Quantity


def expected_phrase(problem: Problem, words: Vocabulary) -> str:
    """The target's value, such as "about 26% (likely 19% to 38%)", or nothing where it has none to show."""
    found, target = expected(problem), problem.risk.target
    if found is None or not isinstance(target, Quantity) or math.isinf(found.value):
        return ""
    if is_of_unshifted(problem.goal, words):
        words = replace(words, quotes_exponent=False)
    low, high = (show_value(target, end, replace(words, unit="")) for end in (found.low, found.high))
    middle = show_value(target, found.value, words)
    if low == high:
        return f"about {middle}"
    return f"about {middle} (likely {f'above {low}' if math.isinf(found.high) else f'{low} to {high}'})"


def precision_phrase(problem: Problem, words: Vocabulary, width: float | None = None) -> str:
    """A relative precision says so."""
    shown = width_phrase(problem, words, width)
    if problem.goal.margin is not None:
        return shown
    return f"within {shown}" if is_factor(problem) else f"{shown} of its value"


def promise(
    problem: Problem, words: Vocabulary, risk: float | None = None, width: float | None = None, is_known: bool = False
) -> str:
    """What the study will deliver, by default at the goal's limit and width. If `is_known`, it quotes no value."""
    goal, target = problem.goal, problem.risk.target
    about, value = subject(goal, words), "" if is_known else expected_phrase(problem, words)
    population = problem.risk.population
    start = f"from {words.the_scale if population.scale is None else words.show_amount(population.scale, 4)} up"
    if target.IS_THE_INDEX and population.may_bend:
        about += f" {start}"
    if not goal.is_chance:
        expectation = f" The expected value is {value}." if value and not words.is_technical else ""
        return f"{capitalised(requirement(problem, risk, words))}.{expectation}"
    if isinstance(target, Change):
        event = f"of detecting {change_phrase(target, words)} in {target_name(target.of, words)} since the last wave"
    elif isinstance(target, Hypothesis):
        where = f", {start}," if population.may_bend and target.ASSUMES_THE_LAW else ""
        event = f"of showing that{where} {claim(target, words)}"
    elif goal.has_margin:
        event = (
            f"that {about}{f', {value},' if value else ''} is estimated to {precision_phrase(problem, words, width)}"
        )
    else:
        event = f"that the confidence interval for {about} is no longer than {stated(goal.max_length or 0)}"
    shown = percent(1 - (goal.max_risk if risk is None else rounded_up_risk(risk, goal.max_risk)), 9)
    chance = f"{with_article(shown)} chance {event}"
    if goal.criterion == "mean" or problem.is_certain:
        return f"{capitalised(chance)}."
    return f"At least {chance}, for {stated_percent(goal.assurance)} of the values that the prior allows."


def purchase(item: GoalPlan, n: int, words: Vocabulary) -> str:
    """What any size buys: the margin that it reaches, or else the risk or power."""
    problem, is_known = item.problem, item.today is not None
    risk = problem.summary(n)
    if math.isinf(risk) or problem.effective_size(n) < problem.least_size:
        return f"{capitalised(explain_infinite(problem, n))}."
    if item.goal.has_margin and (width := reached(stated_at := as_stated_at(problem, n), n)):
        return promise(stated_at, words, width=width, is_known=is_known)
    detected = detectable_phrase(problem, detectable(problem, n), words, item.design)
    return promise(problem, words, risk, is_known=is_known) + (
        f" At the power asked for, it detects {detected}." if detected else ""
    )


def reach_phrase(item: GoalPlan, n: int, words: Vocabulary) -> str:
    """The same in a few words: "±34%", "a power of 41%". It is empty if that size tells nothing."""
    problem, goal = item.problem, item.goal
    if goal.has_margin:
        return reached_width(problem, n, words)
    best = reached(problem, n)
    if best is None:
        return ""
    reading = goal.loss_kind
    return f"{'an' if reading.MEASURE[0] == 'e' else 'a'} {reading.MEASURE} of {reading.show(best)}"

"""What a careful reader should know of how a goal's risk was worked out."""

import math
from collections.abc import Iterator

from planner.base.formatting import capitalised, listing, number, percent, stated_percent
from planner.present.vocabulary import GENERAL, Vocabulary
from planner.present.words.obstacles import explain_infinite
from planner.present.words.targets import level_name
from planner.risk.problem import Problem
from planner.targets.hypotheses import Hypothesis
from planner.targets.level import TailLevel

WORTH_A_CAUTION = 0.01  # the chance of an infinite mean


def goal_notes(problem: Problem, words: Vocabulary = GENERAL, n: int | None = None) -> Iterator[str]:
    """Notes on the method. With a size, also the summaries of the risk there that the goal itself does not state."""
    analysis, target = problem.risk.analysis, problem.risk.target
    if facts := _facts(problem, words):
        yield f"The study estimates {facts} too." if analysis.estimated_facts else f"The plan takes {facts} as known."
    if isinstance(target, TailLevel) and target.meaning != "tail":
        level = percent(1 - float(target.exceedance(analysis.true_tail(1.0))), 6)
        yield f"Within the tail, {level_name(target, words)} is the {level} quantile."
    if 1e-4 <= (chance := problem.infinite_mean_chance) < WORTH_A_CAUTION:
        treatment = (
            "that case counts as a miss" if problem.goal.is_chance else "the error is taken given that it is not"
        )
        low = f"{'the index' if words.is_technical else words.the_index} is at most {words.show_index(1)}"
        yield f"The prior's chance is {percent(chance, 2)} that {low}, where the mean is infinite; {treatment}."
    if isinstance(target, Hypothesis):
        yield f"The test is at the {stated_percent(target.alpha)} significance level."
    if n and problem.effective_size(n) >= problem.least_size:
        yield from _other_summaries(problem, n)


def _other_summaries(problem: Problem, n: int) -> Iterator[str]:
    goal, risk = problem.goal, problem.distribution(n)
    if goal.loss == "length":
        chance = percent(problem.short_interval_chance(n), 2)
        yield f"The chance that the interval actually obtained is no longer than that is {chance}."
    if problem.is_certain or problem.lacks_mean:
        return
    if goal.criterion == "mean":
        yield f"That is an average over the prior.{_share_met(problem, n)}"
    elif goal.is_chance:
        shown = goal.loss_kind.NOUN
        yield f"Averaged over the prior, the {shown} is {percent(1 - risk.mean)}."
    elif math.isinf(risk.mean):
        yield f"{capitalised(explain_infinite(problem, n))}."


def _share_met(problem: Problem, n: int) -> str:
    share = problem.distribution(n).chance(problem.goal.max_risk)
    return f" The goal is met for {percent(share, 2)} of the tails that it allows." if 0.01 < share < 0.99 else ""


def _facts(problem: Problem, words: Vocabulary) -> str:
    population = problem.risk.population
    named = {
        "events_per_year": f"the rate ({number(population.events_per_year or 0, 4)} a year)",
        "tail_share": f"the tail share ({percent(population.tail_share or 0, 4)})",
        "mean_below": f"the mean below {words.the_scale} ({percent(population.mean_below or 0, 4)} of it)",
    }
    return listing([named[key] for key in problem.risk.target.facts() if key in named])

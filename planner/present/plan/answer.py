"""The answer as the window, the command line and the report's first page give it."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial

from planner.base.formatting import number
from planner.plan.horizon import is_beyond_horizon
from planner.plan.plan import Plan
from planner.plan.recruiting import collection_at, shortage_for
from planner.present.finding import Finding
from planner.present.pilot.today import estimate_sentences, tested_sentence
from planner.present.plan.findings import cautions
from planner.present.vocabulary import Vocabulary, vocabulary
from planner.present.words.collection import money
from planner.present.words.doubt import assumes_the_law, shape_sentence
from planner.present.words.goals import plus_or_minus
from planner.present.words.headline import chain, effort_phrase, headline
from planner.present.words.notes import goal_notes
from planner.present.words.obstacles import explain_unmet
from planner.present.words.promise import promise, purchase, reach_phrase
from planner.present.words.survey import last_wave_sentence
from planner.risk.problem import Problem
from planner.targets.target import Target

_ASIDES = {"binding": "Which matters", "single-claim": "Which loss"}
_ASIDES |= dict.fromkeys(("check-agrees", "check-holds"), "Checked")


@dataclass(frozen=True)
class Answer:
    headline: str  # what they will collect
    sentence: str  # what that will tell them
    chain: tuple[str, ...]  # from the headline down to n
    cost: str
    comparison: str  # beside what is given, what the goal would take; beside what is needed, what is in hand
    cautions: tuple[Finding, ...]  # all that is known for or against the plan
    _notes: Callable[[], Iterable[str]] = field(repr=False, compare=False)
    shape: str = ""  # the analysis and the price of doubting the law; or the chance if an assumed law fails
    today: str = ""  # the pilot's estimate of the target. The sentence then gives no other

    @property
    def notes(self) -> tuple[str, ...]:
        """How it was worked out. Some take a simulation of their own, which the window never waits for."""
        return tuple(self._notes())

    @property
    def findings(self) -> tuple[Finding, ...]:
        """What the user might act on."""
        return tuple(finding for finding in self.cautions if finding.calls_for_action)

    @property
    def asides(self) -> dict[str, str]:
        """What belongs to the answer itself, by its label."""
        return {_ASIDES[finding.kind]: finding.text for finding in self.cautions if finding.kind in _ASIDES}

    @property
    def remarks(self) -> tuple[str, ...]:
        """The rest of `cautions`."""
        rest = (finding for finding in self.cautions if not finding.calls_for_action and finding.kind not in _ASIDES)
        return tuple(finding.text for finding in rest)


def answer(plan: Plan, goal_index: int = 0) -> Answer:
    return _answer(plan, goal_index, cautions(plan))


def answers_of(plan: Plan) -> tuple[Answer, ...]:
    """One for each goal."""
    shared = cautions(plan)
    return tuple(_answer(plan, place, shared) for place in range(len(plan.goals)))


def _answer(plan: Plan, goal_index: int, found: tuple[Finding, ...]) -> Answer:
    words, collection, item = vocabulary(plan.design), plan.collection, plan.goals[goal_index]
    cost = collection.cost if collection else None
    return Answer(
        headline(plan, words, any(finding.severity == "problem" for finding in found)),
        goal_sentence(plan, goal_index, words),
        chain(plan, words),
        money(collection.how, cost) if collection and cost is not None and math.isfinite(cost) else "",
        comparison(plan, goal_index, words),
        found,
        partial(goal_notes, item.problem, words, None if plan.design.given else plan.n or item.solution.n),
        shape_sentence(item, plan.size or item.solution.n, words),
        " ".join(estimate_sentences(plan.design, item.today)) if item.today else "",
    )


def goal_sentence(plan: Plan, goal_index: int, words: Vocabulary) -> str:
    item = plan.goals[goal_index]
    if plan.design.given and plan.size:
        return _conditional(purchase(item, plan.size, words), item.problem, words)
    if item.solution.n is None:
        return explain_unmet(item.problem, words, plan.design)
    said = promise(item.problem, words, is_known=item.today is not None) + _as_a_difference(
        plan, item.problem.risk.target, words
    )
    said = _conditional(said, item.problem, words)
    is_out_of_reach = plan.size == 0 or is_beyond_horizon(plan) or (plan.n and shortage_for(plan.design, plan.n))
    joint = "," if said.startswith("If ") else ":"
    return f"The goal{joint} {said[0].lower()}{said[1:]}" if is_out_of_reach and len(plan.goals) == 1 else said


def _conditional(said: str, problem: Problem, words: Vocabulary) -> str:
    if not assumes_the_law(problem, words):
        return said
    return f"If the tail is exactly {problem.risk.population.family.name()}: {said[0].lower()}{said[1:]}"


def _as_a_difference(plan: Plan, target: Target, words: Vocabulary) -> str:
    """A margin of equivalence is kept as a factor, but thought of as a difference."""
    prior = plan.design.priors.index
    if not ((within := target.equivalence_factor) and prior):
        return ""
    index = prior.law.quantile(0.5)
    return f" At {words.show_index(index)}, that is a difference of {number(index * (within - 1), 2)}."


def comparison(plan: Plan, goal_index: int, words: Vocabulary) -> str:
    design, item = plan.design, plan.goals[goal_index]
    if design.given or (plan.n and is_beyond_horizon(plan)):
        if item.solution.n is None:
            return f"No sample size meets this goal. {explain_unmet(item.problem, words, design)}"
        if plan.n is None:
            return ""
        needed = collection_at(design, plan.n)
        priced = needed and needed.cost is not None and math.isfinite(needed.cost)
        cost = f", for {money(needed.how, needed.cost or 0)}" if needed and priced else ""
        goal = f"The goal of {plus_or_minus(item.goal, words)}" if item.goal.has_margin else "The goal"
        takes = f"{goal} takes" if len(plan.goals) == 1 else "All the goals take"
        return f"{takes} {effort_phrase(design, plan.n, words)}{cost}."
    if item.tested:
        return tested_sentence(design, goal_index)
    held = design.held
    size = math.floor(held / design.design_effect) - item.problem.seen
    reach = reach_phrase(item, size, words) if size and not (plan.adoption or item.goal.second_size(size)) else ""
    return f"The {held:,} in hand give {reach}." if reach else last_wave_sentence(plan, goal_index, words)

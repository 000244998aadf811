"""The smallest difference that a test detects, in the terms in which the user stated the prior."""

import math

from planner.base.formatting import listing, number
from planner.present.requirement import rounded_up_risk
from planner.present.targets import change_phrase
from planner.present.vocabulary import Vocabulary
from planner.risk.problem import Problem
from planner.study.design import Design
from planner.targets.change import Change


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

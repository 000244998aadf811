"""Step 2: the prior, or one expert's part of it."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from planner.base.errors import KeyPath
from planner.base.inputs import Choice, Number
from planner.forms import groups
from planner.forms.items import Item, Section, Values, choice, item_of
from planner.forms.terms import (
    GOALS_SHARE,
    chosen_terms,
    in_field_terms,
    terms_options,
    with_terms,
    without_idle_facts,
)
from planner.present import goals
from planner.present.priors import belief_sentence, heavy_tail_chances
from planner.present.promise import expected_phrase
from planner.present.vocabulary import Vocabulary, heading_word, vocabulary
from planner.priors.elicited import Elicited
from planner.priors.families import SINGLE_FAMILIES
from planner.priors.mixture import FAMILIES, Mixture, in_family
from planner.priors.prior import Prior, tidy
from planner.study.study import Study
from planner.targets.top_share import TopShare

_WAY_HELP = "How you state your belief. Changing this keeps the same prior; chips come as near to it as they can."
_OPENINGS = {"mean": "mean", "low": "between", "mode": "most likely", "value": "value"}  # of a line of values
_JOINTS = {"high": "and", "probability": "chance", "sd": "give or take"}


@dataclass(frozen=True, eq=False)
class QuantileValues(Number):
    """The values of a list of quantiles."""


@dataclass(frozen=True)
class Board:
    piles: tuple[int, ...]
    edges: tuple[str, ...]  # of the columns, as they are shown


def prior_section(study: Study, place: int) -> Section:
    goal, words = study.goals[place], vocabulary(study)
    prior = study.priors.of(goal.parameter)
    families = {name: kind.LABEL for name, kind in FAMILIES.items()}
    if goal.parameter == "ratio":
        families = groups.with_two_values_on_offer(families, study)
    if groups.has_two_values(study, goal):
        items = [_family_item(families, groups.TWO_VALUES), *groups.two_value_items(study, goal, words)]
    else:
        items = [_family_item(families, prior.family), *_belief_items(study, place, prior, words)]
    if goal.parameter == "index" and not prior.law.is_fixed:
        help = f"Rules out values of {words.the_index} up to this. Above {words.show_index(1)}, the mean is finite."
        kind = Number("Cut the prior off below", help, low=words.index_shift)
        value = prior.above and tidy(prior.above + words.index_shift)
        items.append(Item("above", kind, value, "no cut-off").rare())
    return Section(items, partial(_edited, place, ("priors", goal.parameter)), part=f"priors.{goal.parameter}")


def expert_section(study: Study, place: int, expert: int) -> Section:
    path, words = ("priors", study.goals[place].parameter, "parts", expert), vocabulary(study)
    prior = study.value_at(path)
    family = _family_item({name: kind.LABEL for name, kind in SINGLE_FAMILIES.items()}, prior.family)
    items = [
        item_of(prior, "name", words, label="Expert's name"),
        item_of(prior, "weight", words).joined("weight"),
        replace(family, kind=replace(family.kind, label="Expert's family"), caption=None),
        *_belief_items(study, place, prior, words),
    ]
    return Section(items, partial(_edited, place, path))


def _family_item(options: dict[str, str], family: str) -> Item:
    kind = Choice("Family", Prior.inputs()["family"].help, options)
    return Item("family", kind, family, caption="Prior family")


def _belief_items(study: Study, place: int, prior: Prior, words: Vocabulary) -> list[Item]:
    goal, items = study.goals[place], list[Item]()
    if isinstance(prior, Mixture):
        return items
    if goal.parameter == "index":
        prior, declared = in_field_terms(prior, words), Prior.inputs()["terms"]
        items += choice(
            "terms", "About", declared.help, terms_options(prior, goal, words), chosen_terms(prior, goal), True
        )
        if prior.terms == "top-share" and not isinstance(goal.as_target, TopShare):
            items.append(item_of(prior, "top", words, label="The prior's top group"))
    subject = "" if items else words.parameter(goal.parameter)
    # Shape and rate are those of the index, which a field that quotes exponents never sees.
    ways = {name: way.label for name, way in prior.WAYS.items() if not words.index_shift or way.terms != ("index",)}
    if goal.parameter != "index" or prior.way not in ways:
        ways = {name: way.label for name, way in prior.WAYS.items()}
    return items + choice("way", "Given by", _WAY_HELP, ways, prior.way, True) + _value_items(prior, subject)


def _value_items(prior: Prior, subject: str) -> list[Item]:
    """They share a line. Where no other line says what they are about, `subject` does."""
    first, *rest = (_value_item(prior, key) for key in prior.WAYS[prior.way].keys)
    if first.key in _OPENINGS:
        opening = f"{subject} {_OPENINGS[first.key]}".removesuffix(" value") if subject else _OPENINGS[first.key]
        first = first.captioned(heading_word(f"mean {subject}" if first.key == "mean" else opening).strip())
    captions = [_JOINTS.get(item.key, item.kind.label[:1].lower() + item.kind.label[1:]) for item in rest]
    joined = zip(rest, captions, strict=True)
    return [first, *(item if item.key == "chips" else item.joined(caption) for item, caption in joined)]


def _value_item(prior: Prior, key: str) -> Item:
    kind, value = prior.inputs()[key], getattr(prior, key)
    as_percent = key in prior.IN_TERMS and prior.quantity.range.percent
    if key == "quantiles":
        return Item(key, QuantileValues(kind.label, kind.help, percent=as_percent), value)
    if key == "chips" and isinstance(prior, Elicited):
        edges = np.linspace(prior.low or 0, prior.high or 0, len(value) + 1)
        return Item(key, kind, Board(value, tuple(prior.quantity.show(edge) for edge in edges)))
    return Item(key, replace(kind, percent=True) if as_percent and isinstance(kind, Number) else kind, value)


def _edited(place: int, path: KeyPath, study: Study, values: Values) -> Study:
    goal, words, prior = study.goals[place], vocabulary(study), study.value_at(path)
    key, value = list(values.items())[-1]
    if key == "family" and value == groups.TWO_VALUES:
        return groups.with_two_values(study)
    if key != "family" and groups.has_two_values(study, goal):
        return groups.edited(study, goal, values)
    if goal.parameter == "index":
        prior = in_field_terms(prior, words)
    shown = prior
    if key == "family":
        prior = in_family(prior, value)
    elif key == "terms":
        prior = with_terms(prior, value, study, goal)
    elif key == "way":
        prior = prior if value == prior.way else prior.restated(way=value)
    else:
        updates: dict[str, Any] = {key: values[key] for key in values if key not in ("family", "way", "terms")}
        if updates.get("above") is not None:
            updates["above"] = tidy(updates["above"] - words.index_shift)
        prior = prior.changed(**updates)
    return study if prior == shown else study.with_value(path, without_idle_facts(prior))


def prior_feedback(study: Study, place: int) -> str:
    """What the prior means for the goal, in the user's units."""
    goal, words = study.goals[place], vocabulary(study)
    prior = study.priors.of(goal.parameter)
    if groups.has_two_values(study, goal):
        return groups.difference_sentence(study)
    problem = study.problem(goal)
    value = expected_phrase(problem, words) if goal.target not in ("index", "scale") else ""
    if value:
        is_typed = chosen_terms(prior, goal) in (GOALS_SHARE, "gini" if goal.target == "gini" else "")
        expectation = f"You expect {value}." if is_typed else f"That puts {goals.subject(goal, words)} at {value}."
    else:
        expectation = "" if prior.law.is_fixed else belief_sentence(prior, goal.parameter, words)
    if problem.degree == 0 and goal.target == "rival-test":
        return "This sets the picture alone: the size does not depend on it."
    has_chances = words.is_technical and goal.parameter == "index" and not prior.law.is_fixed
    return f"{expectation} {heavy_tail_chances(prior.law)}" if has_chances else expectation

"""Step 2: the prior, or one expert's part of it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from planner.base.errors import KeyPath
from planner.base.inputs import Choice, Number
from planner.forms import groups
from planner.forms.items import Item, Section, Segments, Values, choice, item_of
from planner.forms.terms import GOALS_SHARE, chosen_terms, terms_options, with_terms, without_idle_facts
from planner.present.vocabulary import Vocabulary, heading_word, vocabulary
from planner.present.words import goals
from planner.present.words.priors import belief_sentence, heavy_tail_chances, in_field_terms
from planner.present.words.promise import expected_phrase
from planner.priors.elicited import Elicited
from planner.priors.families import SINGLE_FAMILIES
from planner.priors.gamma import Gamma
from planner.priors.mixture import Mixture, in_family
from planner.priors.prior import Prior, WayOfEntry, tidy
from planner.study.refitting import has_pilots_prior
from planner.study.study import Study
from planner.targets.top_share import TopShare

_WAY_HELP = "Another way of stating your belief keeps the same prior; chips come as near to it as they can."
_EXPERTS = "parts"
_SHORT_WAYS = {
    "variance": "Variance",
    "sd": "Mean, SD",
    "interval": "Interval",
    "mode": "Mode",
    "chips": "Roulette",
    _EXPERTS: "Experts",
}
_OPENINGS = {"mean": "mean", "low": "between", "mode": "most likely", "value": "value"}  # of a line of values
_JOINTS = {"high": "and", "probability": "chance", "sd": "give or take"}


@dataclass(frozen=True, eq=False)
class QuantileValues(Number):
    """The values of a list of quantiles."""


@dataclass(frozen=True)
class Board:
    piles: tuple[int, ...]
    edges: tuple[str, ...]  # of the columns, as they are shown


def prior_section(study: Study, goal_index: int) -> Section:
    goal, words = study.goals[goal_index], vocabulary(study)
    prior = study.priors.of(goal.parameter)
    families = {name: kind.LABEL for name, kind in SINGLE_FAMILIES.items()}
    family = Item("family", Choice("Family", Prior.inputs()["family"].help, families), prior.family, caption="Prior")
    if goal.is_test and goal.TARGET.ASSUMES_THE_LAW and study.problem(goal).degree != 0:
        family = _effect_item(study, goal_index, words)
    if groups.has_two_values(study, goal):
        items = [replace(family, value=groups.TWO_VALUES), *groups.two_value_items(study, goal, words)]
    elif isinstance(prior, Mixture):
        items = [_way_item({**Gamma.WAYS, **prior.WAYS}, prior, words, goal.parameter)]
    else:
        items = _belief_items(study, goal_index, prior, family, {**prior.WAYS, **Mixture.WAYS})
    if goal.parameter == "index" and not prior.law.is_fixed:
        help = f"Rules out values of {words.the_index} up to this. Above {words.show_index(1)}, the mean is finite."
        kind = Number("Cut the prior off below", help, low=words.quoted(0))
        value = prior.above and tidy(words.quoted(prior.above))
        items.append(Item("above", kind, value, "no cut-off").rare())
    return Section(items, partial(_edited, goal_index, ("priors", goal.parameter)), part=f"priors.{goal.parameter}")


def expert_section(study: Study, goal_index: int, expert: int) -> Section:
    path, words = ("priors", study.goals[goal_index].parameter, "parts", expert), vocabulary(study)
    prior = study.value_at(path)
    kind = Choice(
        "Expert's family", prior.inputs()["family"].help, {key: item.LABEL for key, item in SINGLE_FAMILIES.items()}
    )
    items = [
        item_of(prior, "name", words, label="Expert's name"),
        item_of(prior, "weight", words).joined("weight"),
        *_belief_items(study, goal_index, prior, Item("family", kind, prior.family), prior.WAYS),
    ]
    return Section(items, partial(_edited, goal_index, path), part=".".join(map(str, path)))


def _effect_item(study: Study, goal_index: int, words: Vocabulary) -> Item:
    """A test's prior is the effect that it must detect."""
    parameter = study.goals[goal_index].parameter
    options = {"fixed": "One value"}
    options |= {name: f"Uncertain ({kind.LABEL})" for name, kind in SINGLE_FAMILIES.items() if name not in options}
    options = groups.with_two_values_on_offer(options, study) if parameter == "ratio" else options
    help = "What you expect to be true. The further it lies from the null hypothesis, the smaller the study."
    caption = "Difference to detect" if parameter == "ratio" else f"True {words.parameter(parameter)} to detect"
    return Item("family", Choice("Effect to detect", help, options), study.priors.of(parameter).family, caption=caption)


def _belief_items(
    study: Study, goal_index: int, prior: Prior, family: Item, ways: Mapping[str, WayOfEntry]
) -> list[Item]:
    goal, words, about = study.goals[goal_index], vocabulary(study), list[Item]()
    if goal.parameter == "index":
        prior, help = in_field_terms(prior, words), Prior.inputs()["terms"].help
        terms = choice("terms", "About", help, terms_options(prior, goal, words), chosen_terms(prior, goal), True)
        about = [item.joined("about") if family.caption == "Prior" else item for item in terms]
        if prior.terms == "top-share" and not isinstance(goal.quantity, TopShare):
            about.append(item_of(prior, "top", words, label="The prior's top group"))
    way = [_way_item(ways, prior, words, goal.parameter)] if len(ways) > 1 and not prior.law.is_fixed else []
    return [family, *about, *way, *_value_items(prior, "" if about else words.parameter(goal.parameter))]


def _way_item(ways: Mapping[str, WayOfEntry], prior: Prior, words: Vocabulary, parameter: str) -> Item:
    """Experts' own ways are in a list, under the buttons of the prior as a whole."""
    is_shifted = words.quotes_exponent and parameter == "index"  # shape and rate are the index's, which it never sees
    shown = [key for key in ways if key in (prior.way, _EXPERTS) or not (is_shifted and ways[key].terms == ("index",))]
    options = {key: ways[key].label for key in shown}
    short = {key: _SHORT_WAYS.get(key, label.replace(" and ", ", ")) for key, label in options.items()}
    kind = (
        Segments("Given by", _WAY_HELP, options, short)
        if _EXPERTS in ways
        else Choice("The expert gives", _WAY_HELP, options)
    )
    says_more = prior.way in ("chips", _EXPERTS) or len(getattr(prior, "quantiles", None) or ()) > 2
    return Item("given_by", kind, prior.way, caption=kind.label, restates=not says_more)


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


def _edited(goal_index: int, path: KeyPath, study: Study, values: Values) -> Study:
    goal, words, prior = study.goals[goal_index], vocabulary(study), study.value_at(path)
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
    elif key == "given_by":
        is_pool = _EXPERTS in (value, prior.way)
        prior = in_family(prior, "mixture" if value == _EXPERTS else _single_family(prior, value)) if is_pool else prior
        prior = prior if value == prior.way else prior.restated(way=value)
    else:
        updates: dict[str, Any] = {key: values[key] for key in values if key not in ("family", "given_by", "terms")}
        if updates.get("above") is not None:
            updates["above"] = tidy(words.unquoted(updates["above"]))
        prior = prior.changed(**updates)
    return study if prior == shown else study.with_value(path, without_idle_facts(prior))


def _single_family(pool: Prior, way: str) -> str:
    """The first expert's, if that can be given in this way."""
    first: Prior = pool.value_at(("parts", 0))
    return first.family if way in first.WAYS else "gamma"


def prior_feedback(study: Study, goal_index: int, expert: int = 0) -> str:
    """What the prior means for the goal, in the user's units. Of a pool, what that one expert's does."""
    goal, words, expects = study.goals[goal_index], vocabulary(study), "You expect"
    prior = study.priors.of(goal.parameter)
    if isinstance(prior, Mixture):
        expects, prior = f"{prior.names()[expert]} expects", prior.parts[expert]
        study = study.with_value(("priors", goal.parameter), prior)
    if groups.has_two_values(study, goal):
        return groups.difference_sentence(study)
    problem, pilot = study.problem(goal), study.pilot if goal.parameter == "index" else None
    if pilot and (problem.degree != 0 or (goal.is_test and goal.quantity)) and has_pilots_prior(study, pilot):
        return f"This comes from the {words.pilot}."
    is_said = pilot or goal.TARGET.IS_THE_INDEX or goal.TARGET.IS_THE_SCALE  # the answer has a pilot's one estimate
    value = "" if is_said else expected_phrase(problem, words)
    if value:
        is_typed = chosen_terms(prior, goal) in (GOALS_SHARE, goal.TARGET.PRIOR_TERMS)
        expectation = f"{expects} {value}." if is_typed else f"That puts {goals.subject(goal, words)} at {value}."
    else:
        expectation = "" if prior.law.is_fixed else belief_sentence(prior, goal.parameter, words, expects)
    if problem.degree == 0 and not goal.TARGET.ASSUMES_THE_LAW:
        return "This sets the picture alone: the size does not depend on it."
    has_chances = words.is_technical and goal.parameter == "index" and not prior.law.is_fixed
    return " ".join(filter(None, (prior.misfit(), expectation, heavy_tail_chances(prior.law) * has_chances)))

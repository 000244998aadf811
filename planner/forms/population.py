"""Step 2, continued: the facts about the population, each in one box."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from planner.analyses.simulated.top_fit import TopFit
from planner.base.errors import InputError
from planner.base.formatting import capitalised
from planner.base.inputs import Choice, Number
from planner.forms.items import Item, Section, Values, item_of
from planner.goals.assembly import needed_facts
from planner.goals.goal import Goal
from planner.goals.questions import revised
from planner.models.catalogue import MODELS
from planner.models.population import LOCAL_FACTS
from planner.present.vocabulary import Vocabulary, vocabulary
from planner.priors.mixture import Mixture
from planner.priors.prior import tidy
from planner.study.editing import fact_in_force, with_fact, with_population
from planner.study.refitting import fit_from, following_pilot
from planner.study.study import Study
from planner.targets.target import Quantity

_SCALE_RULES = {"known": "Fixed in advance", "minimum": "The smallest value", "chosen": "Chosen from the data"}
_WHOLE_FROM = 10_000  # a threshold from which the mean below it needs no decimals


@dataclass(frozen=True, eq=False)
class PartOfScale(Number):
    """An amount up to the scale, which is its `high`. The study keeps it as a share of that."""


def facts_asked(study: Study, goal: Goal) -> tuple[str, ...]:
    """The rates and shares that the goal or its prior rests on."""
    prior = study.priors.index
    parts = prior.parts if isinstance(prior, Mixture) else (prior,) if prior else ()
    is_of_whole = any(part.terms == "top-share" and part.meaning == "population" for part in parts)
    asked = (*needed_facts(goal), *(("tail_share", "mean_below") if is_of_whole else ()))
    return tuple(key for key in LOCAL_FACTS if key in asked)


def population_section(study: Study, goal_index: int) -> Section:
    goal, words, population = study.goals[goal_index], vocabulary(study), study.population
    facts = [_fact_item(study, goal, key, words) for key in facts_asked(study, goal)]
    if population.mean_below is not None and "mean_below" not in facts_asked(study, goal):  # it still bounds the scale
        idle = _fact_item(study, goal, "mean_below", words)
        facts.append(replace(idle, blank="not stated").rare(default=idle.value))
    values = item_of(population, "values", words).rare(len(words.starts) < 2, "amounts")
    dispersion = population.dispersion if study.pilot and study.pilot.dispersion else 1.0  # a pilot's needs no mention
    items = [
        *([values] if not words.has_money or values.value != "amounts" else []),
        *([item_of(population, "counted", words).joined()] if values.value == "counts" and not values.is_rare else []),
        *_scale_items(study, goal, words),
        *facts,
        *([_size_item(study, goal, words)] if population.tail_size or not words.insures else []),
        *([item_of(population, "dispersion", words).rare(default=dispersion)] if population.events_per_year else []),
        *_model_items(study, words),
    ]
    if study.recruitment and study.recruitment.strata:  # they set these, and step 3 says to what
        items = [item.rare(default=item.value) if item.key in ("tail_share", "tail_size") else item for item in items]
    return Section(items, partial(_edited, goal_index), part="population")


def _fact_item(study: Study, goal: Goal, key: str, words: Vocabulary) -> Item:
    item, scale = item_of(study.population, key, words), study.population.scale
    value = fact_in_force(study, goal, key)
    if key != "mean_below":
        return replace(item, value=value)
    if not _is_mean_an_amount(study):
        return replace(item, value=value, caption="Mean below, in % of it")
    assert scale is not None
    help = f"The mean of the values below {words.the_scale}, as an amount. With a % sign, it is a share of that."
    whole = scale >= _WHOLE_FROM
    kind = PartOfScale(item.kind.label, help, 0, scale, "[]", whole=whole, is_amount=True, unit=words.unit)
    return Item("amount_below", kind, value and (round(value * scale) if whole else tidy(value * scale)), states=(key,))


def _is_mean_an_amount(study: Study) -> bool:
    return study.population.scale is not None and study.population.values != "magnitudes"


def _scale_items(study: Study, goal: Goal, words: Vocabulary) -> list[Item]:
    population, target = study.population, goal.as_target
    is_amount = isinstance(target, Quantity) and target.UNIT == "amount" and goal.parameter == "index"
    is_usual = is_amount or not words.is_technical
    items = [item_of(population, "scale", words, "not stated").rare(not is_usual)]
    if population.values == "amounts":
        unit = replace(item_of(population, "unit", words), blank="unit").rare(not is_usual)
        items.append(unit.joined())
    elif population.values == "magnitudes":
        items.append(item_of(population, "step", words, "none").joined("in bins of").rare(not is_usual))
    if "scale_known" in goal.own_keys() and study.risk_function(goal).analysis.FITS_THE_MODEL:
        help = (
            "Fixed in advance, as a reporting threshold is; estimated by the smallest value collected; or found by "
            "searching the data for where the tail starts, which about doubles the size."
        )
        if not (may_choose := goal.TARGET.SCALE_MAY_BE_CHOSEN):
            help = (
                "A test is about the tail from a value that is set without looking at its data. A search for that "
                "value stops where the tail only looks straight, and the test would take the bend for an effect."
            )
        rules = {key: label for key, label in _SCALE_RULES.items() if may_choose or key != "chosen"}
        kind = Choice(f"How {words.the_scale} is set", help, rules)
        rule = "known" if goal.scale_known else "chosen" if goal.scale_chosen else "minimum"
        items.append(
            Item(
                "scale_rule", kind, rule, caption="How it is set" if is_usual else f"{capitalised(words.the_scale)} is"
            )
        )
    return items


def is_about_this_population(study: Study, goal: Goal) -> bool:
    """Whether the target is a figure that a finite population has of its own, so that the size matters."""
    target = goal.quantity
    is_of_whole = getattr(target, "meaning", "") == "population" or vocabulary(study).has_samples
    return target is not None and target.is_census_figure and is_of_whole


def _size_item(study: Study, goal: Goal, words: Vocabulary) -> Item:
    return item_of(study.population, "tail_size", words, "not stated").rare(not is_about_this_population(study, goal))


def _shape_item(study: Study) -> Item:
    """One choice stands for the shape and the model."""
    population = study.population
    models = ("pareto",) if population.values == "counts" else tuple(MODELS)
    fit = fit_from(study.pilot, population.scale or 0.0, "generalized") if study.pilot else None
    if fit and not fit.index:  # a light tail has no index, and plans as one that bends
        models = tuple(key for key in models if key != "generalized" or key == population.model)
    options = {"bending": "May bend, as real tails do"} | {key: f"Is exactly {MODELS[key].name()}" for key in models}
    help = (
        "Real tails are not exactly Pareto. If yours may bend, the plan allows for that and chooses the analysis. "
        "An exact law needs fewer data, and its promise holds only if the law does."
    )
    value = "bending" if population.may_bend else population.model
    return Item("tail", Choice("The tail", help, options), value, states=("shape", "model"))


def _model_items(study: Study, words: Vocabulary) -> list[Item]:
    population = study.population
    is_rare = words.is_technical or not any(TopFit.takes(goal.TARGET) for goal in study.goals)
    items = [_shape_item(study).rare(is_rare, "bending" if population.may_bend else "pareto")]
    if population.values != "counts":
        if population.family.HAS_LOCAL_INDEX:
            items.append(_local_index_item(study, words).rare(is_rare))
        elif population.family.IS_BOUNDED:
            items.append(item_of(population, "upper", words).rare(is_rare))
    if population.values == "amounts":
        items.append(item_of(population, "step", words, "not rounded").rare())
    return [*items, item_of(population, "cap", words, "none").rare()]


def _local_index_item(study: Study, words: Vocabulary) -> Item:
    """The study keeps the scale over σ, and the field knows σ."""
    scale, local = study.population.scale, study.population.local_index
    label = "The tail's spread σ" if scale else f"The tail's spread σ, over {words.the_scale}"
    help = "The generalized Pareto law's scale parameter. Left empty, it is that of a strict Pareto tail."
    kind = Number(label, help, is_amount=True, unit=words.unit)
    return Item("sigma", kind, local and tidy((scale or 1) / local), "as for Pareto", states=("local_index",))


def _with_mean_as_share(study: Study, goal: Goal, facts: dict[str, Any]) -> dict[str, Any]:
    """The mean below the scale is seen as an amount, so it stays that amount when the scale is corrected."""
    old, others = study.population.scale, {key: facts[key] for key in facts if key != "amount_below"}
    new = facts.get("scale") or old
    if not old or not new:
        return others
    if "amount_below" in facts:
        return others | {"mean_below": facts["amount_below"] and _share(facts["amount_below"], new)}
    share = fact_in_force(study, goal, "mean_below")
    if new == old or share is None or not _is_mean_an_amount(study) or "values" in facts:
        return others
    amount = tidy(share * old)
    if amount > new:
        words = vocabulary(study)
        raise InputError(
            f"The mean below {words.the_scale}, {words.show_amount(amount, 6)}, would lie above it. Lower that too."
        )
    return others | {"mean_below": _share(amount, new)}


def _share(amount: float, scale: float) -> float:
    """With digits enough to give back the amount, and without the noise of the division."""
    return float(f"{amount / scale:.13g}")


def _edited(goal_index: int, study: Study, values: Values) -> Study:
    facts: dict[str, Any] = dict(values)
    words, population = vocabulary(study), study.population
    if tail := facts.pop("tail", None):
        facts["model"] = "pareto" if tail == "bending" else tail
        facts |= {"shape": "bending" if tail == "bending" else "exact"} if facts["model"] == "pareto" else {}
    if rule := facts.pop("scale_rule", None):
        keys = {"scale_known": rule == "known", "scale_chosen": rule == "chosen"}
        goals = [revised(goal, **keys) if "scale_known" in goal.own_keys() else goal for goal in study.goals]
        study = study.changed(goals=goals)
    moved = {key: facts[key] for key in ("scale", "model") if facts.get(key) not in (None, getattr(population, key))}
    if moved and study.pilot and (refitted := following_pilot(study, **moved)):
        study, facts = refitted, {key: facts[key] for key in facts if key not in moved}
    facts = _with_mean_as_share(study, study.goals[goal_index], facts)
    if "sigma" in facts:
        sigma = facts.pop("sigma")
        facts["local_index"] = sigma and _share(facts.get("scale", study.population.scale) or 1, sigma)
    needs_scale = facts.get("cap") is not None or (facts.get("step") and population.values == "amounts")
    if needs_scale and "values" not in facts and facts.get("scale", population.scale) is None:
        raise InputError(f"State {words.the_scale} first: this is measured from it.")
    for key in facts.keys() & study.goals[goal_index].own_facts.keys():
        study = with_fact(study, goal_index, key, facts.pop(key))
    return with_population(study, **facts) if facts else study

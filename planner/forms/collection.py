"""Step 3: how the observations are collected, and what there is to spend."""

import math
from dataclasses import dataclass, replace
from functools import partial

from planner.analyses.simulated.top_fit import TopFit
from planner.base.formatting import capitalised, listing, number, percent
from planner.base.inputs import Choice, Input
from planner.forms.items import Item, Section, Values, choice, item_of
from planner.forms.population import facts_asked, is_about_this_population
from planner.plan.horizon import horizon_of
from planner.plan.plan import Plan
from planner.present.vocabulary import OWN_RATES, Vocabulary, vocabulary
from planner.priors.prior import tidy
from planner.study.editing import FIRST_FACTS, first_pool, keeping_given, with_population, with_recruitment
from planner.study.recruitment import COST_UNITS, Recruitment, Stratum, pool_in_use, recruitment_in_force, sampled_as
from planner.study.refitting import share_in_use
from planner.study.study import Study

_WAYS = {
    "none": "Just counting observations",
    "survey": "Inviting people or units",
    "strata": "Inviting, by strata",
    "pilot": "Inviting, as in the pilot",
    "events": "Waiting for events",
    "both": "Inviting or waiting",  # a file may state both
}
_RATES = ("tail_share", "events_per_year")
_GIVENS = {"budget": "A budget", "invitations": "Invitations", "years": "More years", "n": "Observations"}
_FIRST_FRAME = 4_000_000


@dataclass(frozen=True, eq=False)
class StrataInput(Input):
    """A table with a row for each stratum."""


def way_of(study: Study) -> str:
    how = recruitment_in_force(study)
    if how is None:
        return "none"
    if how.events_per_year:
        return "both" if how.invites else "events"
    if sampled_as(study) == "pilot" and how.states_survey:
        return "pilot"
    return "strata" if how.strata else "survey" if how.states_survey or how.by else "none"


def _rates_in_use(study: Study) -> set[str]:
    return {
        key for goal in study.goals for key in facts_asked(study, goal) if key in _RATES and key not in goal.own_facts
    }


def collection_section(study: Study, goal_index: int) -> Section:
    words, way = vocabulary(study), way_of(study)
    how = recruitment_in_force(study) or Recruitment()
    # A rate that a goal rests on always turns n into an effort.
    offered = tuple(key for key in words.ways if key != "none" or not _rates_in_use(study))
    offered += ("pilot",) if study.pilot and study.pilot.survey and study.pilot.survey.effective else ()
    labels = {key: words.labels.get(key, label) for key, label in _WAYS.items()}
    help = "Turns observations into invitations or years, and a cost."
    items = choice("way", "Collected by", help, {key: labels[key] for key in (*offered, way)}, way)
    if way == "strata":
        help = "A row for each part of the sampling frame. Paste it from a spreadsheet."
        items.append(Item("strata", StrataInput("Strata", help), how.strata))
    items += _rate_items(study, goal_index, way, words)
    is_surveyed, is_bare = way in ("survey", "strata", "pilot", "both"), way == "none" and words.has_samples
    from_pilot = study.design_effect > 1 and not how.design_effect
    effect = item_of(
        how, "design_effect", words, f"{number(study.design_effect)} ({words.pilot})" if from_pilot else "1"
    )
    response = item_of(how, "response_rate", words, "100%")
    if sampled_as(study) == "pilot":  # whose weights and clusters give each target its design effect
        items += [response] if is_surveyed else []
    elif way == "strata":
        help = "What remains apart from the strata, as from clusters."
        effect = replace(effect, kind=replace(effect.kind, help=help))
        if all(stratum.response_rate for stratum in how.strata):
            items.append(effect.captioned("Other design effect"))
        else:
            items += [response, effect.joined("other design effect")]
    elif is_surveyed and words.tests_the_law:
        items += [*([response.rare()] if response.value else []), effect.rare()]  # nodes and cities do not refuse
    elif is_surveyed:
        items += [response, effect.joined("design effect")]
    elif study.design_effect != 1 or not words.insures:
        items.append(effect.rare())
    if is_surveyed and study.population.tail_size and TopFit.takes(study.goals[goal_index].TARGET):
        items.append(item_of(study.population, "known_top", words, "none").rare())
    if study.pilot is None or not all(goal.is_test for goal in study.goals):  # or else none would count
        items.append(item_of(how, "held", words).rare(is_surveyed or is_bare, 0))
    items += [
        item.rare(is_bare, "observation") if item.key == "cost_per" else item.rare(is_bare)
        for item in _cost_items(how, way, words)
    ]
    if way != "none":
        items.append(replace(item_of(how, "assurance", words), key="enough").rare(default=Recruitment().assurance))
    if way not in ("none", "strata", "pilot"):
        pilots = how.rate_basis if study.pilot and study.pilot.rate_basis else None
        items.append(_basis_item(how, "yearly rate" if way == "events" else "tail share", words).rare(default=pilots))
    items += _waiting_items(study, words) if way == "events" else []
    note = _strata_note(study, how) if way == "strata" else ""
    if way == "events" and study.pilot and not study.pilot.events_per_year:
        note = f"The {words.pilot} has no dates, so the yearly rate is not from it. Type your own."
    return Section(items, partial(_edited, way), note, "recruitment")


def _basis_item(how: Recruitment, fact: str, words: Vocabulary) -> Item:
    item = item_of(how, "rate_basis", words, "taken as exact", f"Evidence on the {fact}, in {words.item}s")
    help = (
        f"How many independent {words.item}s your figure for the {fact} rests on. The fewer, the more is added to "
        "the collection in case that figure is too high."
    )
    return replace(item, kind=replace(item.kind, help=help))


def _strata_note(study: Study, how: Recruitment) -> str:
    facts = {key: fact for key, fact in _facts_of_frame(study, how.strata).items() if getattr(study.population, key)}
    parts = [f"{percent(facts[key])} of all" if key == "tail_share" else f"{facts[key]:,} units" for key in facts]
    evenly = " The same share of each is invited." if how.design == "random" else ""
    return (f"The strata set the tail to {listing(parts)}.{evenly}" if parts else evenly).strip()


def _rate_items(study: Study, goal_index: int, way: str, words: Vocabulary) -> list[Item]:
    """The population's rate, unless step 2 has its box; and the sample's own, for an oversample."""
    keys = {"survey": _RATES[:1], "events": _RATES[1:], "both": _RATES}.get(way, ())
    goal, how, items = study.goals[goal_index], study.recruitment or Recruitment(), []
    for key in keys:
        own = replace(item_of(how, key, words, "the population's", OWN_RATES[key]), key=f"own_{key}")
        is_only = getattr(how, key) is not None and getattr(study.population, key) is None
        if key not in facts_asked(study, goal):
            fact = item_of(study.population, key, words, "100%" if key == "tail_share" else None)
            if key == "tail_share" and words.tests_the_law:
                fact = fact.captioned(f"Share that reach {words.the_scale}")
            items.append(replace(fact, value=getattr(how, key), key=own.key) if is_only else fact)
        if key == "tail_share" and (not is_only or key in facts_asked(study, goal)):
            items.append(own.rare())
    return items


def _cost_items(how: Recruitment, way: str, words: Vocabulary) -> list[Item]:
    cost = item_of(how, "unit_cost", words, "no costs")
    currency = replace(item_of(how, "currency", words), blank="currency")
    if not how.has_costs:
        return [cost.captioned("Cost"), currency.joined()]
    labels = COST_UNITS | {"respondent": words.respondent, "observation": words.item}
    units = {
        key: labels[key].lower() for key in how.cost_units if way != "none" or key in ("observation", how.cost_unit)
    }
    unit = Item("cost_per", Choice("Cost per", how.inputs()["cost_per"].help, units), how.cost_unit)
    if how.strata and all(stratum.unit_cost for stratum in how.strata):
        return [currency.captioned("Costs are in"), unit.joined("per")]
    return [cost.captioned("Cost"), currency.joined(), unit.joined("per")]


def _edited(way: str, study: Study, values: Values) -> Study:
    if "way" in values:
        return study if values["way"] == way_of(study) else _with_way(study, values["way"])
    facts = {key: value for key, value in values.items() if key in (*_RATES, "known_top")}
    updates = {
        "assurance" if key == "enough" else key.removeprefix("own_"): values[key] for key in values.keys() - facts
    }
    how = study.recruitment or Recruitment()
    if updates.get("pool", "none") != "none" and not how.events_per_year:
        how = first_pool(study)
    if way == "none" and updates.get("unit_cost") and not how.has_costs:
        updates["cost_per"] = "observation"
    if way == "survey" and None in (facts.get("tail_share", 1), updates.get("response_rate", 1)):
        updates["by"] = "survey"  # so that the boxes stay while one is empty
    if updates:
        study = with_recruitment(study, how.changed(**updates))
    if "strata" in updates and study.recruitment:
        facts = _facts_of_frame(study, study.recruitment.strata)
    return with_population(study, **facts) if facts else study


def _facts_of_frame(study: Study, strata: tuple[Stratum, ...]) -> dict[str, float]:
    """The strata make up the population, so they set those of its facts that are stated or that a goal rests on."""
    in_tail = sum(stratum.size * stratum.tail_share for stratum in strata)
    facts = {"tail_share": tidy(in_tail / sum(stratum.size for stratum in strata)), "tail_size": round(in_tail)}
    needed = {"tail_size"} if any(is_about_this_population(study, goal) for goal in study.goals) else set()
    return {key: fact for key, fact in facts.items() if key in needed or getattr(study.population, key) is not None}


def _with_way(study: Study, way: str) -> Study:
    how = study.recruitment or Recruitment()
    if way == "none":
        kept = {key: getattr(how, key) for key in ("held", "design_effect") if getattr(how, key)}
        study = with_recruitment(study, Recruitment.parse(kept) if kept else None)
        return with_population(study, tail_share=None, events_per_year=None)
    study = with_collection(
        with_recruitment(study, how.changed(strata=None)), "events" if way == "events" else "survey"
    )
    if study.recruitment and way != "events":
        has_choice = study.pilot and study.pilot.survey and study.pilot.survey.effective
        study = study.with_value(("recruitment", "design"), "random" if way == "survey" and has_choice else None)
    if way != "strata" or study.recruitment is None:
        return study
    how = study.recruitment.changed(strata=_first_strata(study), rate_basis=None)
    size = study.population.tail_size or _facts_of_frame(study, how.strata).get("tail_size")
    return with_population(with_recruitment(study, how), tail_size=size)


def with_collection(study: Study, way: str) -> Study:
    """Collects by "survey" or by "events", from the population's facts; or "none", which states no recruitment."""
    if way == "none":
        return with_recruitment(study, None)
    how, old = (study.recruitment or Recruitment()).changed(by=way), recruitment_in_force(study)
    if old and old.cost_unit not in ("observation", *(("invitation", "respondent") if way == "survey" else ("year",))):
        how = how.changed(unit_cost=None, cost_per=None)  # it was the price of something else
    key = "tail_share" if way == "survey" else "events_per_year"
    own = (goal.own_facts[key] for goal in study.goals if key in goal.own_facts)
    population = study.population
    if getattr(population, key) is None and getattr(how, key) is None:
        population = population.changed(**{key: next(own, _first_fact(study, key))})
    if way == "survey" and how.response_rate is None and not vocabulary(study).tests_the_law:
        how = how.changed(response_rate=0.5)
    return keeping_given(study, population=population, recruitment=how)


def _first_fact(study: Study, key: str) -> float:
    """A pilot's own share is a better start than a round number, unless it is a list of the rich alone."""
    pilot = study.pilot
    if key == "tail_share" and pilot and pilot.n < pilot.values and not vocabulary(study).interviews:
        return min(float(f"{pilot.n * share_in_use(study) / pilot.values:.3g}"), 1.0)
    return FIRST_FACTS[key]


def _first_strata(study: Study) -> list[dict[str, object]]:
    """Two that make up the population as it is stated, one of them richer in the tail."""
    share = study.population.tail_share or 0.05
    size = (study.population.tail_size or _FIRST_FRAME * share) / share
    high = min(4 * share, (1 + share) / 2)
    return [
        {"name": "Likely tail", "size": math.ceil(size / 10), "tail_share": tidy(high)},
        {"name": "The rest", "size": math.ceil(size * 0.9), "tail_share": tidy((share - high / 10) / 0.9)},
    ]


def givens_on_offer(study: Study) -> list[str]:
    """The most telling first."""
    counts_only = way_of(study) == "none" and not (study.given and study.given.key == "invitations")
    return [key for key in _GIVENS if key in study.givens and not (key == "invitations" and counts_only)]


def with_given(study: Study, key: str, plan: Plan | None) -> Study:
    """Starts from what the plan on screen takes, so that the answer does not jump."""
    collection = plan.collection if plan else None
    taken = (plan and plan.size) if key == "n" else getattr(collection, "cost" if key == "budget" else key, None)
    return study.changed(given={key: math.ceil(taken if taken and taken <= 1e15 else 100)})


def given_section(study: Study, plan: Plan | None) -> Section:
    def edited(study: Study, values: Values) -> Study:
        if "given" not in values:
            return study.changed(given=dict(values))
        return study if study.given and study.given.key == values["given"] else with_given(study, values["given"], plan)

    given, words = study.given, vocabulary(study)
    if given is None:
        return Section([], edited)
    currency = study.recruitment.currency if study.recruitment else ""
    labels = _GIVENS | ({"budget": f"A budget in {currency}"} if currency else {})
    labels |= {} if words.is_technical else {"n": f"{capitalised(words.item)}s"}
    options = {key: labels[key] for key in givens_on_offer(study)}
    items = choice("given", "I have", "What is fixed. The answer says what it buys.", options, given.key)
    amount = item_of(given, given.key, words)
    return Section([*items, amount.joined() if items else amount], edited, part="given")


def _waiting_items(study: Study, words: Vocabulary) -> list[Item]:
    """How long the study can wait, and a market pool that may shorten that."""
    how, pool = study.recruitment or Recruitment(), pool_in_use(study)
    items = [item_of(how, "horizon", words).rare(not words.insures, Recruitment().horizon)] if horizon_of(study) else []
    if study.population.events_per_year:
        items.append(Item("pool", how.inputs()["pool"], pool).rare(not words.insures, "none"))
    if pool != "none":
        rate = item_of(how, "events_per_year", words, label=f"Its {words.item}s a year")
        own = [replace(rate, key="own_events_per_year", kind=replace(rate.kind, help="Yours among them."))]
        own += [item_of(how, "pool_years", words)] if pool == "past" else []
        own += [item_of(how, "pool_price", words, "no cost"), item_of(how, "pool_difference", words)]
        items += [item.rare(not words.insures) for item in own]
    return items

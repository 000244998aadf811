"""The part of step 3 for a study that waits: how long it can, and a market pool that may shorten the wait."""

from dataclasses import replace

from planner.forms.items import Item, item_of
from planner.plan.horizon import horizon_of
from planner.present.vocabulary import Vocabulary
from planner.study.recruitment import Recruitment, pool_in_use
from planner.study.study import Study


def waiting_items(study: Study, words: Vocabulary) -> list[Item]:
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

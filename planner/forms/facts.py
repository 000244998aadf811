"""Asking for the facts that a plan needs and a pilot does not give."""

from collections.abc import Collection

from planner.base.formatting import capitalised, listing
from planner.forms.goal import with_field_question
from planner.forms.start import study_for_data
from planner.goals.assembly import needed_facts
from planner.goals.questions import all_questions
from planner.present.vocabulary import Vocabulary, vocabulary
from planner.present.words.goals import subject
from planner.study.study import Study


def is_first_value(study: Study, key: str, value: float) -> bool:
    """Whether it came with the start page's study, so that the user never typed it."""
    first = study_for_data(study.field, study.population.values).population
    return study.pilot is None and getattr(first, key, None) == value


def goals_needing(study: Study, keys: Collection[str]) -> list[int]:
    return [place for place, goal in enumerate(study.goals) if not set(needed_facts(goal)).isdisjoint(keys)]


def needs_clause(study: Study, keys: Collection[str]) -> str:
    """The start of a sentence, such as "The top 1% share needs". Empty if no goal needs any of these facts."""
    names = list(dict.fromkeys(subject(study.goals[at], vocabulary(study)) for at in goals_needing(study, keys)))
    return f"{capitalised(listing(names))} {'need' if len(names) > 1 else 'needs'}" if names else ""


def facts_question(study: Study, keys: Collection[str], scale: float, words: Vocabulary) -> str:
    start = f"The tail now starts at {words.show_amount(scale, None)}."
    them = "these figures" if len(keys) > 1 else "this figure"
    if needs := needs_clause(study, keys):
        return f"{start} {needs} {them} for that {words.scale}, which the data do not give."
    return f"{start} The data do not give {them} for that {words.scale}. Whatever you leave empty is dropped."


def for_the_tail_alone(study: Study, keys: Collection[str]) -> Study:
    """Each goal that needs one of these facts asks about the index instead."""
    for place in goals_needing(study, keys):
        study = with_field_question(study, place, all_questions()["index"])
    return study

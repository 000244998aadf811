"""A choice hides inputs, and never replaces them.

Leaving an option keeps, beside the study, whatever coming straight back would not bring. Choosing it again restores
that. So a form's own edit need only make a valid study, with first values for what is new.
"""

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from planner.base.errors import InputError
from planner.base.schema import checksum
from planner.models.population import LOCAL_FACTS
from planner.study.hidden import Hidden
from planner.study.study import MOST_ITEMS, Study

_TABLES = ("population", "priors", "recruitment", "data")  # each of their keys is one input
_LISTS = ("goals", "sweeps")  # of such tables
_WHOLES = ("given", "adopted")
_LIMIT = ("loss", "max_risk", "tolerance", "margin")  # keys of a goal that only mean something together
_OF_A_PILOT = ("population.", "priors.")  # what a later pilot outdates


def choosing(
    study: Study, choice: str, old: Any, new: Any, edit: Callable[[Study, Any], Study], restates: bool = False
) -> Study:
    """`edit` sets the choice to an option. `choice` names it within the study, such as "goals.0.loss"."""
    changed = _with_earlier_facts(study, edit(study, new))
    for item in study.hidden:
        if (item.choice, item.option) == (choice, str(new)):
            changed = _restored(changed, item)
    hidden = [item for item in study.hidden if item.choice != choice or item.option not in (str(old), str(new))]
    if not restates and (lost := _lost(study, changed, _back(changed, old, edit))):
        hidden.append(Hidden(choice=choice, option=str(old), stated=json.dumps(lost), pilot=_pilot_mark(study)))
    kept = tuple(hidden[-MOST_ITEMS["hidden"] :])
    return changed if kept == changed.hidden else changed.changed(hidden=kept)


def without(study: Study, name: str, place: int) -> Study:
    """Removes a goal or a sweep. What was hidden of it and the later ones goes too, since those change their places."""
    moved = tuple(f"{name}.{later}." for later in range(place, len(getattr(study, name))))
    hidden = [item for item in study.hidden if not any(key.startswith(moved) for key in (item.choice, *item.by_key))]
    return study.with_value((name, place), None).changed(hidden=hidden)


def _back(study: Study, option: Any, edit: Callable[[Study, Any], Study]) -> Study:
    try:
        return edit(study, option)
    except InputError:
        return study


def _pilot_mark(study: Study) -> str:
    return checksum(study.pilot) if study.pilot else ""


def _inputs(study: Study) -> dict[str, Any]:
    tables = {name: getattr(study, name) for name in _TABLES}
    tables |= {f"{name}.{at}": part for name in _LISTS for at, part in enumerate(getattr(study, name))}
    found = {
        f"{name}.{key}": value for name, part in tables.items() if part for key, value in part.to_document().items()
    }
    return found | {name: part.to_document() for name in _WHOLES if (part := getattr(study, name))}


def _lost(study: Study, changed: Study, back: Study) -> dict[str, Any]:
    """A goal's limit is its target's own, so it is kept although the next target starts from it."""
    stated, returned = _inputs(study), _inputs(back)
    keys = {key for key in stated.keys() | returned.keys() if stated.get(key) != returned.get(key)}
    limits = {key.rpartition(".")[0] for key in keys if key.startswith("goals.") and key.endswith(_LIMIT)}
    limits |= {f"goals.{at}" for at, goal in enumerate(study.goals) if goal.target != changed.goals[at].target}
    return {key: stated.get(key) for key in sorted(keys | {f"{goal}.{key}" for goal in limits for key in _LIMIT})}


def _with_earlier_facts(study: Study, changed: Study) -> Study:
    """A fact that comes back with any option has the value that was last stated, and no first value."""
    new = {key for key in LOCAL_FACTS if getattr(study.population, key) is None and getattr(changed.population, key)}
    for item in study.hidden if new else ():
        stated = {key: value for key, value in item.by_key.items() if key.removeprefix("population.") in new and value}
        changed = _restored(changed, item.changed(stated=json.dumps(stated))) if stated else changed
    return changed


def _restored(study: Study, hidden: Hidden) -> Study:
    """If the study has changed too much for them all, it takes those that still fit."""
    is_outdated = hidden.pilot != _pilot_mark(study)
    inputs = {key: value for key, value in hidden.by_key.items() if not (is_outdated and key.startswith(_OF_A_PILOT))}
    with suppress(InputError):
        return _with_inputs(study, inputs)
    for key, value in inputs.items():
        with suppress(InputError):
            study = _with_inputs(study, {key: value})
    return study


def _with_inputs(study: Study, inputs: Mapping[str, Any]) -> Study:
    tables: dict[str, dict[str, Any]] = {}
    for dotted, value in (_inputs(study) | dict(inputs)).items():
        name, _, key = dotted.rpartition(".")
        if value is not None:
            tables.setdefault(name, {})[key] = value
    parts = {name: tables.get(name) for name in _TABLES} | {name: tables.get("", {}).get(name) for name in _WHOLES}
    if study.data:  # settings that are all at their defaults still stand for pasted data
        parts["data"] = parts["data"] or {}
    lists = {name: [tables.get(f"{name}.{at}") for at in range(len(getattr(study, name)))] for name in _LISTS}
    return study.changed(**parts, **lists)

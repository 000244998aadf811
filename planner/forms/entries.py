"""Putting what the user entered into a study, as far as it can take it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, TypeVar

from planner.base.errors import InputError
from planner.base.inputs import Choice, Flag
from planner.forms.hiding import choosing
from planner.forms.items import Item, Section
from planner.study.study import Study

K = TypeVar("K")
_MOST_TOGETHER = 4  # every subset of this many entries may be tried


@dataclass(frozen=True)
class Entry:
    """A new value for an item. The item holds the value that the study has."""

    section: Section
    item: Item
    value: Any

    @property
    def is_choice(self) -> bool:
        return isinstance(self.item.kind, Choice | Flag)


def entered(study: Study, entries: Sequence[Entry]) -> Study:
    """The latest goes in first, as it may make room for the others. Values typed in one section go in together."""
    groups: dict[object, list[Entry]] = {}
    for entry in reversed(entries):
        groups.setdefault((entry.section.edit, entry.is_choice and entry.item.key), []).insert(0, entry)
    for group in groups.values():
        if group[0].is_choice:
            study = _chosen(study, group[0])
        elif values := {entry.item.key: entry.value for entry in group if entry.value != entry.item.value}:
            study = group[0].section.edit(study, values)
    return study


def _chosen(study: Study, entry: Entry) -> Study:
    section, item = entry.section, entry.item

    def edit(study: Study, option: Any) -> Study:
        return section.edit(study, {item.key: option})

    if entry.value == item.value:
        return study
    if not section.part:
        return edit(study, entry.value)
    return choosing(study, f"{section.part}.{item.key}", item.value, entry.value, edit, item.restates)


def take_valid(study: Study, entries: Mapping[K, Entry]) -> tuple[Study, dict[K, InputError | None]]:
    """The study with as many entries as it can take, the latest for choice; and why each of the latest is refused.

    They are tried together, since a low end above the high one is right as soon as the high one is raised.
    """
    keys = list(entries)[-_MOST_TOGETHER:]
    errors: dict[frozenset[K], InputError] = {}
    taken: tuple[K, ...] = ()
    for subset in (item for size in range(len(keys), 0, -1) for item in reversed(list(combinations(keys, size)))):
        try:
            study, taken = entered(study, [entries[key] for key in subset]), subset
            break
        except InputError as error:
            errors[frozenset(subset)] = error
    return study, {key: None if key in taken else errors[frozenset((*taken, key))] for key in keys}

"""The Plan tab's form as a whole, and what an edit did to its other inputs."""

from planner.base.formatting import listing
from planner.forms.collection import collection_section
from planner.forms.goal import goal_section
from planner.forms.items import Item, NumberList, Section, shown_value
from planner.forms.population import population_section
from planner.forms.prior import prior_section
from planner.study.study import SIZE, Study

_MOST_VALUES = 2  # that a line of news has room for


def plan_sections(study: Study, goal_index: int) -> list[Section]:
    return [make(study, goal_index) for make in (goal_section, prior_section, population_section, collection_section)]


def sizes_section(study: Study) -> Section:
    item = Item("compare", NumberList(**vars(SIZE)), study.compare, "half and twice n")
    return Section([item], lambda study, values: study.changed(**values))


def also_changed(before: list[Section], after: list[Section], edited: str) -> str:
    """Names each input that both forms have with different values, apart from the line of the one named `edited`."""
    old = {item.kind.label: item for section in before for item in section.items}
    lines: list[list[Item]] = []
    for item in (item for section in after for item in section.items):
        if item.joins and lines:
            lines[-1].append(item)
        else:
            lines.append([item])
    others = [item for line in lines if all(item.name != edited for item in line) for item in line]
    pairs = [(old[item.kind.label], item) for item in others if item.kind.label in old]
    changes = [(new.name, shown_value(was), shown_value(new)) for was, new in pairs if was.value != new.value]
    phrases = [
        f"“{name}” from {was} to {new}" if was and new and was != new and len(changes) <= _MOST_VALUES else f"“{name}”"
        for name, was, new in changes
    ]
    return f"That also changed {listing(phrases)}." if phrases else ""

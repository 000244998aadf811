"""What a form is made of."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from planner.base.formatting import number, percent
from planner.base.inputs import Choice, Flag, Input, Number
from planner.base.schema import Model
from planner.present.vocabulary import Vocabulary
from planner.study.study import Study

_AMOUNTS = ("scale", "cap", "upper", "step", "cover", "attachment")  # in the population's unit
_MONEY = ("unit_cost", "budget")
Values = Mapping[str, Any]  # of the edited items, by key


@dataclass(frozen=True)
class Item:
    """One input. Its kind's label is its name, which no other item shares."""

    key: str
    kind: Input
    value: Any
    blank: str | None = None  # what an empty box means, if it may be empty
    caption: str | None = None  # what stands before it, if not its name
    joins: bool = False  # it continues the line of the item before
    is_rare: bool = False  # it is folded under "More options". This must not depend on what is typed in it
    default: Any = None  # a rare item with another value is named on the fold
    restates: bool = False  # the other options of this choice say the same as its own, so none hides anything
    states: tuple[str, ...] = ()  # the study's keys that it stands for, if not its own

    @property
    def name(self) -> str:
        return self.kind.label.rstrip(" ≤")

    def joined(self, caption: str = "") -> "Item":
        return replace(self, joins=True, caption=caption)

    def captioned(self, caption: str) -> "Item":
        return replace(self, caption=caption)

    def rare(self, is_rare: bool = True, default: Any = None) -> "Item":
        return replace(self, is_rare=is_rare, default=default)


@dataclass(frozen=True)
class Section:
    items: list[Item]
    edit: Callable[[Study, Values], Study]  # raises InputError
    note: str = ""  # one muted line under the items
    part: str = ""  # of the study, such as "goals.0". Only with one do its choices keep what they hide


@dataclass(frozen=True, eq=False)
class NumberList(Number):
    """A list of such numbers, in one box."""


@dataclass(frozen=True, eq=False)
class Segments(Choice):
    """A choice whose options are all in sight, each under a short name."""

    short: Mapping[str, str] = field(default_factory=dict)


def in_words(kind: Input, words: Vocabulary, label: str | None = None) -> Input:
    """A declaration names the scale and the index as the theory does; this has the field's names for them."""
    if words.is_technical:
        return replace(kind, label=label) if label else kind
    help = kind.help.replace("the scale", words.the_scale).replace("× scale", f"× {words.scale}")
    help = help.replace("the index", words.the_index)
    return replace(kind, label=label or kind.label, help=help)


def item_of(model: Model, key: str, words: Vocabulary, blank: str | None = None, label: str | None = None) -> Item:
    kind = in_words(model.inputs()[key], words, label or words.labels.get(key))
    if key in _AMOUNTS + _MONEY and isinstance(kind, Number):
        kind = replace(kind, is_amount=True, unit=words.unit if key in _AMOUNTS else getattr(model, "currency", ""))
    return Item(key, kind, getattr(model, key), blank)


def items_of(model: Model, *keys: str) -> list[Item]:
    """A model's inputs as a form's items, as they are declared."""
    return [Item(key, model.inputs()[key], getattr(model, key)) for key in keys]


def choice(
    key: str, label: str, help: str, options: Mapping[str, str], value: str, restates: bool = False
) -> list[Item]:
    """An item that offers these options; nothing, if there is nothing to choose between."""
    return [Item(key, Choice(label, help, options), value, restates=restates)] if len(options) > 1 else []


def departures(items: Iterable[Item]) -> list[str]:
    """The rare items that are not at their defaults, each as a short phrase."""
    return [_phrase(item) for item in items if item.is_rare and item.value not in (item.default, "")]


def _phrase(item: Item) -> str:
    return item.kind.label if isinstance(item.kind, Flag) else f"{item.kind.label}: {shown_value(item)}"


def shown_value(item: Item) -> str:
    """An item's value in a few words. Empty for a table or a list."""
    kind, value = item.kind, item.value
    if isinstance(kind, Choice):
        return kind.options.get(value, "")
    if isinstance(kind, Flag):
        return "yes" if value else "no"
    if isinstance(kind, Number) and isinstance(value, int | float):
        return percent(value, 4) if kind.percent else number(value, 4)
    return (value or item.blank or "nothing") if value is None or isinstance(value, str) else ""

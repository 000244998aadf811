"""One numeric input that can be varied, in the units that the form shows."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from planner.base.errors import InputError, KeyPath
from planner.base.formatting import stated, stated_percent
from planner.base.inputs import Number
from planner.base.schema import Model
from planner.priors.prior import tidy
from planner.study.design import Design
from planner.study.recruitment import Recruitment


def room_to_move(value: float, ends: Iterable[float]) -> float:
    """A number that may have either sign, as μ may, moves by its own size."""
    room = min(abs(value - end) for end in ends) or value
    return room if room < 1e99 else max(abs(value), 1.0)


@dataclass(frozen=True, eq=False)
class Variable:
    name: str  # what a saved sweep calls it
    label: str
    kind: Number
    value: float
    part: KeyPath  # the prior, goal or recruitment that holds it
    field: KeyPath  # its place in that part, or in the expert
    expert: int | None = None
    stored: Callable[[float], float] | None = None  # from the value shown to the value kept, where they differ
    exact_name: str = ""  # also pins the values of its goal or expert, to tell that from others of its kind
    is_alias: bool = False  # another variable sets the same field
    is_position: bool = False  # a value of the parameter itself; those of one prior must keep their order
    nulls: tuple[float, ...] = ()  # where a test of this value has no power
    spread: Callable[[Any, float], Any] | None = None  # sets it in each of the strata, whose average it is

    def show(self, value: float) -> str:
        return stated_percent(float(f"{value:.6g}")) if self.kind.percent else stated(value)

    def short(self, value: float) -> str:
        """A fitted value has more digits than mean anything."""
        return self.show(float(f"{value:.4g}") if value < 1000 else value)

    @property
    def owner(self) -> KeyPath:
        return self.part if self.expert is None else (*self.part, "parts", self.expert)

    @property
    def path(self) -> KeyPath:
        """Its place in the study file. An alias shares it."""
        return (*self.owner, *self.field)

    def nudged(self, share: float) -> float:
        """Moved by a share of the distance to the nearer end of its range, so that 99% does not pass 100%."""
        room = room_to_move(self.value, (self.kind.low, self.kind.high, *self.nulls))
        step = float(f"{share * room:.2g}")
        moved = tidy(round(self.value + step, 2 - math.floor(math.log10(abs(step))))) if step else self.value
        moved = round(moved) if self.kind.whole else moved
        return moved if self.kind.admits(moved) else self.value


Setting = tuple[Variable, float]


def varied(design: Design, settings: Sequence[Setting]) -> Design:
    """A model's variables move together, as both ends of an interval may pass its old place."""
    for owner in dict.fromkeys(variable.owner for variable, _ in settings):
        try:
            model = _changed(design.value_at(owner) or Recruitment(), [it for it in settings if it[0].owner == owner])
        except InputError as error:
            raise InputError(error.message, (*owner, *error.path)) from None
        design = design.with_value(owner, model)
    return design


def _changed(model: Model, settings: Sequence[Setting]) -> Model:
    updates: dict[Any, Any] = {}
    for variable, value in settings:
        if variable.stored and not variable.kind.admits(value):  # the model would complain in units that nobody sees
            raise InputError(f"must be {variable.kind.describe_range()}.", variable.field)
        key, kept = variable.field[0], variable.stored(value) if variable.stored else value
        if variable.spread:
            key, kept = "strata", variable.spread(updates.get("strata") or model.value_at(("strata",)), value)
        elif len(variable.field) > 1:
            kept = _with_item(updates.get(key) or model.value_at((key,)), variable.field[1:], kept)
        updates[key] = kept
    return model.changed(**updates)


def _with_item(items: Any, path: KeyPath, value: float) -> Any:
    if not path:
        return value
    return tuple(_with_item(item, path[1:], value) if place == path[0] else item for place, item in enumerate(items))

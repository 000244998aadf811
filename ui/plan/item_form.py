"""The Plan tab's forms, with the editors that only it needs."""

from collections.abc import Callable, Mapping
from typing import Any

from planner.base.errors import InputError
from planner.forms.collection import StrataInput
from planner.forms.items import Item
from planner.forms.margin import Width
from planner.forms.population import PartOfScale
from planner.forms.prior import Board, QuantileValues
from ui.session import Session
from ui.widgets.fields import Field, NumberEdit, NumberField, field_for
from ui.widgets.form import Form

LABEL_WIDTH = 20


class _WidthEdit(NumberEdit):
    """Its unit stands beside it, so a % sign never rescales the number."""

    def value(self) -> float:
        value = super().value()
        if "%" not in self.text():
            return value
        if isinstance(self.kind, Width) and self.kind.in_hundredths:
            return float(f"{100 * value:.12g}")
        raise InputError("is absolute here. For a percentage, choose that as its unit.")


class _PartEdit(NumberEdit):
    def value(self) -> float:
        if "%" not in self.text():
            return super().value()
        amount = super().value() * self.kind.high
        return round(amount) if self.kind.whole else amount


def _editor(item: Item) -> Callable[[Any, str | None], Field]:
    """The editors that few studies need are imported on first use, which spares start-up."""
    if isinstance(item.kind, Width):
        return lambda kind, blank: NumberField(kind, blank, _WidthEdit(kind))
    if isinstance(item.kind, PartOfScale):
        return lambda kind, blank: NumberField(kind, blank, _PartEdit(kind))
    if isinstance(item.kind, QuantileValues):
        from ui.plan.quantiles_field import QuantilesField

        return QuantilesField
    if isinstance(item.value, Board):
        from ui.plan.chips_field import ChipsField

        return ChipsField
    if isinstance(item.kind, StrataInput):
        from ui.plan.strata_field import StrataField

        return StrataField
    return field_for


class ItemForm(Form):
    def __init__(self, session: Session, names: Mapping[str, str], label_width: int = LABEL_WIDTH) -> None:
        super().__init__(session, label_width, names)

    def editor(self, item: Item) -> Field:
        return _editor(item)(item.kind, item.blank)

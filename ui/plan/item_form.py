"""The Plan tab's forms, with the editors that only it needs."""

from collections.abc import Mapping

from planner.base.errors import InputError
from planner.forms.collection import StrataInput
from planner.forms.items import Item
from planner.forms.margin import Width
from planner.forms.population import PartOfScale
from planner.forms.prior import Board, QuantileValues
from ui.plan.chips_field import ChipsField
from ui.plan.quantiles_field import QuantilesField
from ui.plan.strata_field import StrataField
from ui.session import Session
from ui.widgets.fields import Field, NumberEdit, NumberField, field_for
from ui.widgets.form import Form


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


def _editor(item: Item) -> Field:
    kind = item.kind
    if isinstance(kind, Width | PartOfScale):
        return NumberField(kind, item.blank, _WidthEdit(kind) if isinstance(kind, Width) else _PartEdit(kind))
    if isinstance(kind, QuantileValues):
        return QuantilesField(kind)
    if isinstance(item.value, Board):
        return ChipsField(kind)
    return StrataField(kind) if isinstance(kind, StrataInput) else field_for(item)


def plan_form(session: Session, names: Mapping[str, str], label_width: int = 20) -> Form:
    return Form(session, label_width, names, _editor)

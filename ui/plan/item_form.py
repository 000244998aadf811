"""A form that shows the items which planner.forms works out."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from planner.base.errors import InputError
from planner.base.formatting import capitalised
from planner.forms.collection import Strata
from planner.forms.items import Item, Section
from planner.forms.margin import Width
from planner.forms.population import PartOfScale
from planner.forms.prior import Board, QuantileValues
from planner.study.study import Study
from ui.session import Session
from ui.widgets.fields import Field, NumberEdit, NumberField, field_for
from ui.widgets.form import Form, Row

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
    if isinstance(item.kind, Strata):
        from ui.plan.strata_field import StrataField

        return StrataField
    return field_for


class ItemForm(Form):
    def __init__(self, session: Session, names: Mapping[str, str], label_width: int = LABEL_WIDTH) -> None:
        """`names` are those of the tab's other items by key, for an error that lies with one of them."""
        super().__init__(session, self._edit, label_width)
        self._names = names
        self._sections: dict[str, Section] = {}

    def show_sections(self, sections: Sequence[Section], rare: bool = False) -> None:
        """Shows either the usual items or the rare ones."""
        items = [(item, section) for section in sections for item in section.items if item.is_rare == rare]
        self._sections = {item.key: section for item, section in items}
        self.show_rows(
            [
                Row(item.key, item.kind, item.value, item.blank, _editor(item), item.caption, item.joins)
                for item, _ in items
            ]
        )
        self.setVisible(bool(items))

    def _edit(self, study: Study, values: dict[str, Any]) -> Study:
        edits = dict.fromkeys(self._sections[key].edit for key in values)
        try:
            for edit in edits:
                study = edit(study, {key: value for key, value in values.items() if self._sections[key].edit is edit})
        except InputError as error:
            raise self._blamed(error, values) from None
        return study

    def _blamed(self, error: InputError, values: Mapping[str, Any]) -> InputError:
        """An edit may make another input wrong, which the message must then name."""
        key = next((part for part in reversed(error.path) if isinstance(part, str)), None)
        if key is None or key in self.fields or key in ("margin", "tolerance") or error.message[:1].isupper():
            return error
        if key == "mean_below" and "amount_below" in values:
            return error
        if key == "max_risk" and values.keys() & {"chance", "root"}:
            return error
        name = "The question" if key == "target" else f"“{self._names.get(key, capitalised(key.replace('_', ' ')))}”"
        return InputError(f"With this, {name[:1].lower()}{name[1:]} {error.message}")

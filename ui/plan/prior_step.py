"""Step 2: what do you expect?"""

from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtWidgets import QWidget

from planner.base.errors import KeyPath
from planner.base.inputs import Choice, Number
from planner.present.priors import heavy_tail_chances, implications
from planner.priors.elicited import Elicited
from planner.priors.families import SINGLE_FAMILIES
from planner.priors.mixture import FAMILIES, MOST_EXPERTS, Mixture, in_family
from planner.priors.prior import Prior
from planner.study.design import PARAMETERS
from planner.study.study import Study
from ui.plan.chips_field import Board, ChipsField
from ui.plan.quantiles_field import QuantilesField
from ui.session import Session
from ui.theme import MUTED
from ui.widgets.basics import Combo, button, column, heading, holder, row, show_text, text_label
from ui.widgets.form import Form, Row, rows_of
from ui.widgets.table import TableView

_WAY_HELP = "How you state your belief. Changing this keeps the same prior; chips come as near to it as they can."


def _value_row(prior: Prior, key: str) -> Row:
    kind, value = prior.inputs()[key], getattr(prior, key)
    as_percent = key in prior.IN_TERMS and prior.quantity.range.percent
    if key == "quantiles":
        return Row(key, Number(kind.label, kind.help, percent=as_percent), value, editor=QuantilesField)
    if key == "chips" and isinstance(prior, Elicited):
        edges = np.linspace(prior.low or 0, prior.high or 0, len(value) + 1)
        return Row(key, kind, Board(value, tuple(prior.quantity.show(edge) for edge in edges)), editor=ChipsField)
    return Row(key, replace(kind, percent=True) if as_percent and isinstance(kind, Number) else kind, value)


def _prior_rows(prior: Prior, parameter: str, families: dict[str, type[Prior]]) -> list[Row]:
    family = prior.inputs()["family"]
    labels = {name: kind.LABEL for name, kind in families.items()}
    rows = [Row("family", Choice(family.label, family.help, labels), prior.family)]
    if isinstance(prior, Mixture):
        return rows
    if parameter == "index":
        rows += rows_of(prior, "terms", *(["top"] if prior.terms == "top-share" else []))
    if len(prior.WAYS) > 1:
        ways = {name: way.label for name, way in prior.WAYS.items()}
        rows.append(Row("way", Choice("Given by", _WAY_HELP, ways), prior.way))
    return rows + [_value_row(prior, key) for key in prior.WAYS[prior.way].keys]


def _edited(prior: Prior, values: dict[str, Any]) -> Prior:
    key, value = list(values.items())[-1]
    if key == "family":
        return in_family(prior, value)
    if key in ("way", "terms"):
        return prior if value == getattr(prior, key) else prior.restated(**{key: value})
    return prior.changed(**{key: value for key, value in values.items() if key not in ("family", "way", "terms")})


class PriorStep(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._parameter, self._chosen = session, "index", 0
        self._shown: object = None
        self._about = text_label(role=MUTED, wrap=False)
        self.form = Form(session, lambda study, values: self._apply(study, self._path, values))
        self.experts = Combo("Expert", "Whose opinion to edit.")
        self.experts.activated.connect(self._select)
        self.add = button("+ Add", "Add an expert, starting from a copy of this one.", self._add)
        self.remove = button("Remove", "Remove this expert.", self._remove)
        self.expert_form = Form(session, lambda study, values: self._apply(study, self._expert_path, values))
        picker = row(self.experts, self.add, self.remove)
        picker.setStretch(0, 1)
        self._pool = holder(column(picker, self.expert_form, gap=4))
        self.points, self.feedback = TableView("What the prior implies"), text_label(role=MUTED)
        title = row(heading("2  What do you expect?"), None, self._about)
        self.setLayout(column(title, self.form, self._pool, self.points, self.feedback, gap=4))

    @property
    def _path(self) -> KeyPath:
        return "priors", self._parameter

    @property
    def _expert_path(self) -> KeyPath:
        return *self._path, "parts", min(self._chosen, len(self._experts) - 1)

    @property
    def _experts(self) -> tuple[Prior, ...]:
        prior = self._session.study.priors.of(self._parameter)
        return prior.parts if isinstance(prior, Mixture) else ()

    def refresh(self, parameter: str) -> None:
        if parameter != self._parameter:
            self._parameter = parameter
            self.form.forget_input()
            self.expert_form.forget_input()
        prior = edited = self._session.study.priors.of(parameter)
        self._about.setText(PARAMETERS[parameter])
        self.form.show_rows(_prior_rows(prior, parameter, FAMILIES))
        self._pool.setVisible(isinstance(prior, Mixture))
        if isinstance(prior, Mixture):
            edited = self._session.study.value_at(self._expert_path)
            self.experts.set_options({str(place): name for place, name in enumerate(prior.names())})
            self.experts.choose(str(self._expert_path[-1]))
            self.add.setEnabled(len(prior.parts) < MOST_EXPERTS)
            self.remove.setEnabled(len(prior.parts) > 1)
            self.expert_form.show_rows(
                rows_of(edited, "name", "weight") + _prior_rows(edited, parameter, SINGLE_FAMILIES)
            )
        else:
            self.expert_form.show_rows([])
        if self._shown != (prior, edited, parameter):
            self._shown = prior, edited, parameter
            self.points.show_table(implications(prior, parameter))
            self.points.fit_height()
            chances = heavy_tail_chances(prior.law) if parameter == "index" and not prior.law.is_fixed else ""
            show_text(self.feedback, f"{edited.misfit()} {chances}".strip())

    def _apply(self, study: Study, path: KeyPath, values: dict[str, Any]) -> Study:
        return study.with_value(path, _edited(study.value_at(path), values))

    def _select(self, place: int) -> None:
        self._chosen = place
        self._session.end_gesture()
        self.expert_form.forget_input()
        self.refresh(self._parameter)

    def _add(self) -> None:
        study, experts = self._session.study, self._experts
        copy = study.value_at(self._expert_path).changed(name=None)
        self.expert_form.forget_input()
        self._chosen = len(experts)
        self._session.commit(study.with_value((*self._path, "parts"), (*experts, copy)))

    def _remove(self) -> None:
        self.expert_form.forget_input()
        self._session.commit(self._session.study.with_value(self._expert_path, None))

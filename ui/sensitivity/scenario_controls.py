"""Pinning, renaming, removing and going back to scenarios."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QWidget

from planner.base.errors import InputError
from planner.base.inputs import Number
from planner.forms.items import Section, Values, items_of
from planner.sensitivity.scenarios import design_of, pinned, pinned_wider, renamed, restored
from planner.study.study import Study
from ui.session import Session
from ui.theme import ALERT, MUTED
from ui.widgets.basics import button, column, heading, holder, row, set_help, show_text, text_label
from ui.widgets.fields import NumberEdit
from ui.widgets.form import Form
from ui.widgets.places import mark_picker

_FACTOR = Number("Variance factor", "How many times the present prior's variance. Its mean stays as it is.")


class ScenarioControls(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._chosen = session, 0
        pin = button("Pin the present study", "Keep a copy of the priors, goals and recruitment.", self._pin)
        self._factor = NumberEdit(_FACTOR)
        self._factor.show_value(16)
        self._factor.returnPressed.connect(self._pin_wider)
        wider = button("Pin a copy with", "Pin the study with its prior's variance multiplied.", self._pin_wider)
        wider.setAccessibleName("Pin a copy with another variance")
        self._refusal = text_label(role=ALERT)
        self._list = QListWidget()
        set_help(self._list, "Scenarios", "The pinned scenarios. Choose one to rename it, remove it or go back to it.")
        self._list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._list.setFixedHeight(9 * self.fontMetrics().height())
        self._list.currentRowChanged.connect(self._select)
        mark_picker(self._list)
        self.form = Form(session, label_width=6)
        self._back = button("Go back to it", "Make this scenario the present study. Undo reverses that.", self._restore)
        remove = button("Remove scenario", "Remove this scenario from the study.", self._remove)
        self._pinned = holder(column(self._list, self.form, row(None, self._back, remove)))
        self._first_control = pin
        how = "Pin the study, change it on the Plan tab, and come back to compare. Scenarios are saved with the study."
        self.setLayout(
            column(
                heading("How do scenarios compare?"),
                text_label(how, MUTED),
                pin,
                row(wider, self._factor, text_label("times the prior's variance", wrap=False)),
                self._refusal,
                self._pinned,
            )
        )

    @property
    def _place(self) -> int:
        return min(self._chosen, len(self._session.study.scenarios) - 1)

    def refresh(self) -> None:
        study = self._session.study
        names = [scenario.name for scenario in study.scenarios]
        self._list.blockSignals(True)
        if names != [self._list.item(place).text() for place in range(self._list.count())]:
            self._list.clear()
            self._list.addItems(names)
        self._list.setCurrentRow(self._place)
        self._list.blockSignals(False)
        self._pinned.setVisible(bool(names))
        self._refusal.hide()
        self.form.show_sections(
            [Section(items_of(study.scenarios[self._place], "name"), self._rename)] if names else []
        )
        self._back.setEnabled(bool(names) and design_of(study.scenarios[self._place]) != design_of(study))

    def _select(self, place: int) -> None:
        self._chosen = max(place, 0)
        self._session.end_gesture()
        self.form.forget_input()
        self.refresh()

    def _rename(self, study: Study, values: Values) -> Study:
        return renamed(study, self._place, values["name"])

    def _pin(self) -> None:
        self._add(pinned)

    def _pin_wider(self) -> None:
        try:
            factor = _FACTOR.check(self._factor.value())
        except InputError as error:
            show_text(self._refusal, f"The factor {error.message}")
            return
        self._add(lambda study: pinned_wider(study, factor))

    def _add(self, with_scenario: Callable[[Study], Study]) -> None:
        self.form.forget_input()
        try:
            if self._session.fault:
                raise InputError(f"Mend the study first. {self._session.fault}")
            study = with_scenario(self._session.study)
        except InputError as error:
            show_text(self._refusal, error.message)
            return
        self._chosen = len(study.scenarios) - 1
        self._session.commit(study)
        name = self.form.fields["name"].widget
        name.setFocus(Qt.FocusReason.TabFocusReason)  # which selects the name, ready to be typed over

    def _restore(self) -> None:
        self.form.forget_input()
        study = self._session.study
        self._list.setFocus()  # the button is about to be disabled
        self._session.commit(restored(study, self._place))
        self._session.jumped.emit()  # what was half typed on the Plan tab belonged to the design that is gone
        self._session.announced.emit(f"The study is now “{study.scenarios[self._place].name}”. Undo reverses this.")

    def _remove(self) -> None:
        self.form.forget_input()
        if len(self._session.study.scenarios) == 1:
            self._first_control.setFocus()
        self._session.commit(self._session.study.with_value(("scenarios", self._place), None))

"""Choosing a sweep and its ranges."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from planner.forms.hiding import without
from planner.forms.sweep import SIDES, sweep_at, sweep_name, sweep_section
from planner.sensitivity.variables import variables_by_name
from planner.study.study import MOST_ITEMS, Study
from planner.study.sweep import Span, Sweep
from ui.session import Session
from ui.theme import MUTED
from ui.widgets.basics import Combo, button, column, heading, row, text_label
from ui.widgets.form import Form
from ui.widgets.places import mark_picker


class SweepControls(QWidget):
    selected = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._chosen = session, 0
        self._picker = Combo("Sweep", "Which of the study's sweeps to show.")
        self._picker.activated.connect(self._select)
        mark_picker(self._picker)
        self._keep = button("Keep this sweep", "Save the suggested sweep with the study, for the report.", self._add)
        self._another = button("+ Add a sweep", "Add a sweep, starting from a copy of this one.", self._add)
        self._drop = button("Remove sweep", "Remove the sweep that is shown.", self._remove)
        self._note = text_label(role=MUTED)
        self.form = Form(session, label_width=10)
        actions = row(None, self._keep, self._another, self._drop)
        self.setLayout(
            column(heading("What if an input were different?"), self._picker, self.form, self._note, actions)
        )
        session.opened.connect(self._start_over)

    @property
    def _place(self) -> int:
        return max(min(self._chosen, len(self._session.study.sweeps) - 1), 0)

    @property
    def sweep(self) -> Sweep:
        return sweep_at(self._session.study, self._place)

    def refresh(self) -> None:
        study = self._session.study
        variables = variables_by_name(study)
        self._picker.set_options(
            {str(at): f"{at + 1}. {sweep_name(item, variables)}" for at, item in enumerate(study.sweeps)}
        )
        self._picker.choose(str(self._place))
        self._picker.setVisible(len(study.sweeps) > 1)
        self._keep.setVisible(not study.sweeps)
        self._another.setVisible(bool(study.sweeps))
        self._another.setEnabled(len(study.sweeps) < MOST_ITEMS["sweeps"])
        self._drop.setVisible(bool(study.sweeps))
        self._note.setText(
            "This sweep is saved with the study."
            if study.sweeps
            else "This sweep is a suggestion. Change it or keep it, and it is saved with the study."
        )
        self.form.show_sections([sweep_section(study, self._place, variables)])
        for key, field in self.form.fields.items():
            side, _, name = key.partition(".")
            if side in SIDES and name != "input":  # the two ranges have the same labels
                field.widget.setAccessibleName(f"{side.title()} input: {Span.inputs()[name].label}")

    def _start_over(self) -> None:
        self._chosen = 0

    def _select(self, place: int) -> None:
        self._chosen = place
        self._session.end_gesture()
        self.form.forget_input()
        self.selected.emit()

    def _add(self) -> None:
        study, sweep = self._session.study, self.sweep
        self._chosen = len(study.sweeps)
        self._commit(study.changed(sweeps=(*study.sweeps, sweep)))

    def _remove(self) -> None:
        self._commit(without(self._session.study, "sweeps", self._place))

    def _commit(self, study: Study) -> None:
        self.form.forget_input()
        self.form.fields["first.input"].widget.setFocus()  # the button that was pressed may go
        self._session.commit(study)

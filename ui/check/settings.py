"""The form: what may go wrong, and how the simulation is run."""

from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from planner.study.check_settings import SWITCHES, CheckSettings
from planner.study.study import Study
from ui.session import Session
from ui.theme import MUTED
from ui.widgets.basics import column, heading, text_label
from ui.widgets.form import Form, Row, rows_of


class SettingsForm(QWidget):
    departure_edited = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._departures = {switch: Form(session, self._apply_departure, 22) for switch in SWITCHES}
        self._simulation = Form(session, _apply, 22)
        intro = text_label("The formulas assume an exact Pareto tail. Tick what your data may do instead.", MUTED)
        departures = column(heading("What may go wrong?"), intro, *self._departures.values(), gap=8)
        self.setLayout(column(departures, column(heading("Simulation"), self._simulation, gap=4), gap=16))

    def refresh(self) -> None:
        settings = self._session.study.check or CheckSettings()
        for switch, form in self._departures.items():
            parameters = settings.parameters_of(switch) if getattr(settings, switch) else ()
            form.show_rows(rows_of(settings, switch, *parameters))
        blanks = {"n": "the plan's", "confidence": "the goal's, or 95%"}
        optional = [Row(key, settings.inputs()[key], getattr(settings, key), blank) for key, blank in blanks.items()]
        self._simulation.show_rows([*optional, *rows_of(settings, "effort", "seed")])

    def _apply_departure(self, study: Study, values: dict[str, Any]) -> Study:
        changed = _apply(study, values)
        self.departure_edited.emit()
        return changed


def _apply(study: Study, values: dict[str, Any]) -> Study:
    settings = (study.check or CheckSettings()).changed(**values)
    return study.changed(check=settings if settings.to_document() else None)

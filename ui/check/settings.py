"""The form: what may go wrong, and, folded away, how the simulation is run."""

from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from planner.base.formatting import listing
from planner.present.check.inputs import worded_input
from planner.present.check.wording import always_simulated, response_note
from planner.present.vocabulary import vocabulary
from planner.study.check_settings import SWITCHES, CheckSettings, chooses_scale, offered_switches, switches_on
from planner.study.study import Study
from ui.session import Session
from ui.theme import MUTED
from ui.widgets.basics import button, column, heading, row, set_help, show_text, text_label
from ui.widgets.form import Form, Row

_BLANKS = {"n": "the plan's", "confidence": "the goal's, or 95%"}


class _Options(QWidget):
    """It opens by itself for a study that sets one of them."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.form = Form(session, _apply, 22)
        self._toggle = button("", "", lambda: self._open(self.form.isHidden()))
        self._toggle.setFlat(True)
        set_help(self._toggle, "Simulation options", "Show or hide the size, effort and seed of the simulation.")
        self.setLayout(column(row(self._toggle, None), self.form, gap=4))
        self._were_set = False
        self._open(False)

    def show_rows(self, rows: list[Row], are_set: bool) -> None:
        self.form.show_rows(rows)
        if are_set and not self._were_set:
            self.unfold()
        self._were_set = are_set

    def unfold(self) -> None:
        self._open(True)

    def _open(self, is_open: bool) -> None:
        self.form.setVisible(is_open)
        self._toggle.setText(f"{'▾' if is_open else '▸'} Simulation options")


class SettingsForm(QWidget):
    departure_edited = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._departures = {switch: Form(session, self._apply_departure, 22) for switch in SWITCHES}
        self._response, self._included = text_label(role=MUTED), text_label(role=MUTED)
        self._options = _Options(session)
        departures = column(
            heading("What may go wrong?"), *self._departures.values(), self._response, self._included, gap=8
        )
        self.setLayout(column(departures, self._options, gap=16))

    def refresh(self) -> None:
        study = self._session.study
        settings, words, offered = study.check or CheckSettings(), vocabulary(study), offered_switches(study)

        if words.insures and not settings.nonresponse:  # claims are not asked to respond
            offered = tuple(switch for switch in offered if switch != "nonresponse")

        def rows(*keys: str) -> list[Row]:
            return [Row(key, worded_input(key, words), getattr(settings, key), _BLANKS.get(key)) for key in keys]

        for switch, form in self._departures.items():
            parameters = settings.parameters_of(switch) if getattr(settings, switch) else ()
            form.show_rows(rows(switch, *parameters) if switch in offered else [])
            form.setVisible(switch in offered)
        show_text(
            self._response, response_note(settings, words) if "nonresponse" in switches_on(study, settings) else ""
        )
        included = always_simulated(study, words)
        show_text(self._included, f"Always simulated: {listing(included)}." if included else "")
        shows_share = settings.scale_choice and "scale_choice" in offered
        share = ("tail_share",) if any(map(chooses_scale, study.goals)) and not shows_share else ()
        keys = ("n", *share, *(("confidence",) if study.population.is_plain_pareto else ()), "effort", "seed")
        self._options.show_rows(rows(*keys), not settings.to_document().keys().isdisjoint(keys))

    def _apply_departure(self, study: Study, values: dict[str, Any]) -> Study:
        changed = _apply(study, values)
        self.departure_edited.emit()
        return changed


def _apply(study: Study, values: dict[str, Any]) -> Study:
    settings = (study.check or CheckSettings()).changed(**values)
    return study.changed(check=settings if settings.to_document() else None)

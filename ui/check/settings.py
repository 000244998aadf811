"""The form: what may go wrong, and, folded away, how the simulation is run."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from planner.base.formatting import listing
from planner.forms.check import check_section
from planner.forms.items import Section, departures
from planner.present.check.wording import always_simulated, response_note
from planner.present.vocabulary import vocabulary
from planner.study.check_settings import CheckSettings, switches_on
from ui.session import Session
from ui.theme import MUTED
from ui.widgets.basics import button, column, heading, holder, row, set_help, show_text, text_label
from ui.widgets.form import Form


class _Options(QWidget):
    """It opens by itself for a study that sets one of them."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.form = Form(session, 22)
        self._body = holder(column(self.form))
        self._toggle = button("", "", lambda: self._open(self._body.isHidden()))
        self._toggle.setFlat(True)
        set_help(self._toggle, "Simulation options", "Show or hide the size, effort and seed of the simulation.")
        self.setLayout(column(row(self._toggle, None), self._body, gap=4))
        self._were_set = False
        self._open(False)

    def show_section(self, section: Section) -> None:
        self.form.show_sections([section], rare=True)
        are_set = bool(departures(section.items))
        if are_set and not self._were_set:
            self.unfold()
        self._were_set = are_set

    def unfold(self) -> None:
        self._open(True)

    def _open(self, is_open: bool) -> None:
        self._body.setVisible(is_open)
        self._toggle.setText(f"{'▾' if is_open else '▸'} Simulation options")


class CheckForm(QWidget):
    departure_edited = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._departures, self._options = Form(session, 22), _Options(session)
        self._departures.edited.connect(self.departure_edited)
        self._response, self._included = text_label(role=MUTED), text_label(role=MUTED)
        first = column(heading("What may go wrong?"), self._departures, self._response, self._included, gap=8)
        self.setLayout(column(first, self._options, gap=16))

    def refresh(self) -> None:
        study = self._session.study
        settings, words, section = study.check or CheckSettings(), vocabulary(study), check_section(study)
        self._departures.show_sections([section])
        self._options.show_section(section)
        is_on = "nonresponse" in switches_on(study, settings)
        show_text(self._response, response_note(settings, words) if is_on else "")
        included = always_simulated(study, words)
        show_text(self._included, f"Always simulated: {listing(included)}." if included else "")

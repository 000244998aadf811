"""The report's form: the user's own words, and the sections to include."""

from PySide6.QtWidgets import QWidget

from planner.forms.report import contents_section, words_section
from ui.session import Session
from ui.widgets.basics import column, heading
from ui.widgets.form import Form


class SettingsForm(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._form, self._contents = Form(session, label_width=8), Form(session, label_width=0)
        self.setLayout(column(heading("In your own words"), self._form, heading("After page one"), self._contents))

    def refresh(self) -> None:
        self._form.show_sections([words_section(self._session.study)])
        self._contents.show_sections([contents_section(self._session.study)])

"""The report's form: the user's own words, and the sections to include."""

from typing import Any

from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from planner.study.report_settings import SECTIONS, ReportSettings
from planner.study.study import Study
from ui.session import Session
from ui.widgets.basics import column, heading, set_help
from ui.widgets.form import Form, rows_of

_NEEDS = {"recruitment": "Set it up in step 3 of the Plan tab.", "pilot": "Fit some in the Pilot data tab."}


def _with_settings(study: Study, **keys: Any) -> Study:
    """A study whose settings are all defaults has none, so typing and deleting leaves it unchanged."""
    settings = (study.report or ReportSettings()).changed(**keys)
    return study.changed(report=settings if settings.to_document() else None)


def _with_words(study: Study, values: dict[str, Any]) -> Study:
    others = {key: value for key, value in values.items() if key != "title"}
    return _with_settings(study.changed(title=values.get("title", study.title)), **others)


class SettingsForm(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._form = Form(session, _with_words, label_width=8)
        self._boxes = {key: QCheckBox(name) for key, name in SECTIONS.items()}
        grid = QGridLayout()
        grid.setVerticalSpacing(2)
        for place, box in enumerate(self._boxes.values()):
            grid.addWidget(box, place // 2, place % 2)
            box.clicked.connect(self._choose_sections)
        self.setLayout(column(heading("In your own words"), self._form, heading("After the justification"), grid))

    def refresh(self) -> None:
        study = self._session.study
        settings = study.report or ReportSettings()
        self._form.show_rows([*rows_of(study, "title"), *rows_of(settings, "author", "why", "source", "paper")])
        for key, box in self._boxes.items():
            is_absent = key in _NEEDS and getattr(study, key) is None
            box.setEnabled(not is_absent)
            box.setChecked(not is_absent and key not in settings.omit)
            help = f"This study has none. {_NEEDS[key]}" if is_absent else f"Include the section “{box.text()}”."
            set_help(box, box.text(), help)

    def _choose_sections(self) -> None:
        study = self._session.study
        before = study.report.omit if study.report else ()
        omit = [key for key, box in self._boxes.items() if (not box.isChecked() if box.isEnabled() else key in before)]
        self._session.commit(_with_settings(study, omit=omit))

"""A part of the form. It shows the rows that apply or are set, and the rest on request."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtWidgets import QWidget

from planner.base.errors import InputError
from planner.base.schema import checksum
from planner.forms.items import Item, Section, Values
from planner.pilot.settings import PilotSettings
from planner.study.study import Study
from ui.pilot.workbench import Workbench
from ui.widgets.basics import button, row
from ui.widgets.fields import Field, field_for
from ui.widgets.form import Form


class Step(QWidget):
    def __init__(self, bench: Workbench, more: str, editor: Callable[[Item], Field] = field_for) -> None:
        super().__init__()
        self.bench, self._more_text, self._is_open = bench, more, False
        self._seen: set[str] = set()  # a row that has been set stays in sight, so that it can be set back
        self._files: object = None
        self.form = Form(bench.session, 18, editor=editor)
        self._more = button(more, "Show or hide the options that few data need.", self._toggle, flat=True)
        self.foot = row(self._more, None)

    def rows(self, settings: PilotSettings) -> Sequence[tuple[Item, bool]]:
        """Each row that could apply, and whether it must be in sight."""
        raise NotImplementedError

    def edited(self, settings: PilotSettings, key: str, value: Any) -> PilotSettings:
        raise NotImplementedError

    def refresh(self) -> None:
        settings = self.bench.session.study.data or PilotSettings()
        if settings.files != self._files:
            self._files, self._seen = settings.files, set()
        rows = self.rows(settings)
        self._seen |= {item.key for item, in_sight in rows if in_sight}
        shown = [item for item, _ in rows if self._is_open or item.key in self._seen]
        part = f"data {checksum(tuple(file.sha256 for file in settings.files))}"  # nothing comes back to other files
        self.form.show_sections([Section(shown, self._apply, part=part)])
        for field in self.form.fields.values():
            field.widget.setAcceptDrops(False)  # a file dropped on it is meant for the tab
        self._more.setText("▴ Less" if self._is_open else f"▸ {self._more_text}")
        self._more.setVisible(self._is_open or any(item.key not in self._seen for item, _ in rows))

    def _toggle(self) -> None:
        self._is_open = not self._is_open
        self.refresh()

    def _apply(self, study: Study, values: Values) -> Study:
        settings = study.data
        if settings is None:
            raise InputError("There are no data to fit.")
        for key, value in values.items():
            if key == "unit":  # the one row that is no data setting: the plan's amounts are in the data's unit
                study = study.with_value(("population", "unit"), value)
            else:
                settings = self.edited(settings, key, value)
        return study.changed(data=settings)

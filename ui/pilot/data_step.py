"""Step 1: which data, and what do their columns mean?"""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from planner.forms.data import column_items, edited_data, file_items, simulation_items
from planner.forms.items import Item
from planner.pilot.settings import PilotSettings
from ui.pilot.intake import Intake
from ui.pilot.sources import PASTED, data_words, has_source, rests_on_its_data, source_name
from ui.pilot.step import Step
from ui.pilot.workbench import Workbench
from ui.widgets.basics import button, column, heading, row, text_label

if TYPE_CHECKING:
    from planner.table.preview import Reading


class DataStep(Step):
    def __init__(self, bench: Workbench, intake: Intake) -> None:
        super().__init__(bench, "More about the data")
        self._name = text_label(bold=True)
        ask = intake.ask_for_files
        self._add = button(
            "Add data…", "Pool more files with these. A study that rests on them is updated.", partial(ask, intake.add)
        )
        self._again = button("Draw again", "Draw another sample from the same law.", intake.simulate)
        self.first_button = button("Replace…", "Open other data in place of these.", partial(ask, intake.replace))
        paste = button("Paste", "Read a column or table that you have copied (Ctrl+V).", intake.paste)
        self._close = button(
            "Close the data", "Put these data away. The prior stays as it is.", intake.close, flat=True
        )
        title, buttons = (
            row(heading("1  Which data?"), None, self._close),
            row(self._add, self._again, self.first_button, paste),
        )
        self.setLayout(column(title, self._name, buttons, self.form, self.foot, gap=4))

    @property
    def _reading(self) -> Reading | None:
        outcome, settings = self.bench.outcome, self.bench.session.study.data
        reading = outcome and outcome.reading
        return reading if reading and settings and reading.files == settings.files else None

    def refresh(self) -> None:
        study = self.bench.session.study
        files = study.data.files if study.data else ()
        self._name.setText(source_name(study))
        self._add.setVisible(rests_on_its_data(study) or bool(files and files[0].path != PASTED))
        self._again.setVisible(bool(study.data and study.data.simulate))
        self._close.setVisible(has_source(study.data))
        super().refresh()

    def rows(self, settings: PilotSettings) -> list[tuple[Item, bool]]:
        study, reading = self.bench.session.study, self._reading
        words, population = data_words(study), study.population
        if settings.simulate:
            return [(item, True) for item in simulation_items(settings.simulate, words)]
        if reading is None:
            return []
        result = self.bench.outcome and self.bench.outcome.result
        unit = Item("unit", replace(population.inputs()["unit"], label="Unit of the values"), population.unit)
        return [
            *column_items(reading, settings, words, result.fit.pilot.column if result else ""),
            (unit, bool(population.unit) or words.has_money),
            *file_items(reading, settings, words),
        ]

    def edited(self, settings: PilotSettings, key: str, value: Any) -> PilotSettings:
        if law := settings.simulate:
            value = data_words(self.bench.session.study).unquoted(value) if key == "index" else value
            return settings.changed(simulate=law.changed(**{key: value}))
        return settings if self._reading is None else edited_data(self._reading, settings, key, value)

"""Step 2: how is the tail fitted, and what prior does it give?"""

from typing import Any

from planner.forms.fit import edited_fit, fit_items
from planner.forms.items import Item
from planner.pilot.settings import PilotSettings
from ui.pilot.sources import data_words
from ui.pilot.step import Step
from ui.pilot.workbench import Workbench
from ui.widgets.basics import column, heading


class FitStep(Step):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench, "More about the fit")
        self.setLayout(column(heading("2  How is it fitted?"), self.form, self.foot, gap=4))

    def rows(self, settings: PilotSettings) -> list[tuple[Item, bool]]:
        return fit_items(settings, data_words(self.bench.session.study))

    def edited(self, settings: PilotSettings, key: str, value: Any) -> PilotSettings:
        return edited_fit(settings, key, value, self._first_number)

    def _first_number(self, key: str) -> float:
        result = self.bench.outcome and self.bench.outcome.drawn
        if not result:
            return 1.0
        found = result.scale if key == "scale" else result.fit.largest
        return found if 1e-99 < abs(found) < 1e99 else 1.0  # a field holds no others

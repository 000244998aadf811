"""Step 2: how is the tail fitted, and what prior does it give?"""

import datetime
from typing import Any

from planner.forms.fit import YEARS, edited_fit, fit_items
from planner.forms.items import Item
from planner.pilot.settings import PilotSettings
from planner.pilot.years import MOST_YEARS
from ui.pilot.sources import data_words
from ui.pilot.step import Step
from ui.pilot.workbench import Workbench
from ui.pilot.years_field import YearsField
from ui.widgets.basics import column, heading
from ui.widgets.fields import Field, field_for


class FitStep(Step):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench, "More about the fit", self._editor)
        self.setLayout(column(heading("2  How is it fitted?"), self.form, self.foot, gap=4))

    def rows(self, settings: PilotSettings) -> list[tuple[Item, bool]]:
        return fit_items(settings, data_words(self.bench.session.study))

    def edited(self, settings: PilotSettings, key: str, value: Any) -> PilotSettings:
        return edited_fit(settings, key, value, self._first_number)

    def _editor(self, item: Item) -> Field:
        return YearsField(item.kind, self._years) if item.kind is YEARS else field_for(item)

    def _years(self) -> range:
        result = self.bench.outcome and self.bench.outcome.drawn
        period = result.fit.pilot.period if result else None
        years = period.calendar_years[-MOST_YEARS + 1 :] if period else [datetime.date.today().year]
        return range(years[0], years[-1] + 2)

    def _first_number(self, key: str) -> float:
        result = self.bench.outcome and self.bench.outcome.drawn
        if not result:
            return 1.0
        found = result.scale if key == "scale" else result.fit.largest
        return found if 1e-99 < abs(found) < 1e99 else 1.0  # a field holds no others

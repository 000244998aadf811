"""Step 3: what prior should it give?"""

from typing import Any

from PySide6.QtWidgets import QWidget

from planner.base.inputs import Choice
from planner.pilot.summary import PilotSummary
from ui.pilot.choice_form import ChoiceForm
from ui.pilot.workbench import Workbench
from ui.session import Session
from ui.widgets.basics import column, heading
from ui.widgets.form import Row

_BASIS = Choice(
    "Prior from",
    "History takes the latest group's estimate and the variance among groups. One pilot takes all rows together.",
    {"history": "The history of the groups", "pilot": "All rows, as one pilot"},
)


class PriorStep(QWidget):
    def __init__(self, bench: Workbench, scratch: Session) -> None:
        super().__init__()
        self._bench = bench
        self._form = ChoiceForm(scratch, self._choose)
        self.setLayout(column(heading("3  What prior does it give?"), self._form, gap=4))

    def refresh(self) -> None:
        choices = self._bench.choices
        basis = [] if choices.by is None else [Row("basis", _BASIS, "history" if choices.from_history else "pilot")]
        self._form.show_rows([*basis, Row("trust", PilotSummary.inputs()["trust"], choices.trust)])

    def _choose(self, key: str, value: Any) -> None:
        if key == "basis":
            self._bench.change(history_wanted=value == "history")
        else:
            self._bench.change(trust=value)

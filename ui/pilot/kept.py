"""The summary of a pilot that the study keeps, which needs no file."""

from PySide6.QtWidgets import QWidget

from planner.base.tabular import Cell, Percent, ResultTable
from planner.pilot.summary import SCALE_RULES, PilotSummary
from ui.pilot.table_panel import TablePanel
from ui.theme import MUTED
from ui.widgets.basics import column, row, text_label
from ui.widgets.table import TableView

_FACTORS = {
    "scale_choice_factor": "Variance factor for choosing the scale",
    "count_factor": "Variance factor for counts",
    "design_effect": "Design effect",
}


def _summary_table(pilot: PilotSummary) -> ResultTable:
    rows: list[tuple[Cell, ...]] = [
        ("Index θ", pilot.index),
        ("Exponent θ + 1", pilot.index + 1),
        ("Standard error", pilot.se),
        ("95% interval, from", pilot.low),
        ("95% interval, to", pilot.high),
        ("Scale η", pilot.scale),
        ("Values", pilot.values),
        ("Values in the tail, n", pilot.n),
        ("Trust in the pilot", Percent(pilot.trust)),
        *((label, getattr(pilot, key)) for key, label in _FACTORS.items() if getattr(pilot, key) > 1),
    ]
    return ResultTable("The latest group's fit" if pilot.history else "The kept fit", ("Quantity", "Value"), (*rows,))


class KeptPilot(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._shown: PilotSummary | None = None
        self._source, self._verdict = text_label(bold=True), text_label()
        self._fit = TablePanel(TableView("The kept fit"), "What the study keeps of its pilot.")
        self._history = TablePanel(TableView("The kept history"), "Each group's estimate, in the groups' order.")
        about = text_label("The study keeps this summary, but none of the rows. To fit again, open the data.", MUTED)
        layout = column(self._source, self._verdict, about, row(self._fit, self._history, gap=14), gap=4, margin=2)
        layout.setStretch(3, 1)
        self.setLayout(layout)

    def show_summary(self, pilot: PilotSummary) -> None:
        if pilot == self._shown:
            return
        self._shown = pilot
        self._source.setText(f"This study's pilot: {pilot.file or 'unnamed data'}")
        self._verdict.setText(f"Scale: {SCALE_RULES[pilot.scale_rule]}. {pilot.verdict}".strip())
        self._fit.show_table(_summary_table(pilot))
        self._history.setVisible(bool(pilot.history))
        self._history.show_table(ResultTable("The kept history", ("Group", "Index"), (*enumerate(pilot.history, 1),)))

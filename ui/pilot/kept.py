"""The summary of a pilot that the study keeps, which needs no file. It is the report's pilot section."""

from dataclasses import replace

from PySide6.QtWidgets import QBoxLayout, QWidget

from planner.base.figure import Figure
from planner.base.tabular import ResultTable
from planner.pilot.summary import PilotSummary
from planner.report.pilot import pilot_section
from planner.study.study import Study
from ui.pilot.table_panel import TablePanel
from ui.widgets.basics import column, text_label
from ui.widgets.plot import PlotView
from ui.widgets.table import TableView


class KeptPilot(QWidget):
    def __init__(self, exhibits: QBoxLayout) -> None:
        """`exhibits` is an empty row or column, for the table and the plot."""
        super().__init__()
        self._shown: PilotSummary | None = None
        self._exhibits, self._words = exhibits, text_label()
        self._fit = TablePanel(TableView("The kept fit"), "What the study keeps of its pilot.")
        self._history: PlotView | None = None
        exhibits.addWidget(self._fit, 3)
        layout = column(text_label("This study's pilot", bold=True), self._words, exhibits, margin=2)
        layout.setStretch(2, 1)
        self.setLayout(layout)

    def show_study(self, study: Study) -> None:
        if study.pilot == self._shown:
            return
        self._shown = study.pilot
        if self._history:
            self._history.hide()
        items = list(pilot_section(study))
        self._words.setText(" ".join(item for item in items if isinstance(item, str)))
        for item in items:
            if isinstance(item, ResultTable):
                self._fit.show_table(item)
            elif isinstance(item, Figure):
                self._show_history(item)

    def _show_history(self, figure: Figure) -> None:
        if self._history is None:
            self._history = PlotView("The kept history")
            self._exhibits.addWidget(self._history, 2)
        ticks = figure.x.named_ticks  # spaced for the width of a page
        self._history.show_figure(replace(figure, x=replace(figure.x, named_ticks=ticks[:: 1 + len(ticks) // 8])))
        self._history.show()

"""A sweep as curves, a heat map and a table."""

from PySide6.QtCore import QObject

from planner.base.errors import InputError
from planner.base.progress import Progress
from planner.sensitivity.grid import SweepGrid, run_sweep
from planner.sensitivity.outcomes import basis
from planner.sensitivity.scenarios import design_of
from planner.sensitivity.sweep_views import curves_figure, heat_figure, sweep_sentence, sweep_table
from planner.study.design import Design
from planner.study.sweep import Sweep
from ui.sensitivity.page import SensitivityPage
from ui.sensitivity.sweep_controls import SweepControls
from ui.session import Session
from ui.widgets.basics import column, holder, row
from ui.widgets.plot import PlotView
from ui.widgets.table_panel import TablePanel


class SweepPage(SensitivityPage):
    controls: SweepControls

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(session, parent)
        self.controls = SweepControls(session)
        self.controls.selected.connect(self.changed)
        self.table = TablePanel("Sweep table")
        self.curves, self.heat = PlotView("Curves"), PlotView("Heat map")
        self._views = holder(column((row(self.curves, self.heat, gap=14), 60), (self.table, 40), gap=8))
        layout = column(self.finding, (self._views, 1), gap=8)
        layout.addStretch(0)  # keeps the sentence at the top when it is alone
        self.results = holder(layout)

    def refresh(self) -> tuple[Design, Sweep]:
        self.controls.refresh()
        return design_of(self.session.study), self.controls.sweep

    @staticmethod
    def work(question: tuple[Design, Sweep], progress: Progress) -> tuple[SweepGrid | None, str]:
        try:
            grid = run_sweep(*question, progress)
        except InputError as lapse:
            return None, lapse.message
        return grid, f"{sweep_sentence(grid)} {basis(question[0])}".strip()

    def show_answer(self, answer: tuple[SweepGrid | None, str]) -> None:
        grid, sentence = answer
        self.finding.setText(sentence)
        self._views.setVisible(grid is not None)
        if grid is None:
            return
        self.curves.show_figure(curves_figure(grid))
        heat = heat_figure(grid)
        self.heat.setVisible(heat is not None)
        if heat:
            self.heat.show_figure(heat)
        self.table.show_table(sweep_table(grid))

    def forget_input(self) -> None:
        self.controls.form.forget_input()

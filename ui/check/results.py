"""The check's verdict, its findings and its pages."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QTabWidget, QWidget

from planner.base.figure import Figure
from planner.base.formatting import capitalised
from planner.base.tabular import ResultTable
from planner.check.results import Check
from planner.present.check.figures import departure_figure, has_stated_figure, interval_figure, stated_figure
from planner.present.check.pages import findings, headline, interval_caption
from planner.present.check.tables import interval_table, results_table
from planner.present.finding import Mend
from planner.present.vocabulary import vocabulary
from planner.present.words.goals import subject
from ui.theme import ACCENT
from ui.widgets.basics import Combo, column, result_label, row, set_help
from ui.widgets.findings import FindingsList
from ui.widgets.plot import PlotView
from ui.widgets.table_panel import TablePanel


class PageView(QWidget):
    def __init__(self, plot_name: str, table_name: str, table_help: str) -> None:
        super().__init__()
        self.plot, self.table = PlotView(plot_name), TablePanel(table_name, table_help)
        layout = column((self.plot, 1000), self.table, None)
        layout.setContentsMargins(0, 6, 0, 0)
        self.setLayout(layout)

    def show_page(self, figure: Figure, table: ResultTable, caption: str = "") -> None:
        self.plot.show_figure(figure)
        self.plot.setVisible(not figure.note)  # it says why it is empty, which a line can do
        self.table.show_table(table, caption or figure.note)
        self.table.fit_height()


class CheckResults(QWidget):
    def __init__(self, adopt: QWidget, mend: Callable[[Mend], object]) -> None:
        super().__init__()
        self.check: Check | None = None
        self._is_goal_chosen = False
        self.headline = result_label(ACCENT, scale=1.7, bold=True)
        self.headline.setText("Simulating…")
        self.findings = FindingsList()
        self.findings.mended.connect(mend)
        self.goal = Combo("Goal shown", "Which goal's results are shown. All of them are simulated.")
        self.goal.setMinimumContentsLength(32)
        self.goal.activated.connect(self._choose_goal)
        self.stated = PageView("Simulated studies", "Results", "By the formulas and in simulation, with 95% ranges.")
        self.departures = PageView(
            "Under each departure", "Effects", "Each departure's result, and the n that restores the goal under it."
        )
        self.intervals = PageView(
            "Coverage against length",
            "Intervals",
            "Each interval's length and coverage, and how often it lies wholly below or above the true index.",
        )
        self.pages = QTabWidget(documentMode=True)
        set_help(self.pages.tabBar(), "Pages", "The parts of the check. The arrow keys move between them.")
        self.pages.addTab(self.stated, "As stated")
        self.pages.addTab(self.departures, "What may go wrong")
        self.pages.addTab(self.intervals, "Intervals")
        self.pages.setCornerWidget(self.goal)
        self.goal.hide()
        self.pages.currentChanged.connect(self._draw)
        self.setLayout(column(row((self.headline, 1), adopt), self.findings, (self.pages, 1)))

    def show_check(self, check: Check) -> None:
        """Until the user picks a goal, the one that the headline is about is shown."""
        self.check, words = check, vocabulary(check.plan.design)
        shown = self.goal.currentIndex() if self._is_goal_chosen else check.hardest
        names = [f"Goal {place}: {capitalised(subject(item.goal, words))}" for place, item in enumerate(check.goals, 1)]
        self.goal.set_options({name: name for name in names})
        self.goal.setCurrentIndex(min(shown, len(names) - 1))
        self.goal.setVisible(len(names) > 1)
        self.pages.setTabVisible(self.pages.indexOf(self.intervals), check.compares_intervals)
        self.headline.setText(headline(check))
        self._draw()

    def start_afresh(self, has_departures: bool) -> None:
        self._is_goal_chosen = False
        self.pages.setCurrentWidget(self.departures if has_departures else self.stated)

    def _choose_goal(self) -> None:
        self._is_goal_chosen = True
        self._draw()

    def _draw(self) -> None:
        check, place = self.check, self.goal.currentIndex()
        if check is None:
            return
        is_drawn = has_stated_figure(check, place)  # its table is on the next page too
        self.pages.setTabVisible(self.pages.indexOf(self.stated), is_drawn)
        if not is_drawn and self.pages.currentWidget() is self.stated:
            self.pages.setCurrentWidget(self.departures)
        view = self.pages.currentWidget()
        lines = [
            replace(line, mends=tuple(mend for mend in line.mends if mend.apply)) for line in findings(check, place)
        ]
        self.findings.show_findings(lines)
        if view is self.intervals:
            self.intervals.show_page(interval_figure(check), interval_table(check), interval_caption(check))
        else:
            page, draw = (self.stated, stated_figure) if view is self.stated else (self.departures, departure_figure)
            page.show_page(draw(check, place), results_table(check.plan, check.record, [place]))

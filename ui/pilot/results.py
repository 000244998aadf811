"""The fit and its pages, or the question that stands in its way."""

from contextlib import suppress

from PySide6.QtWidgets import QTabWidget, QWidget

from planner.base.errors import InputError
from planner.pilot.options import SCALE
from ui.pilot.data_pages import DataPage, LeftOutPage
from ui.pilot.exhibit_page import PAGES, ExhibitPage
from ui.pilot.headline import Headline
from ui.pilot.kept import KeptPilot
from ui.pilot.question_bar import QuestionBar
from ui.pilot.workbench import Workbench
from ui.session import Session
from ui.widgets.basics import column, row, set_help
from ui.widgets.tab import Veil


class Results(QWidget):
    def __init__(self, session: Session, bench: Workbench, scratch: Session) -> None:
        super().__init__()
        self._session, self._bench, self._scratch = session, bench, scratch
        self.headline, self.question = Headline(), QuestionBar(bench)
        self.data, self.left_out, self.kept = DataPage(bench), LeftOutPage(bench), KeptPilot(row(gap=14))
        self.exhibits = {name: ExhibitPage(sides) for name, sides in PAGES.items()}
        self.pages = QTabWidget(documentMode=True)
        set_help(self.pages.tabBar(), "Views of the pilot", "The data as read, and the plots and tables of the fit.")
        for name, page in {
            "Data": self.data,
            "Left out": self.left_out,
            **self.exhibits,
            "In the study": self.kept,
        }.items():
            self.pages.addTab(page, name)
        self.exhibits["Tail"].scale_moved.connect(self._move_scale)
        self.veil, self._question_veil = Veil(self.headline), Veil(self.question)
        self._page_veils = {name: Veil(page) for name, page in self.exhibits.items()}
        self._is_new = True  # nothing has been fitted to these data yet
        self._has_history = False
        self._seen = bench.findings
        layout = column(self.headline, self.question, self.pages, None, gap=4)
        layout.setStretch(2, 1000)
        self.setLayout(layout)
        self.pages.currentChanged.connect(self._draw_page)
        bench.loaded.connect(self._start_afresh)

    def _start_afresh(self) -> None:
        self._is_new = True
        first = self.data if self._bench.findings.reading else self.exhibits["Tail"]
        self.pages.setTabVisible(self.pages.indexOf(first), True)
        self.pages.setCurrentWidget(first)

    def refresh(self) -> None:
        findings = self._bench.findings
        if findings.estimate:
            self._is_new = False
            self.headline.show_estimate(findings, findings.estimate)
        # A drag past the last value must not move the plot from under the mouse.
        if (findings.settles_fit and not findings.choices.dragging) or self._is_new:
            self.headline.setVisible(findings.estimate is not None)
            self.question.show_problem(None if findings.estimate else findings.problem, findings.guess)
        self._offer_pages()
        self._draw_page()
        self._update_veils()

    def _offer_pages(self) -> None:
        """Pages outlast a fit that fails, greyed, so that a slip in typing does not turn the user to another."""
        findings, had_history = self._bench.findings, self._has_history
        if findings.history or findings.choices.by is None:
            self._has_history = bool(findings.history and findings.history.figures)
        offered: dict[QWidget, bool] = dict.fromkeys(self.exhibits.values(), not self._is_new)
        offered[self.exhibits["History"]] = self._has_history and not self._is_new
        offered = dict.fromkeys((self.data, self.left_out), findings.reading is not None) | offered
        offered[self.kept] = self._session.study.pilot is not None
        if findings.account or findings.settles_fit or self._is_new:
            number = f" ({findings.account.rows_left_out:,})" if findings.account else ""
            self.pages.setTabText(self.pages.indexOf(self.left_out), f"Left out{number}")
        current = self.pages.currentWidget()
        for page, shown in offered.items():
            if self.pages.isTabVisible(self.pages.indexOf(page)) != shown:
                self.pages.setTabVisible(self.pages.indexOf(page), shown)
        if self._has_history and not had_history:
            self.pages.setCurrentWidget(self.exhibits["History"])
        elif not offered[current]:
            self.pages.setCurrentWidget(next((page for page, shown in offered.items() if shown), current))
        self.pages.setVisible(any(offered.values()))

    def _draw_page(self) -> None:
        page, findings = self.pages.currentWidget(), self._bench.findings
        if isinstance(page, DataPage | LeftOutPage):
            page.refresh()
        elif page is self.kept:
            self.kept.show_study(self._session.study)
        elif isinstance(page, ExhibitPage):
            fitted = findings.estimate.exhibits if findings.estimate else None
            exhibits = findings.history if page is self.exhibits["History"] else fitted
            if exhibits and exhibits.figures:
                page.show_exhibits(exhibits)

    def _update_veils(self) -> None:
        bench, findings = self._bench, self._bench.findings
        current = bench.fit_is_current and not self._scratch.fault
        fitted = findings.estimate is not None
        # A drag runs ahead of its fits. Each that arrives shows clearly until the next is overdue.
        fresh = bench.choices.dragging and fitted and findings is not self._seen
        self._seen = findings
        states = [(self.veil, current and fitted), (self._question_veil, current)]
        for name, veil in self._page_veils.items():
            states.append((veil, current and fitted and (name != "History" or findings.history is not None)))
        for veil, is_clear in states:
            if is_clear or fresh:
                veil.lift()
            if not is_clear and bench.runner.is_busy and not self._scratch.fault:
                veil.drop_soon()
            elif not is_clear:
                veil.drop()

    def _move_scale(self, value: float, held: bool) -> None:
        with suppress(InputError):  # dragged past what a field can hold
            self._bench.change(scale=SCALE.check(float(f"{value:.3g}")), dragging=held)
        self._bench.change(dragging=held)

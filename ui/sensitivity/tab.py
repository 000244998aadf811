"""The Sensitivity tab: sweeps, a ranking of the inputs, and scenarios. Only the page in view is worked out."""

from functools import partial
from typing import Any

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QTabBar

from ui.sensitivity.page import SensitivityPage
from ui.sensitivity.ranking_page import RankingPage
from ui.sensitivity.scenarios_page import ScenariosPage
from ui.sensitivity.sweep_page import SweepPage
from ui.session import Session
from ui.tasks import TaskRunner
from ui.theme import ALERT
from ui.widgets.basics import button, column, holder, row, set_help, show_text, text_label
from ui.widgets.tab import StudyTab, TaskBar, Veil, sides


class SensitivityTab(StudyTab):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.sweeps, self.ranking = SweepPage(session, self), RankingPage(session, self)
        self.scenarios = ScenariosPage(session, self)
        self._pages: dict[str, SensitivityPage] = {
            "Sweeps": self.sweeps,
            "Ranking": self.ranking,
            "Scenarios": self.scenarios,
        }
        self._drawn: dict[SensitivityPage, Any] = {}  # the question that each page's results answer
        self._pending: tuple[SensitivityPage, Any] | None = None
        self.runner = TaskRunner(self)
        self.runner.stopped.connect(self._stopped)
        self.runner.failed.connect(self._stopped)
        self.views = QTabBar()
        set_help(self.views, "Sensitivity views", "Vary inputs, rank them, or compare scenarios.")
        for name, page in self._pages.items():
            self.views.addTab(name)
            page.changed.connect(self.refresh)
            page.results.hide()  # all three at once would make the window grow
        self.views.currentChanged.connect(self._turn_page)
        self.status = text_label(role=ALERT)
        self.retry = button("Calculate again", "Start the cancelled calculation again.", self.refresh)
        shown = holder(column(*(page.results for page in self._pages.values())))
        self.veil = Veil(shown)
        results = column((shown, 1), row((self.status, 1), self.retry), TaskBar(self.runner), gap=2, margin=12)
        controls = column(self.views, *(page.controls for page in self._pages.values()), None, gap=10, margin=10)
        self.setLayout(column(sides("Sensitivity", controls, results)))
        session.opened.connect(self._drawn.clear)
        session.changed.connect(self._drop_unseen_work)

    @property
    def page(self) -> SensitivityPage:
        return list(self._pages.values())[self.views.currentIndex()]

    def refresh(self) -> None:
        page, fault = self.page, self.session.fault
        question = page.refresh()
        is_drawn = page in self._drawn and self._drawn[page] == question
        if is_drawn:
            self.runner.cancel()
        elif not self.runner.is_busy or self._pending != (page, question):
            self._pending = page, question
            self.runner.start(partial(page.work, question), partial(self._show, page, question))
        for other in self._pages.values():
            other.controls.setVisible(other is page)
            other.results.setVisible(other is page and page in self._drawn)
        self.retry.hide()
        show_text(self.status, fault and f"These results are out of date: {fault}")
        page.table.allow_export(is_drawn and not fault)
        self.veil.follow(is_drawn and not fault, is_coming=not fault)

    def _show(self, page: SensitivityPage, question: Any, answer: Any) -> None:
        page.show_answer(answer)
        self._drawn[page] = question
        self.refresh()

    def _turn_page(self) -> None:
        self._forget_input()
        self.refresh()
        if self.runner.is_busy:  # what this page last showed must not flash up as current
            self.veil.drop()

    def _stopped(self, reason: str = "The calculation was cancelled.") -> None:
        show_text(self.status, f"These results are out of date. {reason}" if self.page in self._drawn else reason)
        self.retry.show()
        self.veil.drop()

    def _drop_unseen_work(self) -> None:
        """A long sweep goes on behind another tab, but not once the study has moved on."""
        if not self.isVisible():
            self.runner.cancel()

    def _forget_input(self) -> None:
        for page in self._pages.values():
            page.forget_input()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # as opposed to the window being minimised
            self._forget_input()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self.runner.is_busy:
            self.veil.drop()

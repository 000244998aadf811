"""The preview: the PDF's own pages, made off the GUI thread and greyed whenever they are not the study's."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from planner.base.progress import Progress, stage
from planner.study.study import Study
from ui.report.pages import PagesView
from ui.session import Session
from ui.tasks import TaskRunner
from ui.theme import ALERT, MUTED
from ui.widgets.basics import button, column, row, text_label
from ui.widgets.tab import TaskBar, Veil

if TYPE_CHECKING:
    from planner.report.model import Report


def _typeset(study: Study, pixels_across: int, progress: Progress) -> tuple["Report", list[bytes]]:
    # Imported on the worker, so that the tab opens at once.
    from planner.report.compose import compose_report
    from planner.report.pdf import page_pictures

    report = compose_report(study, stage(progress, 0, 0.7))
    progress(0.7)
    return report, page_pictures(report, pixels_across)


class ReportPreview(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.report: Report | None = None
        self._shown: Study | None = None
        self._asked: tuple[Study, int] | None = None
        self._stop_reason = ""
        self.runner = TaskRunner(self)
        self.runner.stopped.connect(self._stopped)
        self.runner.failed.connect(self._stopped)
        self.view = PagesView()
        self.veil = Veil(self.view)
        self._status, self._position = text_label(), text_label(role=MUTED, wrap=False)
        self._retry = button("Preview again", "Make the cancelled preview again.", self.refresh)
        self._settled = QTimer(self, singleShot=True, interval=250)
        self._settled.timeout.connect(self._sharpen)
        self.view.resized.connect(self._settled.start)
        self.view.moved.connect(self._show_position)
        session.opened.connect(self._scroll_to_top)
        self.task_bar = TaskBar(self.runner)
        foot = row((self._status, 1), self._retry, self.task_bar, self._position, gap=10)
        foot.addStrut(self._retry.sizeHint().height())  # the pages do not jump when a button comes
        self.setLayout(column(self.view, foot))

    @property
    def is_current(self) -> bool:
        return self._shown == self._session.study and not self._session.fault

    def refresh(self) -> None:
        study, across = self._session.study, self.view.pixels_across
        self._stop_reason = ""
        if self._asked != (study, across):
            self._asked = study, across
            self.runner.start(lambda job: _typeset(study, across, job), lambda made: self._show(study, *made))
        self._show_state()

    def _scroll_to_top(self) -> None:
        self.view.verticalScrollBar().setValue(0)

    def _sharpen(self) -> None:
        if self.isVisible() and not self._stop_reason:
            self.refresh()

    def _show(self, study: Study, report: "Report", pages: list[bytes]) -> None:
        self._shown, self.report = study, report
        self.view.show_pages(pages)
        self._show_state()

    def _stopped(self, reason: str = "It was cancelled.") -> None:
        self._asked, self._stop_reason = None, reason
        self._show_state()

    def _show_position(self) -> None:
        self._position.setText(self.view.position)

    def _show_state(self) -> None:
        trouble = "" if self.is_current else self._session.fault or self._stop_reason
        if trouble:
            self._status.setText(f"This preview is out of date. {trouble}")
        else:
            self._status.setText(self.report.headline if self.is_current and self.report else "Preparing the preview…")
        self._status.setForegroundRole(ALERT if trouble else MUTED)
        self._retry.setVisible(bool(trouble and self._stop_reason))
        self.veil.follow(self.is_current, is_coming=False)

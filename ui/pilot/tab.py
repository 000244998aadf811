"""The Pilot data tab: the data's settings on the left, and on the right their fit and the prior that it gives."""

from collections.abc import Iterable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence, QShortcut

from ui.document import Document
from ui.pilot.data_step import DataStep
from ui.pilot.fit_step import FitStep
from ui.pilot.intake import Intake
from ui.pilot.prior_bar import PriorBar
from ui.pilot.results import PilotResults
from ui.pilot.sources import has_source
from ui.pilot.welcome import Welcome
from ui.pilot.workbench import Workbench
from ui.session import Session
from ui.theme import PAPER, TINT
from ui.widgets.basics import column, holder
from ui.widgets.findings import FindingsList
from ui.widgets.tab import StudyTab, sides


class PilotTab(StudyTab):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.bench = bench = Workbench(session, self._study_folder, self)
        self.intake = intake = Intake(bench, self)
        self._data, self._fit = DataStep(bench, intake), FitStep(bench)
        self.results, self.prior_bar = PilotResults(bench, intake), PriorBar(bench)
        self.welcome = Welcome(bench, intake)
        self.news = FindingsList("News of the data")
        form = column(self._data, self._fit, None, gap=10, margin=10)
        self._sides = sides("Pilot data", form, column((self.results, 1), self.prior_bar, gap=4, margin=10))
        self._sides.hide()
        self._empty, self._banner = holder(column(self.welcome), PAPER), holder(column(self.news, margin=8), TINT)
        self.setLayout(column(self._banner, (self._sides, 1), (self._empty, 1), gap=0))
        self.setAcceptDrops(True)
        QShortcut(QKeySequence.StandardKey.Paste, self).activated.connect(intake.paste)
        bench.changed.connect(self._show)

    def open_files(self, paths: Iterable[str | Path]) -> None:
        """Several are pooled. If the study has data already, the user is asked whether these add to them."""
        self.intake.offer(tuple(map(Path, paths)))

    def _study_folder(self) -> Path | None:
        document = self.window().findChild(Document)
        return document.path.parent if document and document.path else None

    def refresh(self) -> None:
        self.bench.follow()
        self._show()

    def _show(self) -> None:
        study, outcome = self.session.study, self.bench.outcome
        has_data = has_source(study.data) or study.pilot is not None
        leaving, coming = (self._empty, self._sides) if has_data else (self._sides, self._empty)
        focused = self.window().focusWidget()
        had_focus = focused is not None and leaving.isAncestorOf(focused)
        leaving.hide()  # first, or for a moment the window would grow to hold both
        coming.show()
        self.news.show_findings([self.intake.news] if self.intake.news else [])
        self._banner.setVisible(self.intake.news is not None)
        if has_data:
            self._fit.setVisible(has_source(study.data) and not (outcome and outcome.is_lost))
            for part in (self._data, self._fit, self.results, self.prior_bar):
                part.refresh()
        else:
            self.welcome.refresh()
        if had_focus:  # it was on the side that has just gone
            (self._data if has_data else self.welcome).first_button.setFocus()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.source() is None and (event.mimeData().hasUrls() or event.mimeData().hasText()):
            event.setDropAction(Qt.DropAction.CopyAction)  # a move would let a spreadsheet delete the cells
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        self.intake.take(event.mimeData())
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()

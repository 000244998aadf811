"""The Pilot data tab: three steps on the left, and on the right the data, their fit and the prior they give."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QSplitter

from ui.pilot.data_step import DataStep
from ui.pilot.fit_step import FitStep
from ui.pilot.intake import Intake
from ui.pilot.prior_bar import PriorBar
from ui.pilot.prior_step import PriorStep
from ui.pilot.results import Results
from ui.pilot.welcome import Welcome
from ui.pilot.workbench import Workbench
from ui.session import Session
from ui.theme import ALERT
from ui.widgets.basics import column, holder, show_text, text_label
from ui.widgets.tab import StudyTab


class PilotTab(StudyTab):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.bench = bench = Workbench(self)
        self._intake, self._scratch = Intake(bench, self), Session(session.study, self)
        scratch = self._scratch
        self._steps = DataStep(bench, scratch, self._intake), FitStep(bench, scratch), PriorStep(bench, scratch)
        self.results, self.prior_bar = Results(session, bench, scratch), PriorBar(session, bench, scratch)
        self.setback, self.welcome = text_label(role=ALERT), Welcome(bench, self._intake)
        self._lay_out_sides()
        self.setAcceptDrops(True)
        QShortcut(QKeySequence.StandardKey.Paste, self).activated.connect(self._intake.paste)
        bench.changed.connect(self.refresh)
        bench.loaded.connect(scratch.jumped)
        scratch.changed.connect(self._show_results)
        session.opened.connect(self._study_opened)

    def _lay_out_sides(self) -> None:
        results = column(self.results, self.setback, self.prior_bar, gap=4, margin=10)
        results.setStretch(0, 1)
        self.lay_out("Pilot data", column(*self._steps, None, gap=10, margin=10), results)
        self._sides = self.findChildren(QSplitter)[0]
        self._empty = holder(column(self.welcome), paper=True)
        self._sides.hide()
        self.layout().addWidget(self._empty)  # type: ignore[union-attr]

    def refresh(self) -> None:
        has_data = self.bench.findings.choices.source is not None
        leaving, coming = (self._empty, self._sides) if has_data else (self._sides, self._empty)
        focused = self.window().focusWidget()
        had_focus = focused is not None and leaving.isAncestorOf(focused)
        leaving.hide()  # first, or for a moment the window would grow to hold both
        coming.show()
        show_text(self.setback, self.bench.setback)
        if has_data:
            for step in self._steps:
                step.refresh()
            self._show_results()
        else:
            self.welcome.refresh(self.session.study)
        if had_focus:  # it was on the side that has just gone
            (self._steps[0] if has_data else self.welcome).first_button.setFocus()

    def _show_results(self) -> None:
        self.results.refresh()
        self.prior_bar.refresh()

    def _study_opened(self) -> None:
        if self.session.study.pilot:  # other data must not be taken for this study's pilot
            self.bench.close()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.source() is None and (event.mimeData().hasUrls() or event.mimeData().hasText()):
            event.setDropAction(Qt.DropAction.CopyAction)  # a move would let a spreadsheet delete the cells
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        self._intake.take(event.mimeData())
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()

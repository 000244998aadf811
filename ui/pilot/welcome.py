"""The tab before it has data."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from planner.study.study import Study
from ui.pilot.intake import Intake
from ui.pilot.kept import KeptPilot
from ui.pilot.workbench import Workbench
from ui.theme import ACCENT, ALERT, MUTED
from ui.widgets.basics import column, row, text_label
from ui.widgets.tab import TaskBar

_INVITATION = (
    "Bring last year's list or a small pilot: incomes, claims, city sizes. You will see how heavy its tail is and "
    "whether it is Pareto at all. One click then makes it the prior of your plan."
)
_FORMATS = (
    "Or drop a file here: CSV, a plain list, Excel, OpenDocument, Stata or SPSS.\n"
    "Your data stay on this computer. The study keeps a summary of the fit, never the rows."
)


class _DropZone(QWidget):
    def paintEvent(self, event: QPaintEvent) -> None:
        painter = QPainter(self)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(self.palette().color(MUTED), 1, Qt.PenStyle.DashLine))
        painter.drawRoundedRect(self.rect().adjusted(1, 1, -1, -1), 10, 10)


class Welcome(QWidget):
    def __init__(self, bench: Workbench, intake: Intake) -> None:
        super().__init__()
        self._bench, self._status = bench, text_label()
        title = text_label("Let your data set the prior", ACCENT, scale=1.9, bold=True)
        invitation, formats = text_label(_INVITATION, scale=1.15), text_label(_FORMATS, MUTED)
        for label in (title, invitation, formats, self._status):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        buttons = intake.buttons()
        for button in buttons:
            button.setMinimumSize(130, 36)
        zone, self._kept = _DropZone(), KeptPilot(column())
        parts = title, invitation, row(None, *buttons, None), formats, self._status, TaskBar(bench.runner)
        zone.setLayout(column(None, *parts, None, gap=18, margin=28))
        zone.setMaximumWidth(self.fontMetrics().horizontalAdvance("0") * 100)
        layout = row(gap=24, margin=40)
        layout.addWidget(self._kept, 1)
        layout.addWidget(zone, 1)
        self.setLayout(layout)
        self.first_button = buttons[0]

    def refresh(self, study: Study) -> None:
        busy = self._bench.runner.is_busy
        self._status.setText(f"{self._bench.doing}…" if busy else self._bench.setback)
        self._status.setForegroundRole(MUTED if busy else ALERT)
        self._kept.setVisible(study.pilot is not None)
        self._kept.show_study(study)

"""The tab before it has data."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from ui.pilot.intake import Intake
from ui.pilot.workbench import Workbench
from ui.theme import ACCENT, ALERT, MUTED
from ui.widgets.basics import button, column, row, text_label
from ui.widgets.tab import TaskBar

_INVITATION = (
    "Bring the data that you have: incomes, claims, city sizes. You will see how heavy their tail is and "
    "whether it is Pareto at all. One click then makes it the prior of your plan."
)
_FORMATS = (
    "Or drop files here: CSV, a plain list, Excel, OpenDocument, Stata, SPSS, R, JSON or Parquet, zipped or not.\n"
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
        self.first_button = button("Open a file…", "Several files are pooled.", intake.ask_for_files)
        buttons = (
            self.first_button,
            button("Paste", "Read a column or table that you have copied (Ctrl+V).", intake.paste),
            button("Simulate", "Draw a sample from a known Pareto law, to see what a fit can tell.", intake.simulate),
        )
        for item in buttons:
            item.setMinimumSize(130, 36)
        help = "Keep the prior, update it with the observations collected so far, and see what is still needed."
        self._renew = button(
            "Update this study with new data…", help, partial(intake.ask_for_files, intake.renew), flat=True
        )
        zone = _DropZone()
        parts = title, invitation, row(None, *buttons, None), formats, row(None, self._renew, None), self._status
        zone.setLayout(column(None, *parts, TaskBar(bench.runner), None, gap=18, margin=28))
        zone.setMaximumWidth(self.fontMetrics().horizontalAdvance("0") * 110)
        self.setLayout(row(zone, margin=40))

    def refresh(self) -> None:
        busy = self._bench.runner.is_busy
        self._status.setText(f"{self._bench.doing}…" if busy else self._bench.setback)
        self._status.setForegroundRole(MUTED if busy else ALERT)
        self._renew.setVisible(self._bench.session.study.population.scale is not None)

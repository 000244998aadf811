"""Findings as short marked lines, each with its mends as buttons."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QGridLayout, QPushButton, QWidget

from planner.present.finding import Finding, Mend
from ui.theme import ALERT, MUTED, series_colour
from ui.widgets.basics import button, column, result_label, row, set_help

_MOST_SHOWN = 3
_GREEN, _AMBER = 2, 4  # among the plots' colours
# Strokes on a square from −1 to 1. Each severity has its own shape too, for those who cannot tell the colours apart.
_STROKES = {
    "problem": (((-0.35, -0.35), (0.35, 0.35)), ((-0.35, 0.35), (0.35, -0.35))),
    "caution": (((0, -0.25), (0, 0.2)), ((0, 0.58), (0, 0.6))),
    "note": (((0, -0.5), (0, -0.48)), ((0, -0.05), (0, 0.5))),
    "good": (((-0.45, 0.05), (-0.12, 0.38), (0.45, -0.3)),),
}


class _Mark(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.severity = "note"
        self.setFixedSize(self.fontMetrics().height(), self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        palette, painter, radius = self.palette(), QPainter(self), self.width() / 2
        colours = {
            "problem": palette.color(ALERT),
            "caution": series_colour(palette, _AMBER),
            "note": palette.color(MUTED),
            "good": series_colour(palette, _GREEN),
        }
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(radius, radius)
        painter.scale(radius, radius)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colours[self.severity])
        if self.severity == "caution":
            painter.drawPolygon([QPointF(0, -1), QPointF(1, 0.9), QPointF(-1, 0.9)])
        else:
            painter.drawEllipse(QPointF(), 0.95, 0.95)
        painter.setPen(QPen(palette.base(), 0.24, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap))
        for stroke in _STROKES[self.severity]:
            painter.drawPolyline([QPointF(*point) for point in stroke])


class _Line(QWidget):
    """One mend stands beside the text, and several below it."""

    def __init__(self, mended: Callable[[Mend], object]) -> None:
        super().__init__()
        self.finding, self._mended = Finding("", "note", ""), mended
        self._mark, self._text = _Mark(), result_label()
        self._buttons: list[QPushButton] = []
        self._beside, self._below = row(), row(None)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(2)
        grid.addWidget(self._mark, 0, 0)
        grid.addWidget(self._text, 0, 1)
        grid.addLayout(self._beside, 0, 2)
        grid.addLayout(self._below, 1, 1, 1, 2)
        grid.setColumnStretch(1, 1)

    def show_finding(self, finding: Finding) -> None:
        self.finding = finding
        self._text.setText(finding.text)
        self._mark.severity = finding.severity
        set_help(self._mark, finding.label, finding.label)
        self._mark.update()
        if len(finding.mends) != len(self._buttons):
            self._make_buttons(len(finding.mends))
        for widget, mend in zip(self._buttons, finding.mends, strict=True):
            widget.setText(mend.label.replace("&", "&&"))
            set_help(widget, mend.label.rstrip("…"), f"{mend.label.rstrip('…')}. {finding.text}")
        self._fit_buttons()

    def _fit_buttons(self) -> None:
        """They stand one above the other where a line is too short for them."""
        needed = sum(widget.sizeHint().width() + self._below.spacing() for widget in self._buttons)
        is_stacked = len(self._buttons) > 1 and needed > self.width() - self._mark.width()
        self._below.setDirection(QBoxLayout.Direction.TopToBottom if is_stacked else QBoxLayout.Direction.LeftToRight)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_buttons()

    def _make_buttons(self, count: int) -> None:
        for widget in self._buttons:
            widget.hide()
            widget.deleteLater()
        self._buttons = [button("", "", partial(self._mend, place)) for place in range(count)]
        for place, widget in enumerate(self._buttons):
            widget.setMinimumWidth(48)  # long labels must not widen the window
            (self._beside if count == 1 else self._below).insertWidget(place, widget)

    def _mend(self, place: int) -> None:
        mend = self.finding.mends[place]
        if mend.act:
            mend.act()
        else:
            self._mended(mend)


class FindingsList(QWidget):
    """Shows the first few, and the rest on request. A problem is never folded away."""

    mended = Signal(object)  # the `Mend` whose button was pressed, unless it acts by itself

    def __init__(self, name: str = "Findings") -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.findings: Sequence[Finding] = ()
        self._is_open = False
        self._lines: list[_Line] = []
        self._list = column(gap=3)
        self.more = button("", "", self._toggle, flat=True)
        self.more.setFixedHeight(self.fontMetrics().height() + 4)
        set_help(self.more, f"More {name.lower()}", "Show or hide the rest.")
        frame = row((self._list, 1), self.more)
        frame.setAlignment(self.more, Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignRight)
        self.setLayout(frame)
        self.hide()

    def show_findings(self, findings: Sequence[Finding]) -> None:
        """Most severe first. An empty list takes no room."""
        self.findings = findings
        self._lay_out()

    def _lay_out(self) -> None:
        every = self.findings
        problems = sum(finding.severity == "problem" for finding in self.findings)
        always = min(len(self.findings), max(_MOST_SHOWN, problems))
        shown = every if self._is_open else every[:always]
        while len(self._lines) < len(shown):
            self._lines.append(_Line(self.mended.emit))
            self._list.addWidget(self._lines[-1])
        for place, line in enumerate(self._lines):
            if place < len(shown):
                line.show_finding(shown[place])
            line.setVisible(place < len(shown))
        self.more.setText("Less ▴" if self._is_open else f"{len(every) - always} more ▾")
        self.more.setVisible(len(every) > always)
        self.setVisible(bool(every))

    def _toggle(self) -> None:
        self._is_open = not self._is_open
        self._lay_out()

"""The roulette: chips piled on a grid with the mouse or the arrow keys."""

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from planner.base.inputs import Input
from planner.forms.prior import Board
from planner.priors.elicited import MOST_CHIPS
from ui.theme import series_colour
from ui.widgets.fields import Field


class ChipGrid(QWidget):
    moved = Signal()
    settled = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.piles: list[int] = []
        self.edges: tuple[str, ...] = ()
        self._cursor = 0
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFixedHeight(150)

    @property
    def _levels(self) -> int:
        return 12 if max(self.piles, default=0) <= 12 else MOST_CHIPS

    def cell(self, pile: int, level: int) -> QRectF:
        """Levels count from 1 at the bottom."""
        width, height = (
            (self.width() - 36) / len(self.piles),
            (self.height() - self.fontMetrics().height() - 2) / self._levels,
        )
        return QRectF(18 + pile * width, (self._levels - level) * height, width, height)

    def _set(self, pile: int, chips: int) -> None:
        self._cursor, chips = pile, min(max(chips, 0), MOST_CHIPS)
        self.setAccessibleDescription(f"{chips} chips from {self.edges[pile]} to {self.edges[pile + 1]}")
        self.update()
        if chips != self.piles[pile]:
            self.piles[pile] = chips
            self.moved.emit()

    def _aim(self, event: QMouseEvent) -> tuple[int, int]:
        first = self.cell(0, 1)
        pile = min(max(int((event.position().x() - first.left()) // first.width()), 0), len(self.piles) - 1)
        return pile, min(int((first.bottom() - event.position().y()) // first.height()) + 1, self._levels)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        pile, level = self._aim(event)
        self._set(pile, level - (level == self.piles[pile]))  # a click on the top chip takes it away

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._set(*self._aim(event))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.settled.emit()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.settled.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        steps = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, 1), Qt.Key.Key_Down: (0, -1)}
        if event.key() not in steps:
            event.ignore()
            return
        across, up = steps[Qt.Key(event.key())]
        pile = min(max(self._cursor + across, 0), len(self.piles) - 1)
        self._set(pile, self.piles[pile] + up)

    def paintEvent(self, event: QPaintEvent) -> None:
        painter, palette, metrics = QPainter(self), self.palette(), self.fontMetrics()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        for pile, chips in enumerate(self.piles):
            empty = palette.mid() if self.hasFocus() and pile == self._cursor else palette.base()
            for level in range(1, self._levels + 1):
                painter.setBrush(series_colour(palette, 0) if level <= chips else empty)
                painter.drawRoundedRect(self.cell(pile, level).adjusted(1, 0.7, -1, -0.7), 3, 3)
        painter.setPen(palette.text().color())
        stride = 1 + int((max(map(metrics.horizontalAdvance, self.edges)) + 6) // self.cell(0, 1).width())
        for place in range(0, len(self.edges), stride):
            left = self.cell(place, 1).left() - metrics.horizontalAdvance(self.edges[place]) / 2
            painter.drawText(round(left), self.height() - metrics.descent(), self.edges[place])


class ChipsField(Field):
    wide, labelled = True, False

    def __init__(self, kind: Input) -> None:
        self._grid = ChipGrid()
        super().__init__(kind, self._grid, self._grid.moved, self._grid.settled)

    def value(self) -> tuple[int, ...]:
        return tuple(self._grid.piles)

    def show(self, value: Board, kind: Input) -> None:
        if len(value.piles) != len(self._grid.piles):
            self._grid.clearFocus()
        self._grid.piles, self._grid.edges = list(value.piles), value.edges
        self._grid.update()

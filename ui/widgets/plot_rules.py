"""A plot's dashed rules, some of which can be dragged."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QFontMetricsF, QPalette, QTransform
from PySide6.QtWidgets import QGraphicsItem, QGraphicsRectItem, QGraphicsSimpleTextItem

from planner.base.figure import Axis, Figure, Rule
from ui.theme import series_colour
from ui.widgets.plot_items import pen


class _Label(QGraphicsSimpleTextItem):
    """On the plot's own background, so that no curve runs through its words."""

    def __init__(self) -> None:
        super().__init__()
        self.setFlag(QGraphicsItem.GraphicsItemFlag.ItemIgnoresTransformations)
        self.ground = QGraphicsRectItem(self)
        self.ground.setFlag(QGraphicsItem.GraphicsItemFlag.ItemStacksBehindParent)
        self.ground.setPen(Qt.PenStyle.NoPen)
        self.ground.setOpacity(0.88)


class Rules(QObject):
    moved = Signal(str, float)  # a rule's handle and its new value
    released = Signal(str, float)

    def __init__(self, view: Any, parent: QObject) -> None:
        super().__init__(parent)
        self._view = view
        self._lines: list[Any] = []
        self._labels: list[_Label] = []  # pyqtgraph's own labels cost a tenth of a frame each

    def _add(self) -> None:
        line, label = pg.InfiniteLine(bounds=(0, 1)), _Label()
        line.look = None
        line.sigDragged.connect(self._moved)
        line.sigPositionChangeFinished.connect(self._released)
        for item in (line, label):
            item.setZValue(4)
            self._view.addItem(item, ignoreBounds=True)
        label.setFont(self._view.scene().font())
        self._lines.append(line)
        self._labels.append(label)

    def draw(self, figure: Figure, x: Axis, y: Axis, palette: QPalette) -> None:
        rules = [mark for mark in figure.marks if isinstance(mark, Rule)]
        while len(self._lines) < len(rules):
            self._add()
        for item in self._lines[len(rules) :] + self._labels[len(rules) :]:
            item.hide()
        for line, label, rule in zip(self._lines, self._labels, rules, strict=False):
            line.handle, line.axis = rule.handle, x if rule.vertical else y
            look = rule.vertical, rule.handle, series_colour(palette, rule.colour)
            if line.look != look:
                line.look = look
                _style(line, label, rule, palette)
            position = float(line.axis.place(rule.value))
            if not line.moving:
                line.setValue(position)
            for item in (line, label):
                item.setVisible(line.moving or -1e-9 <= position <= 1 + 1e-9)
            _place_label(label, rule, line.value(), figure.label_goes_low(rule), self._view.width())

    def _moved(self, line: Any) -> None:
        self.moved.emit(line.handle, line.axis.value_at(line.value()))

    def _released(self, line: Any) -> None:
        self.released.emit(line.handle, line.axis.value_at(line.value()))


def _style(line: Any, label: _Label, rule: Rule, palette: QPalette) -> None:
    colour = series_colour(palette, rule.colour)
    label.setBrush(colour)
    label.ground.setBrush(palette.base())
    line.setAngle(90 if rule.vertical else 0)
    line.setPen(pen(colour, 1, "dashed"))
    line.setHoverPen(pen(palette.highlight().color(), 8 if rule.handle else 1))  # also how near one must grab
    line.setMovable(bool(rule.handle))
    if rule.handle:
        line.setCursor(Qt.CursorShape.SizeHorCursor if rule.vertical else Qt.CursorShape.SizeVerCursor)
    else:
        line.unsetCursor()


def _place_label(label: _Label, rule: Rule, position: float, low: bool, room: float) -> None:
    metrics = QFontMetricsF(label.font())
    width, height = metrics.horizontalAdvance(rule.label), metrics.height()
    label.setText(rule.label)
    label.ground.setRect(-2, 0, width + 4 if rule.label else 0, height)
    if rule.vertical:
        label.setPos(position, 0 if low else 1)
        goes_right = position < 0.7 and (position < 0.5 or width + 5 < (1 - position) * room)
        shift = 5 if goes_right else -width - 5, -height - 2 if low else 1
    else:
        label.setPos(1, position)
        shift = -width - 3, 2 if low else -height - 2
    label.setTransform(QTransform.fromTranslate(*shift))

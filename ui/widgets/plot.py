"""A figure on screen, with a legend, a hover read-out, rules to drag and a menu to export it."""

import html
import math

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPoint, QSize, Qt, Signal
from PySide6.QtGui import (
    QAction,
    QFont,
    QGuiApplication,
    QHideEvent,
    QImage,
    QKeySequence,
    QMouseEvent,
    QPalette,
    QShortcut,
)
from PySide6.QtWidgets import QFrame, QMainWindow, QMenu, QSizePolicy, QToolButton, QWidget

from planner.base.arrays import floats
from planner.base.figure import Axis, Figure
from ui.tasks import TaskRunner
from ui.theme import MUTED
from ui.widgets.basics import column, row, show_text, text_label, tool_button
from ui.widgets.plot_graph import Graph
from ui.widgets.plot_items import Canvas
from ui.widgets.plot_legend import Legend
from ui.widgets.plot_readout import readout
from ui.widgets.plot_rules import Rules
from ui.widgets.saving import save_in_background

_FORMATS = {"png": "PNG image", "svg": "SVG drawing", "pdf": "PDF document"}


def _rendered(figure: Figure, suffix: str) -> bytes:
    from planner.report.typesetting import render_figure  # not needed to start

    return render_figure(figure, suffix, titled=True)


class PlotView(QWidget):
    dragged = Signal(str, float)  # a rule's handle and its new value, all through the drag
    released = Signal(str, float)

    def __init__(self, name: str, source: "PlotView | None" = None) -> None:
        """With a `source` it is that plot's large copy, which covers the window."""
        super().__init__()
        self._source = source
        self._large: PlotView | None = None
        self.figure: Figure | None = None
        self._axes: tuple[Axis, Axis] | None = None
        self._labelled: dict[str, tuple[str, list[tuple[float, str]]]] = {}
        self._dragging = False
        self._title, self._legend = text_label(name, bold=True), Legend()
        self.graph = Graph(name)
        self.graph.viewport().installEventFilter(self)
        policy = self.graph.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.graph.setSizePolicy(policy)
        self.graph.hide()  # empty axes say nothing, and painting them delays the first answer
        self._view = self.graph.view
        self._canvas, self._rules = Canvas(self._view), Rules(self._view, self)
        self._view.sigResized.connect(self._draw_rules)  # a label's side depends on the room
        self._rules.moved.connect(self._rule_moved)
        self._rules.released.connect(self._rule_released)
        self._note = text_label(role=MUTED)
        self._note.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._note.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.graph.viewport().setLayout(column(self._note, margin=60))
        self.hover = text_label(wrap=False)
        self._prepare_hover()
        self._copier = TaskRunner(self)
        self._more = self._make_menu(name)
        header = row((self._title, 1), self._make_enlarger(name), self._more, gap=0)
        self.setLayout(column(header, self._legend, self.graph, gap=1, margin=18 if source else 0))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._follow_theme()

    def _prepare_hover(self) -> None:
        self.hover.setParent(self.graph)
        self.hover.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hover.setFrameShape(QFrame.Shape.StyledPanel)
        self.hover.setBackgroundRole(QPalette.ColorRole.Window)
        self.hover.setAutoFillBackground(True)
        self.hover.setMargin(4)
        self.hover.hide()

    def _make_enlarger(self, name: str) -> QToolButton:
        help = "Fill the window with this plot, or go back."
        if not self._source:
            return tool_button("⤢", f"Enlarge {name}", help, self._toggle_large)
        QShortcut(QKeySequence("Esc"), self).activated.connect(self._toggle_large)
        back = tool_button("Back (Esc)", f"Close {name}", help, self._toggle_large)
        back.setFixedHeight(self.fontMetrics().height() + 14)
        return back

    def _toggle_large(self) -> None:
        source, window = self._source or self, self.window()
        if source._large:
            source._large.hide()
            source._large.deleteLater()
            source._large = None
            source.graph.setFocus()
        elif self.figure and isinstance(window, QMainWindow) and (covered := window.centralWidget()):
            large = self._large = PlotView(f"{self.graph.accessibleName()}, large", self)
            font = self.font()
            font.setPointSizeF(1.4 * font.pointSizeF())  # to be read from the back of a room
            large.setFont(font)
            large.graph.scene().setFont(font)
            for axis in large.graph.axes.values():
                axis.setTickFont(font)
                axis.label.setFont(font)
            font = QFont(font)
            font.setBold(True)
            large._title.setFont(font)
            large.dragged.connect(self.dragged)
            large.released.connect(self.released)
            large.setBackgroundRole(QPalette.ColorRole.Base)
            large.setAutoFillBackground(True)
            large.setParent(window)
            large.setGeometry(covered.geometry())
            covered.installEventFilter(large)
            large.show_figure(self.figure)
            large.show()
            large.graph.setFocus()

    def hideEvent(self, event: QHideEvent) -> None:
        if self._large and not event.spontaneous():
            self._toggle_large()

    def _make_menu(self, name: str) -> QToolButton:
        copy, save = QAction("&Copy picture", self), QAction("&Save as PNG, SVG or PDF…", self)
        copy.setShortcut(QKeySequence.StandardKey.Copy)
        copy.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        copy.triggered.connect(self.copy)
        save.triggered.connect(self.save)
        self.addActions([copy, save])
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        return tool_button("⋯", f"Export {name}", "Copy this plot, or save it as PNG, SVG or PDF.", self._show_menu)

    def _show_menu(self) -> None:
        QMenu.exec(self.actions(), self._more.mapToGlobal(self._more.rect().bottomLeft()))

    def sizeHint(self) -> QSize:
        return QSize(320, 220)

    def show_figure(self, figure: Figure) -> None:
        self.figure = figure
        if self._large:
            self._large.show_figure(figure)
        self.graph.show()
        self._title.setText(figure.title)
        self.graph.setAccessibleDescription(figure.caption)
        self._legend.show_figure(figure)
        show_text(self._note, figure.note)
        if not self._dragging or self._axes is None:  # axes that moved during a drag would run away from the mouse
            self._axes = figure.x, figure.y
            self._label_axes()
        self._canvas.draw(figure, *self._axes, self.palette())
        self._draw_rules()

    def _draw_rules(self) -> None:
        if self.figure and self._axes:
            self._rules.draw(self.figure, *self._axes, self.palette())

    def _label_axes(self) -> None:
        """Fits the ticks and titles to the room that there is, so that none overlap or are cut off."""
        metrics, height = self.fontMetrics(), self.graph.height()
        for side, axis in zip(("bottom", "left"), self._axes or (), strict=False):
            item, ticks = self.graph.axes[side], axis.ticks()
            widest = max((metrics.horizontalAdvance(text) for _, text in ticks), default=0)
            places = axis.place(floats([value for value, _ in ticks]))
            room, needed = (
                (self.graph.width() - 80, widest + 6) if side == "bottom" else (height - 50, metrics.ascent())
            )
            closest = float(np.abs(np.diff(places)).min(initial=1.0)) * room
            stride = 1 if axis.named_ticks else math.ceil(needed / max(closest, 1))
            shown = [(place, text) for place, (_, text) in zip(places.tolist(), ticks, strict=True)][::stride]
            title = metrics.elidedText(axis.label, Qt.TextElideMode.ElideRight, room + 24)
            if self._labelled.get(side) == (title, shown):
                continue
            if side not in self._labelled or self._labelled[side][0] != title:
                item.setLabel(html.escape(title))
                item.resizeEvent()  # which alone centres the title
            self._labelled[side] = title, shown
            item.setTicks([shown])
            # Left to itself, pyqtgraph finds the width while painting, and then paints again.
            width = 8 * (max(widest, 24) // 8) + 18 + metrics.height() * bool(axis.label)
            if side == "left" and width != item.fixedWidth:
                item.setWidth(width)

    def _rule_moved(self, handle: str, value: float) -> None:
        self._dragging = True
        self.hover.hide()
        self.dragged.emit(handle, value)

    def _rule_released(self, handle: str, value: float) -> None:
        self._dragging = False
        self.released.emit(handle, value)
        if self.figure:
            self.show_figure(self.figure)

    def _follow_theme(self) -> None:
        palette = self.palette()
        self.graph.setBackground(palette.base().color())
        for side in ("bottom", "left"):
            axis = self.graph.axes[side]
            axis.setPen(palette.color(MUTED))
            axis.setTextPen(palette.text().color())
            axis.setStyle(tickLength=4, hideOverlappingLabels=40, tickTextOffset=4)
        if self.figure:
            self.show_figure(self.figure)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._follow_theme()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if watched is not self.graph.viewport():  # it is what a large copy covers
            if kind == QEvent.Type.Resize and isinstance(watched, QWidget):
                self.setGeometry(watched.geometry())
        elif kind == QEvent.Type.MouseButtonDblClick:
            self._toggle_large()
        elif kind == QEvent.Type.MouseMove and isinstance(event, QMouseEvent) and not self._dragging:
            self._read_out(event.position().toPoint())
        elif kind == QEvent.Type.Leave:
            self.hover.hide()
        elif kind == QEvent.Type.Resize:
            self._label_axes()
        return False

    def _read_out(self, point: QPoint) -> None:
        place = self._view.mapSceneToView(self.graph.mapToScene(point))
        if not (self.figure and self._axes and 0 <= place.x() <= 1 and 0 <= place.y() <= 1):
            self.hover.hide()
            return
        self.hover.setText(readout(self.figure, *self._axes, place.x(), place.y()))
        self.hover.adjustSize()
        left = point.x() + 14 if place.x() < 0.5 else point.x() - 14 - self.hover.width()
        left = min(left, self.graph.width() - self.hover.width())
        self.hover.move(max(left, 0), max(min(point.y() + 14, self.graph.height() - self.hover.height()), 0))
        self.hover.show()

    def copy(self) -> None:
        if figure := self.figure:
            self._copier.start(
                lambda _: QImage.fromData(_rendered(figure, "png")), QGuiApplication.clipboard().setImage
            )

    def save(self) -> None:
        if figure := self.figure:
            save_in_background(self, figure.title, _FORMATS, lambda suffix: _rendered(figure, suffix))

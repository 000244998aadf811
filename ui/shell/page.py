"""The place in the window where a tab is shown."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget


class TabFrame(QScrollArea):
    """A tab's frame. On a screen too small for the tab, it scrolls rather than crush the plots.

    It sizes the tab itself. With a layout, every longer sentence would have Qt repaint the whole window.
    """

    def __init__(self, least_height: int) -> None:
        super().__init__()
        self._least_height = least_height
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def hold(self, tab: QWidget) -> None:
        self.setWidget(tab)
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()
        super().resizeEvent(event)

    def _fit(self) -> None:
        tab = self.widget()
        if tab is None:
            return
        least = tab.minimumSizeHint().expandedTo(QSize(0, self._least_height))
        room = self.maximumViewportSize()
        if least.height() > room.height():
            room -= QSize(self.verticalScrollBar().sizeHint().width(), 0)
        if least.width() > room.width():
            room -= QSize(0, self.horizontalScrollBar().sizeHint().height())
        tab.resize(room.expandedTo(least))

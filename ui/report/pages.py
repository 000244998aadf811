"""The report's pages, scrolled as in a document viewer."""

import struct
from collections.abc import Sequence

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QImage, QKeyEvent, QPainter, QPaintEvent, QPalette, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QAbstractSlider

from ui.widgets.basics import set_help

_GAP, _WIDEST = 12, 1000
_ENDS: dict[int, QAbstractSlider.SliderAction] = {
    Qt.Key.Key_Home: QAbstractSlider.SliderAction.SliderToMinimum,
    Qt.Key.Key_End: QAbstractSlider.SliderAction.SliderToMaximum,
}


class PagesView(QAbstractScrollArea):
    """It keeps the pages as PNG and unpacks only those in view, so a long report stays small."""

    resized = Signal()
    moved = Signal()

    def __init__(self) -> None:
        super().__init__()
        set_help(self, "Report preview", "The pages of the PDF. Scroll with the arrows, Page Up and Page Down.")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)  # or the pages' width would flicker
        self.viewport().setBackgroundRole(QPalette.ColorRole.Mid)
        self.verticalScrollBar().setSingleStep(40)
        self.verticalScrollBar().valueChanged.connect(self.moved)
        self.pages: Sequence[bytes] = ()
        self._unpacked: dict[int, QImage] = {}
        self._aspect = 1.0

    @property
    def pixels_across(self) -> int:
        """The width at which a page needs no scaling."""
        return round(self._page_width * self.devicePixelRatioF())

    @property
    def position(self) -> str:
        middle = self.verticalScrollBar().value() + self.viewport().height() // 2
        total = len(self.pages)
        return f"Page {min(middle // self._pitch + 1, total)} of {total}" if total else ""

    @property
    def _page_width(self) -> int:
        return min(max(self.viewport().width() - 2 * _GAP, 200), _WIDEST)

    @property
    def _pitch(self) -> int:
        return round(self._page_width * self._aspect) + _GAP

    def show_pages(self, pages: Sequence[bytes]) -> None:
        """The view stays where it was, so that an edit can be watched."""
        width, height = struct.unpack_from(">II", pages[0], 16)  # from the PNG's header
        self.pages, self._unpacked, self._aspect = pages, {}, height / width
        self._fit_scroll_bar()
        self.viewport().update()

    def _fit_scroll_bar(self) -> None:
        bar, height = self.verticalScrollBar(), self.viewport().height()
        bar.setPageStep(height)
        bar.setMaximum(max(len(self.pages) * self._pitch + _GAP - height, 0))
        self.moved.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_scroll_bar()
        self.resized.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _ENDS:
            self.verticalScrollBar().triggerAction(_ENDS[event.key()])
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        view, top, pitch = self.viewport().rect(), self.verticalScrollBar().value(), self._pitch
        in_view = range(top // pitch, min((top + view.height()) // pitch + 1, len(self.pages)))
        self._unpacked = {page: self._unpacked.get(page) or QImage.fromData(self.pages[page]) for page in in_view}
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            left = (view.width() - self._page_width) // 2
            for page, image in self._unpacked.items():
                painter.drawImage(QRect(left, _GAP + page * pitch - top, self._page_width, pitch - _GAP), image)
            if self.hasFocus():
                painter.setPen(self.palette().highlight().color())
                painter.drawRect(view.adjusted(0, 0, -1, -1))

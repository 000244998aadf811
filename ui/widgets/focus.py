"""The order in which Tab visits the controls."""

from itertools import pairwise
from typing import Any, cast

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QSplitter, QTabWidget, QWidget


def chain_focus(root: QWidget) -> None:
    """Makes Tab follow the layout. Qt's own order is that of creation, which is wrong for rows added later."""
    for first, second in pairwise(_focusable(root)):
        QWidget.setTabOrder(first, second)


def _focusable(widget: QWidget) -> list[QWidget]:
    if isinstance(widget, QTabWidget):
        pages = [widget.cornerWidget(), *(widget.widget(place) for place in range(widget.count()))]
        return [widget.tabBar(), *(found for page in pages if page is not None for found in _focusable(page))]
    if widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
        return [widget]
    children = widget.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
    placed = _in_layout(widget.layout()) or [child for child in children if not child.isWindow()]
    if isinstance(widget, QSplitter):
        placed.sort(key=widget.indexOf)
    return [found for child in placed for found in _focusable(child)]


def _in_layout(layout: Any) -> list[QWidget]:
    places = list(range(layout.count())) if layout is not None else []
    if isinstance(layout, QGridLayout):
        places.sort(key=lambda place: cast(tuple[int, ...], layout.getItemPosition(place)))
    items = [layout.itemAt(place) for place in places]
    return [found for item in items for found in ([item.widget()] if item.widget() else _in_layout(item.layout()))]

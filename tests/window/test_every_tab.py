"""What must hold on every tab: names, help, room, theme, and a Tab key that reaches everything."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QHeaderView,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QScrollArea,
    QTabBar,
    QWidget,
)

from planner.study.examples import load_example
from ui.shell.window import TABS
from ui.theme import apply_theme
from ui.widgets.plot import PlotView


def shown(tab, kind=QWidget):
    return [widget for widget in tab.findChildren(kind) if widget.isVisible()]


@pytest.mark.parametrize("name", TABS)
def test_tab(open_window, name):
    user = open_window(load_example("guide-1-wealth-survey"))
    tab = user.show_tab(name)

    controls = [
        widget for widget in shown(tab) if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and widget.isEnabled()
    ]
    controls = [
        widget
        for widget in controls
        if not isinstance(widget, QHeaderView) and not isinstance(widget.parent(), QTabBar)
    ]
    assert not [widget for widget in controls if not (widget.focusProxy() or widget).accessibleName()]
    fields = QLineEdit | QComboBox | QPlainTextEdit | QAbstractButton
    assert not [widget.accessibleName() for widget in controls if isinstance(widget, fields) and not widget.toolTip()]

    reached = set()
    for _ in range(len(controls) + 3):
        user.press("Tab")
        reached.add(QApplication.focusWidget())
    assert not [widget.accessibleName() for widget in controls if widget not in reached and not widget.focusProxy()]

    for size in ((1920, 1080), (1280, 720)):
        user.window.resize(*size)
        user.settle()
        assert tab.minimumSizeHint().boundedTo(tab.size()) == tab.minimumSizeHint()
        assert all(area.widget().width() <= area.viewport().width() for area in shown(tab, QScrollArea))
        wrapped = [label for label in shown(tab, QLabel) if label.wordWrap()]
        assert not [label.text() for label in wrapped if label.heightForWidth(label.width()) > label.height()]

    try:
        apply_theme("dark")
        user.settle()
        assert all(plot.graph.grab().toImage().pixelColor(2, 2).lightness() < 60 for plot in shown(tab, PlotView))
    finally:
        apply_theme("light")

"""Drives a window as a person would: by the names on screen, with real clicks and keys."""

from contextlib import contextmanager
from unittest.mock import patch

import pyqtgraph
from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QComboBox,
    QFileDialog,
    QLabel,
    QLineEdit,
    QMessageBox,
    QRadioButton,
    QScrollArea,
    QWidget,
)

from ui.shell.window import TABS
from ui.tasks import TaskRunner

LEFT = Qt.MouseButton.LeftButton


class User:
    def __init__(self, window, qtbot):
        self.window, self.qtbot = window, qtbot
        self.settle()

    @property
    def study(self):
        return self.window.session.study

    @property
    def results(self):
        return self.window.plan_tab.results

    @property
    def answer(self):
        self.settle()
        assert self.window.plan_tab.is_current, self.window.session.fault
        return self.results.headline.text()

    def settle(self):
        """Waits for all background work."""
        QApplication.processEvents()
        runners = lambda: self.window.findChildren(TaskRunner)  # noqa: E731
        self.qtbot.waitUntil(lambda: not any(runner.is_busy for runner in runners()), timeout=90_000)
        QApplication.processEvents()

    def find(self, name, place=0):
        """The visible control with this accessible name, scrolled into view."""
        shown = [
            widget for widget in self.window.findChildren(QWidget) if widget.isVisible() and widget.accessibleName()
        ]
        found = [widget for widget in shown if widget.accessibleName() == name]
        assert len(found) > place, f"no {name!r} among {[widget.accessibleName() for widget in shown]}"
        for area in self.window.findChildren(QScrollArea):
            if area.isAncestorOf(found[place]):
                area.ensureWidgetVisible(found[place])
        return found[place]

    def sees(self, name):
        return any(
            widget.isVisible() and widget.accessibleName() == name for widget in self.window.findChildren(QWidget)
        )

    def show_table(self, name):
        """Turns to one of the Plan tab's tables."""
        self.settle()
        tables = self.results.tables
        QTest.mouseClick(tables.bar, LEFT, pos=tables.bar.tabRect(list(tables.tables).index(name)).center())
        self.settle()
        return tables.view.table

    def texts(self):
        return " ".join(label.text() for label in self.window.findChildren(QLabel) if label.isVisible())

    def click(self, name):
        widget = self.find(name)
        QTest.mouseClick(
            widget,
            LEFT,
            pos=QPoint(8, widget.height() // 2) if isinstance(widget, QCheckBox | QRadioButton) else QPoint(),
        )
        QApplication.processEvents()

    def type(self, name, text):
        widget = self.find(name)
        widget.setFocus()
        QTest.keyClick(widget, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
        if text:
            QTest.keyClicks(widget, text)
        else:
            QTest.keyClick(widget, Qt.Key.Key_Delete)
        QApplication.processEvents()

    def choose(self, name, option, place=0):
        combo = self.find(name, place)
        if not isinstance(combo, QComboBox):  # its options are buttons
            self.click(option)
            return
        row = combo.findText(option)
        assert row >= 0, f"no {option!r} among {[combo.itemText(item) for item in range(combo.count())]}"
        QTest.keyClick(combo, Qt.Key.Key_Space)
        combo.view().setCurrentIndex(combo.model().index(row, 0))
        QTest.keyClick(combo.view(), Qt.Key.Key_Return)
        self.activate()

    def activate(self):
        self.window.activateWindow()
        self.qtbot.waitUntil(self.window.isActiveWindow)
        QApplication.processEvents()

    def press(self, keys):
        self.activate()
        QTest.keySequence(self.window.focusWidget() or self.window, QKeySequence(keys))
        QApplication.processEvents()

    def show_tab(self, name):
        bar = self.window.pages.tabBar()
        place = list(TABS).index(name)
        QTest.mouseClick(bar, LEFT, pos=bar.tabRect(place).center())
        self.settle()
        return self.window.tab(name)

    def point_in(self, plot, across, up):
        """The pixel at shares of the plot's axes."""
        return plot.graph.mapFromScene(plot.graph.view.mapViewToScene(QPointF(across, up)))

    def drag(self, plot, start, end):
        viewport, start, end = plot.graph.viewport(), self.point_in(plot, *start), self.point_in(plot, *end)
        with patch.dict(pyqtgraph.CONFIG_OPTIONS, mouseRateLimit=0):  # or it drops moves that come too fast
            for point in (start - QPoint(1, 1), start):
                QTest.mouseMove(viewport, point)
            QTest.mousePress(viewport, LEFT, pos=start)
            for point in ((start + end) / 2, end):
                QTest.mouseMove(viewport, point)
            QTest.mouseRelease(viewport, LEFT, pos=end)
        self.settle()

    @contextmanager
    def answering(self, *answers, settle=True):
        """Answers the next dialogs in turn: a path for a file dialog, a button's text for a message."""
        waiting, messages = list(answers), []

        def answer():
            dialog = QApplication.activeModalWidget()
            if waiting and isinstance(dialog, QFileDialog):
                name = dialog.findChild(QLineEdit, "fileNameEdit")
                name.setText(str(waiting.pop(0)))
                QTest.keyClick(name, Qt.Key.Key_Return)
            elif waiting and isinstance(dialog, QMessageBox):
                messages.append(dialog.text())
                wanted = waiting.pop(0)
                buttons = {button.text().replace("&", ""): button for button in dialog.buttons()}
                buttons["Discard"] = dialog.button(QMessageBox.StandardButton.Discard)  # its text varies by platform
                buttons["OK"] = dialog.button(QMessageBox.StandardButton.Ok)
                QTest.mouseClick(buttons[wanted], LEFT)

        timer = QTimer(interval=10)
        timer.timeout.connect(answer)
        timer.start()
        try:
            yield messages
            self.qtbot.waitUntil(lambda: not waiting, timeout=60_000)
        finally:
            timer.stop()
        if settle:
            self.settle()

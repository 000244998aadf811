"""A user who edits, undoes and switches tabs at random."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox, QComboBox, QLineEdit, QPushButton, QTabBar, QWidget

from planner.plan.plan import make_plan
from planner.present.sentences import headline
from ui.shell.window import TABS

_TYPED = ("0.5", "0,9", "1.5", "2", "3", "20", "5%", "80%", "95", "150", "1e-2", "", "x", "-1")
_BUTTONS = ("Add", "Remove", "Pin", "Keep", "Find", "Drop", "Dismiss", "Adopt")


def wander(window, rng):
    roll = rng.random()
    if roll < 0.1:
        window.session.undo() if rng.random() < 0.7 else window.session.redo()
    elif roll < 0.2:
        window.show_tab(rng.choice([*TABS, "Plan", "Plan", "Plan", "Plan"]))
    else:
        controls = [widget for widget in window.pages.currentWidget().findChildren(QWidget) if _is_usable(widget)]
        if controls:
            _use(rng.choice(controls), rng)
    QApplication.processEvents()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)  # as a running event loop would
    plan = window.plan_tab
    if plan.isVisible() and plan.is_current:
        assert plan.overview.plan.design == window.session.study
        if roll > 0.9:
            assert plan.results.headline.text() == headline(make_plan(window.session.study))


def _is_usable(widget):
    wanted = isinstance(widget, QLineEdit | QComboBox | QCheckBox | QTabBar) or (
        isinstance(widget, QPushButton) and widget.accessibleName().startswith(_BUTTONS)
    )
    return wanted and widget.isVisible() and widget.isEnabled()


def _use(widget, rng):
    widget.setFocus()
    if isinstance(widget, QLineEdit):
        widget.selectAll()
        text = rng.choice(_TYPED)
        QTest.keyClicks(widget, text) if text else QTest.keyClick(widget, Qt.Key.Key_Delete)
    elif isinstance(widget, QComboBox):
        key = rng.choice([Qt.Key.Key_Down, Qt.Key.Key_Down, Qt.Key.Key_Up, Qt.Key.Key_Home, Qt.Key.Key_End])
        QTest.keyClick(widget, key)
    else:
        QTest.keyClick(
            widget, rng.choice([Qt.Key.Key_Left, Qt.Key.Key_Right]) if isinstance(widget, QTabBar) else Qt.Key.Key_Space
        )

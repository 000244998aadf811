"""A user who edits, mistypes, undoes and switches tabs at random."""

import math

from PySide6.QtCore import QEvent, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QRadioButton,
    QTabBar,
    QWidget,
)

from planner.plan.plan import make_plan
from planner.present.plan.answer import answer
from ui.shell.window import TABS
from ui.theme import ALERT
from ui.widgets.fields import NumberEdit
from ui.widgets.typed_numbers import read_typed

_TYPED = ("0.5", "0,9", "1.5", "2", "3", "20", "5%", "80%", "95", "150", "1e-2", "", "x", "-1")
# Each starts well, so a value reaches the study before the text turns out to be wrong or unfinished.
_SPOILT = ("100%", "250%", "0.5x", "2e", "1e-", "3..", "1,2,3", "20 kg", "0.7%%", "1e999")
_BUTTONS = ("Add", "Remove", "Pin", "Keep", "More", "Drop", "Dismiss", "Adopt")


def wander(window, rng):
    roll = rng.random()
    if roll < 0.1:
        window.session.undo() if rng.random() < 0.7 else window.session.redo()
    elif roll < 0.2:
        window.show_tab(rng.choice([*TABS, "Plan", "Plan", "Plan", "Plan"]))
    else:
        controls = [widget for widget in window.pages.currentWidget().findChildren(QWidget) if _is_usable(widget)]
        if controls:
            _use(rng.choice(controls), rng, window.session)
    QApplication.processEvents()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)  # as a running event loop would
    plan = window.plan_tab
    if plan.isVisible() and plan.is_current:
        assert plan.overview.plan.design == window.session.study
        if roll > 0.9:
            assert plan.results.headline.text() == answer(make_plan(window.session.study)).headline


def _is_usable(widget):
    wanted = isinstance(widget, QLineEdit | QPlainTextEdit | QComboBox | QCheckBox | QRadioButton | QTabBar) or (
        isinstance(widget, QPushButton) and widget.accessibleName().startswith(_BUTTONS)
    )
    return wanted and widget.isVisible() and widget.isEnabled()


def is_red(widget):
    return widget.palette().text().color() == widget.window().palette().color(ALERT)


def _type(widget, rng, session):
    before, was_valid = session.study, not session.fault
    widget.selectAll()
    text = rng.choice(_TYPED if rng.random() < 0.65 else _SPOILT)
    QTest.keyClicks(widget, text) if text else QTest.keyClick(widget, Qt.Key.Key_Delete)
    if is_red(widget):
        assert session.study == before or not was_valid, f"a part of {text!r} stayed in {widget.accessibleName()}"
    elif isinstance(widget, NumberEdit) and widget.isVisible() and text and widget.text() != text:
        assert math.isclose(widget.value(), read_typed(text, widget.kind)), f"{text!r} became {widget.text()!r}"


def _use(widget, rng, session):
    widget.setFocus()
    if isinstance(widget, QLineEdit):
        _type(widget, rng, session)
    elif isinstance(widget, QPlainTextEdit):
        widget.insertPlainText("Words. " * rng.choice([1, 4000]))
    elif isinstance(widget, QComboBox):
        key = rng.choice([Qt.Key.Key_Down, Qt.Key.Key_Down, Qt.Key.Key_Up, Qt.Key.Key_Home, Qt.Key.Key_End])
        QTest.keyClick(widget, key)
    else:
        QTest.keyClick(
            widget, rng.choice([Qt.Key.Key_Left, Qt.Key.Key_Right]) if isinstance(widget, QTabBar) else Qt.Key.Key_Space
        )

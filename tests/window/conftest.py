import gc
import sys
import threading

import pytest
from PySide6.QtCore import QEvent, QLocale, QSettings
from PySide6.QtGui import QFont, QFontDatabase
from PySide6.QtWidgets import QApplication

from planner.study import check_settings
from planner.study.examples import OPENING, load_example
from tests.window.user import User
from ui import recovery
from ui.shell.application import set_up
from ui.shell.window import MainWindow
from ui.tasks import finish_all_tasks


@pytest.fixture(scope="session")
def app(qapp):
    set_up(qapp)
    QLocale.setDefault(QLocale("en_GB"))  # whatever the computer's own
    if sys.platform == "win32":  # offscreen, Qt would take whichever font comes first
        qapp.setFont(QFont("Segoe UI" if QFontDatabase.hasFamily("Segoe UI") else "DejaVu Sans", 9))
    yield qapp
    gc.enable()


@pytest.fixture(autouse=True)
def brief_checks(monkeypatch):
    """The Check tab simulates few studies here. How well it simulates is tested in tests/check."""
    monkeypatch.setitem(check_settings._WORK, "standard", 1 / 60)


@pytest.fixture
def open_window(app, qtbot, tmp_path, monkeypatch):
    """Opens windows whose settings and recovery files live in the test's own folder, and catches leaked threads."""
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "settings"))
    QSettings().setValue("folder", str(tmp_path))
    monkeypatch.setattr(recovery, "_folder", lambda: tmp_path / "recovery")

    def opened(study=None, start_page=False):
        window = MainWindow(None if start_page else study or load_example(OPENING))
        window.show()
        window.activateWindow()
        qtbot.waitActive(window)
        return User(window, qtbot)

    yield opened
    finish_all_tasks()
    for widget in QApplication.topLevelWidgets():
        if isinstance(widget, MainWindow):
            widget.document.close()
            widget.hide()
            widget.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("task")]


@pytest.fixture
def user(open_window):
    return open_window()


@pytest.fixture
def newcomer(open_window):
    """At a first start."""
    return open_window(start_page=True)

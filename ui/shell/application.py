"""Starting and ending the Qt application."""

import gc
import locale
import signal
import sys
import traceback
from contextlib import suppress
from pathlib import Path
from types import FrameType, TracebackType

from PySide6.QtCore import QBuffer, QEventLoop, QSettings, QSize, Qt, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication, QMessageBox

from planner.base.files import write_atomically
from planner.base.resources import RESOURCES
from planner.study.examples import OPENING, load_example
from planner.study.file import load_study
from ui.recovery import abandoned_drafts
from ui.shell.menus import chosen_theme
from ui.shell.window import MainWindow
from ui.tasks import TaskRunner, collect_garbage_on_gui_thread, finish_all_tasks
from ui.theme import apply_theme
from ui.widgets.basics import message_box

_UNEXPECTED = "Unexpected error"


def _use_neutral_locale() -> None:
    """Qt has just given the C library the user's locale; what Qt itself shows follows QLocale instead.

    PySide finds the setter of a keyword such as `interval=` with C's toupper, and in Turkish the capital of i is not I.
    The system's error messages also stay in English, like the sentences that quote them.
    """
    locale.setlocale(locale.LC_ALL, "C")
    with suppress(locale.Error):  # not every system has it
        locale.setlocale(locale.LC_CTYPE, "C.UTF-8")


def set_up(app: QApplication) -> None:
    _use_neutral_locale()
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    app.setOrganizationName("pareto-planner")
    app.setApplicationName("pareto-planner")
    app.setDesktopFileName("pareto-planner")
    app.setStyle("Fusion")
    app.setWindowIcon(QIcon(str(RESOURCES / "icon.svg")))
    apply_theme(chosen_theme())
    app.styleHints().colorSchemeChanged.connect(lambda: apply_theme(chosen_theme()))
    collect_garbage_on_gui_thread(app)
    # A worker that lets go of the GIL more often than this, only to take it straight back, can starve the window.
    sys.setswitchinterval(0.0005)


def _shown_windows() -> list[MainWindow]:
    return [
        widget for widget in QApplication.topLevelWidgets() if isinstance(widget, MainWindow) and widget.isVisible()
    ]


def _end_on_signal(number: int, frame: FrameType | None) -> None:
    """Ctrl+C in the terminal, or the system shutting down. Python notices at the garbage collector's next tick."""
    signal.signal(number, signal.SIG_DFL)  # a second one ends it at once

    def end() -> None:
        windows = _shown_windows()
        for window in windows:
            window.document.keep_draft()
        is_unsaved = any(window.document.is_modified for window in windows)
        print("Interrupted." + (" Unsaved work comes back at the next start." if is_unsaved else ""), file=sys.stderr)
        QApplication.exit(128 + number)

    QTimer.singleShot(0, end)  # the signal may have come in the middle of an edit


def report_unexpected(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    sys.__excepthook__(kind, error, trace)
    widgets = QApplication.topLevelWidgets()
    windows = _shown_windows()
    for window in windows:
        window.document.keep_draft()
    if not windows or any(widget.objectName() == _UNEXPECTED and widget.isVisible() for widget in widgets):
        return
    text = (
        "Something went wrong inside Pareto Planner. Your study is safe: you can go on, undo the last step, or save."
        f"\n\n{kind.__name__}: {str(error)[:300]}"
    )
    box = message_box(windows[0], QMessageBox.Icon.Critical, _UNEXPECTED, text)
    box.setObjectName(_UNEXPECTED)
    box.setDetailedText("".join(traceback.format_exception(error)))
    box.open()


def open_windows(path: Path | None) -> list[MainWindow]:
    """One for each study that a crash left unsaved, and one for `path`, or on the start page if need be."""
    windows = []
    for draft in abandoned_drafts():
        windows.append(MainWindow())
        windows[-1].document.recover(draft)
    if not windows or (path and all(window.document.path != path.absolute() for window in windows)):
        windows.insert(0, MainWindow())
        if path:
            windows[0].document.open(path)
    for window in windows:
        room = window.screen().availableSize() - QSize(0, 30)  # less the title bar
        if window.width() >= room.width() or window.height() >= room.height():
            window.resize(window.size().boundedTo(room))  # for when it is restored, or the desktop will not maximise
            window.setWindowState(Qt.WindowState.WindowMaximized)
        window.show()
    return windows


def _show_tab(window: MainWindow, tab: str | None) -> None:
    if tab == "start":
        window.show_start_page()
    elif tab:
        window.show_tab_for(tab)


def take_screenshot(path: Path | None, out: Path, tab: str | None) -> None:
    window = MainWindow(load_study(path) if path else None if tab == "start" else load_example(OPENING))
    _show_tab(window, tab)
    window.show()
    QApplication.processEvents()
    while any(runner.is_busy for runner in window.findChildren(TaskRunner)):
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        QApplication.processEvents()
    for _ in range(5):  # a new size climbs the layouts by one parent in each round
        QApplication.processEvents()
    picture = QBuffer()
    window.grab().save(picture, "PNG", 80)
    write_atomically(out, bytes(picture.data().data()))


def run(path: Path | None, screenshot: Path | None, tab: str | None) -> int:
    app = QApplication(sys.argv[:1])
    set_up(app)
    try:
        if screenshot:
            take_screenshot(path, screenshot, tab)
            return 0
        sys.excepthook = report_unexpected
        windows = open_windows(path)
        _show_tab(windows[0], tab)
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, _end_on_signal)
        gc.freeze()  # what exists now stays, so later collections need not walk it
        return app.exec()
    finally:
        finish_all_tasks()
        gc.freeze()  # Python would search all that is left for cycles, only to end

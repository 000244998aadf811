"""The window's entry point. It imports Qt only once it knows that there is a display."""

import argparse
import builtins
import gc
import os
import signal
import sys
from collections.abc import Sequence
from enum import Enum
from pathlib import Path

from planner.base.errors import InputError
from planner.base.version import VERSION

_TABS = ("start", "plan", "pilot", "sensitivity", "check", "report")
_NO_DISPLAY = (
    "There is no display, so the window cannot open. Start it from a desktop, or use the command line, "
    "which needs none: pareto-planner-cli --help (in a checkout, python3 launch.py cli --help)"
)


def _has_display() -> bool:
    return sys.platform in ("win32", "darwin") or any(
        os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    )


def _qt_message(kind: Enum, context: object, message: str) -> None:
    """Qt aborts when the display cannot be reached; this ends with advice instead."""
    if kind.name == "QtFatalMsg" and "platform plugin" in message:
        print(_NO_DISPLAY, file=sys.stderr, flush=True)
        os._exit(2)
    if "propagateSizeHints" not in message:  # the offscreen platform says this of every window
        print(message, file=sys.stderr)


def main(argv: Sequence[str] | None = None) -> int:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # until a window opens there is nothing to lose, and no traceback
    parser = argparse.ArgumentParser(prog="pareto-planner", description="Sample sizes for heavy-tailed data.")
    parser.add_argument("study", nargs="?", type=Path, help="a study file to open")
    parser.add_argument("--screenshot", type=Path, metavar="OUT.png", help="save a picture of the answer, and exit")
    parser.add_argument("--tab", choices=_TABS, help="the tab to start on")
    parser.add_argument("--version", action="version", version=f"Pareto Planner {VERSION}")
    arguments = parser.parse_args(argv)
    if not _has_display():
        if not arguments.screenshot:
            print(_NO_DISPLAY, file=sys.stderr)
            return 2
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    gc.disable()  # imports make no garbage, and from then on the GUI thread collects
    os.environ["PYQTGRAPH_QT_LIB"] = "PySide6"
    plain_import = builtins.__import__
    from PySide6.QtCore import qInstallMessageHandler

    # PySide's import hook reads the source of every later module, to serve `__feature__`, which nothing here uses.
    builtins.__import__ = plain_import
    from ui.shell.application import run

    qInstallMessageHandler(_qt_message)
    try:
        return run(arguments.study, arguments.screenshot, arguments.tab)
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2

"""Asking where to open or save a file."""

from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QFileDialog, QWidget

from planner.base.errors import InputError
from planner.base.files import write_atomically
from ui.tasks import TaskRunner
from ui.widgets.basics import warn


def _run(dialog: QFileDialog) -> Path | None:
    dialog.setDirectory(str(QSettings().value("folder", str(Path.home()))))
    chosen = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    if chosen:
        QSettings().setValue("folder", str(chosen.parent))
    return chosen


def ask_open_path(parent: QWidget, title: str, kinds: str) -> Path | None:
    dialog = QFileDialog(parent.window(), title, "", f"{kinds};;All files (*)")
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    return _run(dialog)


def ask_save_path(parent: QWidget, title: str, name: str, kinds: Mapping[str, str]) -> Path | None:
    """`kinds` maps a suffix such as "pdf" to its name. The dialog adds the suffix before it asks about replacing."""
    filters = {f"{label} (*.{suffix})": suffix for suffix, label in kinds.items()}
    dialog = QFileDialog(parent.window(), title, "", ";;".join(filters))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(next(iter(kinds)))
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(filters[chosen]))
    dialog.selectFile(" ".join("".join(sign if sign.isalnum() or sign in "-_" else " " for sign in name).split())[:80])
    return _run(dialog)


def save_in_background(parent: QWidget, name: str, kinds: Mapping[str, str], render: Callable[[str], bytes]) -> None:
    """Asks for a file, and writes `render(suffix)` to it off the GUI thread."""
    path = ask_save_path(parent, f"Save {name}", name, kinds)
    if path is None:
        return
    suffix = path.suffix.lower().lstrip(".")

    def write(_: object) -> None:
        if suffix not in kinds:
            raise InputError(f"Could not save {path.name}: its name must end in .{' or .'.join(kinds)}.")
        write_atomically(path, render(suffix))

    runner = TaskRunner(parent)  # one each, so that a second export does not cancel the first
    runner.failed.connect(lambda message: warn(parent, message))
    runner.start(write, lambda _: runner.deleteLater())

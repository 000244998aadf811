"""Asking where to open or save a file."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtCore import QObject, QSettings
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from planner.base.files import write_atomically
from ui.tasks import TaskRunner
from ui.widgets.basics import ask, warn

_Button = QMessageBox.StandardButton
_DATA_SUFFIXES = "csv tsv txt dat xlsx xlsm xls ods dta sav zsav json jsonl geojson parquet RData rda rds gz bz2 xz zip"


def _run(dialog: QFileDialog) -> tuple[Path, ...]:
    dialog.setDirectory(str(QSettings().value("folder", str(Path.home()))))
    chosen = tuple(map(Path, dialog.selectedFiles())) if dialog.exec() else ()
    dialog.deleteLater()
    if chosen:
        QSettings().setValue("folder", str(chosen[0].parent))
    return chosen


def _ask_to_open(parent: QWidget, title: str, kinds: str, mode: QFileDialog.FileMode) -> tuple[Path, ...]:
    dialog = QFileDialog(parent.window(), title, "", f"{kinds};;All files (*)")
    dialog.setFileMode(mode)
    return _run(dialog)


def ask_study_path(parent: QWidget) -> Path | None:
    return next(iter(_ask_to_open(parent, "Open a study", "Studies (*.toml)", QFileDialog.FileMode.ExistingFile)), None)


def ask_data_paths(parent: QWidget) -> tuple[Path, ...]:
    patterns = " ".join(f"*.{suffix}" for suffix in _DATA_SUFFIXES.split())
    return _ask_to_open(parent, "Open data", f"Data ({patterns})", QFileDialog.FileMode.ExistingFiles)


def ask_save_path(parent: QWidget, title: str, name: str, kinds: Mapping[str, str]) -> Path | None:
    """`kinds` maps a suffix such as "pdf" to its name, the default first. The path always ends in one of them."""
    filters = {f"{label} (*.{suffix})": suffix for suffix, label in kinds.items()}
    default = next(iter(kinds))
    dialog = QFileDialog(parent.window(), title, "", ";;".join(filters))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(default)
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(filters[chosen]))
    plain = " ".join("".join(sign if sign.isalnum() or sign in "-_." else " " for sign in name).split())
    dialog.selectFile(f"{plain[:80].strip('. ') or 'Untitled'}.{default}")
    path = next(iter(_run(dialog)), None)
    if path is None or path.suffix.lower().lstrip(".") in kinds:
        return path
    # The dialog takes the "2" of "plan v1.2" for a suffix. So it has added none, and not asked about this file.
    path = path.with_name(f"{path.name.rstrip('.')}.{dialog.defaultSuffix()}")
    return path if not os.path.lexists(path) or _may_replace(parent, path) else None


def _may_replace(parent: QWidget, path: Path) -> bool:
    text = f"{path.name} already exists. Do you want to replace it?"
    return ask(parent, "Replace the file", text, {_Button.No: "", _Button.Yes: ""}).exec() == _Button.Yes


def save_in_background(parent: QWidget, name: str, kinds: Mapping[str, str], render: Callable[[str], bytes]) -> None:
    """Asks for a file, and writes `render(suffix)` to it off the GUI thread."""
    path = ask_save_path(parent, f"Save {name}", name, kinds)
    if path is None:
        return
    suffix = path.suffix.lower().lstrip(".")
    runner = TaskRunner(parent)  # one each, so that a second export does not cancel the first
    runner.failed.connect(lambda message: warn(parent, message))
    runner.start(lambda _: write_atomically(path, render(suffix)), lambda _: runner.deleteLater(), writes=path)


def wait_for_writes(window: QWidget) -> bool:
    """Whether the window may close: every export has finished, or the user will not wait for it."""
    while runner := next((runner for runner in window.findChildren(TaskRunner) if runner.writing), None):
        answer = _wait_for(window, runner)
        if answer is not None:
            return answer
    return True


def _wait_for(window: QWidget, runner: TaskRunner) -> bool | None:
    """None once the file is written. A failure keeps the window open, so that its message is seen."""
    assert runner.writing is not None
    text = f"{runner.writing.name} is still being written. The window will close when it is done."
    answers = {_Button.Cancel: "&Keep the window open", _Button.Abort: "Close &without it"}
    box = ask(window, "Finishing the export", text, answers, QMessageBox.Icon.Information)
    failures: list[str] = []
    watch = runner.failed.connect(lambda message: failures.append(message))
    runner.busy_changed.connect(box.accept)
    answer = box.exec()
    QObject.disconnect(watch)
    if failures or answer == _Button.Cancel:
        return False
    return True if answer == _Button.Abort else None

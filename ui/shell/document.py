"""The study as a file: opening, saving, recent files, and never losing work."""

import hashlib
from pathlib import Path

from PySide6.QtCore import QObject, QSettings, QTimer, Signal
from PySide6.QtWidgets import QMessageBox, QWidget

from planner.base.errors import InputError
from planner.study.file import LARGEST_FILE, load_study, save_study
from planner.study.study import Study
from ui.session import Session
from ui.shell.recovery import Draft
from ui.widgets.basics import message_box, warn
from ui.widgets.saving import ask_open_path, ask_save_path

_Button = QMessageBox.StandardButton
_MOST_RECENT = 8


def recent_files() -> list[str]:
    return [str(path) for path in QSettings().value("recent", [], list)]  # type: ignore[attr-defined]


def _digest(path: Path) -> str:
    try:
        with path.open("rb") as stream:
            return hashlib.sha256(stream.read(LARGEST_FILE + 1)).hexdigest()
    except OSError:
        return ""


class Document(QObject):
    state_changed = Signal()

    def __init__(self, session: Session, window: QWidget) -> None:
        super().__init__(window)
        self._session, self._window = session, window
        self.path: Path | None = None
        self._saved: Study | None = session.study
        self._digest = ""  # of the file as this window last saw it
        self._draft = Draft()
        self._autosave = QTimer(self, singleShot=True, interval=400)
        self._autosave.timeout.connect(self.keep_draft)
        session.changed.connect(self._edited)

    @property
    def is_modified(self) -> bool:
        return self._session.study != self._saved

    @property
    def name(self) -> str:
        return self.path.name if self.path else self._session.study.title or "Untitled study"

    def _edited(self) -> None:
        if not self._autosave.isActive():
            self._autosave.start()
        self.state_changed.emit()

    def keep_draft(self) -> None:
        self._autosave.stop()
        try:
            if self.is_modified:
                self._draft.keep(self._session.study, self.path, self._digest)
            else:
                self._draft.discard()
        except InputError as error:
            self._session.announced.emit(f"Unsaved work is not protected against a crash. {error}")

    def recover(self, draft: Draft) -> None:
        study, self.path, self._digest = draft.read()
        self._draft, self._saved = draft, None
        self._session.open(study)
        self._session.announced.emit(
            "Recovered unsaved work from the last time Pareto Planner ran. Save it to keep it."
        )

    def begin(self, study: Study, path: Path | None = None) -> None:
        """Replaces the study, once any unsaved work is dealt with."""
        digest = _digest(path) if path else ""
        if not self.may_leave():
            return
        if path and _digest(path) != digest:  # the user has just saved over it
            self.open(path)
            return
        self._settle(study, path, digest)
        self._session.open(study)
        self._session.plan_wanted.emit()

    def _settle(self, study: Study, path: Path | None, digest: str) -> None:
        self._saved, self.path, self._digest = study, path, digest
        self._draft.discard()
        if path:
            others = [other for other in recent_files() if other != str(path)]
            QSettings().setValue("recent", [str(path), *others][:_MOST_RECENT])
        self.state_changed.emit()

    def open(self, path: Path | None = None) -> None:
        path = path or ask_open_path(self._window, "Open a study", "Studies (*.toml)")
        if path is not None:
            try:
                self.begin(load_study(path), path.absolute())
            except InputError as error:
                warn(self._window, str(error))

    def save(self) -> bool:
        if self.path is None:
            return self.save_as()
        if _digest(self.path) not in (self._digest, ""):
            text = f"{self.path.name} was changed by another window or program. Replacing it would lose those changes."
            box = message_box(self._window, QMessageBox.Icon.Warning, "The file has changed", text)
            box.setStandardButtons(_Button.Save | _Button.Yes | _Button.Cancel)
            box.button(_Button.Save).setText("Save under &another name…")
            box.button(_Button.Yes).setText("&Replace it")
            box.setDefaultButton(_Button.Save)
            answer = box.exec()
            if answer != _Button.Yes:
                return answer == _Button.Save and self.save_as()
        return self._write(self.path)

    def save_as(self) -> bool:
        path = ask_save_path(
            self._window, "Save the study", self.path.stem if self.path else self.name, {"toml": "Study"}
        )
        return path is not None and self._write(path)

    def _write(self, path: Path) -> bool:
        study = self._session.study
        try:
            save_study(study, path)
        except InputError as error:
            warn(self._window, str(error))
            return False
        self._settle(study, path, _digest(path))
        unsent = " The field marked in red kept its last valid value." if self._session.fault else ""
        self._session.announced.emit(f"Saved {path.name}.{unsent}")
        return True

    def may_leave(self) -> bool:
        if not self.is_modified:
            return True
        box = message_box(
            self._window, QMessageBox.Icon.Question, "Unsaved work", f"Save your changes to “{self.name}”?"
        )
        box.setStandardButtons(_Button.Save | _Button.Discard | _Button.Cancel)
        box.setDefaultButton(_Button.Save)
        answer = box.exec()
        return answer == _Button.Discard or (answer == _Button.Save and self.save())

    def close(self) -> None:
        self._autosave.stop()
        self._draft.discard()

"""The study as a file: opening, saving, recent files, and never losing work."""

import hashlib
from pathlib import Path

from PySide6.QtCore import QObject, QSettings, QTimer, Signal
from PySide6.QtWidgets import QMessageBox, QWidget

from planner.base.errors import InputError
from planner.base.files import remove_abandoned_drafts
from planner.study.examples import load_example
from planner.study.file import LARGEST_FILE, load_study, read_study, save_study
from planner.study.study import Study
from ui.recovery import Draft, Work
from ui.session import Session, same_inputs
from ui.widgets.basics import ask, show_long_texts, warn
from ui.widgets.saving import ask_save_path, ask_study_path, wait_for_writes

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
    data_wanted = Signal()  # asks the window to show the Pilot data tab

    def __init__(self, session: Session, window: QWidget) -> None:
        super().__init__(window)
        self._session, self._window = session, window
        self.path: Path | None = None
        self._saved: Study | None = session.study
        self._digest = ""  # of the file as this window last saw it
        self._text = ""  # of the same, for its comments
        self._draft = Draft()
        self._autosave = QTimer(self, singleShot=True, interval=400)
        self._autosave.timeout.connect(self.keep_draft)
        session.changed.connect(self._edited)

    @property
    def is_modified(self) -> bool:
        return not same_inputs(self._saved, self._session.study) or bool(self._session.fault)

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
            study, long_texts = self._session.study, self._session.long_texts
            if not same_inputs(self._saved, study) or long_texts:
                self._draft.keep(Work(study, self.path, self._digest, self._text, long_texts))
            else:
                self._draft.discard()
        except InputError as error:
            self._session.announced.emit(f"Unsaved work is not protected against a crash. {error}")

    def recover(self, draft: Draft) -> None:
        work = draft.read()
        self.path, self._digest, self._text = work.origin, work.origin_digest, work.origin_text
        self._draft, self._saved = draft, None
        self._session.open(work.study)
        if work.long_texts:
            show_long_texts(self._window, work.long_texts)
        self._session.announced.emit(
            "Recovered unsaved work from the last time Pareto Planner ran. Save it to keep it."
        )

    def begin(self, study: Study, path: Path | None = None, text: str = "") -> bool:
        """Replaces the study, once any unsaved work is dealt with. False if the user would rather keep it."""
        digest = _digest(path) if path else ""
        if not self._may_drop_study():
            return False
        if path and _digest(path) != digest:  # the user has just saved over it
            self.open(path)
            return True
        self._settle(study, path, digest, text)
        self._session.open(study)
        self._session.plan_wanted.emit()
        return True

    def begin_example(self, name: str) -> None:
        study = load_example(name)
        if self.begin(study) and study.data:
            self.data_wanted.emit()

    def _settle(self, study: Study, path: Path | None, digest: str, text: str) -> None:
        self._saved, self.path, self._digest, self._text = study, path, digest, text
        self._draft.discard()
        if path:
            remove_abandoned_drafts(path.parent)
            others = [other for other in recent_files() if other != str(path)]
            QSettings().setValue("recent", [str(path), *others][:_MOST_RECENT])
        self.state_changed.emit()

    def open(self, path: Path | None = None) -> None:
        path = path or ask_study_path(self._window)
        if path is not None:
            try:
                study, text = read_study(path)
                self.begin(study, path.absolute(), text)
            except InputError as error:
                warn(self._window, str(error))

    def save(self) -> bool:
        return self._may_omit_invalid() and self._save()

    def save_as(self) -> bool:
        return self._may_omit_invalid() and self._save_as()

    def _may_omit_invalid(self) -> bool:
        """A file never differs from the form unless the user has said that it may."""
        faults = self._session.fault_messages
        if not faults:
            return True
        these = "this entry" if len(faults) == 1 else "these entries"
        text = "\n\n".join([f"The study cannot be saved with {these}:", *faults[:5]])
        answers = {_Button.Cancel: "&Go back and mend it", _Button.Save: "&Save anyway"}
        box = ask(self._window, "An entry is not valid", text, answers)
        box.setInformativeText("Saving anyway discards what is in red, and puts back the value from before.")
        if box.exec() == _Button.Save:
            return True
        self._session.show_fault()
        return False

    def _save(self) -> bool:
        if self.path is None:
            return self._save_as()
        if _digest(self.path) not in (self._digest, ""):
            text = f"{self.path.name} was changed by another window or program. Replacing it would lose those changes."
            answers = {_Button.Save: "Save under &another name…", _Button.Yes: "&Replace it", _Button.Cancel: ""}
            answer = ask(self._window, "The file has changed", text, answers).exec()
            if answer != _Button.Yes:
                return answer == _Button.Save and self._save_as()
        return self._write(self.path)

    def _save_as(self) -> bool:
        path = ask_save_path(self._window, "Save the study", self.name.removesuffix(".toml"), {"toml": "Study"})
        return path is not None and self._write(path)

    def _write(self, path: Path) -> bool:
        study = self._session.study
        try:
            text = save_study(study, path, self._text)
        except InputError as error:
            warn(self._window, str(error))
            return False
        self._session.end_gesture()  # what is saved is finished, even if typing goes on in the same field
        self._session.forget_faults()
        self._settle(study, path, _digest(path), text)
        self._session.announced.emit(f"Saved {path.name}.")
        return True

    def may_leave(self) -> bool:
        """Whether the window may close."""
        return wait_for_writes(self._window) and self._may_drop_study()

    def _is_only_copy(self) -> bool:
        if self.path is None or _digest(self.path) == self._digest:
            return False
        try:
            load_study(self.path)
        except InputError:
            return True
        return False

    def _may_drop_study(self) -> bool:
        if self._is_only_copy():
            text = f"“{self.name}” has been deleted, moved or damaged, so this may be the only copy. Save it?"
        elif self.is_modified:
            text = f"Save your changes to “{self.name}”?"
        else:
            return True
        answers = {_Button.Save: "", _Button.Discard: "", _Button.Cancel: ""}
        answer = ask(self._window, "Unsaved work", text, answers, QMessageBox.Icon.Question).exec()
        return answer == _Button.Discard or (answer == _Button.Save and self.save())

    def close(self) -> None:
        self._autosave.stop()
        self._draft.discard()

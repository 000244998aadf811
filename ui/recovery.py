"""Keeping unsaved work on disk, so that it comes back after a crash."""

import contextlib
import json
import secrets
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QLockFile, QStandardPaths

from planner.base.errors import InputError
from planner.base.files import remove_abandoned_drafts, write_atomically
from planner.study.file import parse_study, study_text
from planner.study.study import Study


def _folder() -> Path:
    return Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation)) / "recovery"


@dataclass(frozen=True)
class Work:
    study: Study
    origin: Path | None
    origin_digest: str
    origin_text: str  # for its comments
    long_texts: list[tuple[str, str]]  # by label, what was typed but is too long for the study


class Draft:
    """One window's recovery file. Its lock tells other running windows that it has not been abandoned."""

    def __init__(self, path: Path | None = None) -> None:
        self._path = path or _folder() / f"{secrets.token_hex(8)}.json"
        self._lock = QLockFile(f"{self._path}.lock")
        self._lock.setStaleLockTime(0)  # only the death of its process frees a lock, never its age

    def claim(self) -> bool:
        return self._lock.isLocked() or self._lock.tryLock(0)

    def keep(self, work: Work) -> None:
        with contextlib.suppress(OSError):  # writing reports the same trouble in better words
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.claim()
        record = {
            "study": study_text(work.study),
            "origin": work.origin and str(work.origin),
            "digest": work.origin_digest,
            "origin_text": work.origin_text,
            "long_texts": work.long_texts,
        }
        write_atomically(self._path, json.dumps(record).encode())

    def read(self) -> Work:
        record = json.loads(self._path.read_bytes())
        origin = Path(record["origin"]) if record["origin"] else None
        texts = [(label, text) for label, text in record.get("long_texts", ())]
        return Work(parse_study(record["study"]), origin, record["digest"], record.get("origin_text", ""), texts)

    def discard(self) -> None:
        with contextlib.suppress(OSError):
            self._path.unlink()
        self.release()

    def release(self) -> None:
        self._lock.unlock()


def abandoned_drafts() -> list[Draft]:
    """Claims them. One that cannot be read, perhaps from a newer version, is left where it is."""
    remove_abandoned_drafts(_folder())
    for lock in _folder().glob("*.json.lock"):
        draft = Draft(lock.with_suffix(""))
        if not lock.with_suffix("").exists() and draft.claim():  # its process was killed before the first write
            draft.release()
    found = []
    for path in sorted(_folder().glob("*.json")):
        draft = Draft(path)
        with contextlib.suppress(OSError, ValueError, LookupError, TypeError, InputError):
            if draft.claim():
                draft.read()
                found.append(draft)
    return found

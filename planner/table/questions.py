"""Refusals that the user can answer with a setting, without editing the file."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from planner.base.errors import InputError
from planner.base.formatting import listing
from planner.table.settings import TableSettings

S = TypeVar("S", bound=TableSettings)


@dataclass(frozen=True)
class Reply:
    label: str
    changes: Mapping[str, Any]  # a tuple is added to the setting, and anything else replaces it

    def apply(self, settings: S) -> S:
        added = {key: getattr(settings, key) + value for key, value in self.changes.items() if isinstance(value, tuple)}
        return settings.changed(**{**self.changes, **added})

    @property
    def options(self) -> str:
        """The same changes on the command line."""
        words = []
        for key, value in self.changes.items():
            if key.endswith("_rows"):
                value = ",".join(map(str, value[:200])) + (",…" if len(value) > 200 else "")
            elif isinstance(value, list):  # a table
                value = "FILE"
            for item in value if isinstance(value, tuple) else [value]:
                item = f"{item:.15g}" if isinstance(item, float) else item
                shown = str(item) if re.fullmatch(r"[\w.,…-]+", str(item)) else quoted(str(item))
                words += [f"--{key.replace('_', '-')}", *([] if item is True else [shown])]
        return " ".join(words)


class Question(InputError):
    """`text` names no option. `rows`, which count from 1, and `columns` are what it is about."""

    def __init__(
        self, kind: str, text: str, answers: Sequence[Reply], rows: Sequence[int] = (), columns: Sequence[str] = ()
    ) -> None:
        super().__init__("\n".join([text, *(f"  {answer.label}: {answer.options}" for answer in answers)]))
        self.kind, self.text, self.answers = kind, text, tuple(answers)
        self.rows, self.columns = tuple(rows), tuple(columns)


def plain_answer(kind: str, label: str = "No, these are plain observations") -> Reply:
    return Reply(label, {"plain": (kind,)})


def short_listing(items: Sequence[object], most: int = 12) -> str:
    shown = [str(item) for item in items[:most]]
    return listing([*shown, f"{len(items) - most:,} more"] if len(items) > most else shown)


def quoted(text: str) -> str:
    """A user's text in quotes, on one line, and safe for a terminal."""
    shown = " ".join("".join(letter if letter.isprintable() else " " for letter in text[:200]).split())
    return f'"{shown[:59]}…"' if len(shown) > 60 else f'"{shown}"'

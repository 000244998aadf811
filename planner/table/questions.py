"""Refusals that the user can answer with a choice, without editing the file."""

from collections.abc import Sequence

from planner.base.errors import InputError
from planner.base.formatting import listing


class Question(InputError):
    def __init__(self, message: str, rows: tuple[int, ...] = ()) -> None:
        super().__init__(message)
        self.rows = rows  # from 1


class ColumnQuestion(Question):
    """Answered by naming a column."""


class NumberFormatQuestion(Question):
    """Answered by `decimal`."""


class RowQuestion(Question):
    """Answered by putting each of `rows` in `omit_rows` or `keep_rows`."""


def short_listing(items: Sequence[object], most: int = 12) -> str:
    shown = [str(item) for item in items[:most]]
    return listing([*shown, f"{len(items) - most:,} more"] if len(items) > most else shown)


def quoted(text: str) -> str:
    """On one line, and safe for a terminal."""
    shown = " ".join("".join(letter if letter.isprintable() else " " for letter in text[:200]).split())
    return f'"{shown[:59]}…"' if len(shown) > 60 else f'"{shown}"'

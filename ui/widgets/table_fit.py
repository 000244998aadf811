"""Fitting a table's columns to its width, by breaking headings and then text into two lines."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

_WIDEST, _PADDING, _LEAST_PADDING, _MOST_PADDING = 420, 14, 10, 104


class Column(NamedTuple):
    heading: str
    cells: Sequence[str]
    is_text: bool
    indent: str  # keeps a text column off the numbers before it
    extra: int = 0  # pixels, for a tick box


class Fit(NamedTuple):
    """How the columns are shown."""

    headings: list[str]
    cells: list[list[str]]
    widths: list[int]
    lines: int  # in each row


def in_two_lines(text: str) -> str:
    """Broken at a double space if it has one, or else at the space nearest its middle."""
    if "  " in text:
        return text.replace("  ", "\n", 1)
    spaces = [place for place, letter in enumerate(text) if letter == " "]
    cut = min(spaces, key=lambda place: abs(2 * place + 1 - len(text)), default=0)
    return f"{text[:cut]}\n{text[cut + 1 :]}" if cut else text


def fit_columns(columns: Sequence[Column], room: int, advance: Callable[[str], int]) -> Fit:
    """With the fewest breaks that bring every column into view. Where none would, it stays whole and scrolls."""
    for folds, padding in ((0, _PADDING), (1, _LEAST_PADDING), (2, _LEAST_PADDING), (0, _PADDING)):
        headings, cells, widths = [], [], []
        for column in columns:
            texts = list(map(in_two_lines, column.cells)) if folds == 2 and column.is_text else list(column.cells)
            width, heading = _width(texts, advance), column.heading
            if folds and advance(heading) > width:
                heading = in_two_lines(heading)
            headings.append(_indented(heading, column.indent))
            cells.append([_indented(text, column.indent) for text in texts] if column.indent else texts)
            widths.append(max(width, _width([heading], advance)) + advance(column.indent) + column.extra)
        spare = (room - sum(widths)) // max(len(widths), 1)
        if spare >= padding:
            break
    padding = min(max(spare, padding), _MOST_PADDING)
    return Fit(headings, cells, [width + padding for width in widths], max(folds, 1))


def _indented(text: str, indent: str) -> str:
    return indent + text.replace("\n", f"\n{indent}")


def _width(texts: Sequence[str], advance: Callable[[str], int]) -> int:
    """Only the longest few lines are measured."""
    lines = sorted("\n".join(texts).split("\n"), key=len)
    return min(max(map(advance, lines[-4:])), _WIDEST)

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
    """Fits the columns with the fewest breaks that bring all into view. Where none would, the table scrolls."""
    whole = _folded(columns, 0, advance)
    for folds, least in enumerate((_PADDING, _LEAST_PADDING, _LEAST_PADDING)):
        fit = _folded(columns, folds, advance) if folds else whole
        spare = (room - sum(fit.widths)) // max(len(columns), 1)
        if spare >= least:
            return _padded(fit, min(spare, _MOST_PADDING))
    return _padded(whole, _PADDING)


def _folded(columns: Sequence[Column], folds: int, advance: Callable[[str], int]) -> Fit:
    """One fold breaks the headings that are wider than their cells; two break text cells as well."""
    headings, cells, widths = [], [], []
    for column in columns:
        texts = list(map(in_two_lines, column.cells)) if folds == 2 and column.is_text else list(column.cells)
        width, heading = _width(texts, advance), column.heading
        if folds and advance(heading) > width:
            heading = in_two_lines(heading)
        headings.append(_indented(heading, column.indent))
        cells.append([_indented(text, column.indent) for text in texts] if column.indent else texts)
        widths.append(max(width, _width([heading], advance)) + advance(column.indent) + column.extra)
    return Fit(headings, cells, widths, max(folds, 1))


def _padded(fit: Fit, padding: int) -> Fit:
    return fit._replace(widths=[width + padding for width in fit.widths])


def _indented(text: str, indent: str) -> str:
    return indent + text.replace("\n", f"\n{indent}")


def _width(texts: Sequence[str], advance: Callable[[str], int]) -> int:
    """Only the longest few lines are measured."""
    lines = sorted("\n".join(texts).split("\n"), key=len)
    return min(max(map(advance, lines[-4:])), _WIDEST)

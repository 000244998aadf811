"""A table of results, described once for the window, the reports, the CLI and spreadsheets."""

import csv
import io
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from planner.base.formatting import number, percent


class Percent(float):
    """A share that people read as a percentage."""


Cell = str | int | float | None

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f-\x9f]")
# A number that is already worded, as the values along the top of a sweep's table are.
_NUMERAL = re.compile(r"-?(\d+|\d{1,3}(,\d{3})+)(\.\d+)?(e-?\d+)?%?", re.ASCII)


def show_cell(cell: Cell) -> str:
    if cell is None:
        return "–"
    if isinstance(cell, str):
        return cell
    if isinstance(cell, Percent):
        return percent(cell)
    return f"{cell:,}" if isinstance(cell, int) else number(cell, 4)


def _spreadsheet_cell(cell: Cell, decimal_mark: str) -> str:
    if cell is None:
        return ""
    if isinstance(cell, str):
        if decimal_mark != "." and _NUMERAL.fullmatch(cell):
            return cell.replace(",", "").replace(".", decimal_mark)
        text = _CONTROL_CHARACTERS.sub(" ", cell)
        # The apostrophe keeps a spreadsheet from running the text as a formula.
        return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
    return f"{cell:.12g}".replace(".", decimal_mark) if math.isfinite(cell) else show_cell(cell)


@dataclass(frozen=True)
class ResultTable:
    title: str
    columns: tuple[str, ...]
    rows: tuple[tuple[Cell, ...], ...]

    def is_text(self, column: int) -> bool:
        """Text columns align left, and the others right."""
        return all(isinstance(row[column], str) for row in self.rows)

    def delimited(self, separator: str = ",", decimal_mark: str = ".") -> str:
        """The table as text with full precision, for a spreadsheet."""
        stream = io.StringIO()
        writer = csv.writer(stream, delimiter=separator, lineterminator="\n")
        writer.writerows([_spreadsheet_cell(cell, decimal_mark) for cell in row] for row in (self.columns, *self.rows))
        return stream.getvalue()

    def aligned(self) -> str:
        """The table in padded columns, for a terminal."""
        lines = [[show_cell(cell) for cell in row] for row in (self.columns, *self.rows)]
        for column in range(len(self.columns)):
            width = max(len(line[column]) for line in lines)
            pad = str.ljust if self.is_text(column) else str.rjust
            for line in lines:
                line[column] = pad(line[column], width)
        return "\n".join("  ".join(line).rstrip() for line in lines)


def table_of(title: str, columns: Mapping[str, Sequence[Cell]], always: str = "") -> ResultTable:
    """A column that no row fills is left out, unless it is the one named `always`."""
    filled = {name: cells for name, cells in columns.items() if name == always or any(c is not None for c in cells)}
    return ResultTable(title, tuple(filled), tuple(zip(*filled.values(), strict=True)))

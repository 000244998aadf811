"""Text files: CSV, TSV and plain lists."""

import csv
import io
import re
from collections.abc import Iterable
from itertools import chain
from typing import TextIO

from planner.base.errors import InputError
from planner.base.formatting import listing
from planner.base.progress import Progress
from planner.table.cell_kinds import is_number
from planner.table.grid import Grid
from planner.table.layout import find_layout
from planner.table.limits import check_columns, check_rows
from planner.table.separators import SEPARATORS, find_separator
from planner.table.table import Table

_CHARACTERS_AT_ONCE = 1 << 17
_DECLARED_SEPARATOR = re.compile(r'"?sep=(.)"?[,;]*\n', re.IGNORECASE)  # Excel's own hint


def read_delimited(data: bytes, encoding: str, source: str, separator: str | None, progress: Progress) -> Table:
    if separator is not None and separator not in SEPARATORS:
        raise InputError(f"The separator must be {listing(list(SEPARATORS.values()), 'or')}.")
    check_rows(max(data.count(b"\n"), data.count(b"\r")) if encoding.startswith(("utf_8", "cp")) else 0)
    raw = io.BytesIO(data)
    stream = io.TextIOWrapper(raw, "utf_8_sig" if encoding == "utf_8" else encoding, errors="replace")
    sample, doubt = _whole_lines(stream), False
    if declared := _DECLARED_SEPARATOR.match(sample):
        sample, separator = sample[declared.end() - 1 :], declared[1] if separator is None else separator
    if separator is None and raw.tell() == len(data) and (column := _list_as_column(sample)):
        return read_delimited(column.encode(), "utf_8", source, "", progress)
    if separator is None:
        separator, doubt = find_separator(sample[: 2 * _CHARACTERS_AT_ONCE])
    grid, text = Grid(), sample
    while text:
        progress(raw.tell() / len(data))
        if not _add_plain_lines(grid, text, separator):
            _add_any_lines(grid, text, stream, separator)
        text = _whole_lines(stream)
    return Table(grid, find_layout(grid, separator), source, separator=separator, commas_may_separate=doubt)


def _whole_lines(stream: TextIO) -> str:
    return stream.read(_CHARACTERS_AT_ONCE) + stream.readline()


def _list_as_column(text: str) -> str:
    """A list on one line, such as "1.5, 2, 40", with a line for each item."""
    line = text.strip().removeprefix("c(").strip("[](){}")
    if "\n" in line:
        return ""
    for mark in ("\t", ";", ", ", " ", ","):
        items = [item for item in line[:5000].split(mark) if item.strip()]
        if len(items) > 1 and 2 * sum(map(is_number, items)) > len(items):
            return (re.sub(" {2,}", " ", line) if mark == " " else line).replace(mark, "\n")
    return ""


def _add_plain_lines(grid: Grid, text: str, separator: str) -> bool:
    """Lines of equal width without quotes split several times faster than the csv module reads them."""
    if '"' in text or separator == " " or not separator.isascii() or not text.endswith("\n"):
        return False
    marks = text.encode().translate(None, bytes(range(256)).translate(None, f"{separator}\n".encode()))
    width = marks.index(b"\n") + 1
    height = len(marks) // width
    if marks != marks[:width] * height:
        return False
    check_columns(width)
    cells = text[:-1].replace(separator or "\n", "\n").split("\n")
    grid.add_columns([cells[column::width] for column in range(width)], height)
    return True


def _add_any_lines(grid: Grid, text: str, rest: TextIO, separator: str) -> None:
    """A quoted cell that is open at the end of `text` runs on into the `rest`."""
    count = text.count("\n") + (not text.endswith("\n"))
    lines: Iterable[str] = chain(io.StringIO(text), rest)
    if separator == " ":
        lines = map(str.strip, map(str.expandtabs, lines))
    reader = csv.reader(lines, delimiter=separator or "\x1f", skipinitialspace=True)
    rows = []
    try:
        for row in reader:
            rows.append(row)
            if reader.line_num >= count:
                break
    except csv.Error:
        raise InputError(
            f"A cell in row {grid.height + len(rows) + 1} is far too long to be data. If it opens a quotation mark, "
            "close or remove that."
        ) from None
    if reader.line_num > len(rows):
        _check_quotes(rows, separator, grid.height)
    grid.add_rows(rows)


def _check_quotes(rows: list[list[str]], separator: str, rows_before: int) -> None:
    """A stray quotation mark swallows the records after it into one cell."""
    for at, row in enumerate(rows, rows_before + 1):
        for cell in row:
            lines = cell.split("\n") if separator != " " else []
            records = [line.split(separator) if separator else [line] for line in lines]
            if len(lines) > 1 and sum(len(parts) >= len(row) and any(map(is_number, parts)) for parts in records) > 1:
                raise InputError(
                    f"Row {at} opens a quotation mark that runs on over the rows below it. Close or remove it."
                )

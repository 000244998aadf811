"""Text files: CSV, TSV and plain lists."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from planner.base.errors import InputError
from planner.base.formatting import listing
from planner.base.progress import Progress
from planner.table.cell_kinds import is_number
from planner.table.grid import BLOCK_CELLS, Grid
from planner.table.layout import find_layout
from planner.table.limits import check_rows
from planner.table.separators import SEPARATORS, find_separator
from planner.table.table import Table

_SAMPLE_CHARACTERS = 65_536
_DECLARED_SEPARATOR = re.compile(r'"?sep=(.)"?[,;]*\r?\n', re.IGNORECASE)  # Excel's own hint


def read_delimited(data: bytes, encoding: str, source: str, separator: str | None, progress: Progress) -> Table:
    if separator is not None and separator not in SEPARATORS:
        raise InputError(f"The separator must be {listing(list(SEPARATORS.values()), 'or')}.")
    check_rows(max(data.count(b"\n"), data.count(b"\r")) if encoding.startswith(("utf_8", "cp")) else 0)
    raw = io.BytesIO(data)
    stream = io.TextIOWrapper(raw, "utf_8_sig" if encoding == "utf_8" else encoding, errors="replace")
    first_lines = stream.readlines(_SAMPLE_CHARACTERS)
    sample, doubt = "".join(first_lines), False
    if declared := _DECLARED_SEPARATOR.match(sample):
        first_lines[0], separator = "\n", declared[1] if separator is None else separator
    lines = chain(first_lines, stream)
    if separator is None and len(first_lines) < 4 and raw.tell() == len(data) and (items := _list_on_a_line(sample)):
        lines, separator = chain(items), ""
    if separator is None:
        separator, doubt = find_separator(sample[: 2 * _SAMPLE_CHARACTERS])
    grid = Grid()
    for rows in _batches(lines, separator, grid):
        progress(raw.tell() / len(data))
        grid.add_rows(rows)
    return Table(grid, find_layout(grid), source, separator=separator, commas_may_separate=doubt)


def _list_on_a_line(text: str) -> list[str]:
    """A list such as "1.5, 2, 40" becomes a column."""
    line = text.strip().removeprefix("c(").strip("[](){}")
    if "\n" in line:
        return []
    for mark in ("\t", ";", ", ", " ", ","):
        items = [item.strip() for item in line.split(mark) if item.strip()]
        if len(items) > 1 and 2 * sum(map(is_number, items[:1000])) > len(items[:1000]):
            return items
    return []


def _batches(lines: Iterable[str], separator: str, grid: Grid) -> Iterator[list[list[str]]]:
    if separator == " ":
        lines = map(str.strip, map(str.expandtabs, lines))
    reader = csv.reader(lines, delimiter=separator or "\x1f", skipinitialspace=True)
    try:
        while True:
            lines_before = reader.line_num
            rows = list(islice(reader, min(grid.rows_per_block(), BLOCK_CELLS // 4)))
            if not rows:
                return
            if reader.line_num - lines_before > len(rows):
                _check_quotes(rows, separator, grid.height)
            yield rows
    except csv.Error:
        raise InputError(
            f"A cell near line {reader.line_num:,} is far too long to be data. Look above it for a quotation mark "
            "that is never closed, and remove it."
        ) from None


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

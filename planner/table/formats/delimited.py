"""Text files: CSV, TSV and plain lists. Arrow splits them, once the separator is known."""

import csv
import io
import re
from itertools import count

import numpy as np
import pyarrow as pa
from pyarrow import csv as arrow_csv

from planner.base.errors import InputError
from planner.base.progress import Progress
from planner.table.cells.grid import CellGrid, in_parallel
from planner.table.cells.kinds import is_number
from planner.table.cells.layout import find_layout
from planner.table.cells.table import Table
from planner.table.formats.separators import find_separator
from planner.table.limits import check_bytes, check_columns, check_rows
from planner.table.settings import SEPARATORS, TableSettings

_SAMPLE_BYTES = 130_000  # the csv module refuses a longer cell
_BLOCK_BYTES = 1 << 20
_NO_MARK = "\x1f"  # for a lone column
_DECLARED_SEPARATOR = re.compile(rb'(?i)"?sep=([ !#-~\t])"?[,;]*(?=[\r\n])')  # Excel's own hint


def contents(file: pa.NativeFile) -> bytes:
    return bytes(file.read_at(file.size(), 0))


def read_delimited(file: pa.NativeFile, source: str, settings: TableSettings, progress: Progress) -> Table:
    """`file` is UTF-8. Only odd kinds of text are held in memory, to be rewritten for Arrow."""
    separator, doubt = SEPARATORS.get(settings.separator or ""), False
    if declared := _DECLARED_SEPARATOR.match(file.read_at(1000, 0)):
        file = pa.BufferReader(contents(file)[declared.end() :])
        separator = declared[1].decode() if separator is None else separator
    sample = _sample(file)
    if separator is None and (mark := _mark_of_a_list(sample)):
        line = contents(file).strip().removeprefix(b"c(").strip(b"[](){}")
        file, separator = pa.BufferReader(re.sub(b" +" if mark == " " else mark.encode(), b"\n", line)), ""
    if separator is None:
        separator, doubt = find_separator(sample)
    if separator == " ":
        data = re.sub(rb"[ \t]{2,}|\t", b" ", contents(file)).replace(b" \r", b"\r").replace(b" \n", b"\n")
        file = pa.BufferReader(data.replace(b"\n ", b"\n").replace(b"\r ", b"\r").strip(b" "))
    elif separator and re.search(f'{re.escape(separator)} +"', sample):  # Arrow sees a quote only at a cell's start
        file = pa.BufferReader(re.sub(b'(?<=%b) +"' % re.escape(separator).encode(), b'"', contents(file)))
    lines = _count_lines(file)
    check_rows(lines)
    grid = _split(file if file.size() else pa.BufferReader(b"\n"), separator or _NO_MARK, lines, progress)
    if grid.height < lines and separator != " ":
        _check_quotes(file, separator or _NO_MARK)
    layout = find_layout(grid, separator, settings.header)
    return Table(grid, layout, source, separator=separator, commas_may_separate=doubt)


def _sample(file: pa.NativeFile) -> str:
    return re.sub("\r\n?", "\n", file.read_at(_SAMPLE_BYTES, 0).decode(errors="ignore"))


def _count_lines(file: pa.NativeFile) -> int:
    end = ord("\n" if b"\n" in file.read_at(_SAMPLE_BYTES, 0) else "\r")

    def ends(start: int) -> int:
        return int(np.count_nonzero(np.frombuffer(file.read_at(_BLOCK_BYTES, start), np.uint8) == end))

    unended = file.read_at(1, max(file.size() - 1, 0)) not in (b"\r", b"\n")
    return sum(in_parallel(ends, range(0, file.size(), _BLOCK_BYTES))) + unended


def _mark_of_a_list(sample: str) -> str:
    """What divides a list on one line, such as "1.5, 2, 40"."""
    line = sample.strip().removeprefix("c(").strip("[](){}")
    for mark in () if "\n" in line else ("\t", ";", ", ", " ", ","):
        items = [item for item in line[:5000].split(mark) if item.strip()]
        if len(items) > 1 and 2 * sum(map(is_number, items)) > len(items):
            return mark
    return ""


def _split(file: pa.NativeFile, separator: str, lines: int, progress: Progress) -> CellGrid:
    """Arrow stops at a long row, so we then start again, wider. It is quicker if no cell may hold a line break."""
    width = max(map(len, csv.reader(_sample(file).split("\n", 100)[:100], delimiter=separator))) or 1
    cells = arrow_csv.ParseOptions(delimiter=separator, ignore_empty_lines=False, pad_short_rows=True)
    for attempt in count():
        progress(0.1)
        check_columns(width)
        check_bytes(4 * (lines * width - file.size()))  # the padding
        names, block = [str(column) for column in range(width)], max(_BLOCK_BYTES, 2000 * width)
        blocks = arrow_csv.ReadOptions(column_names=names, use_threads=file.size() > 8 * block, block_size=block)
        text = arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False)
        try:
            table = arrow_csv.read_csv(file.get_stream(0, file.size()), blocks, cells, text)
            if len(table) == lines or cells.newlines_in_values:
                break
        except pa.ArrowInvalid as error:
            if longer := re.search(r"Expected \d+ columns, got (\d+)", str(error)):
                width = max(int(longer[1]), 2 * width if attempt > 5 else 0)  # doubling bounds the attempts
            elif cells.newlines_in_values:
                raise InputError("A cell is far too long. If it opens a quotation mark, close or remove it.") from None
        cells.newlines_in_values = True
    check_rows(len(table))
    return CellGrid(table.columns, len(table))


def _check_quotes(file: pa.NativeFile, separator: str) -> None:
    """Arrow lets a stray quotation mark swallow the records after it. The csv module can be strict about that."""
    lines = io.TextIOWrapper(file.get_stream(0, file.size()), "utf-8-sig", newline="")
    csv.field_size_limit(_BLOCK_BYTES)  # as long a cell as Arrow takes
    records, line = csv.reader(lines, delimiter=separator, strict=True), 0
    for row in count(1):
        try:
            next(records)
        except StopIteration:
            return
        except csv.Error:
            if records.line_num > line + 1:  # within one line, it does no harm
                text = f"Row {row} opens a quotation mark that runs on over the rows below it. Close or remove it."
                raise InputError(text) from None
        line = records.line_num

"""The cells of a file, as Arrow columns of text or of stored numbers. Rows and columns count from 0."""

import datetime
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from planner.base.progress import Progress, no_progress
from planner.table.cells.number_forms import TYPED
from planner.table.sample import Mask, Places

_HEAD_ROWS, _FEWEST_HEAD_ROWS, _HEAD_CELLS = 300, 30, 300_000
P = TypeVar("P")
T = TypeVar("T")


def cell_text(value: object) -> str:
    """A cell of a column that may mix text and stored numbers."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float | int):
        return f"{TYPED}{value!r}".removesuffix(".0")
    if isinstance(value, datetime.date):
        return value.isoformat()
    return "" if value is None else str(value).replace(TYPED, " ").encode(errors="replace").decode()


def to_numpy(cells: pa.Array | pa.ChunkedArray, kind: str, missing: float = 0) -> NDArray[Any]:
    """Arrow's own `to_numpy` and `array` import pandas, which would add a third to the time of a small fit."""
    whole = (cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells).cast(kind, safe=False)
    if whole.null_count:
        found = np.full(len(whole), missing, kind)
        found[to_numpy(whole.is_valid(), "u1") > 0] = np.from_dlpack(whole.drop_null())
        return found
    return np.from_dlpack(whole)


def from_numpy(numbers: NDArray[Any]) -> pa.Array:
    numbers = np.ascontiguousarray(numbers)
    known = pa.py_buffer(np.packbits(~np.isnan(numbers), bitorder="little"))
    return pa.Array.from_buffers(pa.from_numpy_dtype(numbers.dtype), len(numbers), [known, pa.py_buffer(numbers)])


def from_texts(texts: Iterable[str]) -> pa.Array:
    cells = [text.encode(errors="replace") for text in texts]
    ends = np.array([*accumulate(map(len, cells), initial=0)], np.int32)
    return pa.StringArray.from_buffers(len(cells), pa.py_buffer(ends), pa.py_buffer(b"".join(cells)))


def as_text(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    if pa.types.is_floating(cells.type):
        with suppress(pa.ArrowInvalid):  # so that long identifiers get no exponent
            cells = cells.cast(pa.int64())
    return cells.cast(pa.string()).fill_null(from_texts([""])[0])


def in_parallel(work: Callable[[P], T], parts: Sequence[P], progress: Progress = no_progress) -> list[T]:
    """Arrow and NumPy release the interpreter, so several cores share the parts."""
    results = []
    with ThreadPoolExecutor(min(pa.cpu_count(), 4)) as threads:
        for result in threads.map(work, parts) if len(parts) > 4 else map(work, parts):
            results.append(result)
            progress(len(results) / len(parts))
    return results


def chunks_of(cells: pa.ChunkedArray) -> list[tuple[pa.Array, slice]]:
    """Each with its rows."""
    ends = pairwise(accumulate(map(len, cells.chunks), initial=0))
    return [(chunk, slice(*span)) for chunk, span in zip(cells.chunks, ends, strict=True)]


def rows_where(test: Callable[[pa.Array], Any], cells: pa.ChunkedArray, progress: Progress = no_progress) -> Places:
    found = in_parallel(lambda part: np.flatnonzero(test(part[0])) + part[1].start, chunks_of(cells), progress)
    return np.concatenate([np.empty(0, np.intp), *found])


def is_blank(cells: pa.Array) -> Mask:
    if not pa.types.is_string(cells.type):
        return to_numpy(cells.is_valid(), "u1") < 1
    return to_numpy(pc.binary_length(pc.utf8_ltrim_whitespace(cells)), "i4") < 1


def is_filled(cells: pa.Array) -> Mask:
    return ~is_blank(cells)


@dataclass(frozen=True, eq=False)
class CellGrid:
    columns: Sequence[pa.ChunkedArray]  # a cell is null beyond the end of a short line
    height: int

    @cached_property
    def head(self) -> dict[int, list[str]]:
        """The first filled rows, each as long as it was in the file."""
        most = min(max(_HEAD_CELLS // max(len(self.columns), 1), _FEWEST_HEAD_ROWS), _HEAD_ROWS)
        for reach in sorted({min(self.height, 10 * most), self.height}):
            rows = np.delete(np.arange(reach), self.empty_rows(np.arange(reach)))[:most]
            if len(rows) == most:
                break
        head = {}
        picks = from_numpy(rows)
        columns = [cells[:reach].take(picks).to_pylist() for cells in self.columns]
        absent = None if all(pa.types.is_string(cells.type) for cells in self.columns) else ()
        for at, cells in zip(rows.tolist(), zip(*columns, strict=True), strict=True):
            head[at] = [cell if isinstance(cell, str) else cell_text(cell) for cell in cells if cell is not absent]
        return head

    @cached_property
    def width(self) -> int:
        """The number of columns, without the empty columns on the right."""
        ends = (next((at for at in range(len(row), 0, -1) if row[at - 1].strip()), 0) for row in self.head.values())
        seen = max(ends, default=0)
        further = range(len(self.columns), seen, -1)
        return next((at for at in further if rows_where(is_filled, self.columns[at - 1]).size), seen)

    def take(self, rows: Places, column: int) -> pa.ChunkedArray:
        """`rows` rise. Arrow's own `take` would first join all the chunks."""
        chunks = self.columns[column].chunks
        starts = np.cumsum([0, *map(len, chunks)])
        parts = zip(chunks, starts, np.split(rows, np.searchsorted(rows, starts[1:-1])), strict=False)
        taken = [chunk.take(from_numpy(part - start)) for chunk, start, part in parts if part.size]
        return pa.chunked_array(taken, self.columns[column].type)

    def empty_rows(self, rows: Places) -> Places:
        for column in range(len(self.columns)):
            if not rows.size:
                break
            rows = rows[rows_where(is_blank, self.take(rows, column))]
        return rows

    def search(self, column: int, pattern: str, probed: Places, progress: Progress) -> Places:
        """The rows that match, if any of the `probed` rows does. Searching millions of cells takes seconds."""

        def matches(chunk: pa.Array) -> NDArray[Any]:
            return to_numpy(pc.match_substring_regex(chunk, pattern), "u1")

        is_text = pa.types.is_string(self.columns[column].type)
        if not (is_text and matches(self.take(probed, column).combine_chunks()).any()):
            return probed[:0]
        return rows_where(matches, self.columns[column], progress)

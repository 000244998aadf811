"""The cells of a file as text, packed so that millions of them take little memory."""

import datetime
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest

import numpy as np
from numpy.typing import NDArray

from planner.base.progress import Progress, no_progress
from planner.table.limits import check_bytes, check_columns, check_rows

JOINT = "\0"  # between the cells of a packed column
TYPED = "\v"  # before a number that the file stored as a number, so no number format applies; strip() removes it
BLOCK_CELLS = 32_768  # a few milliseconds of work, after which other threads get their turn
HEAD_ROWS = 300

Mask = NDArray[np.bool_]


def cell_text(value: object) -> str:
    """A cell of a workbook or a statistics file."""
    if isinstance(value, float):
        return f"{TYPED}{value!r}".removesuffix(".0")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int):
        return f"{TYPED}{value}"
    if isinstance(value, datetime.date):
        return value.isoformat()
    return "" if value is None else str(value).replace(TYPED, " ")


@dataclass(frozen=True)
class Block:
    start: int
    height: int
    columns: tuple[str, ...]

    @property
    def span(self) -> slice:
        return slice(self.start, self.start + self.height)

    def packed(self, column: int) -> str:
        return self.columns[column] if column < len(self.columns) else JOINT * (self.height - 1)

    def cells(self, column: int) -> list[str]:
        return self.packed(column).split(JOINT)

    def filled(self, column: int) -> Mask:
        return np.fromiter(map(bool, map(str.strip, self.cells(column))), np.bool_, self.height)


class Grid:
    """Rows and columns count from 0 here. Readers fill it once, and it is not changed afterwards."""

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.head: dict[int, list[str]] = {}  # the first filled rows, each as long as it was in the file
        self.height = 0
        self.width = 0
        self._size = 0

    def add_rows(self, rows: Sequence[Sequence[str]]) -> None:
        width = max(map(len, rows), default=0)
        if len(rows) > 1 and len(rows) * width > 8 * BLOCK_CELLS:  # one long row must not pad thousands of others
            self.add_rows(rows[: len(rows) // 2])
            self.add_rows(rows[len(rows) // 2 :])
        elif rows:
            self.add_columns(list(zip_longest(*rows, fillvalue="")), len(rows), rows)

    def add_columns(self, columns: Sequence[Sequence[str]], height: int, rows: Iterable[Sequence[str]] = ()) -> None:
        """`rows` are the same cells, if their lengths differed before they were padded."""
        check_columns(len(columns))
        packed = [_pack(cells) for cells in columns]
        while packed and not packed[-1].strip(JOINT + " "):
            packed.pop()
        if packed and len(self.head) < HEAD_ROWS:
            numbered = enumerate(rows or zip(*columns, strict=True), self.height)
            filled = ((at, list(row)) for at, row in numbered if any(map(str.strip, row)))
            self.head.update(islice(filled, HEAD_ROWS - len(self.head)))
        self.blocks.append(Block(self.height, height, tuple(packed)))
        self.height += height
        self.width = max(self.width, len(packed))
        self._size += sum(map(len, packed))
        check_rows(self.height)
        check_bytes(self._size)

    def rows_per_block(self) -> int:
        return max(BLOCK_CELLS // self.width, 16) if self.width else 512

    def walk(self, progress: Progress = no_progress) -> Iterator[Block]:
        for block in self.blocks:
            progress(block.start / self.height)
            yield block

    def cell(self, row: int, column: int) -> str:
        block = self.blocks[bisect_right(self.blocks, row, key=lambda block: block.start) - 1]
        return block.cells(column)[row - block.start].strip()

    def filled(self, column: int, progress: Progress = no_progress) -> Mask:
        return np.concatenate([block.filled(column) for block in self.walk(progress)])

    def filled_rows(self, among: Mask, progress: Progress = no_progress) -> Mask:
        """Which of the rows marked in `among` hold anything at all."""
        empty = among.copy()
        for block in self.walk(progress):
            for column in range(len(block.columns)):
                if empty[block.span].any():
                    empty[block.span] &= ~block.filled(column)
        return among & ~empty


def _pack(cells: Sequence[str]) -> str:
    packed = JOINT.join(cells)
    if packed.count(JOINT) >= len(cells):
        return JOINT.join(cell.replace(JOINT, " ") for cell in cells)
    return packed

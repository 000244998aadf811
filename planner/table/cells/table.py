"""A file once it is read, or several pooled: the cells, and what was understood of them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from planner.base.errors import InputError
from planner.table.cells.grid import CellGrid, as_text
from planner.table.cells.kinds import folded
from planner.table.cells.layout import Layout
from planner.table.limits import check_bytes, check_rows
from planner.table.questions import quoted, short_listing
from planner.table.sample import Places


@dataclass(frozen=True, eq=False)
class Table:
    """Rows and columns count from 0. A pool has the grid and columns of its first file, and the rows of them all."""

    grid: CellGrid
    layout: Layout
    source: str = ""  # the file's name, without its folder
    sheets: tuple[str, ...] = ()  # or the files in a zip, or the objects in R data
    sheet: str = ""
    separator: str | None = None  # "" for a text file of one column; None if the file is not text
    commas_may_separate: bool = False  # lines such as 520,72 were read as one number, but may be two
    has_cases: bool = False  # every row is a record, even an empty one, as in Stata and SPSS
    value_labels: Mapping[int, Mapping[str, str]] = field(default_factory=dict)  # by column, in Stata and SPSS
    pooled: tuple["Table", ...] = ()

    @property
    def columns(self) -> tuple[str, ...]:
        return self.layout.names

    @property
    def height(self) -> int:
        return sum(file.grid.height for file in self.pooled or [self])

    def parts(self, column: int) -> Iterator[tuple["Table", int, slice]]:
        """Each file, its own place for the column, and its rows."""
        start = 0
        for file in self.pooled or [self]:
            yield file, self._place_in(file, column), slice(start, start + file.height)
            start += file.height

    def _place_in(self, file: "Table", column: int) -> int:
        names, wanted = list(map(folded, file.columns)), folded(self.columns[column])
        lone = len(names) == len(self.columns) == 1 and not (self.layout.aliases[0] and file.layout.aliases[0])
        if lone or file.columns == self.columns:
            return column
        if names.count(wanted) == 1:
            return names.index(wanted)
        raise InputError(
            f"{file.source} needs one column {quoted(self.columns[column])} to be pooled with the other files, and has "
            f"{short_listing([*map(quoted, file.columns)])}. Give the column the same heading in each file."
        )

    def entries(self, column: int, rows: Places | None = None) -> pa.ChunkedArray:
        """The cells as text, of all rows or of some that rise."""
        chunks = []
        for file, place, span in self.parts(column):
            own = None if rows is None else rows[(rows >= span.start) & (rows < span.stop)] - span.start
            chunks += as_text(file.grid.columns[place] if own is None else file.grid.take(own, place)).chunks
        return pc.utf8_trim_whitespace(pa.chunked_array(chunks, pa.string()))

    def cells_at(self, rows: Sequence[int] | Places, column: int) -> list[str]:
        rising, order = np.unique(np.asarray(rows, np.intp), return_inverse=True)
        cells = self.entries(column, rising).to_pylist()
        return [cells[at] for at in order.tolist()]

    def cell(self, row: int, column: int) -> str:
        return self.cells_at([row], column)[0]

    def place(self, row: int) -> str:
        for file in self.pooled:
            if row < file.height:
                return f"row {row + 1} of {file.source}"
            row -= file.height
        return f"row {row + 1}"

    def name_for(self, column: int) -> str:
        """A column's name, as a setting names it."""
        named = self.layout.aliases[column] and self.columns.count(self.columns[column]) == 1
        return self.columns[column] if named else str(column + 1)

    def describe(self, column: int) -> str:
        return f"Column {quoted(self.columns[column]) if self.layout.aliases[column] else column + 1}"

    def quote(self, row: int, column: int) -> str:
        return f"{self.place(row)} holds {quoted(self.cell(row, column))}"


def pool(tables: Sequence[Table]) -> Table:
    files = tuple(file for table in tables for file in table.pooled or [table])
    if len(files) == 1:
        return files[0]
    check_rows(sum(file.height - file.layout.first_data for file in files))
    check_bytes(sum(cells.nbytes - 4 * len(cells) for file in files for cells in file.grid.columns))
    return replace(files[0], source=short_listing([file.source for file in files], 5), pooled=files)

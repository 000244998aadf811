"""Some rows of a table with all their columns, in which signs are looked for."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pyarrow as pa

from planner.base.arrays import Floats
from planner.base.errors import InputError
from planner.table.cells.grid import CellGrid
from planner.table.cells.table import Table
from planner.table.parsing.categories import encoded, identifiers
from planner.table.parsing.dates import Dates, dates_of, is_dated
from planner.table.parsing.numbers import read_numbers
from planner.table.sample import Mask, Places

MOST_COLUMNS = 30


def spread_rows(rows: Mask, most: int) -> Places:
    step = np.count_nonzero(rows) // most + 1
    first = int(rows.argmax())  # so that there is one, even if a filter keeps every second row
    return first + step * np.flatnonzero(rows[first::step])


@dataclass(frozen=True, eq=False)
class Excerpt:
    """Each column is read when it is first asked for. `rows` rise."""

    table: Table
    column: int  # of the values
    rows: Places
    decimal: str = "auto"
    _codes: dict[int, Places] = field(default_factory=dict)

    @cached_property
    def others(self) -> list[int]:
        """The first columns beside the values, of those that every pooled file has."""
        found = []
        for other in sorted({*range(min(len(self.table.columns), MOST_COLUMNS + 1))} - {self.column}):
            with suppress(InputError):
                list(self.table.parts(other))
                found.append(other)
        return found

    def codes(self, column: int) -> Places:
        """A code for each different entry, and NEITHER for a missing one."""
        if column not in self._codes:
            self._codes[column] = identifiers(self.table.entries(column, self.rows))
        return self._codes[column]

    def numbers(self, column: int) -> Floats | None:
        if column not in self.table.layout.numeric:
            return None
        parts = []
        with suppress(InputError):
            for file, place, span in self.table.parts(column):
                own = self.rows[(self.rows >= span.start) & (self.rows < span.stop)] - span.start
                grid = CellGrid([pa.chunked_array([file.grid.take(own, place).combine_chunks()])], len(own))
                alone = replace(file, grid=grid, layout=replace(file.layout, first_data=0))
                parts.append(read_numbers(alone, 0, self.decimal).values if own.size else np.empty(0))
            return np.concatenate(parts)
        return None

    def dates(self, column: int) -> Dates | None:
        if not is_dated(self.table, column):
            return None
        distinct, codes = encoded(self.table.entries(column, self.rows))
        days, resolution = dates_of(distinct.to_pylist(), self.table.columns[column])
        return Dates(days[codes], resolution)

"""A table from columns that are named apart from the data. Its rows are record numbers."""

from collections.abc import Iterable, Sequence

import pyarrow as pa

from planner.table.cells.grid import CellGrid, as_text, cell_text, from_texts
from planner.table.cells.layout import declared_layout
from planner.table.cells.table import Table
from planner.table.limits import check_bytes, check_columns, check_rows


def table_of(
    batches: Iterable[Sequence[pa.Array]], names: Sequence[str], source: str, labels: Sequence[str] = ()
) -> Table:
    check_columns(len(names))
    chunks, height, size = [], 0, 0
    for batch in batches:
        chunks.append(list(map(_text_or_numbers, batch)))
        height, size = height + len(batch[0]), size + sum(cells.nbytes for cells in batch)
        check_rows(height)
        check_bytes(size)
    grid = CellGrid([_joined(column) for column in zip(*chunks, strict=True)], height)
    return Table(grid, declared_layout(grid, names, labels or [""] * len(names)), source, has_cases=True)


def _joined(chunks: Sequence[pa.Array]) -> pa.ChunkedArray:
    """A stretch of missing dates comes as numbers."""
    return pa.chunked_array(chunks if len({chunk.type for chunk in chunks}) == 1 else list(map(as_text, chunks)))


def _text_or_numbers(cells: pa.Array) -> pa.Array:
    if pa.types.is_float32(cells.type) or pa.types.is_decimal(cells.type):
        # Single precision holds 1.3 as 1.29999995, which a scale of 1.3 would leave out.
        return cells.cast(pa.string()).cast(pa.float64())
    if pa.types.is_floating(cells.type) or pa.types.is_integer(cells.type):
        return cells
    if pa.types.is_timestamp(cells.type) and cells.type.tz:  # Arrow has no time zones on Windows
        return from_texts(cell_text(day and day.date()) for day in cells.to_pylist())
    try:
        return as_text(cells)
    except pa.ArrowException:  # lists and raw bytes
        return from_texts([""] * len(cells))

"""Files that name their columns apart from the data: Stata, SPSS, Parquet, JSON and R. Rows are record numbers."""

import io
import json
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date, time
from typing import Any

import numpy as np
import pyarrow as pa

from planner.base.errors import InputError
from planner.base.progress import Progress
from planner.table.grid import Grid, as_text, cell_text, from_numpy, from_texts
from planner.table.limits import check_bytes, check_columns, check_rows
from planner.table.parsing.columns import find_sheet
from planner.table.parsing.layout import declared_layout
from planner.table.table import Table

_CELLS_AT_ONCE = 250_000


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
    grid = Grid([_joined(column) for column in zip(*chunks, strict=True)], height)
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


def read_statistical(data: bytes, source: str, progress: Progress) -> Table:
    import pyreadstat

    read: Any = pyreadstat.read_sav if data.startswith(b"$") else pyreadstat.read_dta
    _, about = read(io.BytesIO(data), metadataonly=True, output_format="dict")
    names, declared = about.column_names, max(about.number_rows or 0, 0)  # some writers leave it out
    check_rows(declared)
    check_bytes(declared * sum(about.variable_storage_width.values()))
    kinds = [about.readstat_variable_types[name] for name in names]

    def column(cells: list[Any], kind: str) -> pa.Array:
        if kind == "string" or isinstance(next(filter(None, cells), 0), date | time):
            return from_texts(map(cell_text, cells))
        return from_numpy(np.array(cells, "f4" if kind == "float" else "f8"))

    def batches() -> Iterator[list[pa.Array]]:
        step = max(_CELLS_AT_ONCE // len(names), 100)
        for start in range(0, declared or 2**31, step):
            progress(start / max(declared, start + step))
            columns, _ = read(io.BytesIO(data), row_offset=start, row_limit=step, output_format="dict")
            yield list(map(column, columns.values(), kinds))
            if len(columns[names[0]]) < step:
                return

    labels = {
        names.index(name): {cell_text(code).strip(): label for code, label in codes.items()}
        for name, codes in about.variable_value_labels.items()
    }
    return replace(table_of(batches(), names, source, about.column_labels), value_labels=labels)


def read_parquet(data: bytes, source: str, progress: Progress) -> Table:
    from pyarrow.parquet import ParquetFile

    file = ParquetFile(pa.BufferReader(data))
    check_rows(file.metadata.num_rows)
    check_bytes(sum(file.metadata.row_group(at).total_byte_size for at in range(file.num_row_groups)))

    def batches() -> Iterator[list[pa.Array]]:
        for at, batch in enumerate(file.iter_batches(20_000, use_threads=False)):
            progress(at * 20_000 / file.metadata.num_rows)
            yield batch.columns

    return table_of(batches(), file.schema_arrow.names, source)


def read_json(data: bytes, source: str, progress: Progress) -> Table:
    """The longest list of records, or a record on each line. Arrow's reader would refuse "n/a" among numbers."""
    check_rows(sum(map(data.count, (b"},{", b"}, {", b"}\n{"))))
    try:
        found = _longest_list(json.loads(data))
    except json.JSONDecodeError as error:
        if error.msg != "Extra data":
            raise InputError(f"{source} is not valid JSON at line {error.lineno}. Export it again.") from None
        found = [json.loads(line) for line in data.splitlines() if line.strip()]
    if not found:
        raise InputError(f'{source} holds no list of records. Save it as CSV, or as [{{"paid": 120}}, …].')
    columns: dict[str, list[str]] = {}
    for at, record in enumerate(found):
        progress(at / len(found))
        for name, value in _fields(record):
            if name not in columns:
                check_bytes(8 * len(found) * (len(columns) + 1))
                columns[name] = [""] * len(found)
            columns[name][at] = cell_text(value)
    return table_of([list(map(from_texts, columns.values()))], list(map(cell_text, columns)), source)


def _longest_list(value: object) -> list[dict[str, Any]]:
    if isinstance(value, list) and all(isinstance(item, dict) for item in value):
        return value
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return max(map(_longest_list, inner), key=len, default=[])


def _fields(record: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, object]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _fields(value, f"{prefix}{key}.")
        elif not isinstance(value, list):
            yield prefix + key, value


def read_r(data: bytes, source: str, sheet: str | None) -> Table:
    """A data frame or a vector. Without a choice, the longest."""
    import pandas as pd
    import rdata

    dates: dict[str | bytes, Any] = {
        "Date": lambda days, _: pd.to_datetime(days, unit="D").to_numpy(),
        "POSIXct": lambda seconds, _: pd.to_datetime(seconds, unit="s").to_numpy(),
    }
    with warnings.catch_warnings(action="ignore"):  # of each class that it does not know, such as a tibble's
        found = rdata.conversion.convert(rdata.parser.parse_data(data), {**rdata.conversion.DEFAULT_CLASS_MAP, **dates})
    objects = found.items() if isinstance(found, dict) else [("values", found)]
    frames = {
        str(name): item if isinstance(item, pd.DataFrame) else pd.DataFrame({name: item})
        for name, item in objects
        if isinstance(item, pd.DataFrame) or (hasattr(item, "dtype") and np.ndim(item) == 1 and name != ".Random.seed")
    }
    if not frames:
        raise InputError(f"{source} holds no data frame or vector. Save one from R, with saveRDS or write.csv.")
    chosen = max(frames, key=lambda name: len(frames[name])) if sheet is None else find_sheet(tuple(frames), sheet)
    batch = pa.Table.from_pandas(frames[chosen], preserve_index=False).combine_chunks().to_batches()
    table = table_of([part.columns for part in batch], list(map(str, frames[chosen].columns)), source)
    return replace(table, sheets=tuple(frames), sheet=chosen) if len(frames) > 1 else table

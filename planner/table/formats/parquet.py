"""Parquet files."""

import json
from collections.abc import Iterator
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow.parquet import ParquetFile

from planner.base.progress import Progress
from planner.table.cells.table import Table
from planner.table.formats.records import table_of
from planner.table.limits import check_bytes, check_columns, check_rows

_BATCH_ROWS = 20_000


def read_parquet(data: bytes, source: str, progress: Progress) -> Table:
    file = ParquetFile(pa.BufferReader(data))
    schema, rows = file.schema_arrow, file.metadata.num_rows
    index = json.loads((schema.metadata or {}).get(b"pandas", "{}")).get("index_columns", [])
    names, flat = schema.names, [field.name for field in schema if not pa.types.is_nested(field.type)]
    check_rows(rows)
    check_columns(len(names))
    _check_size(data, file, flat)

    def batches() -> Iterator[list[pa.Array]]:
        for at, batch in enumerate(file.iter_batches(_BATCH_ROWS, columns=flat, use_threads=False)):
            progress(at * _BATCH_ROWS / rows)
            cells, empty = iter(batch.columns), pa.nulls(len(batch), pa.string())
            yield [empty if pa.types.is_nested(kind) else next(cells) for kind in schema.types]

    table = table_of(batches(), names, source)
    numeric = [column for column in table.layout.numeric if names[column] not in index]  # an index names the rows
    return replace(table, layout=replace(table.layout, numeric=numeric))


def _check_size(data: bytes, file: ParquetFile, names: list[str]) -> None:
    """A repeated cell is stored once, so the sizes that the file declares say little."""
    about, wanted, texts = file.metadata, set(names), dict[str, None]()
    size = about.num_rows * sum(_width(field.type) for field in file.schema_arrow if field.name in wanted)
    for group in map(about.row_group, range(about.num_row_groups)):
        size += group.total_byte_size
        for chunk in map(group.column, range(about.num_columns)):
            if chunk.physical_type == "BYTE_ARRAY" and "DICTIONARY" in "".join(chunk.encodings):
                texts[chunk.path_in_schema] = None
    check_bytes(size)
    for name in wanted.intersection(texts):
        for batch in ParquetFile(pa.BufferReader(data), read_dictionary=[name]).iter_batches(columns=[name]):
            if pa.types.is_dictionary((cells := batch.column(0)).type):
                size += pc.sum(pc.binary_length(cells.dictionary).take(cells.indices), min_count=0).as_py()
            check_bytes(size)


def _width(kind: pa.DataType) -> int:
    """The bytes of a cell, apart from any text."""
    try:
        return max(int(kind.bit_width) // 8, 1)
    except ValueError:
        return 4

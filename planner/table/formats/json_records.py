"""JSON: the longest list of records, or a record on each line. Arrow's reader would refuse "n/a" among numbers."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from planner.base.errors import InputError
from planner.base.progress import Progress
from planner.table.cells.grid import cell_text, from_texts
from planner.table.cells.table import Table
from planner.table.formats.records import table_of
from planner.table.limits import CELL_BYTES, check_bytes, check_rows

JSON_START = re.compile(rb'(?:\xef\xbb\xbf)?\s*(?:\[\s*)*\{\s*"')


def check_json(blocks: Iterable[bytes]) -> None:
    """Counts records and cells as they pass, since parsing them takes many times their size."""
    records = cells = 0
    for block in blocks:
        bare = block.translate(None, b" \t\r\n")
        records, cells = records + bare.count(b"},{") + bare.count(b"}{"), cells + bare.count(b",")
        check_rows(records + 1)
        check_bytes(CELL_BYTES * cells)


def read_json(data: bytes, source: str, progress: Progress) -> Table:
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

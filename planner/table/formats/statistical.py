"""Stata, SPSS and SAS files, read by ReadStat."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, time
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyreadstat

from planner.base.arrays import Floats
from planner.base.progress import Progress
from planner.table.cells.grid import cell_text, from_numpy, from_texts
from planner.table.cells.table import Table
from planner.table.formats.records import table_of
from planner.table.limits import check_bytes, check_rows

_CELLS_AT_ONCE = 250_000
# pyreadstat knows only some formats of dates, and would pass the others on as numbers.
_MORE_DATES = {
    "dta": "",
    "sav": "MOYR QYR WKYR",
    "sas7bdat": "MONYY YYMON YYMM MMYY YYQ YEAR WORDDATE WORDDATX WEEKDATX NLDATE EURDFDD EURDFDE JULIAN",
}
_MORE_DATES["xport"] = _MORE_DATES["sas7bdat"]
# Stata counts from 1960 in the unit that the format's first letter names, whatever display follows it.
_STATA_DATE = re.compile(r"%-?(?:t([cCdwmqh])|d)")
_STATA_UNITS = {"c": "ms", "C": "ms", "d": "D", "m": "M", "q": "3M", "h": "6M"}


def read_statistical(data: bytes, kind: str, source: str, encoding: str | None, progress: Progress) -> Table:
    """`kind` ends the name of pyreadstat's function."""
    read = partial(getattr(pyreadstat, f"read_{kind}"), output_format="dict", encoding=encoding)
    _, about = read(io.BytesIO(data), metadataonly=True)
    names, declared = about.column_names, max(about.number_rows or 0, 0)  # some writers leave it out
    check_rows(declared)
    check_bytes(declared * sum(about.variable_storage_width.values()))
    dates = {"disable_datetime_conversion": kind == "dta", "extra_date_formats": _MORE_DATES[kind].split()}

    def column(name: str, cells: list[Any]) -> pa.Array:
        stored = about.readstat_variable_types[name]
        if stored == "string" or isinstance(next(filter(None, cells), 0), date | time):
            return from_texts(map(cell_text, cells))
        numbers = np.array(cells, "f4" if stored == "float" else "f8")
        dated = _STATA_DATE.match(about.original_variable_types[name] or "")
        return _stata_dates(numbers, dated[1] or "d") if dated else from_numpy(numbers)

    def batches() -> Iterator[list[pa.Array]]:
        step = max(_CELLS_AT_ONCE // len(names), 100)
        for start in range(0, declared or 2**31, step):
            progress(start / max(declared, start + step))
            columns, _ = read(io.BytesIO(data), row_offset=start, row_limit=step, **dates)
            yield [column(name, cells) for name, cells in columns.items()]
            if len(columns[names[0]]) < step:
                return

    labels = {
        at: {cell_text(code).strip(): label for code, label in codes.items()}
        for at, name in enumerate(names)
        if (codes := about.variable_value_labels.get(name))
    }
    return replace(table_of(batches(), names, source, about.column_labels), value_labels=labels)


def _stata_dates(numbers: Floats, unit: str) -> pa.Array:
    steps, start = np.nan_to_num(np.floor(numbers)).astype(np.int64), np.datetime64("1960", "Y")
    if unit == "w":  # each year has 52, from 1 January
        days = start + (steps // 52).astype("m8[Y]") + (steps % 52 * 7).astype("m8[D]")
    else:
        days = start + steps.astype(f"m8[{_STATA_UNITS[unit]}]")
    return from_texts(np.where(np.isnan(numbers), "", np.datetime_as_string(days, "D")).tolist())

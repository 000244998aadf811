"""R's workspaces and saved objects."""

import warnings
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import rdata
from rdata.parser import RObject, RObjectType

from planner.base.errors import InputError
from planner.table.cells.table import Table
from planner.table.formats.records import table_of
from planner.table.parsing.columns import find_sheet

_CODE = (RObjectType.CLO, RObjectType.ENV, RObjectType.PROM, RObjectType.LANG, RObjectType.BCODE, RObjectType.S4)
_Attributes = Mapping[str, Any]


def read_r(data: bytes, source: str, sheet: str | None, encoding: str | None) -> Table:
    """A data frame or a vector. Without a choice, the longest."""
    classes = {"Date": _days, "POSIXct": _times, "integer64": _integer64, "haven_labelled_spss": _without_missing}
    with warnings.catch_warnings(action="ignore"):  # of each class that it does not know, such as a tibble's
        parsed = rdata.parser.parse_data(data)
        _drop_code(parsed.object)
        constructors: Any = {**rdata.conversion.DEFAULT_CLASS_MAP, **classes}
        frames = dict(_frames(rdata.conversion.convert(parsed, constructors, default_encoding=encoding), ""))
    if not frames:
        raise InputError(f"{source} holds no data frame or vector. Save one from R, with saveRDS or write.csv.")
    chosen = max(frames, key=lambda name: len(frames[name])) if sheet is None else find_sheet(tuple(frames), sheet)
    batch = pa.Table.from_pandas(frames[chosen], preserve_index=False).combine_chunks().to_batches()
    table = table_of([part.columns for part in batch], list(map(str, frames[chosen].columns)), source)
    return replace(table, sheets=tuple(frames), sheet=chosen) if len(frames) > 1 else table


def _drop_code(found: RObject) -> None:
    """Functions and the like become NULL. They hold no data, and rdata cannot convert every one."""
    waiting = [found]
    while waiting:
        item = waiting.pop()
        if item.info.type in _CODE:
            item.info = replace(item.info, type=RObjectType.NILVALUE, object=False, attributes=False)
            item.attributes = None
        elif item.info.type in (RObjectType.LIST, RObjectType.VEC):
            waiting += [*item.value, *filter(None, [item.attributes])]


def _frames(item: Any, name: str) -> Iterator[tuple[str, pd.DataFrame]]:
    """Each is named as R would reach it in a list."""
    if isinstance(item, pd.DataFrame):
        yield name or "values", item
    elif isinstance(item, dict | list):
        for key, part in item.items() if isinstance(item, dict) else enumerate(item, 1):
            yield from _frames(part, f"{name}${key}" if name else str(key))
    elif hasattr(item, "dtype") and np.ndim(item) == 1 and name != ".Random.seed":
        yield name or "values", pd.DataFrame({name or "values": item})


def _numbers(cells: Any) -> Any:
    return np.ma.filled(np.ma.asarray(cells, float), np.nan)


def _days(days: Any, _: _Attributes) -> Any:
    return pd.to_datetime(np.floor(_numbers(days)), unit="D").to_numpy()


def _times(seconds: Any, attributes: _Attributes) -> Any:
    """As R prints them: in their own time zone, or else in this computer's."""
    zone = next(iter(attributes.get("tzone", ())), "") or "tzlocal()"
    return pd.to_datetime(_numbers(seconds), unit="s", utc=True).tz_convert(str(zone)).tz_localize(None).to_numpy()


def _integer64(cells: Any, _: _Attributes) -> Any:
    """The bit64 package keeps each integer in the bits of a double, and NA as the smallest."""
    whole = np.asarray(cells, np.float64).view(np.int64)
    return pd.arrays.IntegerArray(whole, whole == np.iinfo(np.int64).min)


def _without_missing(cells: Any, attributes: _Attributes) -> Any:
    """The haven package keeps SPSS's missing values as codes, and declares them."""
    if cells.dtype.kind not in "if":
        return cells
    values, (low, high) = _numbers(cells), attributes.get("na_range", (np.inf, -np.inf))
    return np.where(
        np.isin(values, attributes.get("na_values", ())) | ((values >= low) & (values <= high)), np.nan, values
    )

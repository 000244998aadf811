"""Fitting a pilot from a script."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike

from planner.base.arrays import Floats, floats
from planner.base.errors import InputError
from planner.pilot.pipeline import run_pilot
from planner.pilot.result import PilotResult
from planner.pilot.settings import PilotSettings
from planner.pilot.years import with_years_read
from planner.table.cells.grid import from_numpy, from_texts
from planner.table.formats.records import table_of
from planner.table.sample import Sample
from planner.table.screening.screen import screen_numbers
from planner.table.selection import sample_from
from planner.table.settings import ROLES, TableSettings

Paths = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]
_FOR_NUMBERS = {*ROLES, "peaks", "returns", "losses", "magnitudes", "missing", "undated", "plain"}
_LABELS = ("by", "clusters", "dates")


def fit(data: Paths | ArrayLike, **settings: Any) -> PilotResult:
    """See `planner.api.fit`."""
    settings = with_years_read(settings)
    for key in ("where", "plain", "missing"):
        if isinstance(settings.get(key), str | int | float):
            settings[key] = (settings[key],)
    if settings.pop("continuous", False):
        settings["counts"] = False
    if paths := paths_in(data):
        return run_pilot(PilotSettings.parse(settings).for_files(paths, add=True), data=paths)
    columns = {role: column for role in ROLES if (column := settings.pop(role, None)) is not None}
    if for_files := sorted((settings.keys() & TableSettings.model_fields.keys()) - _FOR_NUMBERS):
        raise InputError("applies to files only. Remove it.", (for_files[0],))
    parsed = PilotSettings.parse(settings)
    return run_pilot(parsed, data=_sample(_numbers("data", data), columns, parsed))


def paths_in(data: object) -> tuple[Path, ...]:
    """The files that the data name; none unless they are a path or a list of paths."""
    entries: Any = data if isinstance(data, list | tuple) else [data]
    return tuple(map(Path, entries)) if all(isinstance(entry, str | os.PathLike) for entry in entries) else ()


def _numbers(name: str, given: Any) -> Floats:
    try:
        numbers = floats(given)
    except (TypeError, ValueError):
        numbers = floats(0.0)
    if numbers.ndim != 1:
        raise InputError("must be a flat list or array of numbers.", (name,))
    return numbers


def _sample(values: Floats, given: dict[str, Any], settings: PilotSettings) -> Sample:
    """The arrays are a table's columns, so that the same rows are left out as of a file."""
    columns = {key: _cells(key, part) for key, part in given.items()}
    if uneven := [key for key, cells in columns.items() if len(cells) != values.size]:
        raise InputError(f"must have one entry for each of the {values.size:,} values.", (uneven[0],))
    if values.size < 2:
        raise InputError(f"A fit needs at least 2 values, and the data hold {values.size}.")
    table = table_of([[from_numpy(values), *columns.values()]], ["data", *columns], "")
    named = settings.changed(**{key: key for key in columns})
    return replace(sample_from(screen_numbers(table, values, settings), named), column="")


def _cells(role: str, given: Any) -> pa.Array:
    entries = np.asarray(given)
    if role in _LABELS and entries.ndim == 1 and entries.dtype.kind != "f":
        return from_texts("" if entry is None else str(entry) for entry in entries)
    return from_numpy(_numbers(role, given))

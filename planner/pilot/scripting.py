"""Fitting a pilot from a script."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from planner.base.arrays import Floats, floats
from planner.base.errors import InputError
from planner.pilot.pipeline import run_pilot
from planner.pilot.result import PilotResult
from planner.pilot.settings import PilotSettings
from planner.table.parsing.categories import NEITHER
from planner.table.sample import Groups, Ledger, Reason, Sample
from planner.table.screening.dating import period_of, settle_dates
from planner.table.screening.missing_codes import ask_about_codes
from planner.table.settings import ROLES, TableSettings

Paths = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]
_FOR_NUMBERS = {*ROLES, "losses", "magnitudes", "missing", "undated", "plain"}


def fit(data: Paths | ArrayLike, **settings: Any) -> PilotResult:
    """See `planner.api.fit`."""
    for key in ("where", "tally", "plain", "missing"):
        if isinstance(settings.get(key), str | int | float):
            settings[key] = (settings[key],)
    if paths := paths_in(data):
        return run_pilot(PilotSettings.parse(settings).for_files(paths, add=True), data=paths)
    columns = {role: column for role in ROLES if (column := settings.pop(role, None)) is not None}
    if for_files := sorted((settings.keys() & TableSettings.model_fields.keys()) - _FOR_NUMBERS):
        raise InputError("applies to files only. Remove it.", (for_files[0],))
    parsed = PilotSettings.parse(settings)
    return run_pilot(parsed, data=_sample(_numbers("data", data), columns, parsed))


def paths_in(data: object) -> tuple[Path, ...]:
    """Empty unless the data are a path or a list of paths."""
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
    """Leaves out what the reader would leave out of a file."""
    labels = ("by", "clusters")
    columns = {key: np.asarray(part) if key in labels else _numbers(key, part) for key, part in given.items()}
    for key, column in columns.items():
        if column.shape != values.shape:
            raise InputError(f"must have one entry for each of the {values.size:,} values.", (key,))
    ledger = Ledger(np.zeros(values.size, np.uint8))
    ledger.leave_out(np.isnan(values), Reason.BLANK)
    ledger.leave_out(np.isinf(values), Reason.TOO_LARGE)
    values = -values if settings.losses else values
    ledger.leave_out(np.isin(values, settings.missing), Reason.CODE)
    if not settings.magnitudes:
        ledger.leave_out(values == 0, Reason.ZERO)
        ledger.leave_out(values < 0, Reason.GAIN if settings.losses else Reason.NEGATIVE)
    for key, reason in (("weights", Reason.WEIGHT), ("frequencies", Reason.FREQUENCY)):
        if key in columns:
            ledger.leave_out(~(np.isfinite(columns[key]) & (columns[key] > 0)), reason)
    if "censored" in columns:
        ledger.leave_out(~np.isin(columns["censored"], (0, 1)), Reason.FLAG)
    dated = _dated(columns["dates"], ledger, settings) if "dates" in columns else {}
    used = ledger.used()
    if not (settings.magnitudes or {"censored", "limits"} & columns.keys() or "codes" in settings.plain):
        ask_about_codes(values[used], used.nonzero()[0] + 1)
    beside = _beside(values[used], {key: column[used] for key, column in columns.items()}) | dated
    return Sample(values[used], used.nonzero()[0] + 1, ledger.account(), magnitudes=settings.magnitudes, **beside)


def _dated(dates: Floats, ledger: Ledger, settings: PilotSettings) -> dict[str, Any]:
    years, used = np.where(np.isfinite(dates) & (dates > 0), dates, NEITHER), ledger.used()
    if years.max(initial=0) > 9999:
        raise InputError("must be years, such as 2024.", ("dates",))
    years = settle_dates(years.astype(np.intp), used, used, [slice(None)], settings, lambda row: f"row {row + 1}")
    ledger.leave_out(years == NEITHER, Reason.DATE)
    if not (years := years[ledger.used()]).size:
        return {}
    period, gaps = period_of(years)
    return {"years": years, "period": period, "gaps": gaps}


def _beside(values: Floats, columns: dict[str, np.ndarray]) -> dict[str, Any]:
    parts: dict[str, Any] = {"weights": columns.get("weights")}
    if "censored" in columns or "limits" in columns:
        parts["censored"] = (columns.get("censored", 0) == 1) | (values >= columns.get("limits", np.inf))
    if "frequencies" in columns:
        if (columns["frequencies"] % 1).any() or columns["frequencies"].sum() > 1e15:
            raise InputError("must be whole numbers, at most 1e15 in all. Pass others as weights.", ("frequencies",))
        parts["frequencies"] = columns["frequencies"].astype(np.int64)
    if "clusters" in columns:
        parts["clusters"] = np.unique(columns["clusters"].astype(str), return_inverse=True)[1]
    if "by" in columns:
        names, codes = np.unique(
            columns["by"].astype(str) if columns["by"].dtype == object else columns["by"], return_inverse=True
        )
        parts["groups"] = Groups(tuple(map(str, names.tolist())), codes)
    return parts

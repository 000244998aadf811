"""The columns beside the values. Rows that lack what one should hold are left out."""

from typing import Any

import numpy as np

from planner.base.arrays import Floats
from planner.base.errors import InputError
from planner.table.cells.table import Table
from planner.table.parsing.categories import NEITHER, identifiers, joint_codes, read_flags, read_groups
from planner.table.parsing.dates import read_dates
from planner.table.parsing.numbers import read_numbers
from planner.table.sample import Ledger, Note, Reason, Rows

_FEWEST_ROWS = 3  # of a published table
_LACKING = {"by": Reason.GROUP, "strata": Reason.STRATUM, "clusters": Reason.CLUSTER, "censored": Reason.FLAG}


def read_role(role: str, table: Table, columns: list[int], ledger: Ledger, decimal: str, notes: list[Note]) -> Any:
    """Only clusters may take several columns."""
    column = columns[0]
    found: Any
    if role in ("by", "strata"):
        found = read_groups(table, column, ledger.used() if role == "by" else ledger.with_nothing(), notes)
    elif role == "clusters":
        found = joint_codes([identifiers(table.entries(column)) for column in columns])
    elif role == "censored":
        found = read_flags(table, column, ledger.used())
    elif role == "dates":
        return read_dates(table, column, ledger.used(), notes)
    elif role == "latest":
        return _read_order(table, column, ledger, decimal)
    else:
        return _read_amounts(role, table, column, ledger, decimal)
    ledger.leave_out(getattr(found, "codes", found) == NEITHER, _LACKING[role])
    return found


def _read_order(table: Table, column: int, ledger: Ledger, decimal: str) -> Floats:
    if column in table.layout.numeric:
        order = _numbers(table, column, decimal)
    else:
        order = (read_dates(table, column, ledger.used(), []).days - np.datetime64(0, "D")) / np.timedelta64(1, "D")
    ledger.leave_out(np.isnan(order), Reason.DATE)
    return order


def _numbers(table: Table, column: int, decimal: str) -> Floats:
    parts = [read_numbers(file, place, decimal) for file, place, _ in table.parts(column)]
    if question := next((part.question for part in parts if part.question), None):
        raise question
    return np.concatenate([part.values for part in parts])


def _read_amounts(role: str, table: Table, column: int, ledger: Ledger, decimal: str) -> Floats:
    values = _numbers(table, column, decimal)
    usable = np.isfinite(values) & (values > 0)
    if role == "limits":
        if not usable[ledger.used()].any():
            raise InputError(f"{table.describe(column)} holds no limits. Choose a column of positive numbers.")
        return np.where(usable, values, np.inf)
    if role == "shares":
        ledger.leave_out(~(values >= 0), Reason.SHARE)
        return values
    ledger.leave_out(~usable, Reason.WEIGHT if role == "weights" else Reason.FREQUENCY)
    if role == "frequencies" and (wrong := ledger.used() & ((values != np.round(values)) | (values > 1e12))).any():
        raise InputError(
            f"{table.describe(column)} holds no frequencies: {table.quote(int(wrong.argmax()), column)}. "
            "They must be whole numbers up to 10¹², not shares."
        )
    return values


def shares_above(table: Table, column: int, rows: Rows, thresholds: Floats, cells: Floats) -> Floats:
    """From fractions or percentages. Shares that rise with the thresholds are those below them, as percentiles are."""
    name = table.describe(column)
    if thresholds.size < _FEWEST_ROWS:
        raise InputError(f"A published table needs {_FEWEST_ROWS} positive thresholds or more, each with its share.")
    is_percent = cells.max() > 1 or "%" in table.columns[column] + table.cell(int(rows[0]) - 1, column)
    shares, order = cells / (100 if is_percent else 1), np.argsort(thresholds)
    if shares.max() > 1:
        raise InputError(f"{name} holds no shares: {table.quote(int(rows[shares.argmax()]) - 1, column)} is over 100%.")
    shares = 1 - shares if shares[order[-1]] > shares[order[0]] else shares
    if (wrong := (np.diff(shares[order]) >= 0) | (np.diff(thresholds[order]) == 0)).any():
        at = table.quote(int(rows[order[wrong.argmax() + 1]]) - 1, column)
        mend = "Each must be of all that lies above its threshold, for one year and one population."
        raise InputError(f"{name} holds no shares above the thresholds: {at} is out of order. {mend}")
    return shares

"""A published table: thresholds, and the share of a population above each."""

import numpy as np

from planner.base.arrays import Floats
from planner.base.errors import InputError
from planner.table.cells.table import Table
from planner.table.sample import Rows

_FEWEST_ROWS = 3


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

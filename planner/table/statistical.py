"""Stata and SPSS files. Rows are numbered as those programs number their cases."""

from pathlib import Path
from typing import Any

import numpy as np
import pyreadstat

from planner.base.progress import Progress
from planner.table.grid import Grid, cell_text
from planner.table.layout import declared_layout
from planner.table.limits import check_bytes, check_rows
from planner.table.table import Table

_CELLS_AT_ONCE = 250_000


def read_statistical(path: Path, stata: bool, progress: Progress) -> Table:
    read: Any = pyreadstat.read_dta if stata else pyreadstat.read_sav
    _, about = read(path, metadataonly=True, output_format="dict")
    declared = max(about.number_rows or 0, 0)  # some writers leave it out
    check_rows(declared)
    check_bytes(declared * sum(about.variable_storage_width.values()))
    grid, step = Grid(), max(_CELLS_AT_ONCE // about.number_columns, 100)
    while not declared or grid.height < declared:
        columns, _ = read(path, row_offset=grid.height, row_limit=step, output_format="dict")
        length = len(columns[about.column_names[0]])
        for name, kind in about.readstat_variable_types.items():
            if kind == "float":
                columns[name] = list(map(_as_entered, columns[name]))
        start = 0
        while start < length:
            progress(grid.height / max(declared, grid.height + step))
            end = min(start + grid.rows_per_block(), length)
            grid.add_columns([list(map(cell_text, cells[start:end])) for cells in columns.values()], end - start)
            start = end
        if length < step:
            break
    labels = {
        place: {cell_text(code): label for code, label in about.variable_value_labels[name].items()}
        for place, name in enumerate(about.column_names)
        if name in about.variable_value_labels
    }
    layout = declared_layout(grid, about.column_names, about.column_labels)
    return Table(grid, layout, path.name, has_cases=True, value_labels=labels)


def _as_entered(cell: object) -> object:
    """Stata's single precision holds 1.3 as 1.29999995, which a scale of 1.3 would leave out."""
    return float(str(np.float32(cell))) if isinstance(cell, float) else cell

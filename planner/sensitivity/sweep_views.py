"""A sweep as curves, as a heat map, as a table and in words."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from planner.base.arrays import Floats, floats
from planner.base.figure import NEUTRAL, Axis, Band, Figure, HeatMap, Line, Mark, Points, Rule, axis_around
from planner.base.formatting import capitalised, listing
from planner.base.tabular import Cell, Percent, ResultTable, show_cell
from planner.sensitivity.grid import Side, SweepGrid
from planner.sensitivity.outcomes import INVALID, PAST_LIMIT, UNREACHABLE
from planner.study.sweep import MOST_STEPS

MOST_CURVES = 5
_GAP_COLOURS = {INVALID: NEUTRAL, UNREACHABLE: 3, PAST_LIMIT: 6}
_CURVE_COLOURS = (0, 1, 2, 4, 5)  # none of the gaps' colours
_GAP_MEANINGS = {
    INVALID: "invalid",
    UNREACHABLE: "unreachable at any size",
    PAST_LIMIT: "past the limit of a billion observations or 10¹⁵ invitations",
}
_NOTHING = "No step of this sweep has an answer."


def spread_out(count: int, most: int) -> list[int]:
    """Up to `most` places, evenly from the first to the last."""
    return [round(place) for place in np.linspace(0, count - 1, min(count, most)).tolist()]


def _edges(side: Side) -> Floats:
    """Of the cells whose centres are the steps."""
    first, last, count = side.values[0], side.values[-1], len(side.values)
    places = (np.arange(count + 1) - 0.5) / (count - 1)
    if side.log and first > 0:
        return floats(first * (last / first) ** places)
    return floats(first + (last - first or 1) * places)


def _input_axis(side: Side) -> Axis:
    low, high = _edges(side)[[0, -1]].tolist()
    return Axis(side.variable.label, low, high, side.log and low > 0, side.variable.kind.percent)


def _spans_powers_of_ten(values: Floats) -> bool:
    known = values[np.isfinite(values)]
    return bool(known.size and 0 < 30 * known.min() < known.max())


def curves_figure(grid: SweepGrid) -> Figure:
    rows = spread_out(len(grid.cells), MOST_CURVES)
    x, numbers = floats(grid.first.values), grid.numbers[rows]
    log = _spans_powers_of_ten(numbers)
    y = axis_around(grid.result, numbers, log=log, from_zero=not log)
    marks: list[Mark] = []
    for colour, row, heights in zip(_CURVE_COLOURS, rows, numbers, strict=False):
        label = grid.second.variable.show(grid.second.values[row]) if grid.second else ""
        marks += [Line(x, heights, label, colour), Points(x, heights, colour=colour)]
    marks += [*_gap_bands(grid, rows, y), Rule(grid.first.variable.value, True, "this study")]
    caption = f"{grid.title}. The dashed line marks the study's value."
    title = grid.result
    if grid.second:
        title = f"A curve for each “{grid.second.variable.label}”"
        caption += f" The curves are for {len(rows)} values of “{grid.second.variable.label}”."
    if np.isnan(numbers).all():
        return Figure(title, _input_axis(grid.first), blank_axis(y), tuple(marks), caption, "No curve has an answer.")
    return Figure(title, _input_axis(grid.first), y, tuple(marks), caption)


def blank_axis(axis: Axis) -> Axis:
    """The axis without numbers along it, for a plot that has none."""
    return replace(axis, named_ticks=((axis.low, ""),))


def _gap_bands(grid: SweepGrid, rows: list[int], y: Axis) -> list[Band]:
    """Shades the steps at which a curve has no number."""
    edges, bands = _edges(grid.first), list[Band]()
    for word, colour in _GAP_COLOURS.items():
        lacking = [sum(grid.cells[row][step] == word for row in rows) for step in range(len(edges) - 1)]
        label = capitalised(word) + (" on some curves" if set(lacking) - {0, len(rows)} else "")
        start = 0
        for is_gap, run in groupby(lacking, bool):
            end = start + len(list(run))
            if is_gap:
                bands.append(Band(edges[[start, end]], np.full(2, y.low), np.full(2, y.high), label, colour))
                label = ""
            start = end
    return bands


def heat_figure(grid: SweepGrid) -> Figure | None:
    """The sweep as a heat map; None for a sweep of one input."""
    if grid.second is None:
        return None
    x, y, numbers = _input_axis(grid.first), _input_axis(grid.second), grid.numbers
    marks: list[Mark] = []
    if not np.isnan(numbers).all():
        low, high = float(np.nanmin(numbers)), float(np.nanmax(numbers))
        scale = Axis(grid.result, low, high, _spans_powers_of_ten(numbers))
        marks.append(HeatMap(numbers, scale if high > low else axis_around(grid.result, numbers)))
    for word, colour in _GAP_COLOURS.items():
        rows, columns = np.nonzero([[cell == word for cell in row] for row in grid.cells])
        if rows.size:
            across, up = floats(grid.first.values)[columns], floats(grid.second.values)[rows]
            marks.append(Points(across, up, capitalised(word), colour))
    if x.low <= grid.first.variable.value <= x.high and y.low <= grid.second.variable.value <= y.high:
        marks.append(Points(floats([grid.first.variable.value]), floats([grid.second.variable.value]), "This study", 1))
    caption = f"{grid.title}." + (" Cells without a colour have no answer." if np.isnan(numbers).any() else "")
    return Figure("Heat map", x, y, tuple(marks), caption)


def _row_heads(side: Side) -> Sequence[Cell]:
    """Numbers, for a spreadsheet, unless a cell's few digits would misstate them."""
    cells = [Percent(value) if side.variable.kind.percent else value for value in side.values]
    texts = [side.variable.show(value) for value in side.values]
    return cells if [show_cell(cell) for cell in cells] == texts else texts


def sweep_table(grid: SweepGrid, most_rows: int = MOST_STEPS, most_columns: int = MOST_STEPS) -> ResultTable:
    """A row for each value of the first input, and a column for each of the second."""
    first, second = grid.first, grid.second
    across = spread_out(len(grid.cells), most_columns)
    heads = _row_heads(first)
    rows = [
        (heads[step], *(grid.cells[row][step] for row in across)) for step in spread_out(len(first.values), most_rows)
    ]
    if second is None:
        return ResultTable(grid.title, (first.variable.label, grid.result), tuple(rows))
    columns = (
        f"{first.variable.label} ↓  {second.variable.label} →",
        *(second.variable.show(second.values[i]) for i in across),
    )
    return ResultTable(grid.title, columns, tuple(rows))


def sweep_sentence(grid: SweepGrid) -> str:
    cells = [cell for row in grid.cells for cell in row]
    numbers = [cell for cell in cells if not isinstance(cell, str)]
    found = [_NOTHING]
    if numbers:
        low, high = show_cell(min(numbers)), show_cell(max(numbers))
        reach = f"{low} at every step that has an answer" if low == high else f"from {low} to {high} over this sweep"
        found = [f"{grid.result}: {reach}, against {show_cell(grid.present)} for this study."]
        if isinstance(grid.present, str):
            found = [f"{grid.result}: {reach}. This study itself is {grid.present}."]
    gaps = Counter(cell for cell in cells if isinstance(cell, str))
    if gaps:
        counts = [f"{many:,} {'is' if many == 1 else 'are'} {_GAP_MEANINGS[word]}" for word, many in gaps.items()]
        found.append(f"Of the {len(cells):,} steps, {listing(counts)}. {grid.fault}".strip())
    return " ".join(found)

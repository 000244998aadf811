"""What a plot says about the place under the mouse."""

import math

import numpy as np

from planner.base.figure import Axis, Boxes, Figure, HeatMap, Line, Points
from ui.widgets.plot_items import are_steps

_MOST_LINES = 8


def _name(axis: Axis, value: float) -> str:
    if axis.named_ticks:
        near = min(axis.named_ticks, key=lambda tick: abs(tick[0] - value))
        if abs(near[0] - value) <= 0.5:
            return near[1]
    return f"{axis.label}: {axis.show(value)}"


def readout(figure: Figure, x: Axis, y: Axis, across: float, up: float) -> str:
    """`across` and `up` run from 0 to 1."""
    heat = next((mark for mark in figure.marks if isinstance(mark, HeatMap)), None)
    steps = [mark for mark in figure.marks if isinstance(mark, Points) and are_steps(mark, figure)]
    if heat:
        lines = _cell(figure, heat, x, y, across, up)
    elif steps:
        lines = _nearest_step(figure, steps[0], x, y, across)
    else:
        lines = _marks_at(figure, x, y, across, up)
    return "\n".join(lines[:_MOST_LINES])


def _cell(figure: Figure, heat: HeatMap, x: Axis, y: Axis, across: float, up: float) -> list[str]:
    """A blank cell is explained by the label of the dot in it."""
    rows, columns = heat.values.shape
    row, column = min(int(up * rows), rows - 1), min(int(across * columns), columns - 1)
    lines = [_name(x, x.value_at((column + 0.5) / columns)), _name(y, y.value_at((row + 0.5) / rows))]
    value = float(heat.values[row, column])
    if not math.isnan(value):
        return [*lines, _name(heat.scale, value)]
    return lines + [
        mark.label
        for mark in figure.marks
        if isinstance(mark, Points)
        and np.any((np.floor(x.place(mark.x) * columns) == column) & (np.floor(y.place(mark.y) * rows) == row))
    ]


def _nearest_step(figure: Figure, steps: Points, x: Axis, y: Axis, across: float) -> list[str]:
    """A value between two steps would be a number that was never worked out."""
    step = int(np.argmin(np.abs(x.place(steps.x) - across)))
    curves = [mark for mark in figure.marks if isinstance(mark, Line) and np.array_equal(mark.x, steps.x)]
    values = [y.show(mark.y[step]) if np.isfinite(mark.y[step]) else "no answer" for mark in curves]
    named = [f"{mark.label or y.label}: {value}" for mark, value in zip(curves, values, strict=True)]
    return [_name(x, float(steps.x[step])), *named]


def _marks_at(figure: Figure, x: Axis, y: Axis, across: float, up: float) -> list[str]:
    at, height = x.value_at(across), y.value_at(up)
    lines = [_name(x, at)]
    for mark in figure.marks:
        if isinstance(mark, Boxes) and y.named_ticks:
            middle = min((place for place, _ in y.named_ticks), key=lambda place: abs(place - height))
            in_row = (np.abs((mark.bottom + mark.top) / 2 - middle) < 0.5) & (abs(height - middle) <= 0.5)
            for place in np.flatnonzero(in_row):
                lines[0] = _name(y, height)
                lines.append(f"{mark.label or x.label}: {x.show(mark.left[place])} to {x.show(mark.right[place])}")
        elif isinstance(mark, Boxes):
            inside = np.flatnonzero((mark.left <= at) & (at < mark.right))
            lines += [f"{mark.label or y.label}: {y.show(mark.top[place])}" for place in inside[:1]]
        elif isinstance(mark, Line | Points) and mark.x.size > 1 and np.nanmin(mark.x) <= at <= np.nanmax(mark.x):
            order = np.argsort(mark.x)
            value = float(np.interp(across, x.place(mark.x[order]), mark.y[order]))
            lines.append(f"{mark.label or y.label}: {y.show(value)}")
    return lines

"""What a plot says about the place under the mouse."""

import numpy as np

from planner.base.figure import Axis, Boxes, Figure, HeatMap, Line, Points
from planner.base.formatting import number
from ui.widgets.plot_items import placed, value_at

_MOST_LINES = 8


def _name(axis: Axis, value: float) -> str:
    if axis.named_ticks:
        near = min(axis.named_ticks, key=lambda tick: abs(tick[0] - value))
        if abs(near[0] - value) <= 0.5:
            return near[1]
    return f"{axis.label}: {axis.show(value)}"


def readout(figure: Figure, x: Axis, y: Axis, across: float, up: float) -> str:
    """`across` and `up` run from 0 to 1."""
    at, height = value_at(x, across), value_at(y, up)
    lines = [_name(x, at)]
    for mark in figure.marks:
        if isinstance(mark, HeatMap):
            rows, columns = mark.values.shape
            row, column = min(int(up * rows), rows - 1), min(int(across * columns), columns - 1)
            cell = [_name(x, value_at(x, (column + 0.5) / columns)), _name(y, value_at(y, (row + 0.5) / rows))]
            return "\n".join([*cell, f"{mark.scale.label}: {number(float(mark.values[row, column]), 4)}"])
        if isinstance(mark, Boxes) and y.named_ticks:
            for place in np.flatnonzero((mark.bottom - 0.2 <= height) & (height <= mark.top + 0.2)):
                lines = [_name(y, height)] if lines == [_name(x, at)] else lines
                lines.append(f"{mark.label or x.label}: {x.show(mark.left[place])} to {x.show(mark.right[place])}")
        elif isinstance(mark, Boxes):
            inside = np.flatnonzero((mark.left <= at) & (at < mark.right))
            lines += [f"{mark.label or y.label}: {y.show(mark.top[place])}" for place in inside[:1]]
        elif isinstance(mark, Line | Points) and mark.x.size > 1 and np.nanmin(mark.x) <= at <= np.nanmax(mark.x):
            order = np.argsort(mark.x)
            value = float(np.interp(across, placed(x, mark.x[order]), mark.y[order]))
            lines.append(f"{mark.label or y.label}: {y.show(value)}")
    return "\n".join(lines[:_MOST_LINES])

"""A figure as the plain shapes that `plot.typ` draws, on a plot that runs from 0 to 1 both ways."""

from collections import defaultdict
from itertools import groupby
from typing import Any

import numpy as np

from planner.base.arrays import Floats, Reals
from planner.base.figure import LIGHT_COLOURS, Axis, Band, Boxes, Figure, HeatMap, Line, Points, Rule
from planner.report.text import printable

Shape = dict[str, Any]
Path = list[list[float]]
_SHADES = 96  # of a heat map: finer than the eye, and few enough to draw each as one shape


def _points(figure: Figure, x: Reals, y: Reals) -> Floats:
    return np.column_stack([figure.x.place(x), figure.y.place(y)]).round(5)


def _known(rows: Floats) -> Path:
    known: Path = rows[np.isfinite(rows).all(axis=1)].tolist()
    return known


def _rectangle(left: float, bottom: float, right: float, top: float) -> Path:
    return [[left, bottom], [right, bottom], [right, top], [left, top]]


def _stretches(figure: Figure, line: Line) -> list[Path]:
    points = _points(figure, line.x, np.where(np.isfinite(line.y), line.y, np.nan))
    gaps = np.flatnonzero(np.isnan(points).any(axis=1))
    return [path for path in map(_known, np.split(points, gaps)) if len(path) > 1]


def _shape(figure: Figure, mark: Line | Band | Points | Boxes) -> Shape:
    colour = LIGHT_COLOURS[mark.colour % len(LIGHT_COLOURS)]
    shape: Shape = {"kind": type(mark).__name__.lower(), "label": printable(mark.label), "colour": colour}
    if isinstance(mark, Line):
        return shape | {"paths": _stretches(figure, mark), "stroke": mark.stroke}
    if isinstance(mark, Points):
        return shape | {"points": _known(_points(figure, mark.x, mark.y))}
    if isinstance(mark, Band):
        outline = _known(_points(figure, np.append(mark.x, mark.x[::-1]), np.append(mark.low, mark.high[::-1])))
        return shape | {"paths": [outline] if outline else []}
    corners = np.hstack([_points(figure, mark.left, mark.bottom), _points(figure, mark.right, mark.top)])
    return shape | {"paths": [_rectangle(*box) for box in _known(corners)]}


def _heat(mark: HeatMap) -> Shape:
    """Neighbours of one shade are joined, which keeps a large sweep light though it stays a vector."""
    height, width = mark.values.shape
    shades = np.nan_to_num(np.round(np.clip(mark.scale.place(mark.values), 0, 1) * _SHADES), nan=-1)
    paths: dict[float, list[Path]] = defaultdict(list)
    for row, cells in enumerate(shades.tolist()):
        start = 0
        for shade, run in groupby(cells):
            end = start + len(list(run))
            paths[shade].append(_rectangle(start / width, row / height, end / width, (row + 1) / height))
            start = end
    filled = [{"level": shade / _SHADES, "paths": cells} for shade, cells in paths.items() if shade >= 0]
    return {"scale": _axis(mark.scale), "shades": filled}


def _rule(figure: Figure, rule: Rule) -> Shape:
    at = float((figure.x if rule.vertical else figure.y).place(rule.value))
    colour = LIGHT_COLOURS[rule.colour % len(LIGHT_COLOURS)]
    is_low = rule.vertical and figure.label_goes_low(rule)
    return {"at": at, "vertical": rule.vertical, "label": printable(rule.label), "colour": colour, "low": is_low}


def _is_in_view(shape: Shape) -> bool:
    return bool(-1e-6 <= shape["at"] <= 1 + 1e-6)


def _axis(axis: Axis) -> Shape:
    ticks = ({"at": float(axis.place(value)), "label": printable(label)} for value, label in axis.ticks())
    return {"label": printable(axis.label), "ticks": [*filter(_is_in_view, ticks)], "named": bool(axis.named_ticks)}


def plot_shapes(figure: Figure, titled: bool = False) -> Shape:
    marks = figure.marks
    return {
        "title": printable(figure.title) if titled else "",
        "note": printable(figure.note),
        "x": _axis(figure.x),
        "y": _axis(figure.y),
        "heat": next((_heat(mark) for mark in marks if isinstance(mark, HeatMap)), None),
        "marks": [_shape(figure, mark) for mark in marks if not isinstance(mark, Rule | HeatMap)],
        "rules": [*filter(_is_in_view, (_rule(figure, mark) for mark in marks if isinstance(mark, Rule)))],
    }

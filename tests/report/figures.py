"""A figure with every kind of mark, and the awkward values that each may hold."""

import numpy as np

from planner.base.figure import NEUTRAL, Axis, Band, Boxes, Figure, HeatMap, Line, Points, Rule

X = np.geomspace(1, 1000, 60)
BROKEN = np.where((X > 20) & (X < 40), np.nan, np.where(X < 1.5, np.inf, 1 / X))
CURVES = Figure(
    "Costs in $ and $x^2$",
    Axis("Size", 1, 1000, log=True),
    Axis("Risk", 1e-3, 1, log=True),
    (
        Band(X, 0 * X, 2 / X, "Band"),
        Line(X, BROKEN, "#emph[Dr] *Li* 李明", 1, "dashed"),
        Line(X, np.full(60, np.nan), "_nothing", 9, "dotted"),
        Points(X, 0.5 / X, "Dots", NEUTRAL),
        Rule(900, True, "n = 900"),
        Rule(0.01, False, "limit"),
        Rule(np.inf, False, "out of view"),
    ),
)
RANKING = Figure(
    "Ranking",
    Axis("n", 0, 400),
    Axis("", -0.5, 1.5, named_ticks=((0, "Limit"), (1, "A long name that has to wrap onto a second line of the axis"))),
    (Boxes(np.array([100, 150.0]), np.array([300, np.inf]), np.array([-0.3, 0.7]), np.array([0.3, 1.3]), "Range"),),
)
CELLS = np.outer(np.linspace(1, 10, 50), np.linspace(10, 100, 50))
CELLS[:5, :10] = np.nan
HEAT = Figure(
    "Heat", Axis("Mean", 1, 3), Axis("Share", 0, 1, percent=True), (HeatMap(CELLS, Axis("n", 10, 1000, True)),)
)
EMPTY = Figure("Empty", Axis("x", 1, 1), Axis("y", 0, 1), (), note="The risk is infinite")
FIGURES = (CURVES, RANKING, HEAT, EMPTY)

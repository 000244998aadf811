"""The fits across thresholds, as one table and one figure."""

from collections.abc import Sequence

import numpy as np

from planner.base.arrays import floats
from planner.base.figure import Axis, Band, Figure, Line, Mark, Points, Rule, axis_around
from planner.base.formatting import stated
from planner.base.tabular import Cell, ResultTable, table_of
from planner.pilot.summary.pilot_summary import ThresholdFit
from planner.present.pilot.verdict import VERDICTS
from planner.present.vocabulary import GENERAL, Vocabulary

MODELS = {"pareto": "Pareto", "generalized": "Generalized"}


def fit_word(fit: ThresholdFit) -> str:
    return VERDICTS[fit.verdict] if fit.xi > 0 else "Not heavy"


def thresholds_table(rows: Sequence[ThresholdFit], words: Vocabulary = GENERAL) -> ResultTable:
    """A line for each row, in their order."""
    columns: dict[str, list[Cell]] = {
        "Threshold": [row.threshold for row in rows],
        "Model": [MODELS[row.model] for row in rows],
        "Fit": [fit_word(row) for row in rows],
        "n": [row.n for row in rows],
        "A year": [row.events_per_year for row in rows],
        words.index_heading: [row.index and words.quoted(row.index) for row in rows],
        "ξ": [row.xi for row in rows] if any(row.sigma for row in rows) else [],
        "σ": [row.sigma for row in rows],
        "Least p": [row.p_value for row in rows],
    }
    return table_of("Fits by threshold", columns)


def thresholds_figure(rows: Sequence[ThresholdFit], scale: float, words: Vocabulary = GENERAL) -> Figure:
    title = "Shape by threshold"
    if len({row.threshold for row in rows}) < 2:
        return Figure(title, Axis("Threshold", 0, 1), Axis("ξ", 0, 1), (), note="There are too few values to compare.")
    x, xi, se = floats([(row.threshold, row.xi, row.xi_se) for row in rows]).T
    marks: list[Mark] = []
    for colour, (model, name) in enumerate(MODELS.items()):
        if (own := np.array([row.model == model for row in rows])).any():
            marks.append(Band(x[own], (xi - 1.96 * se)[own], (xi + 1.96 * se)[own], "", colour))
            marks += [Line(x[own], xi[own], name, colour), Points(x[own], xi[own], "", colour)]
    if (rejected := np.array([row.verdict == "rejected" for row in rows])).any():
        marks.append(Points(x[rejected], xi[rejected], "Fit rejected", 7))
    margin = 2 * float(np.median(se))
    return Figure(
        title,
        axis_around("Threshold", x, log=bool(x.min() > 0)),
        axis_around("Shape ξ (larger is heavier)", xi - margin, xi + margin),
        (*marks, Rule(scale, vertical=True, label=f"{words.scale_heading} {stated(scale)}", handle="scale")),
        "Each model's estimate from each threshold up, with 95% intervals. It levels off where the model holds.",
    )

"""A published table, as the Pilot tab and `fit` show it."""

import numpy as np

from planner.base.figure import Axis, Figure, Line, Points
from planner.base.formatting import percent, stated
from planner.base.tabular import Percent, ResultTable
from planner.pilot.published import Published
from planner.present.vocabulary import Vocabulary


def published_sentence(table: Published, scale: float, index: float, words: Vocabulary) -> str:
    rows, top = f"Each of {table.shares.size} rows", percent(float(table.shares[-1]))
    body = "" if table.has_body else " It does not reach the median, so it says nothing of the values below it."
    return (
        f"{rows} is a threshold with the share of a population above it. From {stated(scale)} up, {words.the_index} is "
        f"{words.show_index(index)}. The plan follows the table to its top {top}, and may bend beyond.{body}"
    )


def published_table(table: Published, words: Vocabulary) -> ResultTable:
    indices = [*(words.quoted(1 / slope) for slope in table.law.slopes[:-1, 0].tolist()), None]
    rows = zip(table.thresholds.tolist(), map(Percent, table.shares), indices, strict=True)
    return ResultTable("The table", ("Threshold", "Share above", f"{words.index_heading} up to the next"), tuple(rows))


def published_figure(table: Published, words: Vocabulary) -> Figure:
    thresholds, shares = table.thresholds, table.shares
    return Figure(
        "The table's tail",
        Axis(f"Value ({words.unit})" if words.unit else "Value", thresholds[0] / 1.2, thresholds[-1] * 1.2, log=True),
        Axis("Share above", shares[-1] / 2, float(np.minimum(2 * shares[0], 1.0)), log=True, percent=True),
        (Line(thresholds, shares, "Pareto between the rows", 1), Points(thresholds, shares, "The rows")),
        "The share of the population above each threshold of the table.",
    )

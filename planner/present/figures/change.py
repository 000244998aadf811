"""The power of a test of a change, against the size of that change."""

from collections.abc import Sequence

import numpy as np

from planner.analyses.hypotheses.change_test import ChangeTest
from planner.base.figure import Axis, Figure, Line, Rule, round_end
from planner.base.formatting import stated_percent
from planner.present.figures.comparison import Curve
from planner.present.vocabulary import Vocabulary
from planner.present.words.targets import show_margin, target_name


def change_figure(curves: Sequence[Curve], words: Vocabulary) -> Figure | None:
    """The first curve is the planned size. None for other goals."""
    problem = curves[0].problem
    if not isinstance(test := problem.risk.analysis, ChangeTest):
        return None
    target, power = test.target, 1 - problem.goal.max_risk
    factor, unit = (100, "points") if target.of.UNIT == "share" else (1, words.unit * (target.of.UNIT == "amount"))
    high = round_end(factor * min(max(1.6 * abs(target.change), 1.3 * abs(test.detectable(curves[0].n, power))), 1e100))
    changes = np.linspace(0, high, 101)
    lines = [Line(changes, test.power(changes / factor, curve.n), curve.label, at) for at, curve in enumerate(curves)]
    rules = (
        Rule(factor * abs(target.change), True, show_margin(target.of, abs(target.change), words)),
        Rule(power, False, f"goal {stated_percent(power)}"),
    )
    return Figure(
        "Power against the change",
        Axis(f"True change ({unit})" if unit else "True change", 0.0, high),
        Axis("Power", 0.0, 1.0, percent=True),
        (*lines, *rules),
        f"The chance of detecting a change in {target_name(target.of, words)}, by its true size.",
    )

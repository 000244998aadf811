"""The gap between a fitted law and the pilot's own values, and the analyses that avoid it."""

import math
from dataclasses import replace

import numpy as np

from planner.base.arrays import Floats, floats
from planner.base.figure import Figure, Line, Mark, Points, axis_around
from planner.base.formatting import number, percent
from planner.base.tabular import Cell, ResultTable
from planner.models.catalogue import MODEL_LABELS
from planner.models.law import TailLaw
from planner.plan.alternatives import Alternative
from planner.plan.bias import Bias, fitted_law
from planner.plan.plan import GoalPlan, Plan
from planner.present.goals import subject
from planner.present.headline import effort_phrase
from planner.present.targets import show_value
from planner.present.vocabulary import Vocabulary, vocabulary
from planner.study.design import Design
from planner.study.refitting import place_in_profile
from planner.targets.quantile import Quantile
from planner.targets.target import Quantity


def gap_sentence(item: GoalPlan, bias: Bias, words: Vocabulary) -> str:
    target = item.problem.risk.target
    assert isinstance(target, Quantity)
    fitted, own = (show_value(target, value, words) for value in (bias.fitted, bias.own))
    size = (
        f"{number(bias.ratio, 2)} times"
        if bias.ratio > 1.5
        else f"{percent(abs(bias.ratio - 1), 2)} {'above' if bias.ratio > 1 else 'below'}"
    )
    data = "what its largest values suggest" if bias.is_extrapolated else "the data's own"
    return f"On the pilot the fit puts {subject(item.goal, words)} at {fitted}, {size} {data}, {own}."


def alternative_name(alternative: Alternative, words: Vocabulary) -> str:
    if alternative.fit is None:
        return "Sample quantile"
    return f"{MODEL_LABELS[alternative.model]} from {words.show_amount(alternative.scale, 6)}"


def alternative_label(alternative: Alternative, words: Vocabulary) -> str:
    return f"{alternative_name(alternative, words)} (needs {alternative.n:,})"


def alternatives_table(plan: Plan, place: int) -> ResultTable | None:
    """A row for each of the goal's alternatives, in their order."""
    words, rows = vocabulary(plan.design), list[tuple[Cell, ...]]()
    for other in plan.goals[place].alternatives:
        effort = effort_phrase(other.applied(plan.design), other.n or 0, words)
        rows.append((alternative_name(other, words), other.n, effort))
    return ResultTable("Analyses that the pilot supports", ("Analysis", "n", "It takes"), tuple(rows)) if rows else None


def pilot_tail_figure(design: Design, reach: float = 0.0) -> Figure | None:
    """The saved profile against the law that the plan assumes, drawn to at least the hazard `reach`."""
    pilot, place, words = design.pilot, place_in_profile(design), vocabulary(design)
    if pilot is None or place is None:
        return None
    start, is_log = pilot.profile[place], design.population.values != "magnitudes"
    amounts, shares = floats([(point.threshold, point.share / start.share) for point in pilot.profile]).T
    marks: list[Mark] = [Points(amounts, shares, "The pilot", 7)]
    hazards = np.linspace(0, max(-math.log(shares[-1]), reach) + 0.2, 60)
    fitted = amounts[place : place + 1]
    if law := fitted_law(pilot, place, design.population):
        fitted = _amounts(design, start.threshold, law, hazards)
        marks.append(Line(fitted, np.exp(-hazards), f"{MODEL_LABELS[design.population.model]} fit", 1))
    label = "Magnitude" if not is_log else f"Value ({words.unit})" if words.unit else "Value"
    x = axis_around(label, amounts, fitted, log=is_log)
    y = axis_around("Share of the tail above", shares, np.exp(-hazards), log=True)
    caption = "The share of the pilot's tail at or above each value, and the law that the plan assumes. "
    caption += "The study does not keep the few largest values, so they are not drawn."
    return Figure("The pilot's tail and its fit", x, y, tuple(marks), caption)


def _amounts(design: Design, scale: float, law: TailLaw, hazards: Floats) -> Floats:
    population, excesses = design.population, np.minimum(law.excess_at(hazards), 300)
    if population.values == "magnitudes":
        return floats(scale + excesses / math.log(10))
    return floats(scale * np.exp(excesses) + 0.5 * (population.values == "counts"))


def bias_figure(plan: Plan, place: int) -> Figure | None:
    """For a quantile, the gap is drawn at its level."""
    item, words = plan.goals[place], vocabulary(plan.design)
    target, bias = item.problem.risk.target, item.bias
    level = float(target.hazard(item.problem.risk.analysis.true_tail(1.0))) if isinstance(target, Quantile) else 0.0
    figure = pilot_tail_figure(plan.design, level)
    if figure is None or bias is None:
        return figure
    figure = replace(
        figure, title="The fit against the data", caption=f"{figure.caption} {gap_sentence(item, bias, words)}"
    )
    if not level:
        return figure
    ends, heights = floats([bias.own, bias.fitted]), np.full(2, math.exp(-level))
    gap = Line(ends, heights, f"Gap: {number(bias.own)} to {number(bias.fitted)}", 3), Points(ends, heights, "", 3)
    return replace(figure, marks=(*figure.marks, *gap))

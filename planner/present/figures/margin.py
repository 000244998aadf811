"""The two pictures of a "within ±" goal: the distribution of its margin, and its margin against effort."""

import math
from collections.abc import Sequence

import numpy as np

from planner.base.arrays import Floats, floats
from planner.base.figure import NEUTRAL, Axis, Band, Figure, Line, Mark, Points, Rule, round_end
from planner.base.formatting import percent, stated_percent, with_article
from planner.base.progress import Progress, no_progress
from planner.goals.goal import Goal
from planner.plan.margin_sketch import margin_sketch, within_chances
from planner.plan.plan import GoalPlan, Plan
from planner.plan.precision import reached
from planner.present.figures.comparison import Curve
from planner.present.figures.effort import EffortAxis
from planner.present.vocabulary import GENERAL, Vocabulary, vocabulary
from planner.present.words.doubt import IF_EXACT
from planner.present.words.goals import absolute_unit, plus_or_minus, subject, width_of
from planner.risk.problem import Problem
from planner.risk.simulated import SimulatedProblem

_POINTS = 160
_SMOOTH_FROM = 200  # from this n, one observation more or less does not show in the margin


def drawn_per_unit(goal: Goal) -> float:
    """A share's margin is drawn in points."""
    return 100.0 if goal.margin is not None and getattr(goal.TARGET, "UNIT", "") == "share" else 1.0


def _axis(name: str, goal: Goal, words: Vocabulary, high: float) -> Axis:
    unit = "% of the value" if goal.margin is None else absolute_unit(goal, words)
    return Axis(f"{name} ({unit})" if unit else name, 0.0, high * drawn_per_unit(goal), percent=goal.margin is None)


def _goal_rule(goal: Goal, words: Vocabulary, vertical: bool) -> Rule:
    return Rule(width_of(goal) * drawn_per_unit(goal), vertical, f"goal {plus_or_minus(goal, words)}", handle="width")


def _is_overall(problem: Problem) -> bool:
    return problem.goal.criterion == "mean" or problem.is_certain


def margin_density_figure(curves: Sequence[Curve], words: Vocabulary = GENERAL, needed: int | None = None) -> Figure:
    """The first curve is the planned one. `needed` is the size that meets the goal, if it is known.

    For an overall chance this is the error itself. For an assurance it is the margin that is reached with the goal's
    probability, which varies over the prior. Either way the shaded area is what the goal promises.
    """
    problem, n = curves[0].problem, curves[0].n
    goal, width, is_overall = problem.goal, width_of(problem.goal), _is_overall(problem)
    sketches = [margin_sketch(curve.problem, curve.n, needed) for curve in (curves[:1] if is_overall else curves)]
    usual = sketches[0].held if math.isfinite(sketches[0].held) else sketches[0].quantile(0.5)
    ends = [1.9 * usual] if is_overall else [min(1.15 * sketch.quantile(0.97), 4 * usual) for sketch in sketches]
    high = round_end(max([1.25 * width, *filter(math.isfinite, ends)]))
    edges = np.linspace(0, high, _POINTS + 1)
    if is_overall:
        heights = [_error_density(curve, edges) for curve in curves]
        risk = problem.distribution(n).mean
        label = f"{percent(1 - risk)} chance"
    else:
        heights = [_smoothed(np.gradient(sketch.cdf(edges), edges)) for sketch in sketches]
        label = f"{percent(problem.distribution(n).chance(goal.max_risk))} of the prior"
    unit = drawn_per_unit(goal)
    inside = np.append(edges[edges < width], width)
    marks: list[Mark] = [
        Line(edges * unit, height / unit, curve.label, colour)
        for colour, (curve, height) in enumerate(zip(curves, heights, strict=True))
    ]
    marks += [
        Band(inside * unit, 0 * inside, np.interp(inside, edges, heights[0]) / unit, label),
        _goal_rule(goal, words, vertical=True),
    ]
    top = min(max(height.max() for height in heights), 3 * heights[0].max()) / unit
    sure = stated_percent(1 - goal.max_risk)
    name = "How far the estimate is off" if is_overall else f"± reached with a {sure} chance"
    about = f"How far the estimate of {subject(goal, words)} will be from the truth"
    caption = about if is_overall else f"{about} at most, with a {sure} chance, over the values that the prior allows"
    return Figure(
        "Distribution of the margin",
        _axis(name, goal, words, high),
        Axis("Density", 0.0, round_end(1.04 * top) or 1.0),
        tuple(marks),
        f"{caption}. The shaded part meets the goal.",
    )


def _error_density(curve: Curve, edges: Floats) -> Floats:
    """From the chances at a few widths. An error's density is even, which settles its height at zero."""
    coarse = np.linspace(0, edges[-1], 21)
    chances = np.append(0.0, within_chances(curve.problem, curve.n, coarse[1:]))
    middles, heights = (coarse[1:] + coarse[:-1]) / 2, np.maximum(np.diff(chances), 0) / coarse[1]
    return _smoothed(floats(np.interp(edges, middles, heights)))


def _smoothed(heights: Floats) -> Floats:
    """Rounds off the corners that interpolating leaves."""
    kernel = np.hanning(11)
    return floats(np.convolve(np.pad(heights, 5, mode="reflect"), kernel / kernel.sum(), mode="valid"))


def margin_at(item: GoalPlan, n: int) -> float:
    """Exactly, as the answer states it."""
    if n == item.solution.n and n >= _SMOOTH_FROM and not item.design.given:
        return width_of(item.goal)
    return reached(item.problem, n) or math.inf


def margin_effort_figure(plan: Plan, goal_index: int, progress: Progress = no_progress) -> Figure:
    item, words, effort = plan.goals[goal_index], vocabulary(plan.design), EffortAxis.around(plan, goal_index)
    goal, unit = item.goal, drawn_per_unit(item.goal)
    sizes, rows = floats(sorted({*np.geomspace(*effort.size_range, 6).round(), effort.n})), []
    has_band = not (item.problem.is_certain or isinstance(item.problem, SimulatedProblem))
    for done, size in enumerate(sizes):
        progress(done / sizes.size)
        sketch = margin_sketch(item.problem, int(size), item.solution.n)
        rows.append((sketch.held, *(sketch.quantile(level) if has_band else math.nan for level in (0.05, 0.95))))
    planned = int(np.searchsorted(sizes, effort.n))
    margins = floats(rows).T * unit
    at_plan = margins[0, planned]
    fine = effort.evenly_spaced(80)
    held, low, high = (_between(fine, sizes, row) for row in margins)
    x, sure = effort.at(fine), stated_percent(1 - goal.max_risk)
    label = (
        f"With {with_article(sure)} chance"
        if _is_overall(item.problem)
        else f"{stated_percent(goal.assurance)} assured"
    )
    top = round_end(2.4 * max(width_of(goal) * unit, at_plan if math.isfinite(at_plan) else 0))
    marks: list[Mark] = [Line(x, held, label)]
    if item.if_exact:
        exact = floats([margin_sketch(item.if_exact, int(size), item.n_if_exact).held for size in sizes]) * unit
        marks += [Line(x, _between(fine, sizes, exact), IF_EXACT, NEUTRAL, "dashed")] if exact.min() < top else []
    elif has_band:
        marks.append(Band(x, np.fmin(low, 2 * top), np.fmin(high, 2 * top), "Likely range"))
    rule = effort.rule()
    marks += [Points(floats([rule.value]), floats([at_plan])), _goal_rule(goal, words, vertical=False), rule]
    caption = f"The margin for {subject(goal, words)} against {effort.noun}. Dashed lines mark the goal and the plan."
    note = "" if np.isfinite(held).any() else "No margin is reached with the chance that you ask for."
    y = _axis("Margin ±", goal, words, top / unit)
    return Figure(f"Margin against {effort.noun}", effort.axis(), y, tuple(marks), caption, note)


def _between(fine: Floats, sizes: Floats, margins: Floats) -> Floats:
    """A margin is nearly a power of n. It is not a number where none is reached."""
    known = np.isfinite(margins) & (margins > 0)
    if not known.any():
        return np.full(fine.size, np.nan)
    log_sizes = np.log(sizes[known])
    return floats(np.exp(np.interp(np.log(fine * (1 + 1e-12)), log_sizes, np.log(margins[known]), left=np.nan)))

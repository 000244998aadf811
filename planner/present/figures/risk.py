"""The pictures of a goal's risk: its distribution, and the risk against the size or the true parameter."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from planner.base.arrays import Floats, floats
from planner.base.figure import NEUTRAL, Axis, Band, Figure, Line, Mark, Points, Rule, round_end
from planner.base.formatting import capitalised, number, percent
from planner.base.progress import Progress, no_progress
from planner.goals.goal import Goal
from planner.plan.plan import Plan
from planner.present.figures.comparison import Curve, focus_size
from planner.present.figures.effort import EffortAxis
from planner.present.vocabulary import GENERAL, Vocabulary, heading_word, vocabulary
from planner.present.words.doubt import IF_EXACT
from planner.present.words.goals import measure, method_label, quantile_name, subject
from planner.present.words.obstacles import explain_infinite
from planner.present.words.priors import with_the
from planner.risk.distribution import CertainRisk
from planner.risk.problem import Problem
from planner.solver.solve import LARGEST_SIZE
from planner.targets.hypotheses import Hypothesis

_BINS = 240
_USUAL_REACH = 1.5
_MEAN_COLOUR, _QUANTILE_COLOUR = 3, 6  # in every plot, and under either criterion


def _shown(goal: Goal, risks: Floats) -> Floats:
    return 1 - risks if goal.is_chance else risks


def _limit_word(words: Vocabulary) -> str:
    return "limit" if words.is_technical else "goal"


def _risk_word(goal: Goal, words: Vocabulary) -> str:
    if goal.is_chance:
        return goal.loss_kind.NOUN
    return "risk" if words.is_technical else measure(goal, words)


def _limit_rule(goal: Goal, words: Vocabulary, vertical: bool) -> Rule:
    label = f"{_limit_word(words)} {goal.loss_kind.show(goal.max_risk, 4)}"
    return Rule(goal.loss_kind.shown(goal.max_risk), vertical, label, handle="limit")


def _risk_range(goal: Goal, curves: Sequence[Curve], with_limit: bool) -> tuple[float, float]:
    """Holds the limit and the bulk of each curve, without letting one long tail squeeze the rest."""
    points = floats([curve.risk.sketch_quantiles((0.002, 0.5, 0.8, 0.99)) for curve in curves])
    points = points[np.isfinite(points).all(axis=1) & (points[:, 1] < 1e100)]
    if not points.size:
        return 0.0, 2 * goal.max_risk
    low, high = points[:, 0].min(), np.minimum(points[:, 3], 2 * points[:, 2]).max()
    if with_limit or not high:
        low, high = min(low, goal.max_risk), max(high, goal.max_risk)
    margin = 0.12 * (high - low if high - low > 1e-9 * high else high)
    start, end = (0.0, round_end(1.05 * high)) if low < high / 3 else (low - margin, high + margin)
    return start, min(end, goal.worst_risk)


def density_figure(
    curves: Sequence[Curve],
    cumulative: bool = False,
    words: Vocabulary = GENERAL,
    with_limit: bool = True,
    first_colour: int = 0,
) -> Figure:
    """The first curve is the planned one, and has the chance of meeting the limit shaded."""
    goal = curves[0].problem.goal
    low, high = _risk_range(goal, curves, with_limit)
    edges = np.linspace(low, high, _BINS + 1)
    risks = edges if cumulative else (edges[:-1] + edges[1:]) / 2
    heights = [_heights(curve, edges, cumulative) for curve in curves]
    spread = [height for curve, height in zip(curves, heights, strict=True) if not isinstance(curve.risk, CertainRisk)]
    top = 1.0 if cumulative or not spread else max(_useful_top(height) for height in spread)
    marks: list[Mark] = []
    for colour, (curve, height) in enumerate(zip(curves, heights, strict=True), first_colour):
        if isinstance(curve.risk, CertainRisk) and not cumulative:
            marks.append(Line(_shown(goal, np.full(2, curve.risk.value)), floats([0, top]), curve.label, colour))
        else:
            marks.append(Line(_shown(goal, risks), height, curve.label, colour))
    if with_limit and not isinstance(curves[0].risk, CertainRisk):
        within = np.append(risks[risks < goal.max_risk], goal.max_risk)
        label = f"{percent(curves[0].risk.chance(goal.max_risk))} meet the {_limit_word(words)}"
        marks.append(Band(_shown(goal, within), np.zeros(within.size), np.interp(within, risks, heights[0]), label))
    stem_tops = [np.maximum(heights[0], 0.6 * top)] if with_limit else heights
    marks += _criteria_stems(curves[: len(stem_tops)], risks, stem_tops, words)
    marks += [_limit_rule(goal, words, vertical=True)] if with_limit else []
    is_chance, shown = goal.is_chance, measure(goal, words)
    left, right = sorted(goal.loss_kind.shown(end) for end in (low, high))
    x = Axis(capitalised(shown), left, right, percent=is_chance)
    y_label = f"Chance of {'at least' if is_chance else 'at most'} this" if cumulative else "Density"
    y = Axis(
        y_label if spread or cumulative else "Probability",
        0.0,
        1.08 if top == 1 else round_end(1.04 * top),
        percent=cumulative or not spread,
    )
    caption = f"The distribution of the {shown} under the prior, for {subject(goal, words)}."
    caption += f" The dashed line is the {_limit_word(words)}." if with_limit else ""
    note = (
        capitalised(explain_infinite(curves[0].problem, curves[0].n))
        if math.isinf(curves[0].risk.sketch_quantiles((0.5,))[0])
        else ""
    )
    return Figure(f"Distribution of the {_risk_word(goal, words)}", x, y, tuple(marks), caption, note)


def _mean_name(goal: Goal, words: Vocabulary) -> str:
    return "Bayes risk" if words.is_technical and not goal.is_chance else "Average"


def _criteria_stems(curves: Sequence[Curve], risks: Floats, heights: list[Floats], words: Vocabulary) -> list[Line]:
    """Each curve's mean and quantile, from the axis up to its heights. The legend has the values, in the same order."""
    goal, stems = curves[0].problem.goal, []
    drawn = [
        (curve.problem.sketch([curve.n], (goal.assurance,))[0], height)
        for curve, height in zip(curves, heights, strict=True)
        if not isinstance(curve.risk, CertainRisk)
    ]
    names = {_MEAN_COLOUR: _mean_name(goal, words), _QUANTILE_COLOUR: quantile_name(goal)}
    for column, (colour, name) in enumerate(names.items()):
        tops = [(row[column], np.interp(row[column], risks, height)) for row, height in drawn if row[column] < 1e100]
        label = f"{name} {', '.join(goal.loss_kind.show(risk, 2) for risk, _ in tops)}"
        for place, (risk, top) in enumerate(tops):
            stems.append(Line(_shown(goal, np.full(2, risk)), floats([0, top]), "" if place else label, colour))
    return stems


def _heights(curve: Curve, edges: Floats, cumulative: bool) -> Floats:
    below = curve.risk.sketch_cdf(edges)
    if cumulative:
        return below
    if edges[0] == 0:
        below[0] = 0.0  # a point mass at zero belongs in the first bin
    return floats(np.maximum(np.diff(below), 0) / (edges[1] - edges[0]))


def _useful_top(heights: Floats) -> float:
    """The peak, unless it is a spike that would flatten everything else."""
    return float(min(heights.max(), 1.6 * np.sort(heights)[-8] or math.inf)) or 1.0


def _sizes_to_draw(plan: Plan, goal_index: int, effort: EffortAxis) -> list[int]:
    item = plan.goals[goal_index]
    problem, (low, high) = item.problem, effort.size_range
    steps = 100 if problem.is_closed_form else 22
    if not (problem.is_closed_form or problem.risk.analysis.is_exact):
        steps = 12 if item.goal.is_chance else 5  # each size costs more, and an error is straight on log axes
    sizes = {*effort.evenly_spaced(steps).round().astype(int).tolist(), effort.n}
    sizes |= {edge for run in item.solution.runs[:4] for edge in run if low <= edge <= high}
    if problem.risk.analysis.IS_SAWTOOTH:
        size, corners = max(problem.effective_size(low), 1), list[int]()
        while size <= problem.effective_size(high) and len(corners) < steps:
            size = problem.risk.analysis.tooth(size)[1] + 1
            corners += [problem.study_size(size) - 1, problem.study_size(size)]
        sizes |= set(corners) if len(corners) < steps else set()
    return sorted(size for size in sizes if size <= LARGEST_SIZE)


def size_figure(plan: Plan, goal_index: int, progress: Progress = no_progress) -> Figure:
    item, n = plan.goals[goal_index], focus_size(plan, goal_index)
    goal, words = item.goal, vocabulary(plan.design)
    effort = EffortAxis.around(plan, goal_index, in_observations=words.is_technical)
    sizes, rows = _sizes_to_draw(plan, goal_index, effort), []
    chunk = len(sizes) if item.problem.is_closed_form else 4
    for start in range(0, len(sizes), chunk):
        progress(start / len(sizes))
        rows.append(item.problem.sketch(sizes[start : start + chunk], (0.05, 0.95, goal.assurance)))
    x, rule = effort.at(floats(sizes)), effort.rule()
    mean, lower, upper, quantile = _shown(goal, np.concatenate(rows)).T
    by_mean = goal.criterion == "mean"
    held = mean if by_mean else quantile
    marks: list[Mark] = []
    if np.allclose(lower, upper, rtol=1e-9, atol=0.01 * goal.is_chance):
        marks.append(Line(x, held, capitalised(_risk_word(goal, words))))
    else:
        marks += [
            Band(x, lower, upper, "Central 90%"),
            Line(x, quantile, quantile_name(goal), _QUANTILE_COLOUR, "dashed" if by_mean else "solid"),
        ]
        if np.isfinite(mean).any():
            marks.append(Line(x, mean, _mean_name(goal, words), _MEAN_COLOUR, "solid" if by_mean else "dashed"))
    if item.if_exact:
        exact = _shown(goal, item.if_exact.sketch(sizes, (goal.assurance,)))[:, 0 if by_mean else 1]
        marks.append(Line(x, exact, IF_EXACT, NEUTRAL, "dashed"))
    ceiling = item.problem.ceiling
    if by_mean and ceiling and 0 < ceiling < 0.99:
        marks.append(Line(x[[0, -1]], np.full(2, ceiling), f"Ceiling {percent(ceiling)}", NEUTRAL, "dotted"))
    marks += [
        Points(floats([rule.value]), held[[sizes.index(n)]]),
        _limit_rule(goal, words, vertical=False),
        rule,
    ]
    caption = (
        f"The {measure(goal, words)} against {effort.noun}, for {subject(goal, words)}. "
        f"Dashed lines mark the {_limit_word(words)} and the plan."
    )
    y = _risk_axis(goal, words, held, np.concatenate([lower, upper]))
    title = f"{capitalised(_risk_word(goal, words))} against {effort.noun}"
    return Figure(title, effort.axis(), y, tuple(marks), caption)


def _reach(problem: Problem, middle: float) -> float:
    """The factor to either side that is drawn. A test of a small effect is drawn closely, or its curves would merge."""
    target = problem.risk.target
    nulls = target.boundaries() if isinstance(target, Hypothesis) else ()
    effect = max((abs(math.log(null / middle)) for null in nulls), default=0.0)
    return math.exp(2.5 * effect) if 1e-6 < 2.5 * effect < math.log(_USUAL_REACH) else _USUAL_REACH


def truth_figure(curves: Sequence[Curve], words: Vocabulary = GENERAL) -> Figure:
    """How each size fares if the parameter is not what is expected."""
    goal, law = curves[0].problem.goal, curves[0].problem.law
    middle = max(law.quantile(0.5), 1e-100)
    reach = _reach(curves[0].problem, middle)
    low, high = min(law.quantile(0.01), middle / reach), max(law.quantile(0.99), middle * reach)
    low, high = max(low, middle / 20), min(high, 20 * middle)
    ends = (low, high) if reach < _USUAL_REACH else (round_end(low, upwards=False), round_end(high))
    values = np.linspace(*ends, 90)
    risks = [_shown(goal, curve.problem.risk(values, curve.problem.effective_size(curve.n))) for curve in curves]
    marks: list[Mark] = [
        Line(words.quoted(values, goal.parameter), risk, curve.label, colour)
        for colour, (curve, risk) in enumerate(zip(curves, risks, strict=True))
    ]
    expected = Rule(
        words.quoted(middle, goal.parameter),
        True,
        f"{'assumed' if law.is_fixed else 'expected'} {number(words.quoted(middle, goal.parameter))}",
    )
    name = words.parameter(goal.parameter)
    formula = " (α₁−1)/(α₂−1)" if goal.parameter == "ratio" and words.quotes_exponent else ""
    return Figure(
        f"{capitalised(_risk_word(goal, words))} if {with_the(name)} differs",
        Axis(
            heading_word(f"true {name}{formula}"),
            words.quoted(values[0], goal.parameter),
            words.quoted(values[-1], goal.parameter),
        ),
        _risk_axis(goal, words, risks[0], np.concatenate(risks)),
        (*marks, _limit_rule(goal, words, vertical=False), expected),
        f"The {measure(goal, words)} at each true {name}, for {subject(goal, words)}.",
    )


def _risk_axis(goal: Goal, words: Vocabulary, held: Floats, band: Floats) -> Axis:
    label = capitalised(measure(goal, words)).replace(" of being", "")  # the axis is short
    if goal.is_chance:
        return Axis(label, 0.0, 1.02, percent=True)
    core = np.append(held[(held > 1e-200) & (held < 1e200)], goal.max_risk)
    drawn = np.clip(np.append(band[np.isfinite(band)], core), core.min() / 10, core.max() * 3)
    return Axis(label, round_end(drawn.min(), upwards=False) / 1.1, round_end(drawn.max()) * 1.1, log=True)


def paper_figures(plan: Plan, goal_index: int) -> tuple[Figure, Figure | None]:
    """Goals that differ only in method share a panel for each size. Otherwise each of two goals has a panel."""
    sizes, words = getattr(plan.design, "compare", ()) or (focus_size(plan, goal_index),), vocabulary(plan.design)
    pair = plan.goals[goal_index - goal_index % 2 :][:2]
    if len(pair) == 2 and pair[0].goal.as_target == pair[1].goal.as_target and pair[0].goal.loss == pair[1].goal.loss:
        panels = {
            f"n = {n:,}": [Curve(item.problem, n, method_label(item.goal)) for item in pair] for n in sizes[:2]
        }.items()
    else:
        panels = {
            f"{measure(item.goal, words)}, goal {item.place + 1}": [Curve(item.problem, n, f"n = {n:,}") for n in sizes]
            for item in pair
        }.items()
    first, *second = (
        replace(density_figure(curves, words=words, with_limit=False, first_colour=1), title=f"Density: {name}")
        for name, curves in panels
    )
    return first, next(iter(second), None)

"""The check's results as pictures."""

import math
from dataclasses import replace

import numpy as np

from planner.base.arrays import Floats, floats
from planner.base.figure import NEUTRAL, Axis, Band, Boxes, Figure, Line, Mark, Points, Rule, axis_around
from planner.base.formatting import capitalised, stated_percent
from planner.check.prior_draws import values_at
from planner.check.results import Check, GoalCheck
from planner.check.simulate import Simulated
from planner.goals.goal import Goal
from planner.pilot.inference.index_intervals import METHODS
from planner.plan.plan import Plan
from planner.present.check.tables import mean_index
from planner.present.check.wording import criterion_phrase, label
from planner.present.figures.comparison import Curve
from planner.present.figures.risk import density_figure
from planner.present.vocabulary import Vocabulary, vocabulary
from planner.present.words.goals import measure
from planner.risk.simulated import SimulatedProblem
from planner.study.check_record import ERRORS, STATED, TOGETHER, CheckRecord
from planner.study.check_settings import SWITCHES

_BINS = 24
_PRIOR_RANGE = 0.02, 0.98
_MOST_POINTS, _STUDIES_A_POINT = 16, 400  # draws from that range are pooled into points
# Each departure keeps its colour, whichever others are on.
_COLOURS = {key: colour for colour, key in enumerate(SWITCHES)} | {TOGETHER: 6, STATED: 7}


def _shown(goal: Goal, risks: object) -> Floats:
    return 1 - floats(risks) if goal.is_chance else floats(risks)


def _ranges(goal: Goal, risks: object, errors: object) -> tuple[Floats, Floats]:
    """The ends of 95% Monte Carlo ranges, as they are shown."""
    values, reach = np.minimum(floats(risks), 1e100), ERRORS * np.minimum(floats(errors), 1e100)
    low, high = (_shown(goal, np.clip(values + side * reach, 0, goal.worst_risk)) for side in (-1, 1))
    return low, high


def _whiskers(at: Floats, low: Floats, high: Floats) -> tuple[Floats, Floats]:
    """One broken line for them all."""
    return np.repeat(at, 3), np.column_stack([low, high, np.full(at.size, np.nan)]).ravel()


def _risk_axis(goal: Goal, name: str, *shown: Floats, log: bool = False) -> Axis:
    axis = axis_around(capitalised(name), *shown, log=log)
    return (
        replace(axis, low=max(axis.low, -0.005), high=min(axis.high, 1.005), percent=True) if goal.is_chance else axis
    )


def _goal_rule(goal: Goal, vertical: bool, words: Vocabulary) -> Rule:
    name, reading = "limit" if words.is_technical else "goal", goal.loss_kind
    return Rule(reading.shown(goal.max_risk), vertical, f"{name} {reading.show(goal.max_risk, 4)}")


def _empty(title: str, note: str = "") -> Figure:
    blank = Axis("", 0.0, 1.0, named_ticks=((0.0, ""),))
    return Figure(title, blank, blank, (), note, note)


def results_figure(plan: Plan, record: CheckRecord, goal_index: int) -> Figure:
    """A row for each set of conditions."""
    item, goal, words = record.goals[goal_index], plan.goals[goal_index].goal, vocabulary(plan.design)
    title = "By the formulas, and simulated with 95% ranges"
    results = [result for result in (item.stated, *item.departures) if result.risk is not None]
    if not results:
        return _empty(title, "Nothing was simulated.")
    marks: list[Mark] = [Points(_shown(goal, [item.planned]), floats([0]), colour=NEUTRAL)]
    drawn, names = [_shown(goal, [item.planned, goal.max_risk])], ["By the formulas"]
    for row, result in enumerate(results, 1):
        ends, colour = np.hstack(_ranges(goal, result.risk, result.se)), _COLOURS[result.name]
        marks += [
            Line(ends, np.full(2, -row), colour=colour),
            Points(_shown(goal, [result.risk]), floats([-row]), colour=colour),
        ]
        drawn.append(ends[ends < 1e99])
        names.append(label(result.name, record.settings, words))
    y = Axis("", 0.4 - len(names), 0.9, named_ticks=tuple((-float(row), name) for row, name in enumerate(names)))
    caption = (
        f"{capitalised(criterion_phrase(goal, words))} at n = {item.n:,}, by the formulas and in simulation, "
        "with 95% Monte Carlo ranges."
    )
    x = _risk_axis(goal, measure(goal, words), *drawn)
    return Figure(title, x, y, (*marks, _goal_rule(goal, True, words)), caption)


def has_stated_figure(check: Check, goal_index: int) -> bool:
    """With no range of true values to draw against, there would be only two points."""
    item = check.goals[goal_index]
    is_histogram = vocabulary(check.plan.design).is_technical and item.is_exact
    return is_histogram or not (item.problem.law.is_fixed or isinstance(item.problem, SimulatedProblem))


def stated_figure(check: Check, goal_index: int) -> Figure:
    """The histogram needs each draw's risk to be sharp, which only the exact model's millions of studies make it."""
    item, words = check.goals[goal_index], vocabulary(check.plan.design)
    if item.simulated is None or not has_stated_figure(check, goal_index):
        return _empty("Simulated studies", "Nothing was simulated." if check.is_finished else "")
    if words.is_technical and item.is_exact:
        return _histogram(item, item.simulated)
    return _against_the_truth(item, item.simulated, words)


def _histogram(item: GoalCheck, simulated: Simulated) -> Figure:
    goal, is_certain = item.goal, item.problem.is_certain
    exact = density_figure([Curve(item.problem, item.n, "Exact")])
    risks, x = _shown(goal, simulated.risks), exact.x
    if is_certain:  # the exact risk is one value, and the picture has to hold the noise around it
        x = replace(axis_around(x.label, risks, _shown(goal, [item.planned_mean])), percent=x.percent)
    edges = np.linspace(x.low, x.high, _BINS + 1)
    heights = np.histogram(risks, edges, weights=simulated.draws.weights)[0] / (edges[1] - edges[0])
    top = max(float(heights.max()), 0.0 if is_certain else exact.y.high / 1.08) or 1.0
    curve = next(mark for mark in exact.marks if isinstance(mark, Line))
    if is_certain:
        curve = Line(_shown(goal, [item.planned_mean] * 2), floats([0, 1.08 * top]), "Exact")
    marks: tuple[Mark, ...] = (
        Boxes(edges[:-1], edges[1:], np.zeros(_BINS), floats(heights), "Simulated", 0),
        replace(curve, colour=1),
        *(replace(mark, handle="") for mark in exact.marks if isinstance(mark, Rule)),
    )
    caption = f"The simulated {measure(goal)} at draws from the prior, with n = {item.n:,}, over its exact density."
    return Figure("Simulated risk over the exact density", x, Axis("Density", 0.0, 1.08 * top), marks, caption)


def _against_the_truth(item: GoalCheck, simulated: Simulated, words: Vocabulary) -> Figure:
    goal, problem, draws = item.goal, item.problem, simulated.draws
    points = min(max(simulated.studies_each * draws.levels.size // _STUDIES_A_POINT, 3), _MOST_POINTS)
    pair_of = np.digitize(draws.levels[::2], np.linspace(*_PRIOR_RANGE, points + 1))
    pools = [np.repeat(pair_of == pool, 2) for pool in np.unique(pair_of) if 0 < pool <= points]
    at = words.quoted(
        floats([np.average(draws.values[pool], weights=draws.weights[pool]) for pool in pools]), goal.parameter
    )
    risks, errors = floats([draws.within(pool).mean(simulated.risks[pool]) for pool in pools]).T
    low, high = values_at(problem.law, floats(_PRIOR_RANGE)).tolist()
    values = np.linspace(low, high, 60)
    planned, ends = _shown(goal, problem.risk(values, problem.effective_size(item.n))), _ranges(goal, risks, errors)
    marks = (
        Line(words.quoted(values, goal.parameter), planned, "By the formulas", 1),
        Line(*_whiskers(at, *ends), colour=0),
        Points(at, _shown(goal, risks), "Simulated", 0),
        _goal_rule(goal, False, words),
    )
    x = axis_around(
        f"True {words.parameter(goal.parameter)}, over the prior's range", words.quoted(values, goal.parameter)
    )
    y = _risk_axis(
        goal, measure(goal, words), planned, *(end[end < 1e99] for end in ends), _shown(goal, [goal.max_risk])
    )
    caption = f"The {measure(goal, words)} at n = {item.n:,} against the true value, by the formulas and in simulation."
    return Figure(f"Simulated studies of n = {item.n:,}, with 95% ranges", x, y, marks, caption)


def departure_figure(check: Check, goal_index: int) -> Figure:
    item, words = check.goals[goal_index], vocabulary(check.plan.design)
    goal, title = item.goal, "Against the sample size, with 95% ranges"
    curves = [(effect, dict(effect.points)) for effect in item.effects[1:]]
    curves = [(effect, points | {item.n: effect.criterion}) for effect, points in curves if effect.criterion]
    if not curves:
        return _empty(title, "" if item.effects[1:] else "Tick what may go wrong, to see what it does.")
    tried = [size for _, points in curves for size in points]
    needed = [effect.restored.n for effect in item.effects if effect.restored and effect.restored.n]
    # Far enough to see a curve level off, but not so far that the crossings are squeezed.
    x = Axis("Sample size n", min(tried) / 1.15, min(max(tried), max(100 * item.n, 2 * max(needed, default=0))), True)
    x = replace(x, high=1.15 * max(x.high, 1.5 * x.low))
    grid = np.unique(np.geomspace(min(tried), min(x.high, 1e9), 12).round().astype(int)).tolist()
    planned = item.problem.sketch(grid, (goal.assurance,))[:, int(goal.criterion == "quantile")]
    marks: list[Mark] = [Line(floats(grid), _shown(goal, planned), "By the formulas", NEUTRAL, "dotted")]
    drawn = [floats([goal.max_risk, item.planned_criterion]), *([planned] if goal.is_chance else [])]
    for effect, points in curves:
        colour, sizes = _COLOURS[effect.name], floats(sorted(points))
        risks, errors = floats([points[size] for size in sorted(points)]).T
        marks += [
            Band(sizes, *_ranges(goal, risks, errors), colour=colour),
            Line(sizes, _shown(goal, risks), label(effect.name, check.settings, words), colour),
            Points(sizes, _shown(goal, risks), colour=colour),
        ]
        in_view = (sizes <= x.high) & np.isfinite(risks + errors)
        risks, reach = risks[in_view], ERRORS * errors[in_view]
        drawn += [risks + reach, np.maximum(risks - reach, risks / 2)]
    y = _risk_axis(goal, measure(goal, words), _shown(goal, np.hstack(drawn)), log=not goal.is_chance)
    caption = f"{capitalised(criterion_phrase(goal, words))} against the sample size, under each departure."
    return Figure(title, x, y, (*marks, _goal_rule(goal, False, words)), caption)


def interval_figure(check: Check) -> Figure:
    title, comparison = "Coverage against length, with 95% ranges", check.intervals
    if comparison is None:
        return _empty(title)
    marks: list[Mark] = []
    lengths, ends = [], [floats([comparison.confidence])]
    for colour, row in enumerate(comparison.methods):
        lengths.append(mean_index(check.plan) * row.length.value)
        ends.append(floats([row.coverage.plus(-ERRORS), min(row.coverage.plus(ERRORS), 1.0)]))
        if math.isfinite(lengths[-1]):
            marks.append(Line(np.full(2, lengths[-1]), ends[-1], colour=colour))
            marks.append(Points(floats(lengths[-1:]), floats([row.coverage.value]), METHODS[row.method], colour))
    marks.append(Rule(comparison.confidence, False, f"stated {stated_percent(comparison.confidence)}"))
    x = axis_around("Expected length", floats(lengths) * 0.99, floats(lengths) * 1.01)
    caption = "How often each interval holds the true index, against its expected length."
    return Figure(title, x, replace(axis_around("True coverage", *ends), percent=True), tuple(marks), caption)

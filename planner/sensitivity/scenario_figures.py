"""One goal under several scenarios: its risk against n, and its risk's distribution."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from planner.base.arrays import floats
from planner.base.figure import LIGHT_COLOURS, Axis, Figure, Line, Mark, Points, Rule, axis_around
from planner.base.formatting import capitalised, listing
from planner.base.progress import Progress, no_progress
from planner.plan.plan import GoalPlan
from planner.present.figures.comparison import Curve, focus_size
from planner.present.figures.risk import density_figure
from planner.present.words.goals import criterion_name, measure, subject
from planner.sensitivity.comparison import SolvedScenario
from planner.solver.solve import LARGEST_SIZE

MOST_DRAWN = len(LIGHT_COLOURS)


@dataclass(frozen=True, eq=False)
class ScenarioFigures:
    against_n: Figure
    distributions: Figure
    left_out: str  # a sentence on the scenarios that are not drawn, if any


def scenario_figures(
    entries: Sequence[SolvedScenario], goal_index: int, progress: Progress = no_progress
) -> ScenarioFigures:
    """The pictures for the present study's goal at `place`, and the goal of each scenario that has the same units."""
    matches = [(entry.name, _counterpart(entry, entries[0].plan.goals[goal_index], goal_index)) for entry in entries]
    comparable = [(name, item) for name, item in matches if item is not None]
    drawn, n = comparable[:MOST_DRAWN], focus_size(entries[0].plan, goal_index)
    unlike = [f"“{name}”" for name, item in matches if item is None]
    notes = [f"Not drawn, for want of a goal with the same target and loss: {listing(unlike)}."] if unlike else []
    notes += [f"Only the first {MOST_DRAWN} are drawn."] if len(comparable) > MOST_DRAWN else []
    return ScenarioFigures(_against_n(drawn, n, progress), _distributions(drawn, n), " ".join(notes))


def _counterpart(entry: SolvedScenario, wanted: GoalPlan, place: int) -> GoalPlan | None:
    goals, kind = entry.plan.goals, (wanted.goal.target, wanted.goal.loss)
    alike = [item for item in (*goals[place : place + 1], *goals) if (item.goal.target, item.goal.loss) == kind]
    return next((item for item in alike if item.goal == wanted.goal), alike[0] if alike else None)


def _measure(drawn: Sequence[tuple[str, GoalPlan]]) -> str:
    measures = {measure(item.goal) for _, item in drawn}
    return capitalised(measures.pop()) if len(measures) == 1 else "Chance of reaching its own precision"


def _distributions(drawn: Sequence[tuple[str, GoalPlan]], n: int) -> Figure:
    figure = density_figure([Curve(item.problem, n, name) for name, item in drawn])
    marks = tuple(replace(mark, handle="") if isinstance(mark, Rule) else mark for mark in figure.marks)
    caption = f"{figure.caption} Every scenario is drawn at n = {n:,}; limit and shading are the present study's."
    x = replace(figure.x, label=_measure(drawn))
    return replace(figure, title=f"{figure.title} at n = {n:,}", x=x, marks=marks, caption=caption)


def _against_n(drawn: Sequence[tuple[str, GoalPlan]], n: int, progress: Progress) -> Figure:
    goal, needed = drawn[0][1].goal, [item.solution.n or n for _, item in drawn]
    high = min(3 * max(n, *needed), LARGEST_SIZE)
    low = max(min(n, *needed) // 4, 1)
    marks: list[Mark] = []
    heights = [floats([item.goal.max_risk for _, item in drawn])]
    for colour, ((name, item), own) in enumerate(zip(drawn, needed, strict=True)):
        progress(colour / len(drawn))
        steps = np.geomspace(low, high, 80 if item.problem.is_closed_form else 16)
        sizes = sorted({*steps.round().astype(int).tolist(), own})
        risks = item.problem.sketch(sizes, (item.goal.assurance,))[:, int(item.goal.criterion == "quantile")]
        shown = 1 - risks if goal.is_chance else risks
        marks.append(Line(floats(sizes), shown, name, colour))
        if item.solution.n:
            marks.append(Points(floats([own]), shown[[sizes.index(own)]], colour=colour))
        heights.append(np.clip(risks, goal.max_risk / 100, goal.max_risk * 100))
    marks.append(Rule(goal.loss_kind.shown(goal.max_risk), False, f"limit {goal.loss_kind.show(goal.max_risk, 4)}"))
    criteria = {criterion_name(item.goal) for _, item in drawn}
    summary = criteria.pop().lower() if len(criteria) == 1 else "each by its own criterion"
    if goal.is_chance:
        y = Axis(_measure(drawn), 0.0, 1.02, percent=True)
    else:
        y = axis_around(_measure(drawn), *heights, log=True)
    name = goal.loss_kind.NOUN.capitalize()
    caption = (
        f"{_measure(drawn)} ({summary}) against the sample size, for {subject(goal)}. Dots mark the size that each "
        "scenario needs for this goal, and the dashed line the present study's limit."
    )
    return Figure(f"{name} against n ({summary})", Axis("Observations n", low, high, True), y, tuple(marks), caption)

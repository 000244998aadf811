"""Which risk distributions stand side by side for a goal, and the table of their summaries."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from planner.base.errors import InputError
from planner.base.formatting import capitalised
from planner.base.progress import Progress, no_progress
from planner.base.tabular import Cell, Percent, ResultTable
from planner.goals.goal import Goal
from planner.goals.questions import revised
from planner.plan.plan import Plan
from planner.present.vocabulary import GENERAL, Vocabulary, vocabulary
from planner.present.words.goals import criterion_name, measure, method_label, methods_offered, quantile_name, subject
from planner.risk.distribution import RiskDistribution
from planner.risk.problem import Problem
from planner.solver.solve import LARGEST_SIZE
from planner.study.design import Design
from planner.study.surveyed import last_wave


@dataclass(frozen=True)
class Curve:
    problem: Problem
    n: int
    label: str

    @property
    def risk(self) -> RiskDistribution:
        return self.problem.distribution(self.n)


def focus_size(plan: Plan, goal_index: int) -> int:
    """The size to draw: the study's, or the goal's own, or failing both the pilot's or a typical one."""
    item = plan.goals[goal_index]
    fallback = LARGEST_SIZE if item.solution.status == "beyond-limit" else last_wave(plan.design) or 100
    return plan.size or item.solution.n or fallback


def size_curves(plan: Plan, goal_index: int, sizes: Sequence[int] = ()) -> list[Curve]:
    """The planned size first, then `sizes`, or half and twice the planned one."""
    problem, n = plan.goals[goal_index].problem, focus_size(plan, goal_index)
    least = problem.study_size(problem.least_size)
    others = sizes or [size for size in (n // 2, 2 * n) if least <= size <= LARGEST_SIZE]
    return [Curve(problem, size, f"n = {size:,}") for size in dict.fromkeys([n, *others])]


def other_methods(design: Design, goal: Goal) -> list[Problem]:
    """The same goal by each other method that it allows."""
    found = []
    for method in methods_offered(goal, design.population):
        with suppress(InputError):
            found += [design.problem(revised(goal, method=method))] if method != goal.method else []
    return found


def method_curves(plan: Plan, goal_index: int) -> list[Curve]:
    """The goal's own method first, then the others, all at the planned size."""
    own, n = plan.goals[goal_index].problem, focus_size(plan, goal_index)
    labels = methods_offered(own.goal, plan.design.population)
    return [Curve(item, n, labels[item.goal.method]) for item in (own, *other_methods(plan.design, own.goal))]


def summaries(problem: Problem, n: int) -> dict[str, float]:
    """The risk's summaries, in the loss's own units."""
    risk, goal = problem.distribution(n), problem.goal
    return {
        "mean": risk.mean,
        "median": risk.median,
        "mode": risk.mode,
        "quantile": risk.quantile(goal.assurance),
        "chance": risk.chance(goal.max_risk),
    }


def summary_table(
    curves: Sequence[Curve], progress: Progress = no_progress, words: Vocabulary = GENERAL
) -> ResultTable:
    goal = curves[0].problem.goal
    reading, by_method = goal.loss_kind, any(curve.problem is not curves[0].problem for curve in curves)
    rows = []
    for place, curve in enumerate(sorted(curves, key=lambda curve: curve.n)):
        progress(place / len(curves))
        found = summaries(curve.problem, curve.n)
        risks = [found[key] for key in ("mean", "median", "mode", "quantile")]
        cells: list[Cell] = [Percent(1 - risk) if reading.IS_CHANCE else risk for risk in risks]
        root: list[Cell] = [math.sqrt(found[goal.criterion])] if reading.ROOT else []
        method: list[Cell] = [curve.label] if by_method else []
        rows.append((*method, curve.n, *cells, *root, Percent(found["chance"])))
    columns = (
        *(("Method",) if by_method else ()),
        *("n", "Mean", "Median", "Mode", quantile_name(goal)),
        *((f"Root of {criterion_name(goal).lower()}",) if reading.ROOT else ()),
        "Chance met",
    )
    return ResultTable(capitalised(measure(goal, words)), columns, tuple(rows))


def goals_table(plan: Plan) -> ResultTable:
    rows: list[tuple[Cell, ...]] = []
    words = vocabulary(plan.design)
    for place, item in enumerate(plan.goals, 1):
        goal, solution = item.goal, item.solution
        limit = f"{measure(goal, words)} {'≥' if goal.is_chance else '≤'} {goal.loss_kind.show(goal.max_risk, 6)}"
        needs = solution.n or ("over a billion" if solution.status == "beyond-limit" else solution.status)
        about = capitalised(subject(goal, words))
        if any(subject(other) == subject(goal) and other.method != goal.method for other in plan.design.goals):
            about += f" ({method_label(goal)})"
        rows.append((place, about, f"{criterion_name(goal)}: {limit}", needs, solution.stable_n))
    columns = "Goal", "About", "Limit" if words.is_technical else "Asks for", "Smallest n", "Every n works from"
    width = 5 if any(item.solution.stable_n != item.solution.n for item in plan.goals) else 4
    return ResultTable("Goals", columns[:width], tuple(row[:width] for row in rows))

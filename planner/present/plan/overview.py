"""Everything that the Plan tab shows, worked out in one go so that it can leave the GUI thread."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from planner.base.figure import Figure
from planner.base.formatting import capitalised
from planner.base.progress import Progress, no_progress, stage
from planner.base.tabular import Cell, ResultTable
from planner.plan.margin_sketch import margin_sketch
from planner.plan.plan import Plan, make_plan
from planner.plan.precision import WIDEST_PLUS_OR_MINUS
from planner.plan.recruiting import collection_at
from planner.present.figures.blend import blend_table
from planner.present.figures.change import change_figure
from planner.present.figures.comparison import (
    Curve,
    goals_table,
    method_curves,
    other_methods,
    size_curves,
    summary_table,
)
from planner.present.figures.effort import effort_name, effort_of, natural_effort
from planner.present.figures.margin import margin_at, margin_density_figure, margin_effort_figure
from planner.present.figures.risk import density_figure, paper_figures, size_figure, truth_figure
from planner.present.plan.answer import Answer, answer
from planner.present.plan.layers import layers_table
from planner.present.plan.offers import offered_ways
from planner.present.plan.ways import WAYS
from planner.present.vocabulary import vocabulary
from planner.present.words.collection import collection_table, strata_table
from planner.present.words.goals import measure, plus_or_minus
from planner.present.words.priors import implications, with_the
from planner.present.words.requirement import briefly, reached_width
from planner.present.words.rivals import rival_figure
from planner.risk.simulated import SimulatedProblem
from planner.solver.solve import is_above_ceiling
from planner.study.study import Study
from planner.targets.change import Change

AS_PRINTED = "paper"


@dataclass(frozen=True)
class View:
    """What the user has chosen to look at."""

    goal: int = 0
    by_method: bool = False
    cumulative: bool = False
    picture: str = ""  # a key of `pictures_on_offer`; if it is not on offer, the first is shown


@dataclass(frozen=True, eq=False)
class Overview:
    plan: Plan
    answer: Answer
    distribution: Figure
    against_n: Figure | None
    tables: Mapping[str, ResultTable]  # by the name of their tab, the most telling first


def pictures_on_offer(study: Study, goal_index: int) -> dict[str, str]:
    """What the left plot can show of a goal, the most telling first."""
    goal, words = study.goals[goal_index], vocabulary(study)
    problem = study.problem(goal)
    name = "power" if goal.is_test else "chance" if goal.is_chance else "risk" if words.is_technical else ""
    offered = {
        "laws": not goal.TARGET.ASSUMES_THE_LAW and "The two laws",
        "change": isinstance(goal.as_target, Change) and "The power",
        "margin": goal.has_margin and "The margin",
        "density": not problem.is_certain and f"The {name or measure(goal, words)}'s density",
        "truth": problem.degree != 0
        and not isinstance(problem, SimulatedProblem)
        and f"If {with_the(words.parameter(goal.parameter))} differs",
        AS_PRINTED: (study.teaching or (words.is_technical and not problem.is_certain)) and "As in the paper",
    }
    return {key: label for key, label in offered.items() if label} or {"density": f"The {name or 'error'}"}


def picture_shown(study: Study, view: View) -> str:
    if study.teaching:
        return AS_PRINTED
    offered = pictures_on_offer(study, view.goal)
    return view.picture if view.picture in offered and view.picture != AS_PRINTED else next(iter(offered))


def is_instant(study: Study, view: View) -> bool:
    """Whether the overview takes a few milliseconds, less than handing it to a thread would."""
    if len(study.goals) > 10 or any(len(study.priors.of(name).law.parts) > 1 for name in study.parameters):
        return False
    if study.pilot or (study.recruitment and study.recruitment.strata) or study.risks_rest_on_recruitment:
        return False
    others = other_methods(study, study.goals[view.goal]) if view.by_method else []
    return all(problem.is_instant for problem in (*map(study.problem, study.goals), *others))


def main_figure(plan: Plan, goal_index: int) -> Figure:
    """The one picture for someone who will see no other."""
    is_margin = plan.goals[goal_index].goal.has_margin
    return _margin_or_chance(plan, goal_index, no_progress) if is_margin else size_figure(plan, goal_index)


def _margin_or_chance(plan: Plan, goal_index: int, progress: Progress) -> Figure:
    """Where the prior caps the chance, no margin is reached, and it is the cap that must be seen."""
    if is_above_ceiling(plan.goals[goal_index].problem):
        return size_figure(plan, goal_index, progress)
    return margin_effort_figure(plan, goal_index, progress)


def make_overview(study: Study, view: View, progress: Progress = no_progress) -> Overview:
    plan, place, words = make_plan(study, stage(progress, 0, 0.4)), view.goal, vocabulary(study)
    item, picture, said = plan.goals[place], picture_shown(study, view), answer(plan, place)
    to_come = ResultTable(WAYS, (), ()) if len(offered_ways(plan, place)) > 1 else None  # each takes a plan of its own
    layers = layers_table(plan)
    tables = {"Layers": layers, WAYS: to_come, "Strata": strata_table(plan)}
    tables["Updates"] = _looks(study)
    curves = method_curves(plan, place) if view.by_method else size_curves(plan, place, study.compare)
    left, right = _figures(plan, view, picture, curves, stage(progress, 0.5, 0.8))
    if picture == AS_PRINTED and study.compare:
        curves = [curve for curve in size_curves(plan, place, study.compare) if curve.n in study.compare]
    tables["Blend"] = blend_table(plan, place)
    if picture != "margin" and (words.is_technical or item.goal.has_margin) and not item.problem.is_certain:
        tables["Summary"] = summary_table(curves, stage(progress, 0.8, 1), words)
    else:
        tables["Methods" if view.by_method else "Sizes"] = sizes_table(plan, place, curves)
    return Overview(plan, said, left, right, _with_usual_tables(plan, place, tables))


def _looks(study: Study) -> ResultTable | None:
    if not study.looks:
        return None
    from planner.present.pilot.updates import looks_table  # not needed to start

    return looks_table(study)


def _figures(
    plan: Plan, view: View, picture: str, curves: Sequence[Curve], progress: Progress
) -> tuple[Figure, Figure | None]:
    if picture == AS_PRINTED:
        return paper_figures(plan, view.goal)
    right = _margin_or_chance if picture == "margin" else size_figure
    return goal_picture(plan, view, picture, curves), right(plan, view.goal, progress)


def goal_picture(plan: Plan, view: View, picture: str, curves: Sequence[Curve]) -> Figure:
    """`picture` is one of those on offer."""
    item, words = plan.goals[view.goal], vocabulary(plan.design)
    if picture == "margin":
        return margin_density_figure(curves, words, item.solution.n)
    if picture == "truth":
        return truth_figure(curves, words)
    laws = rival_figure(item.problem, plan.size, words) if picture == "laws" else None
    return laws or change_figure(curves, words) or density_figure(curves, view.cumulative, words)


def _with_usual_tables(plan: Plan, goal_index: int, tables: Mapping[str, ResultTable | None]) -> dict[str, ResultTable]:
    design, parameter = plan.design, plan.goals[goal_index].goal.parameter
    prior, collection = design.priors.of(parameter), collection_table(plan)
    # Beside an estimate from data, the prior's quantiles would be a second interval.
    implied = (
        None
        if prior.law.is_fixed or plan.goals[goal_index].today
        else implications(prior, parameter, vocabulary(design))
    )
    usual = {
        "Goals": goals_table(plan) if len(plan.goals) > 1 and not tables["Layers"] else None,
        "Collection": collection if collection and len(collection.rows) > 1 else None,
        "Prior": implied if implied and len(implied.rows) > 1 else None,
    }
    return {name: table for name, table in {**tables, **usual}.items() if table is not None}


def sizes_table(plan: Plan, goal_index: int, curves: Sequence[Curve]) -> ResultTable:
    """What each size or method takes and gives."""
    item, words, key = plan.goals[goal_index], vocabulary(plan.design), natural_effort(plan)
    has_margin = item.goal.has_margin and not is_above_ceiling(item.problem)
    by_method = any(curve.problem is not item.problem for curve in curves)
    keys = [*([key] if key != "n" else []), *(["budget"] if plan.collection and plan.collection.how.has_costs else [])]
    rows: list[tuple[Cell, ...]] = []
    for curve in sorted(curves, key=lambda curve: curve.n):
        collection = collection_at(plan.design, curve.n) if keys else None
        efforts = [_effort_cell(effort_of(collection, key), key) for key in keys]
        if not has_margin:
            result = item.goal.loss_kind.show(curve.problem.summary(curve.n))
        else:
            is_planned = curve is curves[0] and plan.size is not None
            width = (
                margin_at(item, curve.n) if is_planned else margin_sketch(curve.problem, curve.n, item.solution.n).held
            )
            result = plus_or_minus(item.goal, words, width, 3 if is_planned else 2)
            if math.isinf(width) or (
                item.goal.tolerance and width >= max(WIDEST_PLUS_OR_MINUS, item.goal.tolerance * 1.01)
            ):
                result = briefly(reached_width(curve.problem, curve.n, words)) or "none"
        rows.append((*([curve.label] if by_method else []), curve.n, *efforts, result))
    outcome = "Margin" if has_margin else capitalised(measure(item.goal, words))
    columns = (*(["Method"] if by_method else []), "n", *(effort_name(plan, key) for key in keys), outcome)
    return ResultTable(f"What each {'method' if by_method else 'size'} gives", columns, tuple(rows))


def _effort_cell(amount: float, key: str) -> Cell:
    if not math.isfinite(amount):
        return None
    return float(f"{amount:.3g}") if key == "years" else round(amount) if 100 <= amount < 1e15 else amount

"""The check's results as tables."""

import math
from collections.abc import Sequence

from planner.base.formatting import capitalised
from planner.base.tabular import Cell, Percent, ResultTable
from planner.check.results import Check
from planner.goals.goal import Goal
from planner.pilot.inference.index_intervals import METHODS
from planner.plan.plan import Plan
from planner.present.check.wording import criterion_phrase, label, size_range
from planner.present.vocabulary import vocabulary
from planner.study.check_record import ERRORS, CheckRecord, Result


def _risk(goal: Goal, risk: float) -> Cell:
    return Percent(1 - risk) if goal.is_chance else risk


def _error(se: float, is_chance: bool) -> Cell:
    """The half-width of a 95% range. Further digits would be noise."""
    reach = float(f"{ERRORS * se:.2g}")
    return Percent(reach) if is_chance and math.isfinite(reach) else reach


def _share(share: float | None) -> Cell:
    return None if share is None else Percent(round(share, 3) + 0.0)


def _restoring(result: Result) -> tuple[Cell, Cell]:
    restored = result.restored
    if restored is None:
        return None if result.largest_n is None else "not simulated", None
    if restored.n is None:
        return "none: bias" if restored.status == "bias" else f"over {restored.largest_tried:,}", None
    return restored.n, size_range(restored)


def results_table(plan: Plan, record: CheckRecord, places: Sequence[int]) -> ResultTable:
    """Columns that no row fills are left out."""
    words, rows = vocabulary(plan.design), list[tuple[Cell, ...]]()
    for place in places:
        item, goal = record.goals[place], plan.goals[place].goal
        number = str(place + 1) if len(places) > 1 else None
        rows.append((number, "By the formulas", _risk(goal, item.planned), *(None,) * 5))
        for result in (item.stated, *item.departures):
            risk = (
                (None, None) if result.risk is None else (_risk(goal, result.risk), _error(result.se, goal.is_chance))
            )
            shares = _share(result.index_bias), _share(result.coverage)
            rows.append((number, label(result.name, record.settings, words), *risk, *_restoring(result), *shares))
    bias = "Index bias" if words.quotes_exponent or words.index == "Pareto index" else f"Bias of {words.index}"
    columns = ("Goal", "Conditions", "Result", "± (95%)", "n needed", "95% range", bias, "Coverage")
    kept = [column for column in range(len(columns)) if any(row[column] is not None for row in rows)]
    title = "Each goal by the formulas and in simulation"
    if len(places) == 1:
        title = f"{capitalised(criterion_phrase(plan.goals[places[0]].goal, words))}, n = {record.goals[places[0]].n:,}"
    return ResultTable(title, tuple(columns[at] for at in kept), tuple(tuple(row[at] for at in kept) for row in rows))


def mean_index(plan: Plan) -> float:
    """What turns an interval's relative length into its expected one. It is 1 if the study has no such prior."""
    prior = plan.design.priors.index
    return prior.law.mean if prior else 1.0


def interval_table(check: Check) -> ResultTable:
    plan, rows = check.plan, list[tuple[Cell, ...]]()
    for row in check.intervals.methods if check.intervals else ():
        length, se = (mean_index(plan) * part for part in row.length)
        coverage = Percent(row.coverage.value), _error(row.coverage.se, True)
        rows.append(
            (METHODS[row.method], length, _error(se, False), *coverage, Percent(row.too_low), Percent(row.too_high))
        )
    columns = ("Interval", "Expected length", "± (95%)", "Coverage", "± (95%)", "Wholly below", "Wholly above")
    return ResultTable(f"Intervals for {vocabulary(plan.design).the_index}", columns, tuple(rows))

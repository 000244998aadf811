"""A goal's answer under each of the pilot's thresholds and models, so that the choice among them is in plain sight."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from planner.base.errors import InputError
from planner.base.progress import Progress, in_stages, no_progress
from planner.base.tabular import Cell, Percent, ResultTable, table_of
from planner.pilot.summary.pilot_summary import ThresholdFit
from planner.plan.expected import expected
from planner.plan.recruiting import collection_at
from planner.plan.today import today
from planner.present.pilot.thresholds import MODELS, fit_word
from planner.present.vocabulary import vocabulary
from planner.solver.solve import solve_goal
from planner.study.design import Design
from planner.study.refitting import D, has_threshold_choices, share_in_use, with_fit

_FEWEST = 25  # values from a threshold up. With fewer, the luck of the largest can look like a tenfold saving


@dataclass(frozen=True, eq=False)
class Thresholds:
    table: ResultTable
    fits: tuple[ThresholdFit, ...]  # one for each row
    current: int | None  # the row that the design uses
    fields: tuple[dict[str, Cell], ...]  # the rows for JSON, under keys that no field's words change

    def applied(self, row: int, design: D) -> D:
        """Raises InputError, with the reason, for a row that cannot serve the design's questions."""
        return with_fit(design, self.fits[row])


def threshold_choices(design: Design, goal_index: int = 0, progress: Progress = no_progress) -> Thresholds | None:
    if design.pilot is None or not has_threshold_choices(design, goal_index):
        return None
    fits, in_use = design.pilot.thresholds, (design.population.scale, design.population.model)
    if design.population.may_bend:  # an exact law of another kind would look like a saving, and be none
        fits = tuple(fit for fit in fits if fit.model == "pareto" and (fit.n >= _FEWEST or fit.threshold == in_use[0]))
    rows = tuple(_answer(design, goal_index, fit) for fit, _ in in_stages(fits, progress))
    current = next((row for row, fit in enumerate(fits) if (fit.threshold, fit.model) == in_use), None)
    return Thresholds(_table(design, goal_index, fits, rows), fits, current, rows)


def _answer(design: Design, goal_index: int, fit: ThresholdFit) -> dict[str, Any]:
    """The plan's figures are None where the fit cannot serve the goal."""
    row: dict[str, Any] = {"scale": fit.threshold, "model": fit.model, "index": fit.index, "p_value": fit.p_value}
    row |= {"events_per_year": fit.events_per_year} | dict.fromkeys(("expected", "n", "years", "invitations"))
    with suppress(InputError):
        is_in_use = (fit.threshold, fit.model) == (design.population.scale, design.population.model)
        moved = design if is_in_use else with_fit(design, fit)
        problem = moved.problem(moved.goals[goal_index])
        now, prior, n = today(moved, moved.goals[goal_index]), expected(problem), solve_goal(problem).n
        value = now.estimate if now else prior and prior.value
        row |= {"events_per_year": moved.population.events_per_year, "expected": value, "n": n}
        if n and (collection := collection_at(moved, n)):
            row |= {"years": collection.years, "invitations": collection.invitations}
        elif math.isclose(fit.share, share_in_use(design)):
            row["invitations"] = n
    return row


def _table(
    design: Design, goal_index: int, fits: Sequence[ThresholdFit], rows: Sequence[dict[str, Any]]
) -> ResultTable:
    target, words, may_bend = design.goals[goal_index].TARGET, vocabulary(design), design.population.may_bend
    is_share = getattr(target, "UNIT", "") == "share"
    values = [Percent(row["expected"]) if is_share and row["expected"] else row["expected"] for row in rows]
    columns: dict[str, list[Cell]] = {
        words.scale_heading: [fit.threshold for fit in fits],
        "Model": [] if may_bend else [MODELS[fit.model] for fit in fits],
        "Values": [fit.n for fit in fits],
        words.index_heading: [fit.index and words.quoted(fit.index) for fit in fits],
        "A year": [row["events_per_year"] for row in rows],
        "Layer cost" if target.IS_A_PRICE else "Estimate": [] if target.IS_THE_INDEX else values,
        "Fit": [] if may_bend and not design.rests_on_the_law else [*map(fit_word, fits)],
        "n": [row["n"] for row in rows],
        "More years" if design.held else "Years": [row["years"] for row in rows],
        "Units to see": [row["invitations"] for row in rows],
    }
    return table_of(f"The answer by {words.scale}{'' if may_bend else ' and model'}", columns, always="n")

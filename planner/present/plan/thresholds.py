"""A goal's answer under each of the pilot's thresholds and models, so that the choice among them is in plain sight."""

import math
from contextlib import suppress
from dataclasses import dataclass

from planner.base.arrays import floats
from planner.base.errors import InputError
from planner.base.figure import Axis, Figure, Rule, axis_around
from planner.base.formatting import capitalised, stated
from planner.base.progress import Progress, no_progress
from planner.base.tabular import Cell, Percent, ResultTable, table_of
from planner.pilot.summary.pilot_summary import ThresholdFit
from planner.plan.expected import expected
from planner.plan.recruiting import collection_at
from planner.plan.today import today
from planner.present.pilot.thresholds import MODELS, fit_word, marks_by_model
from planner.present.vocabulary import Vocabulary, vocabulary
from planner.solver.solve import solve_goal
from planner.study.design import Design
from planner.study.refitting import D, has_pilots_prior, has_threshold_choices, share_in_use, with_fit


@dataclass(frozen=True)
class _Choice:
    fit: ThresholdFit
    verdict: str
    rate: float | None = None
    value: float | None = None
    n: int | None = None
    years: float | None = None
    invitations: float | None = None


@dataclass(frozen=True, eq=False)
class Thresholds:
    table: ResultTable
    figure: Figure
    fits: tuple[ThresholdFit, ...]  # one for each row
    current: int | None  # the row that the design uses
    fields: tuple[dict[str, Cell], ...]  # the rows for JSON, under keys that no field's words change

    def applied(self, row: int, design: D) -> D:
        """Raises InputError, with the reason, for a row that cannot serve the design's questions."""
        return with_fit(design, self.fits[row])


def threshold_choices(design: Design, goal_index: int = 0, progress: Progress = no_progress) -> Thresholds | None:
    if design.pilot is None or not has_threshold_choices(design, goal_index):
        return None
    # Beside a tail that may bend, an exact law of another kind would look like a saving, and be none.
    fits = tuple(fit for fit in design.pilot.thresholds if fit.model == "pareto" or not design.population.may_bend)
    choices, words = [], vocabulary(design)
    for done, fit in enumerate(fits):
        progress(done / len(fits))
        choices.append(_choice(design, goal_index, fit))
    in_use = design.population.scale, design.population.model
    current = next((row for row, fit in enumerate(fits) if (fit.threshold, fit.model) == in_use), None)
    table, figure = _table(design, goal_index, choices, words), _figure(design, choices, words)
    return Thresholds(table, figure, fits, current, tuple(map(_fields, choices)))


def _fields(choice: _Choice) -> dict[str, Cell]:
    of_fit: dict[str, Cell] = {"scale": choice.fit.threshold, "model": choice.fit.model, "index": choice.fit.index}
    of_plan = {"expected": choice.value, "n": choice.n, "years": choice.years, "invitations": choice.invitations}
    return {**of_fit, "p_value": choice.fit.p_value, "events_per_year": choice.rate, **of_plan}


def _choice(design: Design, goal_index: int, fit: ThresholdFit) -> _Choice:
    verdict = fit_word(fit)
    with suppress(InputError):
        is_in_use = (fit.threshold, fit.model) == (design.population.scale, design.population.model)
        moved = design if is_in_use else with_fit(design, fit)
        problem = moved.problem(moved.goals[goal_index])
        now, prior = today(moved, moved.goals[goal_index]), expected(problem)
        value, rate = now.estimate if now else prior and prior.value, moved.population.events_per_year
        n = solve_goal(problem).n
        collection = collection_at(moved, n) if n else None
        efforts = (
            (collection.years, collection.invitations)
            if collection
            else (None, n if math.isclose(fit.share, share_in_use(design)) else None)
        )
        return _Choice(fit, verdict, rate, value, n, *efforts)
    return _Choice(fit, verdict, fit.events_per_year)


def _table(design: Design, goal_index: int, choices: list[_Choice], words: Vocabulary) -> ResultTable:
    goal = design.goals[goal_index]
    is_share = getattr(goal.TARGET, "UNIT", "") == "share"
    values = [Percent(item.value) if is_share and item.value else item.value for item in choices]
    columns: dict[str, list[Cell]] = {
        words.scale_heading: [item.fit.threshold for item in choices],
        "Model": [MODELS[item.fit.model] for item in choices],
        "Values": [item.fit.n for item in choices],
        words.index_heading: [item.fit.index and words.quoted(item.fit.index) for item in choices],
        "A year": [item.rate for item in choices],
        "Layer cost" if goal.TARGET.IS_A_PRICE else "Estimate": [*values] if not goal.TARGET.IS_THE_INDEX else [None],
        "Fit": [item.verdict for item in choices],
        "n": [item.n for item in choices],
        "More years" if design.held else "Years": [item.years for item in choices],
        "Units to see": [item.invitations for item in choices],
    }
    if design.population.may_bend:
        del columns["Model"]
        columns |= {} if design.rests_on_the_law else {"Fit": [None]}
    return table_of(f"The answer by {words.scale}{' and model' * ('Model' in columns)}", columns, always="n")


def _figure(design: Design, choices: list[_Choice], words: Vocabulary) -> Figure:
    keys = {"years": "Years needed", "invitations": "Units to see", "n": f"{capitalised(words.item)}s n"}
    key = next((key for key in keys if any(getattr(item, key) for item in choices)), "n")
    title = f"{keys[key]} by {words.scale}"
    drawn = [item for item in choices if getattr(item, key)]  # a log axis has no place for "none"
    if not drawn:
        return Figure(title, Axis(words.scale, 0, 1), Axis(keys[key], 0, 1), (), note="No threshold gives an answer.")
    y = floats([getattr(item, key) for item in drawn])
    marks = marks_by_model([item.fit for item in drawn], y)
    scale = design.population.scale
    marks += [Rule(scale, True, f"In use: {stated(scale)}")] if scale is not None else []
    across = floats([item.fit.threshold for item in choices])
    is_pilots = design.pilot is not None and has_pilots_prior(design, design.pilot)
    source = "the prior and the rate" if is_pilots else "the study's own prior, and the rate"
    caption = f"What the goal takes, with {source} that the {words.pilot} gives from there up."
    return Figure(
        title,
        axis_around(words.scale_heading, across, log=bool(across.min() > 0)),
        axis_around(keys[key], y, log=True),
        tuple(marks),
        caption,
    )

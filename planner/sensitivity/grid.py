"""Running a sweep."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from planner.base.arrays import Floats, floats
from planner.base.errors import InputError
from planner.base.formatting import listing
from planner.base.progress import Progress, no_progress, stage
from planner.priors.prior import tidy
from planner.sensitivity.outcomes import Outcome, Outcomes, is_closed_form, results_of
from planner.sensitivity.variable import Variable
from planner.sensitivity.variables import variables_by_name
from planner.study.design import Design
from planner.study.sweep import RESULTS, Span, Sweep


@dataclass(frozen=True, eq=False)
class Side:
    """One input of a sweep, and the values that it takes."""

    variable: Variable
    values: tuple[float, ...]
    log: bool


@dataclass(frozen=True, eq=False)
class SweepGrid:
    first: Side
    second: Side | None
    result: str  # its label
    cells: tuple[tuple[Outcome, ...], ...]  # a row for each value of the second input
    present: Outcome  # with nothing varied
    fault: str  # why the first invalid cell is invalid

    @property
    def numbers(self) -> Floats:
        """The cells as an array, with NaN where a cell has no number."""
        return floats([[np.nan if isinstance(cell, str) else cell for cell in row] for row in self.cells])

    @property
    def title(self) -> str:
        inputs = [f"“{side.variable.label}”" for side in (self.first, self.second) if side]
        return f"{self.result} against {listing(inputs)}"


def sides_of(design: Design, sweep: Sweep) -> list[Side]:
    """Raises InputError if the sweep has lapsed."""
    variables = variables_by_name(design)
    for span in sweep.spans:
        if span.input not in variables:
            raise InputError(
                f"This sweep varies “{span.label or span.input}”, which the study no longer has in that form. "
                "Choose the input again, or remove the sweep."
            )
    sides = [_side(variables[span.input], span) for span in sweep.spans]
    if len(sides) > 1 and sides[0].variable.overlaps(sides[1].variable):
        raise InputError("This sweep varies one input twice. Choose another second input.")
    if sweep.result not in results_of(design):
        raise InputError(
            f"This sweep shows “{RESULTS[sweep.result]}”, which the study's recruitment no longer gives. "
            "Show something else, or remove the sweep."
        )
    return sides


def _side(variable: Variable, span: Span) -> Side:
    values = (np.geomspace if span.log else np.linspace)(span.low, span.high, span.steps).tolist()
    return Side(variable, tuple(round(value) if variable.kind.whole else tidy(value) for value in values), span.log)


def run_sweep(design: Design, sweep: Sweep, progress: Progress = no_progress) -> SweepGrid:
    sides = sides_of(design, sweep)
    settings = list(product(*([(side.variable, value) for value in side.values] for side in reversed(sides))))
    found: list[Outcome] = []
    outcomes, is_quick = Outcomes(design, sweep.result), is_closed_form(design)
    for place, setting in enumerate(settings):
        done = place / len(settings)
        progress(done)
        found.append(outcomes.at(setting, no_progress if is_quick else stage(progress, done, done)))
    width = sweep.first.steps
    cells = tuple(tuple(found[start : start + width]) for start in range(0, len(found), width))
    second = sides[1] if sweep.second else None
    return SweepGrid(sides[0], second, results_of(design)[sweep.result], cells, outcomes.at(()), outcomes.fault)

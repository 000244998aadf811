"""Running a sweep."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from planner.base.arrays import Floats, floats
from planner.base.errors import InputError
from planner.base.formatting import listing
from planner.base.inputs import quoted_options
from planner.base.progress import Progress, in_stages, no_progress
from planner.priors.prior import tidy
from planner.sensitivity.outcomes import Outcome, Outcomes, results_of
from planner.sensitivity.variable import Variable
from planner.sensitivity.variables import variables_by_name, variables_of
from planner.study.design import Design
from planner.study.sweep import RESULTS, Span, Sweep

MOST_CELLS = 10**6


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
    if len(sides) > 1 and sides[0].variable.path == sides[1].variable.path:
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
    outcomes = Outcomes(design, sweep.result)
    found = [outcomes.at(setting, share) for setting, share in in_stages(settings, progress)]
    width = sweep.first.steps
    cells = tuple(tuple(found[start : start + width]) for start in range(0, len(found), width))
    second = sides[1] if sweep.second else None
    return SweepGrid(sides[0], second, results_of(design)[sweep.result], cells, outcomes.at(()), outcomes.fault)


def _numbers(name: str, values: Sequence[float]) -> list[float]:
    try:
        numbers: list[float] = floats(values).reshape(len(values)).tolist()
    except (TypeError, ValueError):
        raise InputError("must be a flat list of numbers.", (name,)) from None
    return numbers


def sweep_by_paths(design: Design, inputs: Mapping[str, Sequence[float]], result: str) -> Floats:
    """For a script, which names each input by its place in the study file, and gives values as that holds them."""
    variables = {".".join(map(str, variable.path)): replace(variable, stored=None) for variable in variables_of(design)}
    for name in inputs.keys() - variables.keys():
        raise InputError(f"is not a number that this study uses. It has {listing([*variables])}.", (str(name),))
    if result not in results_of(design):
        raise InputError(f"must be {quoted_options(results_of(design))} for this study.", ("result",))
    axes = [[(variables[name], value) for value in _numbers(name, values)] for name, values in inputs.items()]
    shape = [len(axis) for axis in axes]
    if math.prod(shape) > MOST_CELLS:
        raise InputError(f"A sweep may have at most {MOST_CELLS:,} combinations. Try fewer values.")
    outcomes = Outcomes(design, result)
    found = (outcomes.at(settings) for settings in product(*axes))
    return floats([np.nan if isinstance(cell, str) else cell for cell in found]).reshape(shape)

"""The ranges and the sweep that the tab starts from."""

import math

from planner.present.vocabulary import vocabulary
from planner.priors.prior import tidy
from planner.sensitivity.outcomes import is_closed_form, main_result
from planner.sensitivity.variable import Variable
from planner.sensitivity.variables import is_foreign, variables_of
from planner.study.design import Design
from planner.study.recruitment import recruitment_in_force
from planner.study.sweep import Span, Sweep


def suggested_span(design: Design, variable: Variable, second: bool = False) -> Span:
    """Around the present value, and no wider than half way to a neighbour such as an interval's other end."""
    peers = [
        abs(other.value - variable.value)
        for other in variables_of(design)
        if variable.is_position and other.is_position and other.owner == variable.owner
    ]
    low, high = variable.nudged(-0.5), variable.nudged(0.5)
    gap = min((distance for distance in peers if distance), default=math.inf)
    if high - low > gap > 1e-5 * high:
        half = float(f"{0.4 * gap:.1g}")
        low, high = max(tidy(variable.value - half), low), min(tidy(variable.value + half), high)
    if high <= low * (1 + 1e-5):  # at zero, or too near an end of its range to move
        low, high = (0.99 * high, high) if high else (0, 10 if variable.kind.whole else 0.5)
    steps = ((21, 11) if is_closed_form(design) else (9, 5))[second]
    low, high, steps = _round_grid(low, high, steps, variable.kind.whole)
    return Span.parse({"input": variable.name, "label": variable.label, "low": low, "high": high, "steps": steps})


def _round_grid(low: float, high: float, steps: int, whole: bool) -> tuple[float, float, int]:
    """About so many multiples of a round step, within the range."""
    wanted = (high - low) / (steps - 1)
    power = 10.0 ** math.floor(math.log10(wanted))
    multiples = (1, 2, 5, 10) if whole else (1, 2, 2.5, 5, 10)
    # Of two that are about as near, the longer step keeps the sweep quick.
    step = min((multiple * power for multiple in multiples), key=lambda size: abs(math.log(size / wanted) - 0.1))
    step = max(step, 1) if whole else step
    first, last = math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9)
    return (tidy(first * step), tidy(last * step), last - first + 1) if last > first else (low, high, 2)


def suggested_sweep(design: Design) -> Sweep:
    """Two inputs that move what the headline counts. It solves nothing, as the form asks for it on every edit."""
    variables, how = [item for item in variables_of(design) if not item.is_alias], recruitment_in_force(design)
    by_field = {(item.part[0], item.field[0]): item for item in reversed(variables) if not is_foreign(item, design)}
    problems = [design.problem(goal) for goal in design.goals]
    relevant = {("priors", problem.goal.parameter) for problem in problems if problem.degree != 0}
    of_prior = [item for item in variables if item.part in relevant]
    precision = [
        by_field[place] for key in ("margin", "tolerance", "max_risk") if (place := ("goals", key)) in by_field
    ]
    ranked = [*of_prior[:1], *precision]
    if how and how.invites:
        survey = ("response_rate", "design_effect") if how.states_survey else ("design_effect",)
        ranked[1:1] = [by_field["recruitment", key] for key in survey if ("recruitment", key) in by_field]
    elif vocabulary(design).is_technical:
        ranked[1:1] = of_prior[1:2]
    first, second = [*ranked, *(item for item in variables if item.part[0] == "goals" and item not in ranked)][:2]
    spans = {"first": suggested_span(design, first), "second": suggested_span(design, second, True)}
    return Sweep.parse({**spans, "result": main_result(design)})

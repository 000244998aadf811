"""The form of a sweep. The first edit of the suggested sweep saves it with the study."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from planner.base.errors import InputError
from planner.base.inputs import Choice, Input, Number
from planner.forms.items import Item, Section, Values, choice
from planner.sensitivity.outcomes import results_of
from planner.sensitivity.suggestions import suggested_span, suggested_sweep
from planner.sensitivity.variable import Variable
from planner.sensitivity.variables import is_foreign, variables_by_name
from planner.study.design import Design
from planner.study.study import Study
from planner.study.sweep import RESULTS, Span, Sweep

SIDES = ("first", "second")
_GONE = "(no longer in the study)"
_INPUT_HELP = {
    "first": "The input along the bottom of the plots, with its value in your study.",
    "second": "A second input gives a curve for several of its values, and a heat map.",
}


def sweep_at(study: Study, place: int) -> Sweep:
    return study.sweeps[place] if study.sweeps else suggested_sweep(study)


def sweep_section(study: Study, place: int, variables: Mapping[str, Variable]) -> Section:
    def edited(study: Study, values: Values) -> Study:
        return study.with_value(("sweeps", place), edited_sweep(study, sweep_at(study, place), values))

    sweep = sweep_at(study, place)
    first, second = variables.get(sweep.first.input), variables.get(sweep.second.input) if sweep.second else None
    offered = [
        item for item in dict.fromkeys(variables.values()) if item in (first, second) or not is_foreign(item, study)
    ]
    free = [variable for variable in offered if first is None or variable.path != first.path]
    items = _span_items("first", sweep.first, first, offered) + _span_items("second", sweep.second, second, free)
    options, declared = results_of(study), Sweep.inputs()["result"]
    options.setdefault(sweep.result, f"{RESULTS[sweep.result]} {_GONE}")
    items += choice("result", declared.label, declared.help, options, sweep.result)
    return Section(items, edited, part=f"sweeps.{place}" if study.sweeps else "")  # a suggestion holds nothing stated


def _span_items(side: str, span: Span | None, variable: Variable | None, offered: Iterable[Variable]) -> list[Item]:
    """`variable` is the span's input, if the study still has it."""
    options = {"": "Nothing else"} if side == "second" else {}
    options |= {item.name: f"{item.label} ({item.short(item.value)})" for item in offered}
    chosen = variable.name if variable else span.input if span else ""
    if span and not variable:
        options[chosen] = f"{span.label or span.input} {_GONE}"
    items = [
        Item(f"{side}.input", Choice("Vary" if side == "first" else "And vary", _INPUT_HELP[side], options), chosen)
    ]
    if span and variable:
        kinds = {key: _in_units(Span.inputs()[key], variable) for key in ("low", "high")}
        kinds |= {key: Span.inputs()[key] for key in ("steps", "log")}
        items += [Item(f"{side}.{key}", kind, getattr(span, key)) for key, kind in kinds.items()]
    return items


def _in_units(kind: Input, variable: Variable) -> Input:
    assert isinstance(kind, Number)
    if variable.kind.percent:
        return replace(kind, percent=True, high=1.0, closed=f"{kind.closed}]")
    return replace(kind, whole=variable.kind.whole)


def sweep_name(sweep: Sweep, variables: Mapping[str, Variable]) -> str:
    return " and ".join(variables[span.input].label if span.input in variables else _GONE for span in sweep.spans)


def edited_sweep(design: Design, sweep: Sweep, values: Mapping[str, Any]) -> Sweep:
    """`values` has "result", or keys such as "first.low"; an error names one of those. No input drops the second."""
    for side in SIDES:
        own = {key.partition(".")[2]: value for key, value in values.items() if key.startswith(f"{side}.")}
        span: Span | None = getattr(sweep, side)
        name = own.pop("input", None)
        if name is not None and name != (span.input if span else ""):
            sweep = _with_input(design, sweep, side, name)
        elif span and own:
            try:
                sweep = sweep.changed(**{side: span.changed(**own)})
            except InputError as error:
                raise InputError(error.message, (f"{side}.{error.path[0]}",)) from None
    return sweep.changed(result=values.get("result", sweep.result))


def _with_input(design: Design, sweep: Sweep, side: str, name: str) -> Sweep:
    if not name:
        return sweep.changed(second=None)
    variables = variables_by_name(design)
    if name not in variables:
        raise InputError("is no longer in the study. Choose another.", (f"{side}.input",))
    variable, old = variables[name], getattr(sweep, side)
    # The same input keeps its range, also when it is chosen again after it lapsed.
    if old and (variables[old.input] is variable if old.input in variables else old.label == variable.label):
        return sweep.changed(**{side: old.changed(input=name)})
    other = variables.get(sweep.second.input) if side == "first" and sweep.second else None
    if other is variable:
        return sweep.changed(first=sweep.second, second=sweep.first)
    if other and other.path == variable.path:
        sweep = sweep.changed(second=None)
    return sweep.changed(**{side: suggested_span(design, variable, side == "second")})

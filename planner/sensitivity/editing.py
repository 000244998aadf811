"""Changing a sweep as its form does."""

from collections.abc import Mapping
from typing import Any

from planner.base.errors import InputError
from planner.sensitivity.dials import dials_of
from planner.sensitivity.suggestions import suggested_span
from planner.study.design import Design
from planner.study.sweep import Span, Sweep

SIDES = ("first", "second")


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
    dials = {dial.name: dial for dial in dials_of(design)}
    if not name:
        return sweep.changed(second=None)
    dial, old = dials[name], getattr(sweep, side)
    if side == "first" and sweep.second:
        if sweep.second.input == name:
            return sweep.changed(first=sweep.second, second=sweep.first)
        if sweep.second.input in dials and dials[sweep.second.input].overlaps(dial):
            sweep = sweep.changed(second=None)
    if old and old.input not in dials and old.label == dial.label:  # a lapsed input, chosen again, keeps its range
        return sweep.changed(**{side: old.changed(input=name)})
    return sweep.changed(**{side: suggested_span(design, dial, side == "second")})

"""The ranges and the sweep that the tab starts from."""

import math

from planner.priors.prior import tidy
from planner.sensitivity.dial import Dial
from planner.sensitivity.dials import dials_of
from planner.sensitivity.outcomes import is_closed_form
from planner.study.design import Design
from planner.study.sweep import Span, Sweep


def suggested_span(design: Design, dial: Dial, second: bool = False) -> Span:
    """Around the present value, and no wider than half way to a neighbour such as an interval's other end."""
    peers = [
        abs(other.value - dial.value)
        for other in dials_of(design)
        if dial.is_position and other.is_position and (other.part, other.expert) == (dial.part, dial.expert)
    ]
    low, high = dial.nudged(-0.5), dial.nudged(0.5)
    gap = min((distance for distance in peers if distance), default=math.inf)
    if high - low > gap > 1e-5 * high:
        half = float(f"{0.4 * gap:.1g}")
        low, high = max(tidy(dial.value - half), low), min(tidy(dial.value + half), high)
    if high <= low * (1 + 1e-5):  # at zero, or too near an end of its range to move
        low, high = (0.99 * high, high) if high else (0, 10 if dial.kind.whole else 0.5)
    steps = ((21, 11) if is_closed_form(design) else (9, 5))[second]
    steps = min(steps, round(high - low) + 1) if dial.kind.whole else steps
    return Span.parse({"input": dial.name, "label": dial.label, "low": low, "high": high, "steps": max(steps, 2)})


def suggested_sweep(design: Design) -> Sweep:
    """The first two inputs, which are the prior's unless it is a fixed value."""
    first, second = dials_of(design)[:2]
    return Sweep.parse({"first": suggested_span(design, first), "second": suggested_span(design, second, True)})

"""A figure described once, without Qt: pyqtgraph draws it on screen and Typst in exports."""

import math
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from typing import Literal

import numpy as np

from planner.base.arrays import Floats, Reals, floats
from planner.base.formatting import number

# A mark's `colour` indexes these. They are Okabe and Ito's colour-blind-safe set, lightened for dark backgrounds.
LIGHT_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#8C6D31", "#4D5560")
DARK_COLOURS = ("#56B4E9", "#FF8C42", "#2FD0A2", "#E59BC5", "#F0C24B", "#9AA8FF", "#C9AE7C", "#C3C9D1")
NEUTRAL = -1

Stroke = Literal["solid", "dashed", "dotted"]


@dataclass(frozen=True)
class Axis:
    """The range is always given, because auto-ranging paints every plot twice."""

    label: str
    low: float
    high: float
    log: bool = False
    percent: bool = False
    named_ticks: tuple[tuple[float, str], ...] = ()

    def show(self, value: float, digits: int = 4) -> str:
        return f"{number(100 * value, digits)}%" if self.percent else number(value, digits)

    def place(self, values: Reals) -> Floats:
        """Positions from 0 to 1 along the axis. Drawing in these keeps painters away from extreme numbers."""
        low, high, values = self.low, self.high, floats(values)
        if self.log:
            low, high, values = math.log(low), math.log(high), np.log(np.maximum(values, 1e-300))
        span = high - low or 1.0
        return floats((np.minimum(np.maximum(values, low - 20 * span), high + 20 * span) - low) / span)

    def value_at(self, position: float) -> float:
        if self.log:
            return float(self.low * (self.high / self.low) ** position)
        return self.low + position * (self.high - self.low)

    def ticks(self) -> tuple[tuple[float, str], ...]:
        """Round values to mark: at most about seven, so that labels never overlap."""
        if self.named_ticks:
            return self.named_ticks
        wide_log = self.log and self.high >= 8 * self.low
        values = _log_ticks(self.low, self.high) if wide_log else _linear_ticks(self.low, self.high)
        return tuple((value, self._tick_label(value)) for value in values)

    def _tick_label(self, value: float) -> str:
        for size, suffix in ((1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "k")):
            if size <= abs(value) < 1e15 and self.high >= 1e5:
                return f"{number(value / size, 8)}{suffix}"
        return self.show(value, 8)


def _linear_ticks(low: float, high: float) -> list[float]:
    rough = (high - low) / 6
    if not 1e-300 < rough < math.inf:
        return []
    decade = 10.0 ** math.floor(math.log10(rough))
    step = next(decade * factor for factor in (1, 2, 5, 10, 20) if decade * factor >= rough)
    return [step * count for count in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)]


def _log_ticks(low: float, high: float) -> list[float]:
    span = math.log10(high) - math.log10(low)
    factors = (1, 2, 5) if span <= 2.2 else (1, 3) if span <= 3.2 else (1,)
    stride = math.ceil(span / 6)
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    values = [factor * 10.0**power for power in powers if power % stride == 0 for factor in factors]
    return [value for value in values if low * (1 - 1e-9) <= value <= high * (1 + 1e-9)]


def round_end(value: float, upwards: bool = True) -> float:
    """The next round number. An axis that ends on one holds still under small edits, so the curve is seen to move."""
    if not 1e-300 < value < 1e300:
        return value
    decade = 10.0 ** math.floor(math.log10(value))
    ends = [decade * factor for factor in (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10)]
    return ends[min(bisect_left(ends, value), 10)] if upwards else ends[max(bisect_right(ends, value) - 1, 0)]


def axis_around(label: str, *values: Floats, log: bool = False, from_zero: bool = False) -> Axis:
    """An axis that holds every finite value with a small margin."""
    pooled = np.concatenate([np.ravel(part) for part in values])
    pooled = pooled[np.isfinite(pooled) & ((pooled > 0) | (not log))]
    if not pooled.size:
        return Axis(label, 1.0 if log else 0.0, 10.0, log)
    low, high = float(pooled.min()), float(pooled.max())
    if log:
        factor = max(math.exp(0.04 * (math.log(high) - math.log(low))), 1.02)
        return Axis(label, low / factor, high * factor, log)
    margin = 0.06 * ((high if from_zero else high - low) or abs(high) or 1.0)
    return Axis(label, 0.0 if from_zero else low - margin, high + margin)


@dataclass(frozen=True, eq=False)
class Line:
    """A curve, broken wherever a value is not finite. A mark with a label appears in the legend."""

    x: Floats
    y: Floats
    label: str = ""
    colour: int = 0
    stroke: Stroke = "solid"


@dataclass(frozen=True, eq=False)
class Band:
    """A translucent fill between two curves."""

    x: Floats
    low: Floats
    high: Floats
    label: str = ""
    colour: int = 0


@dataclass(frozen=True, eq=False)
class Points:
    """Dots. Thin them to a couple of thousand first."""

    x: Floats
    y: Floats
    label: str = ""
    colour: int = 0


@dataclass(frozen=True, eq=False)
class Boxes:
    """Filled rectangles: the bars of a histogram or a ranking, or a row of intervals."""

    left: Floats
    right: Floats
    bottom: Floats
    top: Floats
    label: str = ""
    colour: int = 0


@dataclass(frozen=True, eq=False)
class Rule:
    """A dashed line across the plot, labelled in place. With a `handle` it can be dragged, and reports that name."""

    value: float
    vertical: bool
    label: str = ""
    colour: int = NEUTRAL
    handle: str = ""


@dataclass(frozen=True, eq=False)
class HeatMap:
    """Equal cells that fill both axes; `values[row, column]` has row 0 at the bottom. NaN cells are left blank."""

    values: Floats
    scale: Axis


Mark = Line | Band | Points | Boxes | Rule | HeatMap


@dataclass(frozen=True, eq=False)
class Figure:
    title: str
    x: Axis
    y: Axis
    marks: tuple[Mark, ...]
    caption: str = ""  # for reports and screen readers
    note: str = ""  # shown in the middle of the plot, to say why it is empty

    def label_goes_low(self, rule: Rule) -> bool:
        """Whether a rule's label is clearer at the foot of a vertical rule, or under a horizontal one."""
        if not rule.vertical:
            return bool(self.y.place(rule.value) > 0.75)
        at, crowding = self.x.place(rule.value), 0
        for line in (mark for mark in self.marks if isinstance(mark, Line)):
            heights = self.y.place(line.y[np.abs(self.x.place(line.x) - at) < 0.13])
            crowding += int((np.abs(heights - 0.92) < 0.1).sum() - (np.abs(heights - 0.08) < 0.1).sum())
        return crowding > 0

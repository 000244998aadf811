"""From a standard exponential draw to the value that a study records: who responds, the true value, rounding, cap."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from planner.base.arrays import Floats, floats, gauss_rule
from planner.check.conditions import Conditions
from planner.check.tails import PARETO
from planner.pilot.observations import Places

_TOP = 0.01  # where `top_response` is stated
_ROUNDED_UP_TO = 30.0  # an excess beyond which a step changes no digit
_STEPS_SUMMED = 128  # beyond so many steps, rounding moves the mean excess by less than a millionth
_PANELS = floats([0, 0.1, 0.5, 1, 2, 4, 7, 11, 16, 24, 36])


class Moments(NamedTuple):
    capped: Floats  # the chance of reaching the cap
    mean: Floats  # of the other values' excess over the least that can be recorded
    variance: Floats


@dataclass(frozen=True, eq=False)
class Recording:
    """It never decreases, so an order statistic of the draws gives the same order statistic of the values."""

    conditions: Conditions
    index: Floats  # a column
    scale_known: bool

    @property
    def is_pareto(self) -> bool:
        conditions = self.conditions
        return conditions.tail == PARETO and not conditions.step and conditions.cap == math.inf

    @property
    def log_cap(self) -> float:
        return math.log(self.conditions.cap)

    @property
    def reach(self) -> float:
        """Response falls as a power of the share above, which shrinks the respondents' depths by this factor."""
        return 1 / (1 + math.log(self.conditions.top_response) / math.log(_TOP))

    @property
    def _offset(self) -> float:
        """How far the scale lies above a round value. A known one is round; any other is the average distance off."""
        return 0.0 if self.scale_known else self.conditions.step / 4

    @cached_property
    def _first_depth(self) -> Floats:
        """Values up to half a step below a known scale are rounded up into the sample."""
        lowest = math.log1p(-self.conditions.step / 2) if self.scale_known else 0.0
        return self.conditions.tail.depth(lowest, self.index)

    def true_excess(self, draws: Floats, rows: Places | slice = slice(None)) -> Floats:
        depths = draws * self.reach
        if self.conditions.step:
            depths += self._first_depth[rows].astype(draws.dtype)
        return self.conditions.tail.excess(depths, self.index[rows].astype(draws.dtype))

    def recorded(self, excess: Floats, with_body: bool = False) -> Floats:
        values = self._rounded(excess, with_body) if self.conditions.step else excess.copy()
        if self.conditions.cap < math.inf:
            reached = excess >= self.log_cap
            reached |= values >= self.log_cap
            np.copyto(values, self.log_cap, where=reached)
        return values

    def _rounded(self, excess: Floats, with_body: bool) -> Floats:
        """In place where it can be, as this is most of the work on raw values."""
        step, offset = self.conditions.step, self._offset
        is_near = excess.max(initial=0.0) <= _ROUNDED_UP_TO
        values = np.expm1(excess if is_near else np.minimum(excess, _ROUNDED_UP_TO))
        values += offset
        values *= 1 / step
        np.rint(values, out=values)
        # Nothing is rounded down to zero, which has no logarithm.
        lowest = math.ceil((offset - 1) / step + 1e-6) if with_body else 0
        if values.min(initial=lowest) < lowest:
            values[values < lowest] = lowest
        values *= step
        values -= offset
        np.log1p(values, out=values)
        return values if is_near else np.where(excess > _ROUNDED_UP_TO, excess, values)

    def excess(self, draws: Floats, rows: Places | slice = slice(None)) -> Floats:
        return self.recorded(self.true_excess(draws, rows))

    @property
    def least_excess(self) -> float:
        return math.log1p(-self._offset)

    def _draw_at(self, excess: Floats) -> Floats:
        return np.clip((self.conditions.tail.depth(excess, self.index) - self._first_depth) / self.reach, 0, 36)

    def moments(self) -> Moments:
        """By quadrature, on panels that end where the recorded value jumps."""
        step, rows = self.conditions.step, len(self.index)
        last = self._draw_at(floats(self.log_cap))
        jumps = self._draw_at(np.log1p((np.arange(_STEPS_SUMMED if step else 1) + 0.5) * step - self._offset))
        edges = np.minimum(np.sort(np.hstack([np.tile(_PANELS, (rows, 1)), jumps])), last)
        draws, weights = (part.reshape(rows, -1) for part in gauss_rule(edges[:, :-1], edges[:, 1:], 6))
        weights = weights * np.exp(-draws)
        weights /= np.maximum(weights.sum(axis=1, keepdims=True), 1e-300)
        true = self.true_excess(draws)
        values = np.where(draws < jumps[:, -1:], self.recorded(true), true) - self.least_excess
        mean = (weights * values).sum(axis=1, keepdims=True)
        variance = (weights * (values - mean) ** 2).sum(axis=1, keepdims=True)
        return Moments(np.where(last < 36, np.exp(-last), 0.0), mean, variance)

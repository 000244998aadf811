"""A pilot's rows in order of size, and how their values were recorded."""

import math
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from planner.base.arrays import Floats, floats
from planner.models.recording import Observed, Recording
from planner.pilot.sample.grid import Grid
from planner.pilot.sample.hill import survival_steps
from planner.pilot.sample.observed_tail import ObservedTail
from planner.pilot.sample.tally import Cells, Flags, Places, Tally, suffix_sums

_COLUMNS = ("values", "weights", "censored", "frequencies", "clusters", "years")
_MOST_ROWS_ONE_BY_ONE = 2000


class Survival(NamedTuple):
    values: Floats  # distinct
    at: Floats  # the share at or above each
    above: Floats


@dataclass(frozen=True, eq=False)
class Observations:
    values: Floats  # rising
    weights: Floats | None = None
    censored: Flags | None = None  # the true value is this or more
    counts: bool = False
    grid: Grid | None = None  # the values were rounded to it
    frequencies: Floats | None = None  # how many observations each row stands for
    clusters: Places | None = None
    years: NDArray[np.int64] | None = None

    @property
    def size(self) -> int:
        """The number of rows."""
        return self.values.size

    @property
    def total(self) -> int:
        """The number of observations that the rows stand for."""
        return self.size if self.frequencies is None else int(self.frequencies.sum())

    @property
    def capped(self) -> int:
        return 0 if self.censored is None else int(self.row_frequencies()[self.censored].sum())

    @property
    def discrete(self) -> bool:
        return self.counts or self.grid is not None

    @property
    def are_few(self) -> bool:
        """Whether to resample them row by row rather than in cells."""
        return self.size <= _MOST_ROWS_ONE_BY_ONE and self.frequencies is None

    def part(self, which: slice | Places) -> "Observations":
        columns: dict[str, Any] = {key: column[which] for key in _COLUMNS if (column := getattr(self, key)) is not None}
        if "censored" in columns and not columns["censored"].any():
            columns["censored"] = None
        return replace(self, **columns)

    def tail(self, scale: float) -> "Observations":
        """The rows at or above the scale, without a copy."""
        return self.part(slice(int(np.searchsorted(self.values, scale)), None))

    def rounded(self, grid: Grid) -> "Observations":
        return replace(self, values=grid.nearest(self.values), grid=grid)

    def row_frequencies(self) -> Floats:
        return np.broadcast_to(1.0, self.size) if self.frequencies is None else self.frequencies

    def row_weights(self) -> Floats:
        """The total weight of all the observations that each row stands for."""
        if self.weights is None:
            return self.row_frequencies()
        return self.weights if self.frequencies is None else self.weights * self.frequencies

    def exact(self) -> Flags:
        return np.broadcast_to(True, self.size) if self.censored is None else ~self.censored

    def start_of(self, scale: float) -> float:
        """The amount at which a tail that is recorded from this scale truly starts."""
        return scale if self.grid is None else float(self.grid.interval(scale)[0])

    def observed_tail(self, scale: float) -> ObservedTail:
        """The rows from the scale up, as the tail models take them."""
        tail, log_start = self.tail(scale), np.log(self.start_of(scale))
        low, high = (tail.values, None) if self.grid is None else self.grid.interval(tail.values)
        low, high = np.maximum(np.log(low) - log_start, 0.0), None if high is None else np.log(high) - log_start
        if tail.censored is not None:
            high = np.where(tail.censored, np.inf, low if high is None else high)
        start, step = float(f"{self.start_of(scale):.15g}"), self.grid.step if self.grid else 0.0
        is_logged = self.grid is not None and self.grid.magnitudes
        rounding = Recording(log_step=math.log(10) * step) if is_logged else Recording(step=step / start)
        data = Observed(low, high, tail.weights)
        return ObservedTail(data, start, tail.frequencies, tail.clusters, tail.counts, rounding)

    def at_or_above(self, amount: float) -> float:
        """The first value from this amount that could have been recorded."""
        value = float((self.grid or Grid(1.0)).at_or_above(amount)) if self.discrete else amount
        # A power or a multiple that was worked out twice may differ in its last digit.
        first = float(self.values[min(int(np.searchsorted(self.values, value * (1 - 1e-14))), self.size - 1)])
        return first if math.isclose(first, value, rel_tol=1e-14) else value

    def survival(self) -> Survival:
        """The empirical survival curve: weighted, and Kaplan and Meier's if some are censored."""
        values, tally = self.tally()
        at_risk = suffix_sums(tally.weight)
        at, above = np.empty(tally.shape), np.empty(tally.shape)
        survival_steps(tally, at_risk, at, above)
        at /= at_risk[0, 0]
        above /= at_risk[0, 0]
        return Survival(values, at[0], above[0])

    def distinct(self, scale: float | None = None) -> tuple[Floats, Places]:
        """The distinct values, and each row's place among them. A scale comes first even if no row has it."""
        rises = np.empty(self.size, np.bool_)
        rises[0] = True
        np.greater(self.values[1:], self.values[:-1], out=rises[1:])
        values, places = self.values if rises.all() else self.values[rises], rises.cumsum(dtype=np.intp)
        if scale is not None and scale < values[0]:
            return np.concatenate(([scale], values)), places
        places -= 1
        return values, places

    def ties(self) -> tuple[Floats, Floats]:
        """The distinct values, and how many observations have each."""
        values, places = self.distinct()
        return values, floats(np.bincount(places, self.frequencies))

    def cells(self, scale: float | None = None) -> Cells:
        """One for each distinct value."""
        values, places = self.distinct(scale)
        logs, ends = (np.log(values), None) if self.grid is None else np.log(self.grid.interval(values))
        return Cells(values, logs, ends, self.counts, places, self.weights, self.censored, self.frequencies)

    def tally(self, scale: float | None = None) -> tuple[Floats, Tally]:
        cells = self.cells(scale)
        return cells.values, cells.tally()

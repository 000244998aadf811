"""A pilot's rows in order of size, and their totals at each distinct value."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from planner.base.arrays import Floats

Flags = NDArray[np.bool_]
Places = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Tally:
    """Samples as the rows of a batch, each along rising `logs`. An array with one row holds for every sample.

    A place may hold no weight, or repeat the value before it, but not both in one tally.
    """

    logs: Floats  # ln(value); counts have one row
    weight: Floats
    exact_rows: Floats  # how many observations here are not censored
    censored_weight: Floats | None = None
    counts: bool = False
    one_row_each: bool = False  # the plainest kind, which spares the search some counting

    @classmethod
    def of_logs(cls, logs: Floats) -> "Tally":
        """One plain observation at each place."""
        ones = np.ones((1, logs.shape[1]))
        return cls(logs, ones, ones, one_row_each=True)

    @property
    def shape(self) -> tuple[int, int]:
        return max(len(self.logs), len(self.weight)), self.logs.shape[1]


@dataclass(frozen=True, eq=False)
class Observations:
    values: Floats  # rising
    weights: Floats | None = None
    censored: Flags | None = None  # the true value is this or more
    counts: bool = False

    @property
    def size(self) -> int:
        return self.values.size

    def tail(self, scale: float) -> "Observations":
        """The rows at or above the scale, without a copy."""
        start = int(np.searchsorted(self.values, scale))
        censored = None if self.censored is None or not self.censored[start:].any() else self.censored[start:]
        weights = None if self.weights is None else self.weights[start:]
        return replace(self, values=self.values[start:], weights=weights, censored=censored)

    def row_weights(self) -> Floats:
        return np.broadcast_to(1.0, self.size) if self.weights is None else self.weights

    def exact(self) -> Flags:
        return np.broadcast_to(True, self.size) if self.censored is None else ~self.censored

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

    def tally(self, scale: float | None = None) -> tuple[Floats, Tally]:
        is_plain = self.weights is None and self.censored is None and not self.counts and scale is None
        if is_plain and (self.values[1:] > self.values[:-1]).all():
            return self.values, Tally.of_logs(np.log(self.values)[None])
        values, places = self.distinct(scale)
        return values, self.tally_of(np.log(values), places)

    def tally_of(self, logs: Floats, places: Places, times: NDArray[np.int64] | None = None) -> Tally:
        """One sample for each row of `times`, which says how often each observation is taken."""
        samples = 1 if times is None else len(times)
        if samples > 1:
            places = (places + logs.size * np.arange(samples)[:, None]).ravel()

        def totals(amounts: Floats | Flags | None) -> Floats:
            taken = amounts if times is None else times.ravel() if amounts is None else (times * amounts).ravel()
            return np.bincount(places, taken, samples * logs.size).astype(np.float64, copy=False).reshape(samples, -1)

        weight = totals(self.weights)
        if self.censored is None:
            return Tally(logs[None], weight, weight if self.weights is None else totals(None), None, self.counts)
        censored_weight = totals(self.row_weights() * self.censored)
        return Tally(logs[None], weight, totals(~self.censored), censored_weight, self.counts)

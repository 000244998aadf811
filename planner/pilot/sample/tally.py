"""Samples as totals at rising places along ln(value): the form that the search and all resampling work on."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from planner.base.arrays import Floats
from planner.models.recording import Observed

Flags = NDArray[np.bool_]
Places = NDArray[np.intp]

# A large sample is resampled in cells that each hold this share of the values at or above them. That leaves a few
# thousand cells of any sample, and lowers the distance at every candidate scale alike, by about 4%.
CELL_SHARE = 0.005


def suffix_sums(amounts: Floats, out: Floats | None = None) -> Floats:
    """`out`, if given, has the shape of `amounts`: NumPy does not broadcast into an accumulation's output."""
    sums = np.empty(amounts.shape) if out is None else out
    np.add.accumulate(amounts[..., ::-1], axis=-1, out=sums[..., ::-1])
    return sums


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
    ends: Floats | None = None  # if given, a place's values lie anywhere from `logs` to here

    @classmethod
    def of_logs(cls, logs: Floats) -> "Tally":
        """One plain observation at each place."""
        ones = np.ones((1, logs.shape[1]))
        return cls(logs, ones, ones)

    @property
    def shape(self) -> tuple[int, int]:
        return max(len(self.logs), len(self.weight)), self.logs.shape[1]

    def observed(self, log_scale: float, is_rounded: bool) -> Observed:
        """The samples as any tail model takes them. Unless they are rounded, a cell's values stand at its middle."""
        low = np.maximum(self.logs - log_scale, 0.0)
        high = low if self.ends is None else self.ends - log_scale
        if not is_rounded:
            low = high = (low + high) / 2
        if self.censored_weight is None:
            return Observed(low, high if is_rounded else None, self.weight)
        weights = np.hstack((self.weight - self.censored_weight, self.censored_weight))
        return Observed(np.hstack((low, low)), np.hstack((high, np.full(low.shape, np.inf))), weights)


@dataclass(frozen=True, eq=False)
class Cells:
    """Rising cells, and the rows that lie in them."""

    values: Floats  # each cell's lowest value, as recorded
    logs: Floats
    ends: Floats | None
    counts: bool
    places: Places  # each row's cell
    weights: Floats | None = None
    censored: Flags | None = None
    frequencies: Floats | None = None

    def tally(self, times: NDArray[np.int64] | Floats | None = None) -> Tally:
        """One sample for each row of `times`, which says how often each row is taken. Without it, the data."""
        if times is None and self.frequencies is not None:
            times = self.frequencies[None]
        samples, size = 1 if times is None else len(times), self.logs.size
        places = self.places if samples == 1 else (self.places + size * np.arange(samples)[:, None]).ravel()

        def totals(amounts: Floats | Flags | None) -> Floats:
            taken = amounts if times is None else times.ravel() if amounts is None else (times * amounts).ravel()
            return np.bincount(places, taken, samples * size).astype(np.float64, copy=False).reshape(samples, -1)

        weight = totals(self.weights)
        if self.censored is None:
            exact_rows, censored_weight = weight if self.weights is None else totals(None), None
        else:
            exact_rows = totals(~self.censored)
            censored_weight = totals(self.censored if self.weights is None else self.weights * self.censored)
        ends = None if self.ends is None else self.ends[None]
        return Tally(self.logs[None], weight, exact_rows, censored_weight, self.counts, ends)

    def coarsened(self, scale: float) -> "Cells":
        """Neighbours joined into cells of `CELL_SHARE`. The scale starts a cell, and a pile of ties keeps its own."""
        levels = suffix_sums(np.bincount(self.places, self.frequencies, self.logs.size).astype(np.float64))
        np.log(levels, out=levels)
        levels //= CELL_SHARE
        drops = -np.diff(levels)
        starts = np.append(True, drops > 0)
        starts[:-1] |= drops > 1
        starts[np.searchsorted(self.values, scale)] = True
        starts[1:2] = True  # the first place may be a scale that no row has
        lasts = np.append(starts[1:], True)
        ends = (self.logs if self.ends is None else self.ends)[lasts]
        places = (starts.cumsum(dtype=np.intp) - 1)[self.places]
        return replace(self, values=self.values[starts], logs=self.logs[starts], ends=ends, places=places)

    def merged(self) -> "Cells":
        """One row, with a frequency, for the exact values of each cell and one for its censored ones.

        Unequal weights become Kish's effective number of equal ones, which keeps their total and its variance.
        """
        kinds = 2 * self.places if self.censored is None else 2 * self.places + self.censored
        frequencies = np.bincount(kinds, self.frequencies).astype(np.float64)
        present, weights = frequencies.nonzero()[0], None
        frequencies = frequencies[present]
        if self.weights is not None:
            weighted = self.weights if self.frequencies is None else self.weights * self.frequencies
            total, squares = (np.bincount(kinds, part)[present] for part in (weighted, weighted * self.weights))
            weights, frequencies = squares / total, total * total / squares
        censored = None if self.censored is None else present % 2 == 1
        return replace(self, places=present // 2, weights=weights, censored=censored, frequencies=frequencies)

    def draw(self, samples: int, rng: np.random.Generator, share: float = 1.0) -> Tally:
        """Resamples of rows that have frequencies, each as large as that share of them."""
        assert self.frequencies is not None
        total = self.frequencies.sum()
        return self.tally(rng.multinomial(max(round(total * share), 2), self.frequencies / total, samples))

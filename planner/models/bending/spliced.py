"""A sample as a law: its values, with the largest replaced by their Pareto fit (Hill 1975; Weissman 1978)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from planner.base.arrays import Floats, Reals, floats, running_sums
from planner.models.law import TailLaw, log_integral

Rows = NDArray[np.intp]
_LARGEST = 300.0  # an excess, whose exponential can still be squared


@dataclass(frozen=True, eq=False)
class Ranked:
    """Samples in columns, each known at the same ranks from the top. The last row is the scale itself, and no value.

    A row stands for its own value and the unlisted ones above it, which follow Pareto's law between the two rows.
    """

    ranks: Floats  # 1 for the largest value, and n + 1 in the last row
    excesses: Floats
    cumulative_weights: Floats | None = None  # up to each row, if the values do not each weigh 1

    @cached_property
    def reached(self) -> Floats:
        return (self.ranks if self.cumulative_weights is None else self.cumulative_weights)[:, None]

    @cached_property
    def weights(self) -> Floats:
        """The total weight of all the values that a row stands for."""
        return np.diff(self.reached, axis=0, prepend=0.0)

    @cached_property
    def own(self) -> Floats:
        """The weight of the row's own value."""
        return floats(self.weights / np.diff(self.ranks, prepend=0.0)[:, None])

    @cached_property
    def above(self) -> Floats:
        return self.reached - self.own

    @property
    def total(self) -> float:
        return float(self.above[-1, 0])

    @cached_property
    def widths(self) -> Floats:
        """The hazard from each row to the one above."""
        return np.maximum(np.diff(np.log(self.reached), axis=0, prepend=0.0), 1e-12)

    @cached_property
    def rises(self) -> Floats:
        """The excess from each row to the one above."""
        return -np.diff(self.excesses, axis=0, prepend=self.excesses[:1])

    @cached_property
    def values(self) -> Floats:
        return np.exp(np.minimum(self.excesses, _LARGEST))

    @cached_property
    def sums(self) -> Floats:
        """The sum of each row's values."""
        growth = np.minimum(self.rises, 30.0) - self.widths
        growth[growth == 0] = 1e-12
        unlisted = (self.weights - self.own) * self.widths / -np.expm1(-self.widths)
        return floats(self.values * (self.own + unlisted * np.expm1(growth) / growth))

    @cached_property
    def top_sums(self) -> Floats:
        return running_sums(self.sums)

    @cached_property
    def top_excesses(self) -> Floats:
        """The sum of the excesses up to each row."""
        height = 1 / self.widths - 1 / np.expm1(self.widths)  # of an unlisted value, on average, as a share of the rise
        return running_sums(self.weights * self.excesses + (self.weights - self.own) * height * self.rises)

    @cached_property
    def top_ranked_sums(self) -> Floats:
        """The same of each value times twice the weight above its middle."""
        middles = 2 * self.reached - self.weights - (self.weights - self.own) * np.minimum(self.rises, 3.0) / 6
        return running_sums(middles * self.sums)

    def at(self, table: Floats, rows: Rows) -> Floats:
        """One row of the table for each sample."""
        return floats(table[rows, np.arange(table.shape[1])])

    def log_excess_at(self, weight: Floats) -> Floats:
        """The sample quantile that leaves this much weight above it, as R and NumPy define it by default."""
        one = self.own[0, 0]
        above = weight * (1 - one / self.total)
        place = np.interp(np.log(above + one), np.log(self.above[:, 0] + one), np.arange(self.ranks.size))
        rows = np.ceil(place).astype(np.intp)
        return floats(self.at(self.excesses, rows) + (rows - place) * self.at(self.rises, rows))

    def sum_above(self, weight: Floats) -> Floats:
        rows = np.minimum(np.searchsorted(self.reached[:, 0], weight), self.ranks.size - 1)
        whole, own = self.weights[rows, 0], self.own[rows, 0]
        left = (self.reached[rows, 0] - weight) / whole
        lean = np.exp(np.minimum(self.at(self.rises, rows), 3.0) * (left - 1) * (1 - own / whole) / 2)
        return floats(self.at(self.top_sums, rows) - self.at(self.sums, rows) * left * lean)

    def passing(self, excess: Reals) -> tuple[Floats, Floats]:
        """The weight of the values above that excess, and the sum of what they pass it by."""
        amount, listed = np.exp(np.minimum(excess, _LARGEST)), (self.excesses[:-1] > excess).sum(axis=0)
        last, width = np.maximum(listed - 1, 0), self.widths[listed, 0]
        depth = np.clip((self.at(self.excesses, last) - excess) / (self.at(self.rises, listed) + 1e-300), 0.0, 1.0)
        unlisted = (self.weights - self.own)[listed, 0] * np.expm1(depth * width) / np.expm1(width)
        weight = np.where(listed, self.reached[last, 0], 0.0)
        overshoot = (
            self.at(self.top_sums, last) - amount * weight + unlisted * (self.at(self.values, last) - amount) / 2
        )
        return weight + unlisted, np.where(listed, overshoot, 0.0)


@dataclass(frozen=True, eq=False)
class Spliced(TailLaw):
    """There is a law for each sample and each of `rows`. What lies above that row is fitted, so row 0 fits nothing."""

    sample: Ranked
    rows: Rows
    capped: Reals = 0.0  # the weight of the values that stand at a cap, and are only known to reach it

    @cached_property
    def _fitted(self) -> Floats:
        """Their weight."""
        return self.sample.above[self.rows]

    @cached_property
    def _start(self) -> Floats:
        return self.sample.excesses[self.rows]

    @cached_property
    def xi(self) -> Floats:
        spread = self.sample.top_excesses[self.rows] - self.sample.reached[self.rows] * self._start
        exact = self._fitted - self.capped
        return np.where(
            exact > 0, np.clip(spread / np.maximum(exact, 1e-12), 1e-9, 1e3), 1e3 * (self._fitted > 0) + 1e-9
        )

    @property
    def index(self) -> Floats:  # type: ignore[override]
        return 1 / self.xi

    def _weight(self, hazard: Reals) -> Floats:
        return floats(self.sample.total * np.exp(-np.clip(hazard, 0.0, 600.0)))

    def _fit_at(self, weight: Floats) -> Floats:
        return floats(self._start + self.xi * (np.log(np.maximum(self._fitted, 1e-300)) - np.log(weight)))

    def log_excess_at(self, hazard: Reals) -> Floats:
        weight = self._weight(hazard)
        return np.where(weight < self._fitted, self._fit_at(weight), self.sample.log_excess_at(weight))

    def cum_hazard(self, excess: Reals) -> Floats:
        fitted = self._fitted * np.exp(np.minimum(self._start - excess, 0.0) / self.xi)
        weight = np.where(excess > self._start, fitted, self.sample.passing(excess)[0])
        return floats(-np.log(np.maximum(weight / self.sample.total, 1e-300)))

    def _own_sum(self, sums: Floats) -> Floats:
        """Of the values that are fitted, from the sums up to each row."""
        return floats(sums[self.rows] - self.sample.own[self.rows] * self.sample.values[self.rows])

    def log_mean_beyond(self, hazard: Reals) -> Floats:
        weight = self._weight(hazard)
        fitted = np.minimum(weight, self._fitted)
        first = np.exp(np.minimum(self._fit_at(np.maximum(fitted, 1e-300)), _LARGEST))
        rest = np.maximum(self.sample.sum_above(weight) - self._own_sum(self.sample.top_sums), 0.0)
        total = fitted * first / np.maximum(1 - self.xi, 1e-15) + rest
        return np.where(self.xi < 1, np.log(np.maximum(total / weight, 1e-300)), np.inf)

    def log_layer_mean(self, start: Reals, end: Reals) -> Floats:
        threshold = self.sample.values[self.rows]
        of_fitted = self._own_sum(self.sample.top_sums) - self._fitted * threshold
        below = [np.maximum(self.sample.passing(excess)[1], of_fitted) for excess in (start, end)]
        low = np.maximum(start - self._start, 0.0)
        length = np.maximum(end - self._start - low, 0.0)
        log_beyond = (1 - 1 / self.xi) * low + log_integral(1 - 1 / self.xi, length)
        paid = below[0] - below[1] + self._fitted * threshold * np.exp(np.minimum(log_beyond, _LARGEST))
        return floats(np.log(np.maximum(paid / self.sample.total, 1e-300)))

    def gini(self) -> Floats:
        sample = self.sample

        def ranked_sum(rows: Rows) -> Floats:
            own = sample.own[rows] * sample.values[rows] * (2 * sample.reached[rows] - sample.own[rows])
            return floats(sample.top_ranked_sums[rows] - own)

        fitted = 2 * self._fitted**2 * sample.values[self.rows] / (2 - np.minimum(self.xi, 1.0))
        smaller = (fitted + ranked_sum(np.array([-1])) - ranked_sum(self.rows)) / sample.total**2
        return floats(1 - smaller * np.exp(-self.log_mean_beyond(0.0)))

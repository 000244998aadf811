"""Samples like the pilot, but whose tail truly follows the fitted law.

With equal weights this is the semi-parametric bootstrap of Clauset, Shalizi and Newman (2009). Other weights stay
at their ranks, which keeps any tie between weight and size. Clustered data are stood for by as many independent
values as they are worth (Rao and Scott 1981).
"""

import math
from dataclasses import replace

import numpy as np

from planner.base.arrays import Floats, floats
from planner.models.pareto import Pareto
from planner.pilot.fit import PilotFit
from planner.pilot.sample.grid import Grid
from planner.pilot.sample.observations import Observations
from planner.pilot.sample.observed_tail import limit_law
from planner.pilot.sample.tally import CELL_SHARE, Cells, Flags, Tally, suffix_sums

_MOST_CAPS_AS_EDGES = 100


class NullRows:
    """Null samples of few exact values. Each draw picks a row: one of the body is kept, and one of the tail gets a
    fresh value from the slice of the fitted law that its rank and weight stand for."""

    def __init__(self, fit: PilotFit) -> None:
        self._fit, self._rows = fit, fit.searched_rows
        self.size = max(round(self._rows.size / fit.cluster_effect), 2)
        self._body = self._rows.size - fit.n
        self._body_logs = np.log(self._rows.values[: self._body])
        if self._rows.weights is not None:
            self._weight_above = np.append(suffix_sums(self._rows.weights)[1:], 0.0)
        if fit.capped:
            caps, passed = _limits(fit.tail)
            self._limits, self._limit_chances = np.append(np.log(caps), np.inf), 1 - passed

    def draw(self, samples: int, rng: np.random.Generator) -> Tally:
        fit, rows = self._fit, self._rows
        positions = rng.random((samples, self.size))
        positions.sort(axis=1)
        positions *= rows.size  # the whole part picks a row, and the rest a point of its slice
        picks = positions.astype(np.intp)
        weights = None if rows.weights is None else rows.weights[picks]
        if weights is None:
            chances = (rows.size - positions) / fit.n
        else:
            chances = (self._weight_above[picks] + weights * (picks + 1 - positions)) / fit.tail.row_weights().sum()
        logs = Pareto(fit.index).log_excess_at(-np.log(chances))
        logs += np.log(fit.lowest)
        in_body = picks < self._body
        if self._body:
            np.copyto(logs, self._body_logs.take(picks, mode="clip"), where=in_body)
        censored = None if rows.censored is None else rows.censored[picks] & in_body
        if censored is not None and fit.capped:
            limits = self._limits[np.searchsorted(self._limit_chances, rng.random(logs.shape))]
            censored |= logs >= limits
            np.minimum(logs, limits, out=logs)
            order = np.lexsort((censored, logs))
            logs, censored = np.take_along_axis(logs, order, 1), np.take_along_axis(censored, order, 1)
            weights = None if weights is None else np.take_along_axis(weights, order, 1)
        return self._tally(logs, weights, censored)

    def _tally(self, logs: Floats, weights: Floats | None, censored: Flags | None) -> Tally:
        ones = np.broadcast_to(1.0, (1, self.size))
        weight = ones if weights is None else weights
        parts: list[Floats] = [weight, ones] if censored is None else [weight, floats(~censored), weight * censored]
        if self._fit.scale_rule == "given":
            logs = np.insert(logs, 0, np.log(self._fit.lowest), axis=1)
            parts = [np.insert(part, 0, 0.0, axis=1) for part in parts]
        return Tally(logs, parts[0], parts[1], None if censored is None else parts[2])


class NullCells:
    """Null samples of many values, or of discrete ones, counted in the same narrow cells as the data."""

    def __init__(self, fit: PilotFit) -> None:
        edges = _edges(fit)
        data = _in_cells(fit, edges)
        self.observed, self._share = data.tally(), 1 / fit.cluster_effect
        merged, first = data.merged(), data.logs.size - edges.size + 1
        assert merged.frequencies is not None
        in_body = merged.places < first
        exact, capped, weights = _expected(fit, edges)
        places = np.concatenate((merged.places[in_body], np.tile(first + np.arange(exact.size), 2)))
        frequencies = np.concatenate((merged.frequencies[in_body], exact, capped))
        used = frequencies > 0
        self._law = replace(merged, places=places[used], frequencies=frequencies[used])
        if merged.weights is not None:
            self._law = replace(self._law, weights=np.concatenate((merged.weights[in_body], weights, weights))[used])
        if merged.censored is not None:
            censored = np.append(merged.censored[in_body], np.repeat([False, True], exact.size))
            self._law = replace(self._law, censored=censored[used])
        self.size = data.logs.size

    def draw(self, samples: int, rng: np.random.Generator) -> Tally:
        return self._law.draw(samples, rng, self._share)


def _edges(fit: PilotFit) -> Floats:
    """The lowest recorded value of each cell of the tail, and one beyond the last."""
    tail, log_n = fit.tail, math.log(fit.n)
    sparse = min(1 / CELL_SHARE, fit.n)  # from this many values down, a cell expects half of one
    furthest = max(log_n + 7, fit.index * (math.log(tail.values[-1]) - math.log(fit.lowest)) + 1)
    hazards = np.concatenate(
        (
            np.arange(0, log_n - math.log(sparse), CELL_SHARE),
            log_n - np.log(np.arange(sparse, 1, -0.5)),
            np.linspace(log_n, furthest, 40),
        )
    )
    edges = np.exp(np.minimum(math.log(fit.lowest) + Pareto(fit.index).log_excess_at(hazards[1:]), 600.0))
    if tail.discrete:
        edges = (tail.grid or Grid(1.0)).at_or_above(edges)
    edges = np.union1d(edges, fit.caps if fit.caps.size <= _MOST_CAPS_AS_EDGES else fit.caps[-1:])
    edges = np.append(fit.lowest, edges[edges > fit.lowest])
    return floats(np.append(edges[np.append(True, edges[1:] > edges[:-1] * (1 + 1e-13))], 2 * edges[-1]))


def _in_cells(fit: PilotFit, edges: Floats) -> Cells:
    rows = fit.searched_rows
    body = rows.cells(fit.lowest).coarsened(fit.lowest)
    assert body.ends is not None
    below = body.values < fit.lowest
    starts = np.log(edges if rows.grid is None else rows.grid.interval(edges)[0])
    ends = np.log(edges[1:] - 1) if rows.counts else starts[1:]
    values = np.append(body.values[below], edges[:-1])
    return replace(
        body,
        values=values,
        logs=np.append(body.logs[below], starts[:-1]),
        ends=np.append(body.ends[below], ends),
        places=np.searchsorted(values * (1 - 1e-14), rows.values, "right") - 1,
    )


def _expected(fit: PilotFit, edges: Floats) -> tuple[Floats, Floats, Floats]:
    """For each cell of the tail: how many exact values it expects, how many capped ones, and their weight."""
    tail = fit.tail
    survival = fit.survival(edges)
    survival[-1] = 0.0
    shares, weights = -np.diff(survival), np.ones(edges.size - 1)
    total = float(tail.row_weights().sum())
    if tail.weights is not None:  # Kish's weight of the rows at the same ranks, counted from the top
        row_weights = tail.row_weights()[::-1]
        passed, squares = (np.append(0.0, part.cumsum()) for part in (row_weights, row_weights * tail.weights[::-1]))
        weights = -np.diff(np.interp(survival * total, passed, squares)) / np.maximum(shares * total, 1e-300)
        weights = np.clip(weights, tail.weights.min(), tail.weights.max())
    caps, beyond_caps = _limits(tail)
    uncapped = np.append(1.0, beyond_caps)[np.searchsorted(caps, edges[1:] * (1 - 1e-14))]
    capped = survival[:-1] * -np.diff(uncapped, prepend=1.0)
    return shares * uncapped * total / weights, capped * total / weights, weights


def _limits(tail: Observations) -> tuple[Floats, Floats]:
    return limit_law(tail.values, ~tail.exact(), tail.row_frequencies())

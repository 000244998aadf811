"""The simulated risk: its value at draws from the prior, its mean, and its quantile."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from planner.base.arrays import Floats, floats
from planner.base.progress import Progress, no_progress
from planner.check.prior_draws import Draws, values_at
from planner.check.risk_quantile import Location, locate_quantile
from planner.check.source import Source
from planner.check.trial import Trial
from planner.pilot.resampling.batches import random_stream

_MOST_STRATA = 500
_STUDIES_AT_A_TIME = 200_000
_ROUNDS = 8  # at least, if there are studies enough, so that progress shows


class SimulatedRisk(NamedTuple):
    value: float
    se: float

    def plus(self, errors: float) -> float:
        return self.value + errors * self.se if math.isfinite(self.value) else self.value


class Budget(NamedTuple):
    work: float  # as `Source` counts it
    studies: float  # the most, however cheap they are
    extension: int = 1  # how many times as much may be spent to get the mean's error down to `precision`
    precision: float = 0.003  # as a share of the mean

    def times(self, factor: float) -> "Budget":
        return Budget(self.work * factor, self.studies * factor, self.extension, self.precision / math.sqrt(factor))


@dataclass(frozen=True, eq=False)
class Simulated:
    draws: Draws
    risks: Floats  # the mean loss at each draw
    studies_each: int
    mean: SimulatedRisk
    is_erratic: bool  # one study supplies so much of the variance that the standard error cannot be trusted
    criterion: SimulatedRisk | None  # the mean or quantile that is held against the limit, once it has been simulated
    quantile_values: Floats | None = None  # the parameter values at which the quantile was simulated
    further_studies: int = 0  # at those values
    is_final: bool = False

    @property
    def studies(self) -> int:
        return self.risks.size * self.studies_each + self.further_studies


class _Totals:
    """Running sums of the losses at some values of the parameter."""

    def __init__(self, trial: Trial, values: Floats, source: Source) -> None:
        self._trial, self._values, self._source = trial, values, source
        self._sums, self._squares, self.largest = np.zeros((3, values.size))
        self.each = 0

    def add(self, each: int) -> None:
        losses = self._trial.losses(self._values, each, self._source)
        self._sums += losses.sum(axis=1)
        self._squares += np.einsum("ij,ij->i", losses, losses)
        self.largest = np.maximum(self.largest, losses.max(axis=1))
        self.each += each

    @property
    def means(self) -> Floats:
        return floats(self._sums / self.each)

    @property
    def variances(self) -> Floats:
        """Of the means."""
        finite = np.where(np.isfinite(self._sums), self.means, 0.0)
        return floats(np.maximum(self._squares / self.each - finite**2, 0) / max(self.each - 1, 1))

    def estimate(self, value: float, se: float) -> SimulatedRisk:
        """A chance that no study showed is still uncertain, by about one study in all."""
        least = 1 / (self.each * self._values.size) if self._trial.goal.is_chance else 0.0
        return SimulatedRisk(value, max(se, least))


def _rounds(each: int, rows: int, work_is_light: bool) -> list[int]:
    """Studies of each population, round by round."""
    count = min(max(math.ceil(each * rows / _STUDIES_AT_A_TIME), 1 if work_is_light else _ROUNDS), each)
    return [(each + place) // count for place in range(count)]


def simulate(
    trial: Trial,
    budget: Budget,
    progress: Progress = no_progress,
    send: Callable[[Simulated], object] | None = None,
    quantile_share: float = 0.25,
) -> Simulated:
    """Under a quantile criterion, `quantile_share` of the studies go to the quantile itself."""
    goal, studies = trial.goal, trial.affordable(budget.work, budget.studies)
    source = Source(random_stream(trial.seed, trial.size))
    needs_quantile = goal.criterion == "quantile" and not trial.law.is_fixed
    share = quantile_share if needs_quantile else 0.0
    spread_studies = round(studies * (1 - share))
    draws = Draws.of(trial.law, min(spread_studies // 4, _MOST_STRATA), source.rng)
    totals = _Totals(trial, draws.values, source)
    rounds = _rounds(spread_studies // draws.values.size, draws.values.size, send is None)
    for place, each in enumerate(rounds * budget.extension):
        source.tick = partial(progress, (1 - share) * min(place / len(rounds), 1))
        source.tick()
        totals.add(each)
        result = _summary(draws, totals, needs_quantile)
        if send:
            send(result)
        if place + 1 >= len(rounds) and not result.mean.se > budget.precision * result.mean.value:
            break
    if not needs_quantile:
        return replace(result, is_final=True)
    location = _locate(trial, result, source)
    if location is None:
        return replace(result, criterion=SimulatedRisk(1.0, 0.0), is_final=True)
    values = values_at(trial.law, location.levels)
    totals = _Totals(trial, values, source)
    rounds = _rounds(max((studies - spread_studies) // values.size, 2), values.size, True)
    for place, each in enumerate(rounds):
        source.tick = partial(progress, 1 - share + share * place / len(rounds))
        source.tick()
        totals.add(each)
    variance = totals.variances.mean() / values.size + location.se**2
    quantile, further = totals.estimate(float(totals.means.mean()), math.sqrt(variance)), totals.each * values.size
    return replace(result, criterion=quantile, quantile_values=values, further_studies=further, is_final=True)


def _locate(trial: Trial, result: Simulated, source: Source) -> Location | None:
    """An index of at most 1 may fail for certain. The quantile is then sought above it, or is that failure: None."""
    draws, risk = result.draws, trial.risk
    failing = float(trial.law.cdf(1.0)) if risk.needs_index_above_one and trial.goal.is_chance else 0.0
    rest = draws.levels > failing
    if trial.goal.assurance >= 1 - failing or rest.sum() < 2:
        return None
    levels = np.clip((draws.levels[rest] - failing) / (1 - failing), 1e-15, 1 - 1e-15)
    given = replace(draws.within(rest), levels=levels)
    planned, assurance = risk(given.values, trial.size), trial.goal.assurance / (1 - failing)
    location = locate_quantile(given, result.risks[rest], planned, assurance, source.rng)
    return Location(failing + (1 - failing) * location.levels, location.se)


def _summary(draws: Draws, totals: _Totals, needs_quantile: bool) -> Simulated:
    mean = totals.estimate(*draws.mean(totals.means))
    is_erratic = float((draws.weights * totals.largest).max()) / totals.each > 0.15 * mean.se
    return Simulated(draws, totals.means, totals.each, mean, is_erratic, None if needs_quantile else mean)

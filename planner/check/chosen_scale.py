"""Samples with a body below the tail, whose scale is chosen as a pilot's is (Clauset, Shalizi and Newman 2009)."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np
from scipy import special

from planner.base.arrays import Floats, Reals, find_root, floats
from planner.check.fixed_scale import Batch, Fits, FixedScaleSamples
from planner.check.recorder import Recorder, above
from planner.check.source import require_at_most
from planner.models.counts import Counts
from planner.models.model import TailModel
from planner.models.pareto import Pareto
from planner.models.recording import Observed
from planner.pilot.sample.observations import Observations
from planner.pilot.sample.tally import Places
from planner.pilot.threshold.search import best_scales, choose_scales

MOST_SEARCHED = 50_000
_SEARCH_COST, _SINGLE_SEARCH_COST = 30, 50_000  # of one value, and of a study that is searched on its own


@dataclass(frozen=True)
class Extrapolated(TailModel):
    """A law fitted above a chosen scale, as a law of the whole tail (Weissman 1978)."""

    fitted: TailModel = field(default_factory=Pareto)
    start: Reals = 0.0  # the chosen scale's excess
    start_hazard: Reals = 0.0  # −ln of the share of the tail above it

    def cum_hazard(self, excess: Reals) -> Floats:
        return self.fitted.at(self.index).cum_hazard(excess - self.start) + self.start_hazard

    def log_excess_at(self, hazard: Reals) -> Floats:
        return self.fitted.at(self.index).log_excess_at(hazard - self.start_hazard) + self.start

    def log_mean_beyond(self, hazard: Reals) -> Floats:
        return self.fitted.at(self.index).log_mean_beyond(hazard - self.start_hazard) + self.start

    def log_layer_mean(self, start: Reals, end: Reals) -> Floats:
        own = self.fitted.at(self.index).log_layer_mean(start - self.start, end - self.start)
        return floats(own + self.start - self.start_hazard)


class ChosenScaleSamples(FixedScaleSamples):
    """The n values of the true tail come with the body's. Order statistics need no scale, so they are inherited."""

    @cached_property
    def log_scale(self) -> Floats:  # type: ignore[override]
        return floats(np.log(self._true_scale) + self._fits.start)

    @property
    def fitted(self) -> TailModel:
        fitted = super().fitted
        return Extrapolated(fitted.index, fitted, self._fits.start, np.log(self._n / self._fits.kept))

    def mean(self) -> Floats:
        means = [
            data.total(np.exp(data.low + start)) / data.total(np.ones_like(data.low))
            for data, start in self._searches()
        ]
        return self._true_scale * np.vstack(means).reshape(self._shape)

    @cached_property
    def _fits(self) -> Fits:
        return self._fitted_to(self._searches())

    def _searches(self) -> Iterator[Batch]:
        share, n, rng = self._recorder.conditions.tail_share or 1.0, self._n, self._source.rng
        total = round(n / share)
        require_at_most(MOST_SEARCHED, total)
        cost = _SEARCH_COST + (0 if _is_plain_search(self._recorder) else _SINGLE_SEARCH_COST / total)
        for studies, rows in self._source.batches(self._shape, total, cost):
            recorder = self._recorder.of_rows(rows)
            draws = rng.standard_exponential((len(rows), n)) if self._draws is None else self._draws[studies]
            excess = np.sort(np.hstack([_body(recorder, share, total - n, rng), recorder.true_excess(draws)]))
            first, data = _first_in_tail(recorder, excess)[:, None], recorder.observed(excess, has_body=True)
            start, kept = np.take_along_axis(data.low, first, axis=1), np.arange(total) >= first
            data = above(data, start)
            low, high = (None if end is None else np.where(kept, end, 0.0) for end in (data.low, data.high))
            assert low is not None
            data = Observed(low, high, floats(kept))
            data = data if _is_plain_search(recorder) else _without_ties(data)
            self._source.work += data.low.size * self._fit_cost
            yield Batch(data, start)


class ChosenScaleFits(ChosenScaleSamples):
    """Samples for every target but the scale. The law is in units of the true scale, and places the chosen one."""

    @cached_property
    def log_scale(self) -> Floats:  # type: ignore[override]
        return np.broadcast_to(np.log(self._true_scale), self._shape)


@lru_cache(maxsize=8)
def _join_score(tail_share: float) -> float:
    """The normal score at which a lognormal body meets the tail with no jump or kink in the density (Scollnik 2007)."""

    def surplus(score: float) -> float:
        return score * float(special.ndtr(score)) * math.sqrt(math.tau) * math.exp(score**2 / 2) + 1 - 1 / tail_share

    return find_root(surplus, 0.0, 5.0)


def _body(recorder: Recorder, tail_share: float, size: int, rng: np.random.Generator) -> Floats:
    """Excesses below the scale. A count that would be zero is minus infinity."""
    law, join = recorder.law, _join_score(tail_share)
    slope = recorder.conditions.response * (law.log_excess_at(1e-6) - law.log_excess_at(0.0)) / 1e-6
    scores = special.ndtri((1 - rng.random((len(recorder.index), size))) * special.ndtr(join))
    excess = floats((scores - join) * join * slope)
    if isinstance(law, Counts):
        return floats(np.log(np.minimum(np.rint((law.start - 0.5) * np.exp(excess)), law.start - 1) / law.start))
    return excess


def _without_ties(data: Observed) -> Observed:
    """Each run of equal values as one, with their total weight. Counts and rounded values then cost little to fit."""
    ends = [data.low] if data.high is None else [data.low, data.high]
    starts = np.zeros(data.low.shape, np.intp)
    starts[:, 1:] = np.any([end[:, 1:] != end[:, :-1] for end in ends], axis=0)
    cells = np.arange(len(starts))[:, None], starts.cumsum(axis=1)
    low, high, weights = np.zeros((3, len(starts), cells[1].max() + 1))
    low[cells], high[cells] = ends[0], ends[-1]
    np.add.at(weights, cells, floats(data.weights))
    return Observed(low, None if data.high is None else high, weights)


def _is_plain_search(recorder: Recorder) -> bool:
    """Whether the values are searched as if exact, which can be done for a whole batch at once."""
    is_censored = recorder.censors and recorder.recording.cap < math.inf
    return not (is_censored or recorder.stated_grid or isinstance(recorder.law, Counts))


def _first_in_tail(recorder: Recorder, excess: Floats) -> Places:
    """The place of each sample's chosen scale."""
    recorded, law = recorder.recorded(excess), recorder.law
    if _is_plain_search(recorder):
        return best_scales(recorded).place
    are_counts = isinstance(law, Counts)
    amounts = np.exp(np.minimum(recorded, 300.0))
    amounts = np.rint(law.start * amounts) if isinstance(law, Counts) else amounts
    places = np.empty(len(amounts), np.intp)
    for study, (values, capped) in enumerate(zip(amounts, recorded >= recorder.recording.cap, strict=True)):
        rows = Observations(values, None, capped & recorder.censors, are_counts, recorder.stated_grid)
        distinct, tally = rows.tail(1e-300).tally()
        places[study] = np.searchsorted(values, distinct[choose_scales(tally).place[0]])
    return places

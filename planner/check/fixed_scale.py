"""Samples whose scale is known or is their minimum."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from planner.analyses.samples import Samples
from planner.base.arrays import Floats, Reals, floats
from planner.check.collecting import Strata, estimated_facts
from planner.check.recorder import Recorder, above
from planner.check.source import MOST_RAW, Source, require_at_most
from planner.models.bounded import Bounded
from planner.models.counts import Counts
from planner.models.model import TailModel
from planner.models.pareto import Pareto
from planner.models.recording import Observed

RAW_UP_TO = 200  # a larger sample is drawn as frequencies of a few values, so that its cost does not grow with n
_TILTED_SHARE, _TILTED_RATE = 0.4, 0.15  # so many studies have one value from an exponential of this lower rate
_VALUE_COST, _FREQUENCY_COST, _ITERATED_FIT_COST = 3, 6, 40


class Batch(NamedTuple):
    data: Observed  # as excesses over the scale in use
    start: Reals  # the excess of that scale over the true one


class Fits(NamedTuple):
    start: Reals
    kept: Reals  # how many values lie from there up
    uncensored: Reals
    log_sum: Floats
    parameters: tuple[Floats, ...] = ()


def model_above(model: TailModel, start: Reals) -> TailModel:
    """The family that is fitted from another scale up, whose bound or first count stays where it is."""
    if isinstance(model, Bounded):
        return replace(model, upper=model.upper - start)  # type: ignore[arg-type]
    return replace(model, start=model.start * np.exp(start)) if isinstance(model, Counts) else model  # type: ignore[arg-type]


class FixedScaleSamples(Samples):
    """Each statistic is drawn when it is asked for, without the values behind it if possible.

    The minimum and the fit have their joint law. Order statistics and the mean have their own laws only.
    """

    def __init__(
        self,
        recorder: Recorder,
        scale: Floats,
        n: int,
        studies: int,
        source: Source,
        strata: Strata,
        draws: Floats | None = None,  # standard exponential, a row for each study, if they have been made already
    ) -> None:
        self._recorder, self._true_scale, self._n, self._source = recorder, scale, n, source
        self._strata, self._draws = strata, draws
        self._population, self._shape = recorder.population, (len(scale), studies)
        self._spent = 0 if recorder.scale_known else 1  # values that go to estimating the scale

    @cached_property
    def size(self) -> Reals:  # type: ignore[override]
        """Pareto's formulas allow for a cap by counting the values below it. Other fits see to that themselves."""
        return self._fits.uncensored if self._population.is_plain_pareto else self._fits.kept

    @cached_property
    def degrees_of_freedom(self) -> Reals:  # type: ignore[override]
        return self.size - self._spent

    @cached_property
    def log_scale(self) -> Floats:  # type: ignore[override]
        excess = self._recorded(self._least_draw) if self._spent else np.zeros(self._shape)
        return floats(np.log(self._true_scale) + excess)

    @cached_property
    def log_sum(self) -> Floats:  # type: ignore[override]
        return self._fits.log_sum

    @property
    def fitted(self) -> TailModel:
        if self._population.is_plain_pareto:
            return super().fitted
        return model_above(self._population.tail_model, self._fits.start).with_parameters(*self._fits.parameters)

    def estimates(self, facts: tuple[str, ...]) -> dict[str, Floats]:
        if not facts:
            return {}
        seen, rng = self._recorder.share_seen, self._source.rng
        self._source.work += 20 * len(self._strata.shares) * self._shape[0] * self._shape[1]
        found = estimated_facts(self._population, self._strata, self._n, seen, self._shape, rng)
        return {key: found[key] for key in facts}

    def log_neighbours(self, rank: Reals) -> tuple[Floats, Floats]:
        rng, higher = self._source.rng, self._n - rank
        if self._draws is None:  # from the Beta law of a uniform order statistic, and the exponential gap to the next
            own = np.log1p(rng.standard_gamma(rank, self._shape) / rng.standard_gamma(higher + 1, self._shape))
            following = own + np.where(higher > 0, rng.standard_exponential(self._shape) / np.maximum(higher, 1), 0.0)
        else:
            ordered = np.sort(self._draws[:, : self._n]).reshape(*self._shape, -1)
            place = np.broadcast_to(rank, self._shape).astype(np.intp)[..., None] - 1
            own, following = (
                np.take_along_axis(ordered, at, axis=-1)[..., 0] for at in (place, np.minimum(place + 1, self._n - 1))
            )
        log_scale = np.log(self._true_scale)
        return log_scale + self._recorded(own), log_scale + self._recorded(following)

    def mean(self) -> Floats:
        """Its squared error comes largely from values too rare to turn up.

        So some studies get one, and weigh less: defensive importance sampling (Hesterberg 1995).
        """
        n, source = self._n, self._source
        require_at_most(MOST_RAW, n)
        means, ratios = np.empty((2, self._shape[0] * self._shape[1]))
        for studies, rows in source.batches(self._shape, n, _VALUE_COST):
            recorder, draws = self._recorder.of_rows(rows), source.rng.standard_exponential((len(rows), n))
            draws[source.rng.random(len(rows)) < _TILTED_SHARE, 0] /= _TILTED_RATE
            means[studies] = np.exp(recorder.recorded(recorder.true_excess(draws))).mean(axis=1)
            ratios[studies] = np.exp((1 - _TILTED_RATE) * draws).mean(axis=1)
        source.weights = 1 / (1 - _TILTED_SHARE + _TILTED_SHARE * _TILTED_RATE * ratios.reshape(self._shape))
        return self._true_scale * means.reshape(self._shape)

    def _recorded(self, draws: Floats) -> Floats:
        return self._recorder.recorded(self._recorder.true_excess(draws))

    @cached_property
    def _least_draw(self) -> Floats:
        """The others exceed it by independent exponentials (Rényi 1953)."""
        if self._draws is not None:
            return floats(self._draws.min(axis=1).reshape(self._shape))
        return self._source.rng.standard_exponential(self._shape) / sum(self._strata.sizes(self._n))

    @cached_property
    def _fits(self) -> Fits:
        recorder, n = self._recorder, self._n
        if self._draws is None and recorder.is_plain_pareto and not self._strata.tail_shares:
            sums = self._source.rng.standard_gamma(n - self._spent, self._shape)
            return Fits(0.0, n, n, sums * (recorder.conditions.response / recorder.index))
        is_raw = self._draws is not None or sum(self._strata.sizes(n)) <= RAW_UP_TO
        return self._fitted_to(self._raw_batches() if is_raw else self._frequency_batches())

    @property
    def _fit_cost(self) -> float:
        """For each value."""
        has_formula = type(self._population.tail_model) is Pareto and self._recorder.stated_grid is None
        return 1 if has_formula else _ITERATED_FIT_COST

    def _fitted_to(self, batches: Iterator[Batch]) -> Fits:
        columns = []
        for data, start in batches:
            ones = np.ones_like(data.low)
            uncensored = ones if data.high is None else floats(np.isfinite(data.high))
            found: list[Reals] = [start, data.total(ones), data.total(uncensored), data.total(data.low)]
            if not self._population.is_plain_pareto:
                found += model_above(self._population.tail_model, start).fit(data).parameters
            columns.append(np.hstack(np.broadcast_arrays(*found)))
        start, kept, uncensored, log_sum, *parameters = np.vstack(columns).T.reshape(-1, *self._shape)
        return Fits(start, kept.round(6), uncensored.round(6), log_sum, tuple(parameters))

    def _raw_batches(self) -> Iterator[Batch]:
        size, weights = sum(self._strata.sizes(self._n)), self._strata.weights(self._n)
        for studies, rows in self._source.batches(self._shape, size, _VALUE_COST + self._fit_cost):
            if self._draws is not None:
                draws = self._draws[studies]
            else:
                draws = self._source.rng.standard_exponential((len(rows), size))
                if self._spent:
                    draws[np.arange(len(rows)), self._source.rng.integers(size, size=len(rows))] = 0.0
                    draws += self._least_draw.reshape(-1, 1)[studies]
            recorder = self._recorder.of_rows(rows)
            data = replace(recorder.observed(recorder.true_excess(draws)), weights=weights)
            start = data.low.min(axis=1, keepdims=True) if self._spent else 0.0
            yield Batch(above(data, start), start)

    def _frequency_batches(self) -> Iterator[Batch]:
        """Beyond a minimum that is the scale, the other values are taken as a fresh sample: an error of order 1/n."""
        (law, chances), others = self._recorder.discrete_law(), self._n - self._spent
        law, sizes = above(law, self._recorder.least_excess), self._strata.sizes(others)
        possible = chances.max(axis=0) * sum(sizes) > 1e-5
        chances = chances[:, possible] / chances[:, possible].sum(axis=1, keepdims=True)
        minimum = np.zeros((len(chances), self._spent))
        low, high = (None if end is None else np.hstack([minimum, end[:, possible]]) for end in (law.low, law.high))
        assert low is not None
        cost = _FREQUENCY_COST * len(sizes) + self._fit_cost
        for _, rows in self._source.batches(self._shape, low.shape[1], cost):
            weights = np.zeros((len(rows), low.shape[1]))
            weights[:, : self._spent] = 1.0
            for share, size in zip(self._strata.shares, sizes, strict=True):
                weights[:, self._spent :] += self._source.rng.multinomial(size, chances[rows]) * (others * share / size)
            yield Batch(Observed(low[rows], None if high is None else high[rows], weights), 0.0)

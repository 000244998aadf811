"""A power law as a study writes it down, on quadrature nodes: amounts or counts, perhaps rounded or capped."""

import math
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from planner.base.arrays import Floats, Reals, floats, gauss_rule
from planner.models.counts import Counts
from planner.models.pareto import Pareto
from planner.models.population import Population
from planner.models.recording import EXACT, Observed, Recording
from planner.models.zeta import excess_moments

_LAST = 36.0  # a hazard beyond which the law's mass is below rounding
_COUNTS, _STEPS = 64, 10  # beyond so many, counts and rounded values are as good as exact


@dataclass(frozen=True, eq=False)
class Nodes:
    """True excesses along the last axis, with the power law's masses on them."""

    excess: Floats
    log_masses: Floats
    counts: int  # how many of the first nodes are whole numbers
    values: Observed  # what is written down of each, and after them one value for each cap
    log_uncapped: Floats  # the chance that a unit's cap lies beyond each node
    log_cap_shares: Floats
    first_capped: np.ndarray  # the place of the first node beyond each cap

    def recorded(self, log_ratios: Reals = 0.0) -> Floats:
        """The log masses on `values` of a law whose density is the power law's times these ratios."""
        logs = self.log_masses + log_ratios
        beyond = np.logaddexp.accumulate(logs[..., ::-1], axis=-1)[..., ::-1]
        at_caps = np.take_along_axis(beyond, self.first_capped, axis=-1) + self.log_cap_shares
        return floats(np.concatenate([logs + self.log_uncapped, at_caps], axis=-1) - beyond[..., :1])


@dataclass(frozen=True)
class RecordedLaw:
    """Below, an index is an array with a last axis of 1."""

    model: Pareto | Counts = field(default_factory=Pareto)
    recording: Recording = EXACT
    caps: tuple[tuple[float, float], ...] = ()  # where they differ by unit: rising excesses, each with its share

    @classmethod
    def of(cls, population: Population) -> Self:
        model = population.tail_model
        return cls(model if isinstance(model, Counts) else Pareto(), population.recording)

    @property
    def is_exact(self) -> bool:
        return self == PLAIN

    def nodes(self, index: Floats, reach: Reals) -> Nodes:
        """They are close together up to the excess `reach`."""
        caps, shares = self._caps()
        atoms, steps, borders = np.empty(0), self._steps(), caps
        if isinstance(self.model, Counts):
            start = self.model.start
            atoms, steps = np.log1p(np.arange(_COUNTS) / start), np.log1p(floats([_COUNTS - 0.5]) / start)
            borders = np.log(np.exp(caps) - 0.5 / start)

        def rows(values: Floats) -> Floats:
            return np.broadcast_to(values, (*index.shape[:-1], values.size))

        dense = np.clip((reach - steps[-1]) * index, 0.01, _LAST - 6)
        hazards = np.concatenate([dense * np.linspace(0, 1, 10)[1:] ** 1.7, dense + (_LAST - dense) * [0.3, 1]], -1)
        edges = [rows(steps), steps[-1] + hazards / index, rows(np.maximum(borders, steps[0]))]
        ordered = np.sort(np.concatenate(edges, axis=-1))
        excess, widths = (
            part.reshape(*index.shape[:-1], -1) for part in gauss_rule(ordered[..., :-1], ordered[..., 1:], 8)
        )
        log_widths = np.log(np.maximum(widths, 1e-300))
        if isinstance(self.model, Counts):
            excess = np.concatenate([rows(atoms), excess], axis=-1)
            log_widths = np.concatenate([rows(-atoms - math.log(self.model.start)), log_widths], axis=-1)

        ends = np.where(excess < steps[-1], self.recording.bin_of(excess), excess)
        passed = np.searchsorted(borders, excess)
        low = np.concatenate([ends[0], rows(caps)], axis=-1)
        high = np.concatenate([np.minimum(ends[1], np.append(caps, np.inf)[passed]), rows(caps + np.inf)], axis=-1)
        with np.errstate(divide="ignore"):
            log_uncapped = np.log(np.maximum(1 - np.append(0.0, shares).cumsum(), 0.0))[passed]
        first_capped = np.apply_along_axis(np.searchsorted, -1, passed, np.arange(1, caps.size + 1))
        first_capped = np.minimum(first_capped, excess.shape[-1] - 1)
        masses = log_widths - index * excess
        return Nodes(excess, masses, atoms.size, Observed(low, high), log_uncapped, np.log(shares), first_capped)

    def _caps(self) -> tuple[Floats, Floats]:
        own = ((self.recording.cap, 1.0),) if self.recording.cap < math.inf else ()
        caps, shares = floats(self.caps or own).reshape(-1, 2).T
        if isinstance(self.model, Counts):
            caps = np.log(np.ceil(self.model.start * np.exp(caps) * (1 - 1e-12)) / self.model.start)
        return caps, shares

    def _steps(self) -> Floats:
        """Where the first steps of any rounding begin and end."""
        edges = [0.0]
        while (self.recording.step or self.recording.log_step) and len(edges) <= _STEPS:
            edges.append(float(self.recording.bin_of(floats(edges[-1] + 1e-12))[1]))
        return floats(edges)

    @property
    def first_values(self) -> Floats | None:
        """About the three least excesses that can be written down, unless any can."""
        if isinstance(self.model, Counts):
            return np.log1p(np.arange(3) / self.model.start)
        steps = self._steps()
        return (steps[:3] + steps[1:4]) / 2 if steps.size > 1 else None

    def fitted_index(self, data: Observed) -> Floats:
        return floats(self.model.fit(data).index)

    def moments(self, data: Observed, index: Floats) -> tuple[Floats, Floats]:
        """The mean and standard deviation of the true excess behind each recorded value."""
        widths = np.zeros_like(data.low) if data.high is None else data.high - data.low
        if isinstance(self.model, Counts):
            mean, variance = np.zeros((2, *np.broadcast_shapes(widths.shape, index.shape)))
            capped = np.broadcast_to(np.isinf(widths), mean.shape)
            indices, lows = (np.broadcast_to(part, mean.shape)[capped] for part in (index, data.low))
            mean[capped], variance[capped] = excess_moments(indices, self.model.start * np.exp(lows))
            return data.low + mean, np.sqrt(np.maximum(variance, 0.0))
        hazards = np.clip(index * widths, 1e-12, 200.0)  # those of an exponential law, cut off at that hazard
        variance = np.maximum(1 - np.square(hazards / 2 / np.sinh(hazards / 2)), 0.0)
        return data.low + (1 - hazards / np.expm1(hazards)) / index, np.sqrt(variance) / index


PLAIN = RecordedLaw()

"""From a standard exponential draw to what a study records: who responds, the true value, its rounding and its cap."""

import math
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from planner.base.arrays import Floats, Reals, floats, gauss_rule
from planner.check.conditions import Conditions
from planner.models.counts import Counts
from planner.models.model import TailModel
from planner.models.pareto import Pareto
from planner.models.population import Population
from planner.models.recording import Observed, Recording
from planner.models.zeta import CountQuantiles, count_survival
from planner.pilot.sample.grid import Grid
from planner.pilot.sample.tally import Places

_ROUNDED_UP_TO = 30.0  # an excess beyond which a step changes no digit
_STEPS = 20  # beyond so many, rounding moves the mean excess by about a part in 10,000 at most
_PANELS = floats([0, 0.1, 0.5, 1.5, 3, 6, 10, 16, 24, 36])
_count_quantiles = lru_cache(maxsize=1024)(CountQuantiles)


@dataclass(frozen=True, eq=False)
class Recorder:
    """No step changes the order of the draws, so their order statistics give those of the values."""

    population: Population
    conditions: Conditions
    index: Floats  # a column: one for each population
    scale_known: bool

    def of_rows(self, rows: Places) -> "Recorder":
        return replace(self, index=self.index[rows])

    @cached_property
    def law(self) -> TailModel:
        return self.conditions.true_law(self.population.tail_model, self.index)

    @cached_property
    def recording(self) -> Recording:
        """What the analysis may allow for."""
        recording, law = self.population.recording, self.law
        cap = min(recording.cap, math.log(self.conditions.cap))
        if isinstance(law, Counts) and cap < math.inf:  # a count at the cap has reached it, whatever its last digit
            cap = math.log(math.ceil(law.start * math.exp(cap) * (1 - 1e-12)) / law.start) - 1e-12
        return replace(recording, cap=cap)

    @property
    def censors(self) -> bool:
        """Whether the analysis knows capped values for what they are."""
        return self.population.cap is not None or self.conditions.censored

    @property
    def is_plain_pareto(self) -> bool:
        return type(self.law) is Pareto and self.recording.is_exact and not self.conditions.step

    @cached_property
    def stated_grid(self) -> Grid | None:
        """The population's own rounding, in units of the scale."""
        if width := self.recording.log_step / math.log(10):
            return Grid(width, magnitudes=True, origin=width / 2)
        return Grid(self.recording.step) if self.recording.step else None

    @cached_property
    def _grid(self) -> Grid | None:
        step = self.conditions.step
        return Grid(step, origin=math.exp(self.least_excess)) if step else self.stated_grid

    @property
    def least_excess(self) -> float:
        """Where rounding is ignored, a known scale is a round value. Any other lies the average distance above one."""
        return 0.0 if self.scale_known else math.log1p(-self.conditions.step / 4)

    @cached_property
    def _first_hazard(self) -> Reals:
        """Values up to half a step below a known scale are rounded up into the sample."""
        step = self.conditions.step
        return self.law.cum_hazard(math.log1p(-step / 2 * (1 - 1e-9))) if step and self.scale_known else 0.0

    @property
    def share_seen(self) -> Reals:
        """How many values a study takes for tail values, for each that there is."""
        return floats(self.conditions.response * np.exp(-self._first_hazard))

    def true_excess(self, draws: Floats) -> Floats:
        hazards, law = draws * self.conditions.response + self._first_hazard, self.law
        if not isinstance(law, Counts):
            return law.log_excess_at(hazards)
        counts, indices = np.empty(hazards.shape), self.index[:, 0]
        for index in np.unique(indices).tolist():
            counts[indices == index] = _count_quantiles(index, law.start)(np.exp(-hazards[indices == index]))
        return floats(np.log(counts / law.start))

    def recorded(self, excess: Floats) -> Floats:
        """The value that is written down."""
        cap = self.recording.cap
        if self._grid is None:
            return np.minimum(excess, cap)
        rounded = np.log(self._grid.nearest(np.exp(np.minimum(excess, _ROUNDED_UP_TO))))
        return np.minimum(np.where(excess < min(cap, _ROUNDED_UP_TO), rounded, excess), cap)

    def observed(self, excess: Floats, has_body: bool = False) -> Observed:
        """The values as the analysis takes them."""
        recording = self.recording if self.censors else replace(self.recording, cap=math.inf)
        if self.conditions.step:
            return recording.observe(self.recorded(excess))
        excess = np.minimum(excess, self.recording.cap)
        if not (has_body and recording.step):
            return recording.observe(excess)
        lift = _ROUNDED_UP_TO  # a recording knows no interval below its scale, so it is given a far lower one
        return above(Recording(recording.cap + lift, recording.step * math.exp(lift)).observe(excess + lift), lift)

    def discrete_law(self) -> tuple[Observed, Floats]:
        """Values and their chances, for each population, on which any smooth statistic has the law that it truly has.

        Each of the first steps of rounding is one value. Gauss's nodes stand for the rest, up to one value at the cap.
        """
        last, steps = self._draw_at(self._hazard_of_cap()), self._draw_at(self._hazards_of_steps())
        steps = np.minimum(np.hstack([np.zeros_like(last), steps]), last)
        edges = np.minimum(steps[:, -1:] + _PANELS, last)
        draws, weights = (part.reshape(len(last), -1) for part in gauss_rule(edges[:, :-1], edges[:, 1:], 4))
        smooth = weights * np.exp(-draws)
        smooth *= (np.exp(-edges[:, :1]) - np.exp(-last)) / np.maximum(smooth.sum(axis=1, keepdims=True), 1e-300)
        chances = np.hstack([-np.diff(np.exp(-steps)), smooth, np.exp(-last)])

        stepped = self.observed(self.true_excess((steps[:, :-1] + steps[:, 1:]) / 2))
        cap = self.recording.cap
        rest = np.minimum(
            self.law.log_excess_at(np.hstack([draws, last]) * self.conditions.response + self._first_hazard), cap
        )
        rest[:, -1:] = np.where(last < _PANELS[-1], cap, rest[:, -1:])
        low = np.hstack([stepped.low, rest])
        if stepped.high is None:
            return Observed(low), chances
        return Observed(low, np.hstack([stepped.high, np.where(self.censors & (rest >= cap), np.inf, rest)])), chances

    def _draw_at(self, hazards: Floats) -> Floats:
        return np.clip((hazards - self._first_hazard) / self.conditions.response, 0.0, _PANELS[-1])

    def _hazard_of_cap(self) -> Floats:
        law, cap = self.law, self.recording.cap
        if cap == math.inf:
            return np.full(self.index.shape, np.inf)
        return (
            self._count_hazards(law, floats(law.start * math.exp(cap)))
            if isinstance(law, Counts)
            else law.cum_hazard(cap)
        )

    def _hazards_of_steps(self) -> Floats:
        """Where each of the first steps ends."""
        law, grid = self.law, self._grid
        if isinstance(law, Counts):
            return self._count_hazards(law, law.start + np.arange(1.0, _STEPS + 1))
        if grid is None:
            return np.empty((len(self.index), 0))
        values = [grid.nearest(floats(1 + 1e-12))]
        while len(values) < _STEPS:
            values.append(grid.following(values[-1]))
        return law.cum_hazard(np.log(grid.interval(floats(values))[1]))

    def _count_hazards(self, law: Counts, counts: Floats) -> Floats:
        return floats(-np.log(count_survival(self.index, law.start, counts)))  # type: ignore[arg-type]


def above(data: Observed, start: Reals) -> Observed:
    """The same values, as excesses over another scale."""
    return Observed(data.low - start, None if data.high is None else data.high - start, data.weights)

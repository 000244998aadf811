"""Splitting invitations among strata at least cost."""

import math
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache

import numpy as np

from planner.base.arrays import Floats, floats
from planner.base.rounding import TIE
from planner.plan.effective_size import assured_effective_size, expected_effective_size
from planner.solver.search import crossing, first_met
from planner.study.recruitment import Given, Recruitment


@dataclass(frozen=True)
class Frame:
    """The strata as arrays, and their cheapest splits in order of size. At random, each has the same share invited."""

    how: Recruitment

    @cached_property
    def sizes(self) -> Floats:
        return floats([stratum.size for stratum in self.how.strata])

    @cached_property
    def response_rates(self) -> Floats:
        return floats([stratum.response_rate or self.how.response_rate or 1.0 for stratum in self.how.strata])

    @cached_property
    def chances(self) -> Floats:
        """That an invitation yields a tail observation."""
        return floats([stratum.tail_share for stratum in self.how.strata]) * self.response_rates

    @cached_property
    def shares(self) -> Floats:
        """Of all tail units."""
        tail_units = floats([stratum.size * stratum.tail_share for stratum in self.how.strata])
        return floats(tail_units / tail_units.sum())

    @cached_property
    def costs(self) -> Floats:
        """Of one invitation, on average; 1 if there are no costs."""
        if not self.how.has_costs:
            return np.ones_like(self.sizes)
        units = {"respondent": self.response_rates, "observation": self.chances}.get(self.how.cost_unit, 1.0)
        return floats(floats([stratum.unit_cost or self.how.unit_cost for stratum in self.how.strata]) * units)

    @cached_property
    def _proportions(self) -> Floats:
        """Tail observations in proportion to share/√(cost of one) cost least (Cochran 1977, theorem 5.6)."""
        if self.how.design == "random":
            return floats(self.sizes / self.sizes.sum())
        best = self.shares / np.sqrt(np.where(self.shares > 0, self.chances * self.costs, 1.0))
        return floats(best / best.sum())

    @cached_property
    def last_step(self) -> int:
        """At which every unit that could be in the tail is invited."""
        used = self._proportions > 0
        return math.ceil(np.max(self.sizes[used] / self._proportions[used]))

    def invitations(self, step: int) -> Floats:
        """About `step` in all until strata fill up. The others then keep their proportions, which is still best."""
        return np.minimum(np.ceil(float(step) * self._proportions), self.sizes)

    def assured_size(self, step: int) -> float:
        used = self.shares > 0
        invitations = self.invitations(step)[used]
        size = assured_effective_size(self.shares[used], invitations, self.chances[used], self.how.assurance)
        return size * (1 + TIE)


@dataclass(frozen=True)
class Split:
    frame: Frame
    size: int  # the effective tail observations that it is meant to reach
    invitations: tuple[int, ...]

    @property
    def respondents(self) -> Floats:
        """Expected, in each stratum."""
        return floats(self.invitations) * self.frame.response_rates

    @property
    def observations(self) -> Floats:
        """Expected in the tail, in each stratum."""
        return floats(self.invitations) * self.frame.chances

    @property
    def costs(self) -> Floats:
        return floats(self.invitations) * self.frame.costs

    @property
    def design_effect(self) -> float:
        """Of the strata's unequal weights, at the expected counts."""
        used = self.observations > 0
        if not used.any():
            return 1.0
        observations = self.observations[used]
        return float(observations.sum()) / expected_effective_size(self.frame.shares[used], observations)

    @cached_property
    def proportional(self) -> "Split":
        """The sample that reaches the same size by inviting the same share of every stratum."""
        return best_split(replace(self.frame, how=self.frame.how.changed(design="random")), self.size) or self

    @property
    def saving(self) -> float:
        """As a share of the proportional sample's cost, or of its invitations if there are no costs."""
        prices = self.frame.costs
        return float(1 - prices @ self.invitations / (prices @ self.proportional.invitations)) if self.size else 0.0


@lru_cache(256)
def best_split(frame: Frame, size: int) -> Split | None:
    """The first split that reaches this effective size with the chance of enough; None if the frame is too small."""
    if size == 0:
        return Split(frame, 0, (0,) * len(frame.sizes))

    @cache
    def shortfall(step: int) -> float:
        return math.log(size / max(frame.assured_size(step), 1e-3))

    step = first_met(shortfall, 1, frame.last_step)
    return None if step is None else Split(frame, size, tuple(int(invited) for invited in frame.invitations(step)))


def size_within(frame: Frame, given: Given) -> int:
    """The effective size that the best split of this budget, or of this many invitations, reaches."""
    prices = frame.costs if given.key == "budget" else np.ones_like(frame.costs)

    def overrun(step: int) -> float:
        return math.log(prices @ frame.invitations(step) / given.amount) - TIE

    if overrun(1) > 0:
        return 0
    step = frame.last_step if overrun(frame.last_step) <= 0 else crossing(overrun, 1, frame.last_step) - 1
    return math.floor(frame.assured_size(step))

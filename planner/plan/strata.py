"""Splitting invitations among strata at least cost."""

import math
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache

from scipy import special

from planner.base.arrays import Floats, floats
from planner.base.rounding import TIE
from planner.plan.effective_size import assured_effective_size, expected_effective_size
from planner.solver.search import first_met
from planner.study.frame import Frame


def assured_size(frame: Frame, step: int) -> float:
    """What that split is worth, with the chance of enough."""
    used, assurance = frame.shares > 0, frame.how.assurance
    invitations, chances = frame.invitations(step)[used], frame.chances[used]
    if not frame.has_formulas:
        spread = math.sqrt(invitations @ (chances * (1 - chances)))
        return max(float(invitations @ chances - special.ndtri(assurance) * spread), 0.0) * (1 + TIE)
    weights = (frame.shares * frame.index_spreads)[used]
    size = assured_effective_size(weights / weights.sum(), invitations, chances, assurance)
    return float(size / weights.sum() ** 2 * (1 + TIE))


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
        """The design effect of the strata's unequal weights, at the expected counts."""
        used = self.observations > 0
        if not used.any():
            return 1.0
        observations = self.observations[used]
        return float(observations.sum()) / expected_effective_size(self.frame.shares[used], observations)

    @cached_property
    def proportional(self) -> "Split":
        """The sample that reaches the same size by inviting the same share of every stratum.

        A simulated goal's size depends on the split, so there the table of ways makes the comparison.
        """
        if self.frame.surveyed:
            return self
        return best_split(replace(self.frame, how=self.frame.how.changed(design="random")), self.size) or self

    @property
    def saving(self) -> float:
        """The saving, as a share of the proportional sample's cost, or of its invitations if there are no costs."""
        prices = self.frame.costs
        return float(1 - prices @ self.invitations / (prices @ self.proportional.invitations)) if self.size else 0.0


@lru_cache(256)
def best_split(frame: Frame, size: int) -> Split | None:
    """The first split that reaches this effective size with the chance of enough; None if the frame is too small."""
    if size == 0:
        return Split(frame, 0, (0,) * len(frame.sizes))

    @cache
    def shortfall(step: int) -> float:
        return math.log(size / max(assured_size(frame, step), 1e-3))

    step = first_met(shortfall, 1, frame.last_step)
    return None if step is None else Split(frame, size, tuple(int(invited) for invited in frame.invitations(step)))

"""From tail observations to invitations, years and cost, and back."""

import math
from dataclasses import dataclass, replace
from typing import Literal

from planner.base.rounding import TIE, rounded_up
from planner.models.pool import Pool
from planner.plan.accrual import assured_responses, invitations_for, invitations_for_estimated_share, years_for
from planner.plan.strata import Split, assured_size, best_split
from planner.solver.search import first_met
from planner.solver.solve import LARGEST_SIZE
from planner.study.design import Design
from planner.study.recruitment import Given, Recruitment, pool_of, recruitment_in_force


@dataclass(frozen=True)
class Shortage:
    """The population's tail, or the strata, cannot yield what is needed even if every unit is invited."""

    source: Literal["population", "strata"]
    needed: int  # tail observations, after the design effect
    available: int  # of those, with the chance of enough and counting the ones held
    largest_n: int  # the sample size that these give


@dataclass(frozen=True)
class Effort:
    """What one group takes. Invitations and years are None where they do not apply, and infinite if none suffice."""

    n: int
    needed: int  # tail observations, after the design effect
    missing: int  # the ones not yet held; more, if a pool's claims count for less
    invitations: int | float | None
    respondents: float | None  # expected
    years: float | None
    split: Split | None = None
    shortage: Shortage | None = None


@dataclass(frozen=True)
class Collection:
    how: Recruitment  # with the population's facts filled in
    groups: tuple[Effort, ...]
    pool: Pool | None = None

    @property
    def needed(self) -> int:
        return sum(group.needed for group in self.groups)

    @property
    def missing(self) -> int:
        return sum(group.missing for group in self.groups)

    @property
    def respondents(self) -> float:
        return sum(group.respondents or 0 for group in self.groups)

    @property
    def invitations(self) -> int | float | None:
        """The invitations of all groups together."""
        counts = [group.invitations for group in self.groups if group.invitations is not None]
        return sum(counts) if counts else None

    @property
    def years(self) -> float | None:
        """Groups accrue side by side, each at the stated rate."""
        return max((group.years for group in self.groups if group.years is not None), default=None)

    @property
    def shortage(self) -> Shortage | None:
        return next((group.shortage for group in self.groups if group.shortage), None)

    @property
    def pool_cost(self) -> float:
        """The cost of the past years that are bought, or of those in which the pool's claims are waited for."""
        years = 0 if self.pool is None else self.how.pool_years if self.how.pool == "past" else self.years
        return (self.how.pool_price or 0.0) * (years or 0)

    @property
    def cost(self) -> float | None:
        if not self.how.has_costs:
            return self.pool_cost or None
        if self.shortage:
            return math.inf
        if self.how.strata:
            return sum(float(group.split.costs.sum()) for group in self.groups if group.split)
        units = {
            "invitation": self.invitations,
            "respondent": self.respondents,
            "observation": self.missing,
            "year": self.years,
        }
        return (self.how.unit_cost or 0.0) * (units[self.how.cost_unit] or 0) + self.pool_cost


def second_size(design: Design, n: int) -> int:
    """The size of the second group that is still to be collected; 0 if there is none."""
    return max(goal.second_size(n) for goal in design.goals)


def collection_for(design: Design, how: Recruitment, n: int) -> Collection:
    """`how` is the recruitment in force. Observations already held belong to the first group."""
    sizes = ((n, how.held), (second_size(design, n), 0))
    return Collection(how, tuple(_effort(design, how, size, held) for size, held in sizes if size), pool_of(design))


def shortage_for(design: Design, n: int) -> Shortage | None:
    """Whether n asks for more units than exist. It applies with or without a recruitment."""
    return collection_for(design, recruitment_in_force(design) or Recruitment(), n).shortage


def size_bought(design: Design, given: Given) -> int:
    """The largest n whose collection stays within what is given. It may be 0."""
    how = recruitment_in_force(design)
    if given.n is not None or how is None:
        return int(given.amount)

    def room(n: int) -> float:
        """Above 0 while what is given covers n; an exact tie does."""
        used = getattr(collection_for(design, how, n), "cost" if given.key == "budget" else given.key)
        return TIE / 1000 - math.log(max(used / given.amount, 1e-9))

    too_large = first_met(room, 1, LARGEST_SIZE)
    return LARGEST_SIZE if too_large is None else too_large - 1


def _effort(design: Design, how: Recruitment, n: int, held: int) -> Effort:
    needed = rounded_up(n * design.design_effect)
    missing = max(needed - held, 0)
    if pool := pool_of(design):
        missing = rounded_up(pool.to_wait_for(needed + how.held - held))
    effort = Effort(n, needed, missing, None, None, None)
    response_rate, tail_size = how.response_rate or 1.0, design.population.tail_size
    unseen = math.inf
    if tail_size:
        unseen = max(tail_size - held, 0)
        responding = assured_responses(int(unseen), 1.0 if how.strata else response_rate, how.assurance)
        if needed > (available := min(held, tail_size) + responding):
            return _short(design, how, effort, "population", available)
    if how.strata:
        frame = design.frame
        split = best_split(frame, effort.missing)
        if split is None:
            return _short(design, how, effort, "strata", held + math.floor(assured_size(frame, frame.last_step)))
        return replace(
            effort, invitations=sum(split.invitations), respondents=float(split.respondents.sum()), split=split
        )
    if how.invites:
        invitations = _invitations(how, effort.missing)
        if invitations > (everyone := unseen / (how.tail_share or 1.0)):  # who are known to suffice
            invitations = rounded_up(everyone)
        effort = replace(effort, invitations=invitations, respondents=invitations * response_rate)
    if how.events_per_year:
        size = design.population.poisson_size(effort.missing)
        years = years_for(size, how.events_per_year, how.assurance, how.rate_basis)
        effort = replace(effort, years=years * (effort.missing / size))
    return effort


def _invitations(how: Recruitment, missing: int) -> int | float:
    share, response_rate = how.tail_share or 1.0, how.response_rate or 1.0
    if how.rate_basis:
        return invitations_for_estimated_share(missing, share, how.rate_basis, response_rate, how.assurance)
    return invitations_for(missing, share * response_rate, how.assurance)


def _short(
    design: Design, how: Recruitment, effort: Effort, source: Literal["population", "strata"], available: int
) -> Effort:
    shortage = Shortage(source, effort.needed, available, _whole_units(available, design.design_effect))
    invitations, years = (math.inf if applies else None for applies in (how.invites, how.events_per_year))
    return replace(effort, invitations=invitations, respondents=invitations, years=years, shortage=shortage)


def _whole_units(observations: int, design_effect: float) -> int:
    """The largest n that needs no more than these observations."""
    return math.floor(observations / design_effect * (1 + 4e-15))


def collection_at(design: Design, n: int) -> Collection | None:
    how = recruitment_in_force(design)
    return collection_for(design, how, n) if how else None

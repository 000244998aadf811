"""From tail observations to invitations, years and cost, and back."""

import math
from dataclasses import dataclass

from scipy import special

from planner.base.gamma_law import gamma_quantile
from planner.goals.goal import TIE
from planner.goals.numerics import rounded_up
from planner.solver.search import crossing, first_met
from planner.solver.solve import LARGEST_SIZE
from planner.study.design import Design
from planner.study.recruitment import Given, Recruitment

MOST_INVITATIONS = 10**15


@dataclass(frozen=True)
class Effort:
    """What one group takes. Invitations and years are None where they do not apply."""

    n: int
    needed: int  # tail observations, after the design effect
    missing: int  # of those, the ones not yet held
    invitations: int | float | None  # infinite past MOST_INVITATIONS
    respondents: float | None  # expected
    years: float | None


@dataclass(frozen=True)
class Collection:
    groups: tuple[Effort, ...]
    cost: float | None

    @property
    def invitations(self) -> int | float | None:
        """Of all groups together."""
        counts = [group.invitations for group in self.groups if group.invitations is not None]
        return sum(counts) if counts else None

    @property
    def years(self) -> float | None:
        """Groups accrue side by side, each at the stated rate."""
        return max((group.years for group in self.groups if group.years is not None), default=None)


def invitations_for(missing: int, chance_each: float, assurance: float) -> int | float:
    """The smallest N with P(Binomial(N, chance_each) ≥ missing) ≥ assurance."""
    if missing == 0 or chance_each == 1:
        return missing

    def shortfall(invited: int) -> float:
        enough = float(special.betainc(missing, invited - missing + 1, chance_each))
        return float(special.ndtri(assurance * (1 - TIE)) - special.ndtri(min(max(enough, 1e-300), 1 - 1e-16)))

    # The negative binomial's mean and spread bracket the answer closely.
    mean, spread = missing / chance_each, math.sqrt(missing * (1 - chance_each)) / chance_each
    score = float(special.ndtri(assurance))
    slack = (0.5 + score * score) * spread + 2
    if mean + score * spread > MOST_INVITATIONS:
        return math.inf
    low, high = max(missing, int(mean + score * spread - slack)), int(mean + score * spread + slack)
    return low if shortfall(low) <= 0 else crossing(shortfall, low, high)


def _effort(n: int, how: Recruitment, design_effect: float, held: int) -> Effort:
    needed = rounded_up(n * design_effect)
    missing, response = max(needed - held, 0), how.response_rate or 1.0
    invitations = invitations_for(missing, (how.tail_share or 1.0) * response, how.assurance) if how.invites else None
    years = None
    if how.events_per_year:
        years = float(gamma_quantile(missing, how.assurance)) / how.events_per_year if missing else 0.0
    return Effort(n, needed, missing, invitations, None if invitations is None else invitations * response, years)


def second_size(design: Design, n: int) -> int:
    return max(goal.second_size(n) for goal in design.goals)


def collection_for(design: Design, how: Recruitment, n: int) -> Collection:
    """Observations already held belong to the first group."""
    sizes = ((n, how.held), (second_size(design, n), 0))
    groups = tuple(_effort(size, how, design.design_effect, held) for size, held in sizes if size)
    unpriced = Collection(groups, None)
    if how.unit_cost is None:
        return unpriced
    units = {
        "invitation": unpriced.invitations,
        "respondent": sum(group.respondents or 0 for group in groups),
        "observation": sum(group.missing for group in groups),
        "year": unpriced.years,
    }
    return Collection(groups, how.unit_cost * (units[how.cost_unit] or 0))


def size_bought(design: Design, given: Given) -> int:
    """The largest n whose collection stays within what is given. It may be 0."""
    how = design.recruitment
    if given.n is not None or how is None:
        return int(given.amount)

    def overrun(n: int) -> float:
        used = getattr(collection_for(design, how, n), "cost" if given.key == "budget" else given.key)
        return math.log(max(used / given.amount, 1e-9)) - 1e-15 or -1e-15

    too_large = first_met(lambda n: -overrun(n), 1, LARGEST_SIZE)
    return LARGEST_SIZE if too_large is None else too_large - 1

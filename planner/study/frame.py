"""A sampling frame: its strata as arrays, and the cheapest way to split invitations among them."""

import math
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy import special

from planner.analyses.simulated.designs import Sampling
from planner.analyses.simulated.survey_fit import SurveyFit
from planner.base.arrays import Floats, floats
from planner.models.law import TailLaw
from planner.models.pareto import Pareto
from planner.pilot.summary.halvings import Halvings
from planner.study.recruitment import Recruitment

_TOP_HAZARD = 10.0  # up to which the strata's means are matched
_HAZARDS = np.arange(0.125, _TOP_HAZARD, 0.25)
_MASSES = special.softmax(-_HAZARDS)
_BODY_SCORES = np.arange(-7.99, 0, 0.02)  # normal, and counted from the scale
_POOREST = 0.05  # of the whole's tail share: a stratum with none may only have shown none
_MATCHING_STEPS, _STEEPEST = 150, 4.0
_LEAST_SPREAD = 0.1  # of the average, so that no part of the population goes unsampled


@dataclass(frozen=True)
class Frame(Sampling):
    """The strata to draw from. Its splits rise in size. At random, each has the same share of every stratum."""

    how: Recruitment = field(default_factory=Recruitment)
    surveyed: tuple[SurveyFit, ...] = ()  # the analyses of the goals that are simulated
    has_formulas: bool = True  # some other goal needs a size that allows for the strata's weights
    scale: float = 1.0
    usual: Halvings | float = 2.0  # the pilot, or the prior's middle index
    design_effect: float = 1.0

    @cached_property
    def sizes(self) -> Floats:
        return floats([stratum.size for stratum in self.how.strata])

    @cached_property
    def response_rates(self) -> Floats:
        return floats([stratum.response_rate or self.how.response_rate or 1.0 for stratum in self.how.strata])

    @cached_property
    def _tail_shares(self) -> Floats:
        return floats([stratum.tail_share for stratum in self.how.strata])

    @cached_property
    def chances(self) -> Floats:
        """That an invitation yields a tail observation."""
        return self._tail_shares * self.response_rates

    @cached_property
    def shares(self) -> Floats:
        """Each stratum's share of all tail units."""
        return floats(self.sizes * self._tail_shares / (self.sizes @ self._tail_shares))

    @cached_property
    def costs(self) -> Floats:
        """The cost of one invitation, on average; 1 if there are no costs."""
        if not self.how.has_costs:
            return np.ones_like(self.sizes)
        units = {"respondent": self.response_rates, "observation": self.chances}.get(self.how.cost_unit, 1.0)
        return floats(floats([stratum.unit_cost or self.how.unit_cost for stratum in self.how.strata]) * units)

    @cached_property
    def _logit(self) -> tuple[Floats, Floats]:
        """A tail unit's stratum follows a multinomial logit in its hazard, which gives each its share and its mean.

        The means count only against one another, since the prior says how rich the whole tail is. A stratum with none
        is as rich as the average. By iterative scaling (Darroch and Ratcliff 1972).
        """
        levels, slopes, used = np.log(self.shares + 1e-300), np.zeros_like(self.shares), self.shares > 0
        stated = floats([(stratum.tail_mean or math.nan) / self.scale - 1 for stratum in self.how.strata])
        known = used & np.isfinite(stated)
        if np.count_nonzero(known) < 2:
            return levels, slopes
        overshoots = np.expm1(usual_law(self.usual).log_excess_at(_HAZARDS[:, None])[:, 0])
        stated = np.maximum(stated, 1e-3)
        wanted = np.where(known, stated / np.average(stated[known], weights=self.shares[known]), 1.0)
        for _ in range(_MATCHING_STEPS):
            masses = special.softmax(levels[:, None] + slopes[:, None] * _HAZARDS, axis=0) * _MASSES + 1e-300
            totals = masses.sum(axis=1)
            middle, mean = masses @ _HAZARDS / totals, masses @ overshoots / totals
            pull = np.maximum(masses @ (overshoots * _HAZARDS) / totals / mean - middle, 0.3)
            step = np.clip(np.log(wanted * (_MASSES @ overshoots) / mean) / pull, -0.5, 0.5) * used
            step = np.clip(slopes + step, -_STEEPEST, _STEEPEST) - slopes
            levels, slopes = levels + used * np.log((self.shares + 1e-300) / totals) - step * middle, slopes + step
        return levels, slopes

    @cached_property
    def _body_mix(self) -> tuple[Floats, Floats]:
        """Rising hazards below the scale, and each stratum's units there.

        A probit: the strata's scores are normal and equally spread, each about the mean that gives its tail share.
        """
        in_tail = self.sizes @ self._tail_shares
        centres = special.ndtri(self._tail_shares.clip(_POOREST * in_tail / self.sizes.sum(), 0.999))
        units = special.softmax(-((_BODY_SCORES - centres[:, None]) ** 2) / 2, axis=1)
        units = units * (self.sizes * (1 - self._tail_shares))[:, None] + 1e-300
        return -np.log1p(units.sum(axis=0)[::-1].cumsum()[::-1] / in_tail - units.sum(axis=0) / in_tail), units

    def _mix(self, hazards: Floats) -> Floats:
        """A row for each stratum: its share of the units at each hazard."""
        levels, slopes = self._logit
        in_tail = special.softmax(levels[:, None] + slopes[:, None] * np.minimum(hazards, _TOP_HAZARD), axis=0)
        hazards_below, mix = self._body_mix
        if np.count_nonzero(hazards < 0) < 2:  # the body is one cell
            in_body = (self.sizes * (1 - self._tail_shares) + 1e-300)[:, None]
        else:
            in_body = mix[:, np.searchsorted(hazards_below, hazards).clip(max=hazards_below.size - 1)]
        return np.where(hazards < 0, in_body / in_body.sum(axis=0), in_tail)

    @cached_property
    def index_spreads(self) -> Floats:
        """The root mean square of Pareto's score in each stratum's tail, which is 1 in the whole."""
        masses, squares = self._mix(_HAZARDS) * _MASSES + 1e-300, (_HAZARDS - 1) ** 2
        return floats(np.sqrt(masses @ squares / masses.sum(axis=1) / (_MASSES @ squares)))

    def _spreads(self, analysis: SurveyFit) -> Floats:
        """The standard deviation of a target's influence in each stratum."""
        cells, influence = analysis.influence(usual_law(self.usual))
        chances, is_body = self._mix(cells.hazards) * cells.masses + 1e-300, cells.hazards < 0
        for part, share in ((is_body, 1 - self._tail_shares), (~is_body, self._tail_shares)):
            chances[:, part] *= (share / (chances[:, part].sum(axis=1) + 1e-300))[:, None]
        influence = np.nan_to_num(influence * ~cells.is_listed)
        spreads = np.sqrt(np.maximum(chances @ influence**2 - (chances @ influence) ** 2, 0.0)) + 1e-100
        least = _LEAST_SPREAD * np.average(spreads, weights=self.sizes)
        return floats(np.maximum(spreads, least) if is_body.any() else spreads * (self.shares > 0))

    @cached_property
    def _proportions(self) -> Floats:
        """Respondents in proportion to size × spread/√(cost of one) cost least (Cochran 1977, theorem 5.6).

        Several targets count alike, each by its variance over the least that it could have.
        """
        if self.how.design == "random":
            return floats(self.sizes / self.sizes.sum())
        spreads = [*map(self._spreads, self.surveyed)]
        spreads += [np.sqrt(self._tail_shares) * self.index_spreads] if self.has_formulas else []
        together = np.sqrt(sum((spread / (self.sizes @ spread)) ** 2 for spread in spreads))
        best = self.sizes * together / np.sqrt(self.response_rates * np.maximum(self.costs, 1e-9 * self.costs.max()))
        return floats(best / best.sum())

    @cached_property
    def last_step(self) -> int:
        """The step at which every unit that could matter is invited."""
        used = self._proportions > 0
        return math.ceil(np.max(self.sizes[used] / self._proportions[used]))

    def invitations(self, step: int) -> Floats:
        """About `step` in all until strata fill up. The others then keep their proportions, which is still best."""
        return np.minimum(np.ceil(float(step) * self._proportions), self.sizes)

    def expected_size(self, invitations: Floats) -> Floats:
        """The tail observations that a split is worth: all of them, or for a formula Kish's (1965) effective number."""
        observations = invitations * self.chances
        if not self.has_formulas:
            return floats(observations.sum(axis=-1))
        return floats(1 / ((self.shares * self.index_spreads) ** 2 / (observations + 1e-300)).sum(axis=-1))

    def _responding(self, n: float) -> Floats:
        """The share of each stratum that does, in the split of that size."""
        steps = np.geomspace(1e-3, self.last_step, 200)
        sizes = self.expected_size(np.minimum(steps[:, None] * self._proportions, self.sizes))
        step = np.exp(np.interp(math.log(n * self.design_effect), np.log(sizes), np.log(steps)))
        return floats(np.minimum(step * self._proportions / self.sizes, 1.0) * self.response_rates)

    def variance_parts(self, n: float, hazards: Floats) -> Floats:
        rates = self._responding(n) * (self.sizes @ self._tail_shares) / self.design_effect
        return floats(self._mix(hazards) * np.where(rates > 0, 1 / np.maximum(rates, 1e-300), 0.0)[:, None])

    def intensities(self, n: float, hazards: Floats) -> Floats:
        return floats(1 / self.variance_parts(n, hazards).sum(axis=0))

    def observed(self, n: float, hazard: float) -> float:
        beyond = self._mix(hazard + _HAZARDS) @ _MASSES * math.exp(-hazard)
        return float(self._responding(n) @ beyond * (self.sizes @ self._tail_shares))


def usual_law(usual: Halvings | float) -> TailLaw:
    """One tail that stands for the prior's."""
    if isinstance(usual, Halvings):
        return usual.own_law or Pareto(max(usual.fit[0], 1.05))
    return Pareto(max(usual, 1.05))

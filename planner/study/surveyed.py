"""What a goal takes from a survey: the population with the pilot's body, and the design that samples it."""

import math
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING

from planner.analyses.hypotheses.change_test import Waves
from planner.analyses.simulated.designs import AsPilot, Sampling
from planner.analyses.simulated.survey_fit import SurveyFit
from planner.base.arrays import floats
from planner.base.schema import Items
from planner.goals.assembly import assemble, is_simulated
from planner.goals.goal import Goal
from planner.models.body import Body
from planner.models.population import Population
from planner.pilot.summary.halvings import Halvings
from planner.pilot.summary.survey_summary import BodyBand
from planner.priors.prior import Prior
from planner.risk.problem import Problem
from planner.risk.simulated import SimulatedProblem
from planner.study.frame import Frame
from planner.study.recruitment import recruitment_in_force, sampled_as

if TYPE_CHECKING:
    from planner.study.design import Design

_Z = 1.645  # standard errors in the margin of `Goal.as_estimate`


class SurveyedPopulation(Population):
    """It is computed, and never saved."""

    bands: Items[BodyBand] = ()  # from the scale down

    @cached_property
    def body(self) -> Body | None:
        if self.mean_below is None or self.scale is None:
            return None
        lows, means, shares = floats([(band.low, band.mean, band.share) for band in self.bands]).T
        edges = floats([self.scale, *lows])
        return Body.of_bands(edges / self.scale, means / self.scale, shares).with_mean(self.mean_below)


def with_body(population: Population, halvings: Halvings | None) -> Population:
    survey = halvings and halvings.pilot.survey
    if not (halvings and survey and survey.body and (law := halvings.own_law)):
        return population
    # The profile covers the stretch from its first threshold up to the scale.
    tail_share = _pilots_tail_share(halvings)
    steps = [
        (point.threshold, tail_share * math.exp(-hazard), point.mean or 0.0)
        for point, hazard in zip(halvings.points, halvings.hazards.tolist(), strict=True)
        if hazard < -1e-6
    ]
    steps.append((halvings.scale, tail_share, halvings.scale * math.exp(law.log_mean_beyond(0.0).item())))
    bands = [
        {
            "low": low,
            "share": share - above,
            "mean": min(max((share * mean - above * top) / (share - above), low), high),
        }
        for (low, share, mean), (high, above, top) in pairwise(steps)
    ]
    return SurveyedPopulation.parse(population.to_document() | {"bands": [*bands[::-1], *survey.body]})


def _pilots_tail_share(halvings: Halvings) -> float:
    assert halvings.pilot.survey is not None
    return min(halvings.pilot.survey.above_body * math.exp(halvings.hazards[0]), 1.0)


def pilots_sampling(design: "Design", design_effect: float = 1.0) -> Sampling:
    """The pilot's design, in which n is the pilot's tail households over that design effect."""
    halvings = design.halvings
    if halvings is None or halvings.pilot.survey is None or not halvings.pilot.survey.effective:
        return Sampling()
    counts = tuple(zip(halvings.hazards.tolist(), (float(point.n) for point in halvings.points), strict=True))
    survey, size = halvings.pilot.survey, halvings.n / design_effect
    return AsPilot(1.0, survey.effective, _pilots_tail_share(halvings), counts, size, survey.shift or 0.0)


def sampling_of(design: "Design") -> Sampling:
    how, share = recruitment_in_force(design), design.population.tail_share or 1.0
    if sampled_as(design) == "pilot":
        return pilots_sampling(design, design.design_effect)
    if how and how.strata:
        is_simple = sampled_as(design) == "random" and len({*design.frame.response_rates}) == 1
        return design.frame if design.frame.surveyed and not is_simple else Sampling()
    sampled = how.tail_share if how and how.tail_share and share < 1 else share
    return Sampling(max(1 / sampled - 1, 1e-9) / (1 / share - 1) if sampled != share else 1.0)


def frame_of(design: "Design") -> Frame:
    how, population = recruitment_in_force(design), design.population_in_force
    assert how is not None
    differ = sum(stratum.tail_mean is not None for stratum in how.strata) > 1
    surveyed = tuple(
        SurveyFit(goal.quantity, population.changed(**goal.own_facts), "ml", rate_known=goal.rate_known)
        for goal in design.goals
        if goal.quantity and is_simulated(goal, goal.method, population, differ)
    )
    has_formulas, scale = len(surveyed) < len(design.goals), population.scale or 1.0
    return Frame(1.0, how, surveyed, has_formulas, scale, usual_tail(design), design.design_effect)


def usual_tail(design: "Design") -> Halvings | float:
    return design.halvings or (design.priors.index.law.quantile(0.5) if design.priors.index else 2.0)


def last_wave(design: "Design") -> int | None:
    """The pilot's tail observations, unless it is a published table."""
    return design.halvings.n if design.halvings and not design.halvings.pilot.published else None


def wave_of(design: "Design", goal: Goal, prior: Prior, is_pilots: bool) -> Problem:
    """The estimate of the goal's quantity, in the study's design or in the pilot's."""
    context = replace(design.context, simulates=True)
    if is_pilots:
        context = replace(
            context, population=context.population.changed(known_top=None), sampling=pilots_sampling(design)
        )
    goal = goal.as_estimate()
    return design.problem(goal, assemble(goal, context), prior)


def wave_problems(design: "Design", goal: Goal, prior: Prior) -> tuple[SimulatedProblem, SimulatedProblem, float]:
    """The new wave and the last, and how many of the last one's tail observations go to each of its n."""
    new, last = (wave_of(design, goal, prior, is_pilots) for is_pilots in (False, bool(last_wave(design))))
    assert isinstance(new, SimulatedProblem) and isinstance(last, SimulatedProblem)
    return new, last, 1.0 if last_wave(design) else design.design_effect


def waves_of(design: "Design", goal: Goal, prior: Prior) -> Waves:
    new, last, effect = wave_problems(design, goal, prior)
    size = getattr(goal, "second_n", None) or last_wave(design)
    return Waves(lambda n: new.reach(n) / _Z, lambda collected: last.reach(round(collected / effect)) / _Z, size)

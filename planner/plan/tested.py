"""A planned test, run on the pilot's data. It needs only the study, and none of the rows."""

import math
from dataclasses import dataclass

from planner.analyses.hypotheses.one_group import OneGroupTest
from planner.analyses.hypotheses.two_groups import OfTwoGroups
from planner.goals.goal import Goal
from planner.pilot.summary.fitted_law import is_fitted_as
from planner.pilot.summary.pilot_summary import PilotSummary
from planner.study.design import Design
from planner.study.refitting import fit_from
from planner.targets.rival import RivalHypothesis


@dataclass(frozen=True)
class Tested:
    n: int  # the tail observations that it rests on
    p_value: float
    rejects: bool  # the null hypothesis, at the goal's level
    scale_was_chosen: bool  # from these same data, so that the level is not assured


def tested(design: Design, goal: Goal) -> Tested | None:
    """The goal's test on the pilot. None unless it tests one group, and the pilot was fitted from the study's scale."""
    pilot, population, analysis = design.pilot, design.population, design.risk_function(goal).analysis
    if pilot is None:
        return None
    target, is_own = analysis.target, is_fitted_as(pilot, population)
    fit = None if is_own else fit_from(pilot, population.scale or 0.0, population.model)
    n, p_value = fit.n if fit else pilot.n, None
    if isinstance(target, RivalHypothesis) and is_own:
        p_value = pilot.lognormal_p if target.rival == "lognormal" else pilot.cutoff_p
    elif isinstance(analysis, OneGroupTest):
        index, se = (pilot.index, pilot.se) if is_own else (fit and fit.index, fit and fit.se)
        p_value = analysis.p_value(index, se) if index and se else None
    if p_value is None or math.isnan(p_value):
        return None
    return Tested(n, p_value, p_value < target.alpha, is_own and pilot.scale_rule == "auto")


def against_baseline(design: Design, goal: Goal, new: PilotSummary) -> float | None:
    """The p-value of a test of two groups, if the design's pilot is its finished second group."""
    analysis, baseline = design.risk_function(goal).analysis, design.halvings
    if not isinstance(analysis, OfTwoGroups) or baseline is None or analysis.target.second_n != baseline.n:
        return None
    return analysis.p_value((new.index, new.n), (baseline.fit[0], baseline.n))

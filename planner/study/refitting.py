"""Moving a design to another of its pilot's fits: another threshold or model, with the same questions."""

import math
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from planner.base.arrays import Floats, Reals, floats
from planner.base.errors import InputError
from planner.goals.goal import Goal
from planner.goals.questions import revised
from planner.models.population import Population
from planner.pilot.summary.fitted_law import generalized_estimate
from planner.pilot.summary.pilot_summary import PilotSummary, ThresholdFit
from planner.priors.prior import tidy
from planner.study.design import Design
from planner.targets.level import TailLevel
from planner.targets.target import Quantity

D = TypeVar("D", bound=Design)
_RATES = ("events_per_year", "tail_share")


def has_threshold_choices(design: Design, goal_index: int) -> bool:
    """A rival is stated for one tail, so its test would take the same n from every threshold."""
    goal, fits = design.goals[goal_index], design.pilot.thresholds if design.pilot else ()
    return len(fits) > 1 and goal.parameter == "index" and goal.TARGET.ASSUMES_THE_LAW


def place_in_profile(design: Design) -> int | None:
    """The place of the profile's point that is nearest to the design's scale; None if that lies outside the profile."""
    pilot, scale = design.pilot, design.population.scale
    if pilot is None or not pilot.profile:
        return None
    thresholds = np.array([point.threshold for point in pilot.profile])
    scale = pilot.scale if scale is None else scale
    slack = 1e-3 * abs(scale)
    return (
        int(np.abs(thresholds - scale).argmin()) if thresholds[0] - slack <= scale <= thresholds[-1] + slack else None
    )


def share_in_use(design: Design) -> float:
    """The design's tail over the pilot's own."""
    pilot = design.pilot
    assert pilot is not None
    scale = pilot.scale if design.population.scale is None else design.population.scale
    if not pilot.profile:
        return 1.0
    thresholds, shares = np.array([(point.threshold, point.share) for point in pilot.profile]).T
    return math.exp(np.interp(_logarithm(pilot, scale), _logarithm(pilot, thresholds), np.log(shares)))


def _logarithm(pilot: PilotSummary, thresholds: Reals) -> Floats:
    """Against this a Pareto tail's log share is straight, so thresholds are interpolated in it."""
    return floats(thresholds if pilot.kind == "magnitudes" else np.log(thresholds))


def prior_of(fit: ThresholdFit, trust: float) -> dict[str, Any]:
    if fit.index is None or fit.se is None:
        raise InputError("This tail is not heavy, so it cannot be planned for. Choose another threshold.")
    mean, variance = fit.index, fit.se**2 / trust
    if fit.sigma is not None:
        estimate = generalized_estimate(fit.threshold, fit.xi, fit.sigma, fit.xi_se)
        mean, variance = estimate.prior(trust)
    return {"family": "gamma", "mean": float(f"{mean:.5g}"), "variance": float(f"{variance:.5g}")}


def fit_from(pilot: PilotSummary, scale: float, model: str) -> ThresholdFit | None:
    """The pilot's fit from that threshold. Between two that it kept, it is interpolated; beyond them there is none."""
    kept = {point.threshold: fit for point in pilot.profile if (fit := point.fit(model))}
    if scale in kept or not kept or not min(kept) < scale < max(kept):
        return kept.get(scale)
    below, above = kept[max(key for key in kept if key < scale)], kept[min(key for key in kept if key > scale)]
    start, at, end = _logarithm(pilot, floats([below.threshold, scale, above.threshold])).tolist()
    weight = (at - start) / (end - start)

    def between(key: str) -> float:
        return float((1 - weight) * getattr(below, key) + weight * getattr(above, key))

    share = below.share * (above.share / below.share) ** weight
    keys: dict[str, Any] = {key: between(key) for key in ("xi", "xi_se", "sigma") if getattr(below, key) is not None}
    p_value = min(below.p_value, above.p_value)
    return replace(below, threshold=scale, share=share, n=round(below.n * share / below.share), p_value=p_value, **keys)


def following_pilot(design: D, scale: float | None = None, model: str | None = None) -> D | None:
    """The design at another threshold or model, with the pilot's rate and counts there. None if it has no such fit."""
    pilot, old = design.pilot, design.population
    scale = old.scale if scale is None else scale
    if pilot is None or scale is None or old.scale is None:
        return None
    try:
        if stale_facts(design):  # they are still those of the pilot's own threshold
            design = design.changed(population=old.changed(scale=pilot.scale))
        elif fit_from(pilot, old.scale, old.model) is None:
            return None
        fit = fit_from(pilot, scale, model or old.model)
        return with_fit(design, fit, restate_goals=False) if fit and fit.index else None
    except InputError:
        return None


def has_pilots_prior(design: Design, pilot: PilotSummary) -> bool:
    fit, prior = fit_from(pilot, design.population.scale or pilot.scale, design.population.model), design.priors.index
    means = pilot.prior_mean, prior_of(fit, pilot.trust)["mean"] if fit and fit.index else None
    stated = getattr(prior, "mean", None)
    return any(mean and stated and math.isclose(mean, stated, rel_tol=1e-3) for mean in means)


def stale_facts(design: Design) -> tuple[str, ...]:
    """The keys that still have the pilot's values, although the tail now starts elsewhere."""
    pilot, scale = design.pilot, design.population.scale
    if pilot is None or scale is None or math.isclose(scale, pilot.scale, rel_tol=0.02):
        return ()
    holders = {"events_per_year": design.population, "tail_share": design.population, "held": design.recruitment}
    return tuple(
        key for key, part in holders.items() if (kept := getattr(pilot, key)) and kept == getattr(part, key, None)
    )


def with_fit(design: D, fit: ThresholdFit, restate_goals: bool = True) -> D:
    """What holds at one threshold moves with it, so that moving back gives the same design. All else stays as stated.

    Restated goals keep their targets. One that cannot raises InputError.
    """
    pilot, old = design.pilot, design.population
    assert pilot is not None
    share = share_in_use(design)
    ratio = fit.share / share
    facts: dict[str, Any] = {"scale": fit.threshold, "model": fit.model, "local_index": fit.local_index}
    goals, recruitment = design.goals, design.recruitment
    if not math.isclose(ratio, 1, rel_tol=1e-9):
        goals = tuple(goal.changed(**_scaled(goal, _RATES, ratio)) for goal in goals)
        goals = tuple(_with_moved_baseline(goal, pilot, share, fit.share) for goal in goals)
        goals = tuple(_about_the_same(goal, design, ratio) for goal in goals) if restate_goals else goals
        facts |= _scaled(old, _RATES, ratio)
        # What all claims of a year share adds the same relative error to the rate from any threshold.
        excess = (old.dispersion - 1) / share
        facts["dispersion"] = _rounded(1 + excess * fit.share)
        facts["tail_size"] = _moved_count(old.tail_size, pilot.tail_size, share, fit.share)
        facts |= {"mean_below": _mean_below(design, pilot, fit)} if old.mean_below is not None else {}
        if restate_goals and not (old.tail_share or old.events_per_year) and ratio < 1:  # the old tail is collected
            facts["tail_share"] = _rounded(ratio)
        if recruitment is not None:
            worths = (part * (1 + excess) / (1 + excess * part) for part in (share, fit.share))
            rise = fit.threshold / (old.scale or fit.threshold)
            recruitment = recruitment.changed(
                held=_moved_count(recruitment.held, pilot.held or pilot.n, share, fit.share),
                rate_basis=_moved_count(recruitment.rate_basis, pilot.rate_basis, *worths),
                strata=tuple(
                    part.changed(**_scaled(part, ("tail_share",), ratio), **_scaled(part, ("tail_mean",), rise))
                    for part in recruitment.strata
                ),
                **_scaled(recruitment, _RATES, ratio),
            )
    population, priors = old.changed(**facts), design.priors
    goals = tuple(_without_shared_facts(goal, population) for goal in goals) if restate_goals else goals
    if priors.index is None or has_pilots_prior(design, pilot):
        priors = priors.changed(index=_pilots_prior(pilot, fit) | {"above": priors.index and priors.index.above})
    return design.changed(population=population, goals=goals, recruitment=recruitment, priors=priors)


def _with_moved_baseline(goal: Goal, pilot: PilotSummary, old: float, new: float) -> Goal:
    count = _moved_count(getattr(goal, "second_n", None), pilot.n, old, new)
    return goal.changed(second_n=max(count, 2)) if count else goal


def _pilots_prior(pilot: PilotSummary, fit: ThresholdFit) -> dict[str, Any]:
    """The pilot's own fit gave a prior that also allows for a chosen threshold, or for several years."""
    if pilot.prior_mean and (fit.threshold, fit.model) == (pilot.scale, pilot.model):
        return {"family": "gamma", "mean": pilot.prior_mean, "variance": pilot.prior_variance}
    return prior_of(fit, pilot.trust)


def _moved_count(stated: int | None, pilots: int | None, old: float, new: float) -> int | None:
    """`old` and `new` are shares of the pilot's count. The pilot's own is taken anew, and not rounded twice."""
    if not stated:
        return stated
    return max(round((pilots if pilots and round(pilots * old) == stated else stated / old) * new), 1)


def _rounded(value: float) -> float:
    """A figure that has come back to a short one, but for rounding, is that one."""
    short = float(f"{value:.5g}")
    return short if math.isclose(short, value, rel_tol=2e-6) else float(f"{value:.7g}")


def _scaled(part: object, keys: tuple[str, ...], ratio: float) -> dict[str, float]:
    return {key: _rounded(value * ratio) for key in keys if (value := getattr(part, key)) is not None}


def _without_shared_facts(goal: Goal, population: Population) -> Goal:
    shared = {key: None for key, value in goal.own_facts.items() if value == getattr(population, key)}
    return revised(goal, **shared) if shared else goal


def _about_the_same(goal: Goal, design: Design, ratio: float) -> Goal:
    """A level within the old tail is restated, as a tail that starts elsewhere has other quantiles."""
    target = goal.as_target
    if not isinstance(target, Quantity) or not target.is_census_figure or target.facts():
        return goal
    if not isinstance(target, TailLevel):
        raise InputError("This question is about the whole tail, so it would change with the threshold.")
    if ratio > 1:
        return revised(goal, probability=tidy(1 - (1 - target.probability) / ratio))
    share = design.population.tail_share or 1.0
    probability = tidy(1 - (1 - target.probability) * share)
    return revised(goal, meaning="population", probability=probability, tail_share=_rounded(share * ratio))


def _mean_below(design: Design, pilot: PilotSummary, fit: ThresholdFit) -> float | None:
    """The values between the two thresholds join the body, or leave it."""
    old = design.population
    if not pilot.profile or fit.threshold < pilot.profile[0].threshold or old.tail_share is None or old.scale is None:
        return None
    thresholds, totals = np.array([(point.threshold, point.share * (point.mean or 0)) for point in pilot.profile]).T
    ends = np.interp(np.log([old.scale, fit.threshold]), np.log(thresholds), np.log(np.maximum(totals, 1e-300)))
    between = math.exp(ends[0]) - math.exp(ends[1])
    pilot_share = old.tail_share / share_in_use(design)  # of the population, in the pilot's own tail
    body = (1 - old.tail_share) * (old.mean_below or 0) * old.scale + pilot_share * between
    return _rounded(min(max(body / max(1 - pilot_share * fit.share, 1e-12) / fit.threshold, 0.0), 1.0))

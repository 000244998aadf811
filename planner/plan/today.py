"""What the pilot's data say of each goal's target already. It needs only the study, and none of the rows."""

import math
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from planner.base.arrays import Floats
from planner.base.errors import InputError
from planner.goals.goal import Goal
from planner.goals.risk_function import RiskFunction
from planner.models.model import TailModel
from planner.models.population import Population
from planner.pilot.fitted_population import is_fitted_as
from planner.pilot.generalized_estimate import GeneralizedEstimate
from planner.pilot.summary import PilotSummary
from planner.priors.gamma import Gamma
from planner.study.design import Design
from planner.study.refitting import prior_of, share_in_use
from planner.targets.index import Index
from planner.targets.layer import Layer
from planner.targets.target import Quantity, Tail

CONFIDENCE = 0.95
_DRAWS = 8000
FEWEST_FITTED = {"pareto": 30, "generalized": 50}


@dataclass(frozen=True)
class Today:
    target: Quantity
    n: int  # the tail observations that it rests on
    estimate: float  # infinite, like the upper limit, where the law has no mean that the target needs
    low: float
    high: float
    burning_cost: float | None  # of a layer: what the pilot's own claims would cost it in a year


@dataclass(frozen=True)
class _Evidence:
    n: int
    basis: int | None  # of the rate or tail share
    fitted: TailModel
    plausible: TailModel  # one law for each draw


def today(design: Design, goal: Goal) -> Today | None:
    """None without a pilot fitted at the study's scale by its model, or for a goal that estimates no quantity.

    The interval is the middle of the target's values over the laws and rates that the data leave plausible.
    """
    risk, pilot = design.risk_function(goal), design.pilot
    target, population = risk.target, risk.population
    if pilot is None or not isinstance(target, Quantity) or target.PARAMETER != "index":
        return None
    rng = np.random.default_rng(0)
    evidence = _evidence(pilot, population, rng)
    if evidence is None:
        return None
    fitted = Tail.of(population, evidence.fitted)
    plausible = replace(fitted, law=evidence.plausible)
    basis = (design.recruitment and design.recruitment.rate_basis) or evidence.basis
    if basis and not goal.rate_known:
        factors = rng.standard_gamma(basis + 0.5, _DRAWS) / basis  # Jeffreys's interval for a Poisson count
        # The basis of dated data is their rate's, which a trend makes less sure than their share.
        share, of_share = float(fitted.tail_share), evidence.n if pilot.events_per_year else basis
        shares = np.minimum(share * factors ** math.sqrt((1 - share) * basis / of_share), 1.0)
        plausible = replace(plausible, events_per_year=fitted.events_per_year * factors, tail_share=shares)
    ends = np.quantile(_values(target, plausible), [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2], method="nearest")
    estimate = _values(target, fitted).item()
    low, high = min(float(ends[0]), estimate), max(float(ends[1]), estimate)
    if isinstance(target, Index) and is_fitted_as(pilot, population):
        low, high = pilot.low, pilot.high  # one fit has one interval
    cost = _burning_cost(pilot, population, target)
    return Today(target, evidence.n, estimate, low, high, cost)


def across_thresholds(design: Design, risk: RiskFunction) -> tuple[float, float] | None:
    """The least and greatest estimate among the pilot's fits that pass their test, for an amount that has a rate."""
    pilot, target = design.pilot, risk.target
    if pilot is None or not isinstance(target, Quantity) or "events_per_year" not in target.facts():
        return None
    rate = (risk.population.events_per_year or 1.0) / share_in_use(design)
    found = _estimates_by_threshold(pilot, target, rate)
    return (min(found), max(found)) if len(found) > 1 else None


@lru_cache(maxsize=64)
def _estimates_by_threshold(pilot: PilotSummary, target: Quantity, rate: float) -> list[float]:
    found = []
    for fit in pilot.thresholds:
        if fit.index and fit.n >= FEWEST_FITTED[fit.model] and fit.verdict == "consistent":
            with suppress(InputError):  # the target lies below this threshold
                facts = {"events_per_year": rate * fit.share, "local_index": fit.local_index}
                population = Population.parse({"scale": fit.threshold, "model": fit.model, **facts})
                target.check(population)
                index = Gamma.parse(prior_of(fit, pilot.trust)).law.quantile(0.5)  # as a plan from there would expect
                found.append(_values(target, Tail.of(population, population.tail_model.at(index))).item())
    return [value for value in found if math.isfinite(value)]


def _values(target: Quantity, tail: Tail) -> Floats:
    logs = target.log_value(tail)
    return np.where(logs < 700, np.exp(np.minimum(logs, 700)), np.inf)


def _evidence(pilot: PilotSummary, population: Population, rng: np.random.Generator) -> _Evidence | None:
    """From the pilot's own fit, or from its fit at the threshold that the study has since moved to."""
    scale = population.scale
    if scale is None:
        return None

    def of_index(n: int, basis: int | None, index: float, se: float) -> _Evidence:
        shape, model = (index / se) ** 2, population.tail_model
        return _Evidence(n, basis, model.at(index), model.at(index * rng.standard_gamma(shape, _DRAWS) / shape))

    def of_estimate(n: int, basis: int | None, estimate: GeneralizedEstimate) -> _Evidence:
        return _Evidence(n, basis, estimate.model, estimate.plausible(*rng.standard_normal((2, _DRAWS))))

    if is_fitted_as(pilot, population):
        if (estimate := GeneralizedEstimate.kept_in(pilot)) is not None:
            return of_estimate(pilot.n, pilot.rate_basis, estimate)
        return of_index(pilot.n, pilot.rate_basis, pilot.index, pilot.se)
    fits = [
        (row.n, row.rate_basis, row.xi, row.xi_se, row.sigma)
        for row in pilot.thresholds
        if row.model == population.model and math.isclose(row.threshold, scale)
    ]
    for point in (point for point in pilot.profile if math.isclose(point.threshold, scale)):
        basis = pilot.rate_basis and min(pilot.rate_basis, point.n)
        if population.model != "generalized" and (population.model == "bounded") == (pilot.model == "bounded"):
            fits.append((point.n, basis, 1 / point.index, point.se / point.index**2, None))
        elif population.model == "generalized" and point.xi and point.xi_se and point.sigma:
            fits.append((point.n, basis, point.xi, point.xi_se, point.sigma))
    if not fits:
        return None
    n, basis, xi, xi_se, sigma = fits[0]
    if sigma is None:
        return of_index(n, basis, 1 / xi, xi_se / xi**2)
    return of_estimate(n, basis, GeneralizedEstimate.with_usual_errors(scale, xi, sigma, xi_se))


def _burning_cost(pilot: PilotSummary, population: Population, target: Quantity) -> float | None:
    if not isinstance(target, Layer) or pilot.experience is None or target.attachment < pilot.scale:
        return None
    same_tail = math.isclose(population.scale or 0.0, pilot.scale)
    rate = population.events_per_year if same_tail else pilot.events_per_year
    return rate and rate * pilot.experience.layer_mean(target.attachment, target.cover or math.inf)

"""What the pilot's data say of each goal's target already. It needs only the study, and none of the rows."""

import math
from dataclasses import dataclass, replace

import numpy as np

from planner.analyses.simulated.ladder import Ladder
from planner.analyses.simulated.survey_fit import SurveyFit
from planner.analyses.simulated.top_fit import TopFit
from planner.base.arrays import Floats
from planner.goals.goal import Goal
from planner.models.bending.shapes import plausible_shapes
from planner.models.model import TailModel
from planner.models.population import Population
from planner.pilot.summary.fitted_law import generalized_estimate, is_fitted_as, kept_estimate
from planner.pilot.summary.halvings import Halvings
from planner.pilot.summary.pilot_summary import PilotSummary
from planner.pilot.time.claim_rate import yearly_rate
from planner.priors.gamma import GammaLaw
from planner.study.design import Design
from planner.study.refitting import fit_from
from planner.study.surveyed import pilots_sampling
from planner.targets.layer import Layer
from planner.targets.target import Quantity, Tail

CONFIDENCE = 0.95
_DRAWS = 4096


@dataclass(frozen=True)
class Today:
    target: Quantity
    n: int  # the tail observations that it rests on
    estimate: float  # infinite, like the upper limit, where the law has no mean that the target needs
    low: float
    high: float
    own: float | None  # what the values say with no law fitted, if they reach so far; of a layer, its burning cost


def today(design: Design, goal: Goal) -> Today | None:
    """What the pilot says of the goal's quantity. None if it has none, or no pilot bears on the study's tail.

    The interval is the middle of the target's values over the populations that the data leave plausible.
    """
    risk, pilot, halvings = design.risk_function(goal), design.pilot, design.halvings
    target, population = goal.quantity, risk.population
    if pilot is None or halvings is None or target is None or target.PARAMETER != "index":
        return None
    own, rng = None if pilot.published else _own(halvings, population, target), np.random.default_rng(0)
    is_survey = pilot.survey and (pilot.survey.effective or target.reaches_body(population))
    if (
        own
        and is_survey
        and not target.IS_A_PRICE
        and (found := _of_survey(design, halvings, SurveyFit(target, population, "ml"), own))
    ):
        return found
    benchmark = risk.analysis.benchmark if design.recruitment and design.recruitment.held else None
    if population.may_bend and TopFit.takes(type(target)) and not benchmark:
        fitted, n = None, halvings.n
        plausible = TopFit(target, population, "ml").tail_of(plausible_shapes(halvings.evidence, _DRAWS))
    elif laws := _fitted_laws(pilot, population, benchmark, rng):
        fitted, plausible, n = Tail.of(population, laws[0]), Tail.of(population, laws[1]), laws[2]
    else:
        return None
    basis = (design.recruitment and design.recruitment.rate_basis) or (pilot.rate_basis and min(pilot.rate_basis, n))
    if basis and not goal.rate_known:
        factors = rng.standard_gamma(basis + 0.5, _DRAWS) / basis  # Jeffreys's interval for a Poisson count
        # The basis of dated data is their rate's, which a trend makes less sure than their share.
        share, of_share = float(plausible.tail_share), n if pilot.events_per_year else basis
        shares = np.minimum(share * factors ** math.sqrt((1 - share) * basis / of_share), 1.0)
        if pilot.yearly and any(pilot.yearly.counts):
            factors = factors ** np.where(factors < 1, *yearly_rate(pilot.yearly, pilot.rate_from).stretches)
        plausible = replace(plausible, events_per_year=plausible.events_per_year * factors, tail_share=shares)
    levels = (1 - CONFIDENCE) / 2, 0.5, (1 + CONFIDENCE) / 2
    low, estimate, high = np.quantile(_values(target, plausible), levels, method="nearest").tolist()
    if fitted is not None:
        estimate = _values(target, fitted).item()
    if target.IS_THE_INDEX and is_fitted_as(pilot, population) and not benchmark:
        low, high = pilot.low, pilot.high  # one fit has one interval
    return Today(target, n, estimate, min(low, estimate), max(high, estimate), own)


def _of_survey(design: Design, halvings: Halvings, analysis: SurveyFit, own: float) -> Today | None:
    """The weighted estimate as it would be published, less the errors that the pilot's design makes."""
    population = analysis.population.changed(known_top=None)
    analysis = replace(analysis, population=population, sampling=pilots_sampling(design))
    if not population.family.IS_STRICT or not analysis.allows_values_alone(halvings.n):
        return None
    laws = plausible_shapes(halvings.evidence, _DRAWS // 4)
    studies = analysis.studies(laws, analysis.log_values(laws), halvings.n, Ladder(_DRAWS))
    errors = analysis.analyse(studies, np.array([0]))[0] - studies.log_truth
    high, low = own * np.exp(-np.quantile(errors, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2], method="nearest"))
    most = math.inf if analysis.target.UNIT == "amount" else 1.0
    return Today(analysis.target, halvings.n, own, min(float(low), own), min(max(float(high), own), most), own)


def _own(halvings: Halvings, population: Population, target: Quantity) -> float | None:
    if isinstance(target, Layer):
        return _burning_cost(halvings.pilot, target)
    if target.IS_THE_INDEX or (law := halvings.own_law) is None:
        return None
    tail = TopFit(target, population, "ml").tail_of(law)
    if target.hazard(tail) > law.knots[-1] or (target.needs_mean and halvings.pilot.capped):
        return None
    return _values(target, tail).item()


def _fitted_laws(
    pilot: PilotSummary, population: Population, benchmark: GammaLaw | None, rng: np.random.Generator
) -> tuple[TailModel, TailModel, int] | None:
    """The fit from the study's scale, a plausible law for each draw, and the values that they rest on."""
    if is_fitted_as(pilot, population):
        estimate, index, se, n = kept_estimate(pilot), pilot.index, pilot.se, pilot.n
    elif (fit := fit_from(pilot, population.scale or 0.0, population.model)) and fit.index and fit.se:
        estimate, index, se, n = None, fit.index, fit.se, fit.n
        if fit.sigma is not None:
            estimate = generalized_estimate(fit.threshold, fit.xi, fit.sigma, fit.xi_se)
    else:
        return None
    if estimate is not None:
        return estimate.law, estimate.plausible(rng.standard_normal((2, _DRAWS))), n
    shape, model = (index / se) ** 2, population.tail_model
    if benchmark is not None:  # a blend is the posterior from it
        shape, index = shape + benchmark.shape, (shape + benchmark.shape) / (shape / index + benchmark.rate)
    return model.at(index), model.at(index * rng.standard_gamma(shape, _DRAWS) / shape), n


def _values(target: Quantity, tail: Tail) -> Floats:
    logs = target.log_value(tail)
    return np.where(logs < 700, np.exp(np.minimum(logs, 700)), np.inf)


def _burning_cost(pilot: PilotSummary, layer: Layer) -> float | None:
    """What the claims put into the layer in a year, at the exposure that is planned for."""
    if pilot.experience is None or pilot.yearly is None or layer.attachment < pilot.scale:
        return None
    return (
        pilot.n
        * pilot.experience.layer_mean(layer.attachment, layer.cover or math.inf)
        / float(pilot.yearly.weights.sum())
    )

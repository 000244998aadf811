"""The price of doubting the tail's law, from both sides: the plan if it is exact, and an exact plan's fate if not."""

from dataclasses import replace

import numpy as np

from planner.analyses.pareto_fit import FittedEstimator
from planner.analyses.simulated.ladder import Ladder
from planner.analyses.simulated.top_fit import TopFit
from planner.base.arrays import Floats, floats
from planner.base.errors import InputError
from planner.goals.assembly import assemble
from planner.goals.losses import Miss
from planner.models.bending.shapes import Shapes, plausible_shapes, stratified_levels
from planner.models.bending.spliced import Ranked
from planner.models.recording import Observed
from planner.priors.law import quantiles
from planner.risk.problem import Problem
from planner.risk.simulated import SimulatedProblem
from planner.study.design import Design
from planner.targets.target import Quantity

_STUDIES = 512


def if_exact(design: Design, problem: Problem) -> Problem | None:
    """The plan under an exact law: a Pareto fit to the whole tail, with no allowance for choosing its scale."""
    own = problem.goal
    goal = own.changed(method="ml", scale_chosen=False, scale_known=own.scale_known or own.scale_chosen)
    population = design.context.population.changed(shape="exact", model="pareto")
    try:
        return design.problem(goal, assemble(goal, replace(design.context, population=population)))
    except InputError:
        return None


def chance_if_bent(design: Design, problem: Problem, n: int) -> float | None:
    """That an exact plan's fit to n values meets its margin, if the tail bends as real ones do.

    None for any other goal, and for an index, which is the one from the scale up whatever the shape.
    """
    analysis, loss, target = problem.risk.analysis, problem.risk.loss, problem.risk.target
    if isinstance(problem, SimulatedProblem) and isinstance(loss, Miss):
        bent = SimulatedProblem(problem.goal, problem.risk, design.belief(design.priors.of("index")))
        return float(bent.within(n, floats(problem.limit)))
    if not (isinstance(analysis, FittedEstimator) and isinstance(loss, Miss) and TopFit.takes(type(target))):
        return None
    assert isinstance(target, Quantity)
    n, laws = problem.effective_size(n), _bent_laws(design, problem)
    if n < problem.least_size:
        return None
    top_fit = TopFit(target, analysis.population, "ml", rate_known=analysis.rate_known)
    with np.errstate(all="ignore"):
        studies = top_fit.studies(laws, top_fit.log_values(laws), n, Ladder(_STUDIES))
        model = analysis.population.tail_model
        scale = analysis.true_tail(1.0).scale
        fitted = model.fit(_observed(studies.sample, analysis, float(np.log(studies.facts.scale / scale))))
        fitted = fitted.with_parameters(*(np.ravel(parameter) for parameter in fitted.parameters))
        estimates = target.log_value(replace(studies.facts, scale=scale, law=analysis.adjusted(fitted, n, n)))
        errors = loss.precision.errors(estimates, studies.log_truth)
    return float(np.mean(errors <= loss.precision.width))


def _bent_laws(design: Design, problem: Problem) -> Shapes:
    """Without a pilot, the stated model is bent as Pareto's law would be. A known bound holds in any case."""
    population = problem.risk.population
    model, belief = population.tail_model, design.belief(design.priors.of("index"))
    if population.family.IS_STRICT:
        return belief.populations(_STUDIES)
    shapes = plausible_shapes(belief.evidence, _STUDIES)
    knots = np.append(shapes.knots, 2 * shapes.knots[-1] - shapes.knots[-2])[:, None]
    if design.pilot:
        excesses = np.minimum(shapes.log_excess_at(knots), model.at(1.0).log_excess_at(700.0))
    else:
        indices = np.clip(quantiles(belief.prior, stratified_levels(_STUDIES, 4)), 1e-3, 1e4)
        excesses = model.at(indices).log_excess_at(shapes.log_excess_at(knots) * shapes.index)
    return Shapes(shapes.knots, np.maximum(np.diff(excesses, axis=0) / np.diff(knots, axis=0), 1e-6))


def _observed(sample: Ranked, analysis: FittedEstimator[Quantity], shift: float) -> Observed:
    """Each row's values stand at their mean excess."""
    weights: Floats = sample.weights.copy()
    weights[-1] -= sample.own[-1]  # the scale is no value
    excesses = np.diff(sample.top_excesses, axis=0, prepend=0.0) / np.maximum(weights, 1.0) + shift
    cap = analysis.population.recording.cap
    high = None if cap == np.inf else np.where(excesses > cap * (1 - 1e-9), np.inf, excesses).T
    return Observed(excesses.T, high, np.broadcast_to(weights.T, excesses.T.shape))

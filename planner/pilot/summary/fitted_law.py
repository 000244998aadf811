"""The population and the law that a kept pilot was fitted as."""

import math

import numpy as np

from planner.base.arrays import floats
from planner.models.generalized import Generalized
from planner.models.population import Population
from planner.pilot.inference.estimate import Estimate
from planner.pilot.summary.pilot_summary import PilotSummary


def is_fitted_as(pilot: PilotSummary, population: Population) -> bool:
    """Whether the pilot's own fit is of this population's tail, by its model."""
    same_law = pilot.model == population.model and (not pilot.family.IS_BOUNDED or pilot.upper == population.upper)
    return same_law and population.scale is not None and math.isclose(pilot.scale, population.scale)


def population_of(pilot: PilotSummary) -> Population:
    facts = {"scale": pilot.scale, "model": pilot.model, "upper": pilot.upper, "values": pilot.kind, "step": pilot.step}
    return Population.parse(facts)


def kept_estimate(pilot: PilotSummary) -> Estimate | None:
    """The kept estimate of a generalized fit. None for other laws, which have the index alone."""
    if pilot.xi is None or not (pilot.sigma and pilot.xi_se):
        return None
    return generalized_estimate(pilot.scale, pilot.xi, pilot.sigma, pilot.xi_se, pilot.sigma_se, pilot.correlation)


def generalized_estimate(
    scale: float, xi: float, sigma: float, xi_se: float, sigma_se: float | None = None, correlation: float | None = None
) -> Estimate:
    """Left out, σ's error and the correlation follow from ξ's error as they do for exact values."""
    width = max(1 + xi, 0.6)
    other = xi_se * math.sqrt(2 / width) if sigma_se is None else sigma_se / sigma
    cross = xi_se * other * (-1 / math.sqrt(2 * width) if correlation is None else correlation)
    law = Generalized().with_parameters(xi, math.log(sigma / scale))
    return Estimate(law, floats([[xi_se**2, cross], [cross, other**2]]), scale)


def kept_parameters(estimate: Estimate) -> dict[str, float]:
    """The summary's keys for a law of two parameters, and none for a lone index."""
    if len(estimate.errors) == 1:
        return {}
    kept = {"correlation": float(np.clip(estimate.correlation[0, 1], -1, 1))}
    for key, parameter in estimate.parameters(0.95).items():
        kept |= {key: parameter.value, f"{key}_se": parameter.se}
    return kept

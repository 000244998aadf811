"""Any prior for the index times a likelihood, as the moments of a Gamma law."""

import math
from collections.abc import Callable

import numpy as np

from planner.base.arrays import Floats, floats
from planner.pilot.gamma_moments import GammaMoments
from planner.plan.update.merging import moments_of, weighed
from planner.priors.law import Law


def posterior(prior: Law, log_likelihood_of: Callable[[Floats], Floats]) -> GammaMoments:
    """Each part of a mixture is weighed on a grid of its own."""
    indices, masses = [], []
    for weight, part in prior.parts:

        def log_density(at: Floats, part: Law = part) -> Floats:
            with np.errstate(divide="ignore"):
                return floats(np.log(part.pdf(at)) + log_likelihood_of(at))

        if part.is_fixed:
            own = floats([part.mean]), log_likelihood_of(floats([part.mean]))
        else:
            low, high = max(part.quantile(1e-12), 1e-6), min(part.quantile(1 - 1e-12), 1e6)
            reach = min(high / low, 10.0) ** 2  # new data may pull the index beyond where the prior expected it
            own = weighed(log_density, low / reach, high * reach)
        indices.append(own[0])
        masses.append(own[1] + math.log(weight))
    found = moments_of(np.concatenate(indices), np.concatenate(masses))
    return GammaMoments(found.mean, max(found.variance, (1e-6 * found.mean) ** 2))

"""The invitations or years that bring in so many tail observations with a stated chance.

A rate that was estimated from B observations is uncertain, and the effort then comes from the predictive law
(Aitchison and Dunsmore 1975, chapter 2): beta-prime for years, and beta-binomial for invitations.
"""

import math
from collections.abc import Callable
from typing import SupportsFloat

import numpy as np
from scipy import special

from planner.base.arrays import find_root
from planner.base.gamma_law import gamma_quantile
from planner.base.rounding import TIE
from planner.solver.search import crossing, first_met

MOST_INVITATIONS = 10**15
BetaShapes = tuple[float, float]

_SCORES = np.linspace(-12, 12, 97)


def years_for(missing: float, rate: float, assurance: float, basis: int | None = None) -> float:
    if basis is None:
        return float(gamma_quantile(missing, assurance)) / rate

    def surplus(log_ratio: float) -> float:
        return float(special.betainc(missing, basis, special.expit(log_ratio))) - assurance

    # SciPy's inverse of the beta law is wrong at some shapes, so the law itself is solved.
    centre, reach = math.log(missing / basis), 30 * math.sqrt(1 / missing + 1 / basis)
    return basis / rate * math.exp(find_root(surplus, centre - reach, centre + reach))


def invitations_for(missing: int, chance_each: float, assurance: float) -> int | float:
    """The smallest N with P(Binomial(N, chance_each) ≥ missing) ≥ assurance; infinite past MOST_INVITATIONS."""
    if missing == 0 or chance_each == 1:
        return missing
    shortfall = _shortfall(lambda invited: special.betainc(missing, invited - missing + 1, chance_each), assurance)
    return first_met(shortfall, missing, MOST_INVITATIONS, math.ceil(missing / chance_each)) or math.inf


def invitations_for_estimated_share(
    missing: int, share: float, basis: int, response_rate: float, assurance: float
) -> int | float:
    """The same when the tail share is Beta(basis, others + ½): Jeffreys's posterior, having seen so many others too.

    The chance of a tail observation, response rate × share, is taken as the beta law with the same mean and variance.
    """
    if missing == 0 or share == 1:
        return invitations_for(missing, share * response_rate, assurance)
    mean_share = basis / (basis / share + 0.5)
    chance = mean_share * response_rate
    successes = (1 - chance) * (basis + mean_share) / (1 - mean_share) - chance
    belief = successes, successes * (1 - chance) / chance
    # At least k of N uniform draws fall below the chance if the k-th smallest does, and that has a beta law.
    shortfall = _shortfall(lambda invited: _chance_below((missing, invited - missing + 1), belief), assurance)
    return first_met(shortfall, missing, MOST_INVITATIONS) or math.inf


def assured_responses(invited: int, response_rate: float, assurance: float) -> int:
    """The largest k with P(Binomial(invited, response_rate) ≥ k) ≥ assurance."""
    if invited == 0 or response_rate == 1:
        return invited
    shortfall = _shortfall(lambda wanted: special.betainc(wanted, invited - wanted + 1, response_rate), assurance)
    if shortfall(1) > 0:
        return 0
    return invited if shortfall(invited) <= 0 else crossing(shortfall, 1, invited) - 1


def _shortfall(chance_of_enough: Callable[[int], SupportsFloat], assurance: float) -> Callable[[int], float]:
    """How far the chance is below the assurance, in normal scores, where it is nearly straight."""
    wanted = float(special.ndtri(assurance * (1 - TIE)))
    return lambda size: wanted - float(special.ndtri(min(max(float(chance_of_enough(size)), 1e-300), 1 - 1e-16)))


def _chance_below(first: BetaShapes, second: BetaShapes) -> float:
    """P(X < Y) for two independent beta variables, by the trapezoid rule over the logit of the narrower one."""
    spreads = [math.sqrt(1 / a + 1 / b) for a, b in (first, second)]
    over_first = spreads[0] < spreads[1]
    (a, b), other = (first, second) if over_first else (second, first)
    logits = math.log(a / b) + min(spreads) * _SCORES
    log_density = a * special.log_expit(logits) + b * special.log_expit(-logits)
    below = float(special.softmax(log_density) @ special.betainc(*other, special.expit(logits)))
    return 1 - below if over_first else below

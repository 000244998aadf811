"""The classical standards for full credibility, to set beside a layer's sample size (Mowbray 1914)."""

import math
from typing import NamedTuple

import numpy as np
from scipy import special

from planner.base.arrays import gauss_rule
from planner.plan.expected import expected
from planner.risk.problem import Problem
from planner.targets.layer import Layer


class Standard(NamedTuple):
    """The tail claims for full credibility, at the goal's precision and probability and the prior's median."""

    frequency: int  # for their number alone
    burning_cost: int | None  # for what they put into the layer; None for unlimited cover


def credibility_standard(problem: Problem) -> Standard | None:
    goal, layer = problem.goal, problem.risk.target
    cost = expected(problem) if layer.IS_A_PRICE and goal.has_margin else None
    if cost is None or not isinstance(layer, Layer) or not 0 < cost.value < math.inf:
        return None
    tolerance = goal.tolerance or (goal.margin or 0) / cost.value
    count = (float(special.ndtri(goal.max_risk / 2)) / tolerance) ** 2
    if layer.cover is None or count > 1e15:
        return Standard(round(count), None)
    tail = problem.risk.analysis.true_tail(problem.prior.quantile(0.5))
    steps, weights = gauss_rule(0.0, math.log1p(layer.cover / layer.attachment), 48)
    amounts = layer.attachment * np.exp(steps)
    pieces = weights * amounts * np.exp(-tail.law.cum_hazard(np.log(amounts / tail.scale)))  # of ∫P(X > x)dx
    mean, mean_square = float(pieces.sum()), float(2 * pieces @ (layer.attachment * np.expm1(steps)))
    claims = count * mean_square / max(mean**2, 1e-300)
    return Standard(round(count), round(claims) if claims < 1e15 else None)

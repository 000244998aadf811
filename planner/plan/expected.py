"""The target itself, in the user's units, as the prior expects it."""

from typing import NamedTuple

import numpy as np

from planner.base.arrays import floats
from planner.risk.problem import Problem
from planner.risk.simulated import SimulatedProblem

_LEVELS = (0.5, 0.05, 0.95)


class Expected(NamedTuple):
    value: float  # at the prior's median
    low: float  # the ends of the prior's central 90%
    high: float


def expected(problem: Problem) -> Expected | None:
    """The target's value under the prior. None for a test, or for an amount whose scale is not stated."""
    values = problem.risk.value_at(floats([problem.prior.quantile(level) for level in _LEVELS]))
    if values is None:
        return None
    if isinstance(problem, SimulatedProblem):
        values = np.quantile(problem.values, _LEVELS, method="nearest")
    middle, *ends = values.tolist()
    return Expected(middle, min(ends), max(ends))

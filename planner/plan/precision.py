"""The reverse question: the precision that a size reaches, or the smallest difference that it detects."""

import math
from functools import lru_cache, partial

from planner.analyses.hypotheses.change_test import ChangeTest
from planner.base.arrays import find_root, floats
from planner.goals.losses import Miss
from planner.risk.problem import Problem
from planner.risk.simulated import SimulatedProblem
from planner.targets.hypotheses import PointHypothesis

_WIDEST_TOLERANCE = 1 - 1e-6
WIDEST_PLUS_OR_MINUS = 0.5


def stated_width(problem: Problem) -> float:
    """The goal's tolerance or margin."""
    return problem.goal.margin or problem.goal.tolerance or 0.0


def _likely_width(problem: Problem, n: int) -> float:
    """A first guess, as errors fall with √n."""
    return stated_width(problem) * math.exp(min(max(problem.size_gap(problem.effective_size(n)) / 2, -3), 3))


def reached(problem: Problem, n: int) -> float | None:
    """The tightest tolerance, margin or limit that n meets. None if it meets none."""
    goal, size = problem.goal, problem.effective_size(n)
    if size < problem.least_size or problem.lacks_mean:
        return None
    if not goal.has_margin:
        limit = problem.summary(n)
        return limit if limit < goal.worst_risk else None
    widest = math.log(1e12 * (goal.margin or 1) if goal.margin or is_factor(problem) else _WIDEST_TOLERANCE)
    if isinstance(problem, SimulatedProblem):
        return width if math.log(width := problem.reach(n)) <= widest else None

    @lru_cache
    def size_gap(log_width: float) -> float:
        return problem.with_risk(problem.risk.with_width(math.exp(log_width))).size_gap(size)

    near = far = min(math.log(_likely_width(problem, n)), widest)
    step = 0.1 if size_gap(near) > 0 else -0.1
    while (size_gap(far) > 0) == (step > 0):
        if (far >= widest and step > 0) or abs(step) > 100:
            return None
        near, far, step = far, min(far + step, widest), 3 * step
    return math.exp(min(find_root(size_gap, near, far, 1e-6) + 2e-6, widest))  # on the side that meets it


def is_factor(problem: Problem) -> bool:
    """Whether a width w means a factor of 1 + w."""
    return isinstance(loss := problem.risk.loss, Miss) and loss.precision.is_factor


def as_stated_at(problem: Problem, n: int) -> Problem:
    """The problem in whose terms the reach of n is put: a relative margin that is too wide for ± becomes a factor."""
    if problem.goal.tolerance is None or not problem.goal.has_margin or problem.is_met(n):
        return problem
    width = reached(problem, n)
    return problem if width and width < WIDEST_PLUS_OR_MINUS else problem.with_risk(problem.risk.as_factor())


def detectable(problem: Problem, n: int) -> tuple[float, ...]:
    """On each side that a test looks at, the parameter's value nearest to the null that it detects with its power."""
    target, size = problem.risk.target, problem.effective_size(n)
    if isinstance(analysis := problem.risk.analysis, ChangeTest):
        change = analysis.detectable(size, 1 - problem.goal.max_risk)
        return (change,) if math.isfinite(change) else ()
    if not isinstance(target, PointHypothesis) or len(target.boundaries()) != 1 or size < problem.least_size:
        return ()
    (null,) = target.boundaries()

    def excess_risk(log_distance: float, side: int) -> float:
        return (
            float(problem.risk(floats([null * math.exp(side * math.exp(log_distance))]), size)[0])
            - problem.goal.max_risk
        )

    found = []
    for side in (1 if low else -1 for low, _ in target.alternative_ranges()):
        if excess_risk(2.0, side) <= 0:
            log_distance = find_root(partial(excess_risk, side=side), -14.0, 2.0, 1e-7)
            found.append(null * math.exp(side * math.exp(log_distance)))
    return tuple(found)

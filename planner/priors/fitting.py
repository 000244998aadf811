"""Finding the member of a scale family that matches statements about its quantiles or its mode."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from planner.base.arrays import floats
from planner.base.errors import InputError
from planner.base.roots import find_root
from planner.priors.law import Law

# A member of the family from its scale and its spread, which is about its coefficient of variation.
Family = Callable[[float, float], Law]
Statement = tuple[float, float]  # a probability, and the value below which it lies
LEAST_SPREAD, MOST_SPREAD = 1e-7, 40.0


def fit_quantiles(family: Family, statements: Sequence[Statement]) -> Law:
    """Exact for two statements; for more, least squares in probability. They come in rising order."""
    if len(statements) == 2:
        return family(*_through_two(family, statements[0], statements[1], 1e-13))
    levels, values = floats(statements).T
    scale, spread = _through_two(family, statements[0], statements[-1], 0.1)
    misses = family(scale, spread).cdf(values) - levels
    for _ in range(100):
        # Gauss–Newton in the logs of scale and spread. In a scale family the first slope is −x·pdf(x).
        by_scale = -values * family(scale, spread).pdf(values)
        by_spread = (family(scale, spread * (1 + 1e-6)).cdf(values) - levels - misses) / 1e-6
        rows = np.array([by_scale, by_spread, misses])
        (a, b, u), (_, c, v), (_, _, cost) = (rows @ rows.T).tolist()
        determinant = a * c - b * b
        if not determinant > 0:
            break
        steps = (b * v - c * u) / determinant, (b * u - a * v) / determinant
        size = max(abs(steps[0]) / min(spread, 1), abs(steps[1]))
        damping = 1 / max(size, 1.0)
        while damping * size > 1e-5:
            trial = scale * math.exp(damping * steps[0]), min(spread * math.exp(damping * steps[1]), MOST_SPREAD)
            trial_misses = family(*trial).cdf(values) - levels
            if trial_misses @ trial_misses < cost:
                (scale, spread), misses = trial, trial_misses
                break
            damping /= 2
        else:
            break
    return family(scale, spread)


def _through_two(family: Family, lower: Statement, upper: Statement, tolerance: float) -> tuple[float, float]:
    wanted = math.log(upper[1] / lower[1])

    def excess(log_spread: float) -> float:
        law = family(1.0, math.exp(log_spread))
        low = law.quantile(lower[0])
        gap = math.log(law.quantile(upper[0]) / low) if low > 1e-250 else math.inf
        return math.log(max(gap, 1e-300) / wanted)

    log_spread = find_root(excess, math.log(LEAST_SPREAD), math.log(MOST_SPREAD), tolerance)
    if abs(excess(log_spread)) > max(10 * tolerance, 1e-6):
        raise InputError("are too close together or too far apart for this family. Check them, or fix the value.")
    spread = math.exp(log_spread)
    return upper[1] / family(1.0, spread).quantile(upper[0]), spread


def fit_mode(family: Family, mode: float, bound: float, probability: float) -> Law:
    """The tightest law with this mode that keeps just `probability` on the mode's side of the bound."""

    def law_at(log_spread: float) -> Law:
        spread = math.exp(log_spread)
        return family(mode / max(family(1.0, spread).peak(1), 1e-100), spread)

    def surplus(log_spread: float) -> float:
        below = float(law_at(log_spread).cdf(bound))
        return (below if bound > mode else 1 - below) - probability

    steps = np.linspace(math.log(LEAST_SPREAD), math.log(3), 70).tolist()
    passed = next((place for place, step in enumerate(steps) if surplus(step) < 0), 0)
    if passed:
        law = law_at(find_root(surplus, steps[passed - 1], steps[passed]))
        if math.isclose(law.peak(1), mode, rel_tol=1e-6):
            return law
    raise InputError("fits no prior of this family with that most likely value. Move it, or put it on the other side.")

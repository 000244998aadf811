"""Finding the member of a scale family that matches statements about its quantiles or its mode."""

import math
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from planner.base.arrays import Floats, find_root, floats
from planner.base.errors import InputError
from planner.priors.law import Law

# A member of the family from its scale and its spread, which is about its coefficient of variation.
Family = Callable[[float, float], Law]
Statement = tuple[float, float]  # a probability, and the value below which it lies
LEAST_SPREAD, MOST_SPREAD = 1e-7, 40.0
_LOG_SPREADS = math.log(LEAST_SPREAD), math.log(MOST_SPREAD)


def fit_quantiles(family: Family, statements: Sequence[Statement]) -> Law:
    """Exact for two statements; for more, least squares in probability. They come in rising order."""
    (low_level, low), (high_level, high) = statements[0], statements[-1]

    @cache
    def surplus(log_spread: float) -> float:
        """Of the gap between the outer log quantiles, as a log ratio, which is nearly straight in the log spread."""
        law = family(1.0, math.exp(log_spread))
        lower, upper = law.quantile(low_level), law.quantile(high_level)
        gap = math.log(upper / lower) if lower > 1e-250 else 1e4  # past any gap between floats
        return math.log(max(gap, 1e-300) / math.log(high / low))

    log_spread = _log_spread_for(surplus)
    if len(statements) == 2 and abs(surplus(log_spread)) > 1e-6:
        raise InputError("are too close together or too far apart for this family. Check them, or fix the value.")
    spread = math.exp(log_spread)
    scale = high / max(family(1.0, spread).quantile(high_level), 1e-250)
    return family(scale, spread) if len(statements) == 2 else _least_squares(family, statements, scale, spread)


def _log_spread_for(surplus: Callable[[float], float]) -> float:
    """The root. Secant steps nearly always find it, which spares start-up the import of SciPy's solvers."""
    old, new = -2.0, -1.0
    for _ in range(12):
        slope = max((surplus(new) - surplus(old)) / (new - old), 0.1)
        old, new = new, float(np.clip(new - surplus(new) / slope, *_LOG_SPREADS))
        if abs(new - old) < 1e-10:
            break
    return new if abs(surplus(new)) < 1e-9 else find_root(surplus, *_LOG_SPREADS)


def _least_squares(family: Family, statements: Sequence[Statement], scale: float, spread: float) -> Law:
    """From a first scale and spread. A step in the scale is measured against the spread, which may be tiny."""
    from scipy.optimize import least_squares  # slow to import

    levels, values = floats(statements).T

    def law_at(steps: Floats) -> Law:
        return family(scale * math.exp(steps[0] * min(spread, 1.0)), min(spread * math.exp(steps[1]), MOST_SPREAD))

    def misses(steps: Floats) -> Floats:
        return floats(law_at(steps).cdf(values) - levels)

    return law_at(least_squares(misses, [0.0, 0.0], bounds=(-20, 20)).x)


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

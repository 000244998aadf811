"""Finding the member of a scale family that matches statements about its quantiles or its mode."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from planner.base.arrays import find_root, floats
from planner.base.errors import InputError
from planner.priors.law import Law

# A member of the family from its scale and its spread, which is about its coefficient of variation.
Family = Callable[[float, float], Law]
Statement = tuple[float, float]  # a probability, and the value below which it lies
LEAST_SPREAD, MOST_SPREAD = 1e-7, 40.0
_RUNG = 1 / 200  # the step of a fixed grid of log spreads: close enough for one more evaluation to give twelve digits


def fit_quantiles(family: Family, statements: Sequence[Statement]) -> Law:
    """Exact for two statements; for more, least squares in probability. They come in rising order."""
    lower, upper = statements[0], statements[-1]
    if len(statements) > 2:
        return _least_squares(family, statements)
    wanted = math.log(math.log(upper[1] / lower[1]))
    spread = math.exp(_log_spread_for(family, lower[0], upper[0], wanted))
    return family(upper[1] / family(1.0, spread).quantile(upper[0]), spread)


def _width(family: Family, lower: float, upper: float, log_spread: float) -> float:
    """The log of the gap between two log quantiles: nearly the log spread plus a constant."""
    return math.log(max(_log_gap(family(1.0, math.exp(log_spread)), lower, upper), 1e-300))


@lru_cache(maxsize=4096)
def _rung(family: Family, lower: float, upper: float, step: int) -> float:
    """The width on a fixed ladder of spreads, which the thousands of fits in a sweep share."""
    return _width(family, lower, upper, step * _RUNG)


def _log_spread_for(family: Family, lower: float, upper: float, wanted: float) -> float:
    lowest, highest = math.log(LEAST_SPREAD), math.log(MOST_SPREAD)
    step = -300
    for _ in range(6):  # Newton's method along the ladder, unless the law is very wide
        here, next_up = _rung(family, lower, upper, step), _rung(family, lower, upper, step + 1)
        rungs = (wanted - here) / max(next_up - here, _RUNG / 10)
        if not lowest < (step + rungs) * _RUNG < 1:
            break
        if 0 <= rungs < 1:
            bend = next_up - 2 * here + _rung(family, lower, upper, step - 1)
            place = (step + rungs + bend * rungs * (1 - rungs) / 2 / (next_up - here)) * _RUNG
            return place - (_width(family, lower, upper, place) - wanted) * _RUNG / (next_up - here)
        step += math.floor(rungs)
    place = find_root(lambda trial: _width(family, lower, upper, trial) - wanted, lowest, highest)
    if abs(_width(family, lower, upper, place) - wanted) > 1e-6:
        raise InputError("are too close together or too far apart for this family. Check them, or fix the value.")
    return place


def _log_gap(law: Law, lower: float, upper: float) -> float:
    low = law.quantile(lower)
    return math.log(law.quantile(upper) / low) if low > 1e-250 else math.inf


def _least_squares(family: Family, statements: Sequence[Statement]) -> Law:
    """Gauss–Newton in the logs of scale and spread. With so few numbers, plain floats beat arrays."""
    (low_level, low), (high_level, high) = statements[0], statements[-1]
    spread = 0.5 * math.log(high / low) / max(_log_gap(family(1.0, 0.5), low_level, high_level), 1e-300)
    spread = min(max(spread, LEAST_SPREAD), math.sqrt(spread), 3.0)
    scale = high / max(family(1.0, spread).quantile(high_level), 1e-100)
    nudge = 1e-6 * min(spread, 1.0)
    values = floats([value for _, value in statements] + [value * (1 - nudge) for _, value in statements])
    best, least, steps = (scale, spread), math.inf, (0.0, 0.0)
    for _ in range(200):
        fitted = family(scale, spread).cdf(values).tolist()
        wider = family(scale, spread * (1 + 1e-6)).cdf(values[: len(statements)]).tolist()
        a = b = c = u = v = cost = 0.0  # the normal equations: JᵀJ is [[a, b], [b, c]], and Jᵀ·misses is (u, v)
        for (level, _value), here, scaled, widened in zip(
            statements, fitted, fitted[len(wider) :], wider, strict=False
        ):
            miss, by_scale, by_spread = here - level, (scaled - here) / nudge, (widened - here) / 1e-6
            a, b, c = a + by_scale * by_scale, b + by_scale * by_spread, c + by_spread * by_spread
            u, v, cost = u + by_scale * miss, v + by_spread * miss, cost + miss * miss
        if cost < least:
            best, least, determinant = (scale, spread), cost, max(a * c - b * b, 1e-300)
            steps = (b * v - c * u) / determinant, (b * u - a * v) / determinant
        else:
            steps = steps[0] / 2, steps[1] / 2
        size = max(abs(steps[0]) / min(best[1], 1.0), abs(steps[1]))
        if size > 1:
            steps = steps[0] / size, steps[1] / size
        scale, spread = best[0] * math.exp(steps[0]), min(best[1] * math.exp(steps[1]), MOST_SPREAD)
        if size < 1e-3:  # taking this last step leaves an error far below anyone's doubt
            break
    return family(scale, spread)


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

"""The search for the size at which a simulated risk meets its limit again."""

import math
from collections.abc import Callable

from planner.check.simulate import SimulatedRisk
from planner.check.source import TooLarge
from planner.solver.solve import LARGEST_SIZE
from planner.study.check_record import ERRORS, Restored

_GROWTH = (1.3, 2, 3, 4, 8, 16)
_REFINEMENTS = 6

Measure = Callable[[int, bool], SimulatedRisk]  # the risk at a size, carefully or roughly
Points = tuple[tuple[int, SimulatedRisk], ...]


def restore(measure: Measure, start: int, limit: float, largest: int = LARGEST_SIZE) -> tuple[Restored, Points]:
    """The size that restores the goal, with every size that was simulated, rising from `start`.

    Where none is enough, the risk has levelled off above the limit ("bias"), or still falls at the last ("beyond").
    """
    known = {start: measure(start, True)}
    _climb(measure, known, limit, largest)
    if _crossing(known, limit, ERRORS):
        _close_in(measure, known, limit)
    points, n = tuple(sorted(known.items())), _crossing(known, limit, 0)
    if n is None:
        status = "bias" if _has_levelled_off(points, limit) else "beyond"
        return Restored(status=status, largest_tried=max(known)), points
    low, high = (_crossing(known, limit, side * ERRORS) for side in (-1, 1))
    return Restored(status="ok", n=n, low=low, high=high, largest_tried=max(known)), points


def _is_near(risk: SimulatedRisk, limit: float, errors: float) -> bool:
    return risk.plus(-errors) <= limit <= risk.plus(errors)


def _climb(measure: Measure, known: dict[int, SimulatedRisk], limit: float, most: int) -> None:
    """In ever longer strides, until the limit is clearly met or no larger study can be simulated."""
    size = max(known)
    while (known[size].plus(ERRORS) > limit or len(known) < 2) and size < most:
        growth = max(_GROWTH[min(len(known), len(_GROWTH)) - 1], min(1.2 * known[size].value / limit, 4))
        # A last stride too short to show a trend is joined to the one before.
        wanted = most if 2 * size * growth > most else math.ceil(size * growth)
        try:
            known[wanted], size = measure(wanted, False), wanted
        except TooLarge as refusal:
            most = math.floor(wanted * refusal.fits * 0.999)


def _close_in(measure: Measure, known: dict[int, SimulatedRisk], limit: float) -> None:
    """Tries the estimated crossing until one try is within its error of the limit. Only near tries get full effort."""
    careful = {min(known)}
    for _ in range(_REFINEMENTS):
        for size in sorted(known.keys() - careful):
            if _is_near(known[size], limit, 3):
                known[size] = measure(size, True)
                careful.add(size)
        guess = _crossing(known, limit, 0)
        close = [size for size in careful if _is_near(known[size], limit, ERRORS)]
        if guess is None or guess in known or any(abs(size / guess - 1) < 0.1 for size in close):
            return
        known[guess] = measure(guess, False)


def _crossing(known: dict[int, SimulatedRisk], limit: float, errors: float) -> int | None:
    """Where the risk plus so many errors comes down to the limit, along straight lines on logarithmic scales.

    The lower end of the range is the first such place, and the upper end the last.
    """
    sizes = sorted(known)
    gaps = [math.log(min(max(known[size].plus(errors) / limit, 1e-2), 1e2)) for size in sizes]
    if errors > 0:
        place = max((place + 1 for place, gap in enumerate(gaps) if gap > 0), default=0)
    else:
        place = next((place for place, gap in enumerate(gaps) if gap <= 0), len(sizes))
    if place == 0:
        return sizes[0]
    if place == len(sizes):
        return None
    share = gaps[place - 1] / (gaps[place - 1] - gaps[place])
    return min(math.ceil(sizes[place - 1] * (sizes[place] / sizes[place - 1]) ** share), sizes[place])


def _has_levelled_off(points: Points, limit: float) -> bool:
    """Whether it falls by less than 4% for a doubling of n. Without bias it would fall by 29% or more."""
    last, latest = points[-1]
    well_before = [point for point in points if 2 * point[0] <= last]
    if not well_before or latest.plus(-ERRORS) <= limit:
        return False
    before, earlier = well_before[-1]
    return bool(latest.value >= earlier.value * (before / last) ** 0.05)

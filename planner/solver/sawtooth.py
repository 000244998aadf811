"""The met sizes of a risk that falls in teeth."""

from collections.abc import Callable

from planner.solver.search import Margin, Run, first_met, met_runs

# The teeth that straddle the limit lie together. This much on end, wholly on one side, shows that they are over.
# Teeth vary a little in height, so the more of them straddle, the further off a stray one can lie.
_CLEAR_TEETH, _CLEAR_SIZES = 2, 12


def sawtooth_runs(margin: Margin, tooth: Callable[[int], Run], least: int, most: int) -> list[Run]:
    start = first_met(margin, least, most) or most
    runs: list[Run] = []
    straddling = 0
    for upwards in (False, True):
        size, clear_teeth, clear_sizes = start, 0, 0
        while least <= size <= most and (clear_teeth < _CLEAR_TEETH or clear_sizes < _CLEAR_SIZES + 3 * straddling):
            first, last = tooth(size)
            first, last = max(first, least), min(last, most)
            probes = sorted({first, min(first + 1, last), (first + last) // 2, max(last - 1, first), last})
            found = met_runs(margin, probes)
            runs += found
            clear = found == ([(first, last)] if upwards else [])
            clear_teeth, clear_sizes = (clear_teeth + 1, clear_sizes + last - first + 1) if clear else (0, 0)
            straddling += not clear
            size = last + 1 if upwards else first - 1
    return [*runs, (size, most)] if size <= most else runs

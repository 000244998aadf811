"""The met sizes of a risk that falls in teeth."""

import math

from planner.analyses.catalogue import AnyAnalysis
from planner.solver.search import Run, SizeGap, first_met, met_runs

# The teeth that straddle the limit lie together. This much on end, wholly on one side, shows that they are over.
# Teeth vary a little in height, so the more of them straddle, the further off a stray one can lie.
_CLEAR_TEETH, _CLEAR_SIZES = 2, 12


def sawtooth_runs(size_gap: SizeGap, analysis: AnyAnalysis, least: int, most: int) -> list[Run]:
    start, tooth = first_met(size_gap, least, most) or most, analysis.tooth

    def met_in(first: int, last: int) -> list[Run]:
        probes = {first, min(first + 1, last), (first + last) // 2, max(last - 1, first), last}
        if first <= least + 1:  # in the first long tooth the risk can fall, rise and fall again
            probes |= {round(2.5**step) for step in range(1, int(math.log(last, 2.5)) + 1)}
        return met_runs(size_gap, sorted(size for size in probes if first <= size <= last))

    early = {tooth(size) for size in (least, least + 1)}
    floor = least if any(met_in(first, min(last, most)) for first, last in early) else most  # how far down to walk
    runs: list[Run] = []
    straddling = 0
    for upwards in (False, True):
        size, clear_teeth, clear_sizes = start, 0, 0
        while least <= size <= most:
            is_past_them = clear_teeth >= _CLEAR_TEETH and clear_sizes >= _CLEAR_SIZES + 3 * straddling
            if is_past_them and (upwards or size < floor):
                break
            first, last = tooth(size)
            first, last = max(first, least), min(last, most)
            found = met_in(first, last)
            runs += found
            if found == ([(first, last)] if upwards else []):
                clear_teeth, clear_sizes = clear_teeth + 1, clear_sizes + last - first + 1
            else:
                clear_teeth, clear_sizes, straddling = 0, 0, straddling + 1
            size = last + 1 if upwards else first - 1
    return [*runs, (size, most)] if size <= most else runs

"""Which values equal the sum of the values above them. `starts` are the places where sections begin."""

from itertools import pairwise

import numpy as np

from planner.base.arrays import Floats
from planner.table.sample import Mask, Places

ROUNDED = 2e-3  # a published total is often rounded apart from its parts
NEARLY_EXACT = 1e-5
_EXACT = 1e-10
_STRETCH = 1 << 15


def upside_down(values: Floats, starts: Places) -> tuple[Floats, Places]:
    """The rows in reverse, for finding the sums of the values below."""
    return values[::-1], np.append(0, len(values) - starts[:0:-1])


def runs_above(values: Floats, starts: Places, suspects: Places) -> tuple[Places, Mask]:
    """How many rows each suspect is the sum of, or 0, and whether it is at least not far below its run's sum.

    A run begins at a section's start or after another suspect, and suspects count for nothing in it.
    """
    running = np.concatenate(([0.0], values))
    running[suspects + 1] = 0
    np.cumsum(running, out=running)
    edges = np.union1d(starts, suspects + 1)
    own, before = values[suspects], running[suspects]

    def parts_from(edge: Places, tolerance: float) -> Places:
        parts = suspects - np.arange(len(suspects)) - (edge - np.searchsorted(suspects, edge))
        return np.where(np.abs(before - running[edge] - own) <= tolerance * np.abs(own), np.maximum(parts, 0), 0)

    nearest = edges[np.searchsorted(edges, suspects, "right") - 1]
    # A total of several sections starts at the edge where the running sum was smaller by just that much.
    order = edges[np.argsort(running[edges], kind="stable")]
    farther = order.take(np.searchsorted(running[order], before - own - NEARLY_EXACT * np.abs(own)), mode="clip")
    matches = parts_from(nearest, ROUNDED), parts_from(0 * nearest, ROUNDED), parts_from(farther, NEARLY_EXACT)
    return np.maximum.reduce(matches), (suspects - nearest >= 2) & (own >= 0.9 * (before - running[nearest]))


def unmarked_sums(values: Floats, starts: Places, largest: float) -> dict[int, int]:
    """The places of values that equal the sum of their section so far, each with the number of its parts."""
    found: dict[int, int] = {}
    for section, (start, stop) in enumerate(pairwise(np.append(starts, len(values)))):
        if section > 1000 + 10 * len(found):  # these are gaps in a long list, and no sections
            break
        low = start
        # Subtotals may follow one another with nothing between them.
        while parts := _first_sum(values[low:stop], largest, follows_one=low > start):
            found[low + parts], low = parts, low + parts + 1
    return found


def has_many_digits(value: float) -> bool:
    """Enough that it is unlikely to equal a sum by chance."""
    return len(f"{value:.11e}".partition("e")[0].replace(".", "").strip("-0")) >= 4


def _first_sum(section: Floats, largest: float, follows_one: bool) -> int:
    """The first place that holds the sum of all before it, or 0. It looks no farther than it must."""
    carried, low, last = 0.0, 0, len(section) - 1
    while low <= last and carried < 1.001 * largest:
        own = section[low : low + min(low + 64, _STRETCH)]
        stored = own if own.strides[0] > 0 else own[::-1]  # NumPy is several times slower on a reversed view
        if carried < 1.001 * stored.max():  # or else no value here comes near it
            places = low + np.arange(len(own))
            tolerance = np.where(places == max(last, 5), NEARLY_EXACT, _EXACT) * own
            for place in places[(np.abs(carried + np.cumsum(own) - 2 * own) < tolerance) & (places >= 2)].tolist():
                # Small counts, round numbers and repeated values add up by chance all the time.
                telling = has_many_digits(section[place]) or place == last >= 3
                if follows_one or (telling and section[:place].min() < section[:place].max() < section[place]):
                    return int(place)
        carried, low = carried + stored.sum(), low + len(own)
    return 0

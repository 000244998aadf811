"""What a pilot's profile says of the tail above any scale: the evidence on its shape, and the data's own law."""

import math
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np

from planner.base.arrays import Floats, floats
from planner.models.bending.piecewise import Piecewise
from planner.models.bending.shapes import Evidence, SlopeBand
from planner.pilot.summary.pilot_summary import PilotSummary, ProfilePoint

_HEAP = 3.0  # a ratio of neighbouring slopes
_FURTHEST = 3.0  # in hazard: how far beyond its profile a pilot is still taken to bear on a scale


@dataclass(frozen=True)
class Halvings:
    """Hazards are counted from the scale. The bands run from each of the profile's points to the next."""

    pilot: PilotSummary
    scale: float

    @cached_property
    def points(self) -> tuple[ProfilePoint, ...]:
        """A pilot with no profile is one band."""
        pilot = self.pilot
        whole = {"threshold": pilot.scale, "n": pilot.n, "share": 1.0, "index": pilot.index, "se": pilot.se}
        return pilot.profile or (ProfilePoint.parse(whole),)

    def _start(self, threshold: float) -> float:
        """A count of k or more is more than k − ½."""
        return threshold - 0.5 * (self.pilot.kind == "counts")

    @cached_property
    def starts(self) -> Floats:
        return floats([self._start(point.threshold) for point in self.points])

    @cached_property
    def _from_lowest(self) -> Piecewise:
        knots = np.log(self.points[0].share / floats([point.share for point in self.points]))
        slopes = np.diff(np.log(self.starts)) / np.maximum(np.diff(knots), 1e-9)
        return Piecewise(knots, np.clip(np.append(slopes, 1 / self.points[-1].index), 1e-6, 1e3)[:, None])

    @cached_property
    def hazards(self) -> Floats:
        """The cumulative hazards of the points."""
        law = self._from_lowest
        of_scale = float(law.cum_hazard(math.log(max(self._start(self.scale), 1e-300) / self.starts[0]))[0])
        return law.knots - min(max(of_scale, -_FURTHEST), law.knots[-1] + _FURTHEST)

    @cached_property
    def n(self) -> int:
        """The pilot's values from the scale up."""
        sizes = np.log([point.n for point in self.points])
        return max(round(math.exp(np.interp(0.0, self.hazards, sizes) + min(self.hazards[-1], 0.0))), 1)

    @cached_property
    def evidence(self) -> Evidence:
        pilot, points, hazards = self.pilot, self.points, self.hazards
        last = points[-1]
        in_last = min((last.index / last.se) ** 2, last.n)
        # Capped values say nothing of the tail beyond their cap.
        end = hazards[-1] - math.log1p(-in_last / last.n) if pilot.capped and in_last < last.n else math.inf
        counts = [point.worth or _worth(point, above) for point, above in pairwise(points)]
        parts = hazards.tolist(), [*hazards[1:].tolist(), end], self._from_lowest.slopes[:, 0].tolist()
        bands = (SlopeBand(*band) for band in zip(*parts, [*counts, in_last], strict=True))
        sizes = np.log([point.n for point in reversed(points)])
        median = float(np.interp(math.log(pilot.values / 2), sizes, hazards[::-1]))
        usable = [band for band in bands if band.values > 0.5 and band.end > band.start + 1e-6]
        return Evidence(_without_heaps(usable), median)

    @cached_property
    def fit(self) -> tuple[float, float]:
        """The index that a Pareto fit from the scale finds, and its standard error."""
        pilot = self.pilot
        if pilot.family.IS_STRICT and math.isclose(self.scale, pilot.scale):
            return pilot.index, pilot.se
        index, se = (np.log([getattr(point, key) for point in self.points]) for key in ("index", "se"))
        return math.exp(np.interp(0.0, self.hazards, index)), math.exp(np.interp(0.0, self.hazards, se))

    @cached_property
    def own_law(self) -> Piecewise | None:
        """Through each point, and with the mean of the values there. None if the scale lies below the points."""
        hazards, means = self.hazards, floats([point.mean or 0.0 for point in self.points])
        kept = slice(int(np.searchsorted(hazards, 1e-9)) - 1, None)
        if not (hazards[0] < 1e-9 and (means > self.starts)[kept].all()):
            return None
        slopes = self._from_lowest.slopes.copy()
        slopes[-1] = 1 - self.starts[-1] / means[-1]
        whole = replace(self._from_lowest, slopes=slopes)
        totals = -np.diff(np.exp(-whole.knots) * means / self.starts[0], append=0.0)
        boosts = np.log(np.maximum(totals, 1e-300))[:, None] - whole.log_totals()
        return Piecewise(np.maximum(hazards[kept], 0.0), slopes[kept], boosts[kept])


def _without_heaps(bands: list[SlopeBand]) -> tuple[SlopeBand, ...]:
    """Values that heap at a round amount make one band flat and its neighbour steep. Together they show the slope."""
    kept: list[SlopeBand] = []
    for band in bands:
        while kept and band.end < math.inf and not 1 / _HEAP < band.slope / kept[-1].slope < _HEAP:
            below = kept.pop()
            rise = below.slope * (below.end - below.start) + band.slope * (band.end - band.start)
            band = SlopeBand(below.start, band.end, rise / (band.end - below.start), below.values + band.values)
        kept.append(band)
    return tuple(kept)


def _worth(point: ProfilePoint, above: ProfilePoint) -> float:
    return (point.n - above.n) * min((point.effective_n or point.n) / point.n, 1.0)


@lru_cache(maxsize=32)
def halvings_of(pilot: PilotSummary, scale: float | None) -> Halvings:
    return Halvings(pilot, pilot.scale if scale is None else scale)

"""A published table as a pilot. Its rows are the profile, and evenly spread values stand in for a sample."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from planner.base.arrays import Floats, floats
from planner.base.errors import InputError
from planner.base.formatting import stated
from planner.base.rounding import to_digits
from planner.models.bending.piecewise import Piecewise
from planner.pilot.inference.index_intervals import exact_limits
from planner.pilot.resampling.intervals import Headline, Interval
from planner.pilot.settings import PilotSettings
from planner.pilot.summary.pilot_summary import ProfilePoint
from planner.table.sample import Sample

_VALUES = 100_000
_WORTH = 2500.0  # of each band, whose slope a table gives to about 2%
_USUAL_TAIL, _STEEPEST_END = 0.1, 0.9


@dataclass(frozen=True, eq=False)
class Published:
    thresholds: Floats  # rising
    shares: Floats

    @classmethod
    def of(cls, sample: Sample) -> Self:
        assert sample.shares is not None
        order = np.argsort(sample.values)
        order = order[sample.shares[order] > 0]  # the hundredth percentile is no threshold
        return cls(sample.values[order], sample.shares[order])

    @property
    def has_body(self) -> bool:
        """If it reaches the median, the values below its first row hold too little to matter."""
        return bool(self.shares[0] >= 0.5)

    @property
    def size(self) -> float:
        """Of the population that the stand-in values are a census of."""
        return _VALUES / (1.0 if self.has_body else float(self.shares[0]))

    @cached_property
    def law(self) -> Piecewise:
        """Above the first row. Beyond the last it goes on as it was, as far as that leaves it a mean."""
        knots = np.log(self.shares[0] / self.shares)
        slopes = np.diff(np.log(self.thresholds)) / np.diff(knots)
        return Piecewise(knots, np.append(slopes, min(slopes[-1], _STEEPEST_END))[:, None])

    def stand_in(self, sample: Sample) -> Sample:
        shares, first = (np.arange(_VALUES) + 0.5) / self.size, self.shares[0]
        excesses = self.law.log_excess_at(np.log(np.maximum(first / shares, 1.0))[:, None])[:, 0]
        values = self.thresholds[0] * np.where(shares < first, np.exp(excesses), (1 - shares) / max(1 - first, 1e-12))
        return replace(sample, values=values, rows=np.arange(_VALUES) + 1, shares=None, everyone=None)

    def settings(self, options: PilotSettings) -> PilotSettings:
        """The scale is a row: the one nearest to the top tenth, unless another is given."""
        rows = self.thresholds[:-1]
        if options.scale in ("auto", "min"):
            scale = rows[np.abs(np.log(self.shares[:-1] / _USUAL_TAIL)).argmin() * (options.scale == "auto")]
        elif (scale := options.scale) not in rows:
            raise InputError(f"must be a threshold of the table below its last, such as {stated(rows[0])}.", ("scale",))
        return options.changed(scale=float(scale), model="pareto", upper=None, counts=False, step=None)

    @staticmethod
    def headline(index: float, confidence: float) -> Headline:
        """The index is as sure as a band's slope, however many values stand in for the table."""
        limits = exact_limits(_WORTH / index, _WORTH, confidence)
        return Headline("exact", index * _WORTH**-0.5, Interval.of(limits), False)

    def profile(self, scale: float) -> tuple[ProfilePoint, ...]:
        law, points, of_scale = self.law, [], self.shares[self.thresholds == scale].item()
        for place, (threshold, share) in enumerate(zip(self.thresholds.tolist(), self.shares.tolist(), strict=True)):
            index = Piecewise(law.knots[place:] - law.knots[place], law.slopes[place:]).index.item()
            mean = self.thresholds[0] * math.exp(law.log_mean_beyond(floats(law.knots[place])).item())
            # It says nothing of the tail beyond its last row, so there the index is as good as unknown.
            se = index * (2.0 if place == self.shares.size - 1 else _WORTH**-0.5)
            figures = {"share": share / of_scale, "mean": mean, "index": index, "se": se, "worth": _WORTH}
            point = {"threshold": threshold, "n": max(round(share * self.size), 1)}
            points.append(ProfilePoint.parse(point | {key: to_digits(value, 5) for key, value in figures.items()}))
        return tuple(points)

"""How many tail values each year had, and how much of a year at the coming exposure each stands for."""

from functools import cached_property
from typing import Annotated, Self

import numpy as np
from pydantic import model_validator

from planner.base.arrays import Floats, floats
from planner.base.errors import InputError
from planner.base.inputs import Count, Number, Text
from planner.base.schema import Items, Model
from planner.pilot.time.years import Years
from planner.table.period import Period
from planner.table.questions import short_listing

RATE_BASES = {"average": "The average of all years", "recent": "The last three years", "trend": "The trend line"}


def year_planned_for(period: Period, years: Years) -> int:
    """The one whose prices and exposure are used."""
    return max(period.calendar_years[-1], years[-1].year if years else 0)


class YearlyCounts(Model):
    covers: Annotated[str, Text("Time covered", "By the dated values.", 5000)]
    counts: Items[Annotated[int, Count("Count", "In one calendar year.", 0, 10**15)]] = ()  # format 2 kept none
    years: Years = ()
    length: Annotated[float | None, Number("Length", "In years, if it was stated finer than in days.")] = None

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if len(self.counts) not in (0, len(self.period.calendar_years)):
            raise InputError("must be one for each calendar year. Fit the data again.", ("counts",))
        if any(row.exposure for row in self.years):
            needed = {*self.period.covered_years, self.year}
            if lacking := sorted(needed - {row.year for row in self.years if row.exposure}):
                raise InputError(f"has no exposure for {short_listing(lacking, 4)}. Add it to the table.", ("years",))
        for year, claims, weight in zip(self.period.calendar_years, self.counts, self.weights, strict=False):
            if claims and not weight:
                raise InputError(f"has nothing reported for {year}, which has claims. Raise its share.", ("years",))
        return self

    @cached_property
    def period(self) -> Period:
        return Period.parse(self.covers)

    @property
    def year(self) -> int:
        return year_planned_for(self.period, self.years)

    def stated(self, key: str) -> list[float | None]:
        """The exposure or the share reported of each calendar year."""
        by_year = {row.year: getattr(row, key) for row in self.years}
        return [by_year.get(year) for year in self.period.calendar_years]

    @property
    def weights(self) -> Floats:
        """The count that each calendar year would have so far, at a rate of one a year."""
        coming = (self.years and self.years[-1].exposure) or 1.0
        exposures, shares = ([1.0 if x is None else x for x in self.stated(key)] for key in ("exposure", "reported"))
        exact = self.length / self.period.shares.sum() if self.length else 1.0
        return exact * self.period.shares * floats(shares) * floats(exposures) / coming

    @property
    def is_adjusted(self) -> bool:
        return not np.allclose(self.weights, self.period.shares, rtol=0.01)

    @property
    def variance_over_mean(self) -> float | None:
        """Pearson's, about the average: 1 for Poisson counts at a steady rate."""
        covered = self.weights > 0
        if not any(self.counts) or covered.sum() < 2:
            return None
        counts, weights = floats(self.counts)[covered], self.weights[covered]
        means = weights * counts.sum() / weights.sum()
        return float(((counts - means) ** 2 / means).sum() / (counts.size - 1))

"""The years of dated data: each one's exposure, its share reported so far, and its count of tail values."""

import math
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Self

import numpy as np
from pydantic import AfterValidator, model_validator

from planner.base.arrays import Floats, floats
from planner.base.errors import InputError
from planner.base.inputs import Count, Number, Share, Text
from planner.base.schema import Items, Model
from planner.table.period import Period
from planner.table.questions import short_listing

MOST_YEARS = 500
RATE_BASES = {"average": "The average of all years", "recent": "The last three years", "trend": "The trend line"}


class Year(Model):
    year: Annotated[int, Count("Year", "The last year of the table is the one that the rate is for.", 1, 9999)]
    exposure: Annotated[
        float | None, Number("Exposure", "Policies, sums insured or premium at today's terms: any one measure.")
    ] = None
    reported: Annotated[
        float | None, Share("Reported", "The share of the year's large claims that is known. Empty is all.", "[]")
    ] = None


def _in_order(table: tuple[Year, ...]) -> tuple[Year, ...]:
    years = [row.year for row in table]
    if len(table) > MOST_YEARS:
        raise InputError(f"can have at most {MOST_YEARS} rows, one for each year, not {len(table):,}.")
    if twice := [year for year in years if years.count(year) > 1]:
        raise InputError(f"has {twice[0]} twice. Give each year one row.")
    return tuple(sorted(table, key=lambda row: row.year))


Years = Annotated[Items[Year], AfterValidator(_in_order)]


def with_years_read(settings: Mapping[str, Any]) -> dict[str, Any]:
    """A script or a command may name a file in place of the table. A study's file never can."""
    source = settings.get("years")
    return {**settings, "years": read_years(Path(source))} if isinstance(source, str | Path) else dict(settings)


def read_years(source: Path | str) -> tuple[Year, ...]:
    """The table of years, from a file or pasted text. Unnamed columns are year, exposure and share reported."""
    from planner.table.parsing.columns import find_column  # the reader is not needed to start
    from planner.table.parsing.numbers import read_numbers
    from planner.table.reading import read_pasted, read_table

    table = read_table(source) if isinstance(source, Path) else read_pasted(source)
    where, keys = table.source or "the pasted text", list(Year.model_fields)
    places = dict(zip(keys, range(len(table.columns)), strict=False))
    if table.layout.header_rows:
        named = {key: name for key in keys for name in table.columns if name.strip().lower().startswith(key)}
        places = {key: find_column(table, name) for key, name in named.items()} if "year" in named else {}
    rows = range(table.layout.first_data, table.height)
    if len(places) < 2 or not 0 < len(rows) <= MOST_YEARS:
        wanted = f"up to {MOST_YEARS} rows under the headings year, exposure and, if wanted, reported"
        raise InputError(f"No table of years was found in {where}. It has {wanted}.")
    columns = {key: read_numbers(table, place) for key, place in places.items()}
    if any(numbers.question for numbers in columns.values()):
        raise InputError(f"The numbers in {where} could be read in two ways. Write them without thousands separators.")
    values = {key: numbers.values for key, numbers in columns.items()}
    if "reported" in values and (values["reported"][rows.start :] > 1).any():  # percentages
        values["reported"] = values["reported"] / 100
    found = []
    for row in rows:
        cells = {key: cell for key, place in places.items() if (cell := table.cell(row, place))}
        entries = {key: cell if math.isnan(values[key][row]) else values[key][row] for key, cell in cells.items()}
        try:
            found += [Year.parse(entries)] if cells else []
        except InputError as error:
            raise InputError(f"In {table.place(row)} of {where}, {error.path[0]} {error.message}") from None
    return tuple(found)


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

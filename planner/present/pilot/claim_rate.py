"""Dated claims in words, a table and a figure."""

from dataclasses import replace

import numpy as np

from planner.base.arrays import floats
from planner.base.figure import NEUTRAL, Boxes, Figure, Line, Mark, Points, axis_around
from planner.base.formatting import count, number, percent, stated_percent
from planner.base.tabular import Cell, Percent, ResultTable, table_of
from planner.pilot.result import PilotResult
from planner.pilot.time.claim_rate import YearlyRate
from planner.pilot.time.inflation import Indexed
from planner.pilot.years import RATE_BASES, YearlyCounts
from planner.present.vocabulary import GENERAL, Vocabulary

_MOST_NAMED_YEARS = 7


def period_phrase(yearly: YearlyCounts) -> str:
    years = number(yearly.period.years)
    return f"{years} year{'' if years == '1' else 's'} ({yearly.covers})"


def basis_phrase(yearly: YearlyCounts, rate_from: str) -> str:
    """It follows the rate, as in "9.91 a year, by the average of all years"."""
    allowed = {"exposure": f"at the exposure of {yearly.year}", "reported": "with late reports allowed for"}
    adjusted = [text for key, text in allowed.items() if {*yearly.stated(key)} - {None, 1.0}]
    return ", ".join([f"by {RATE_BASES[rate_from].lower()}", *adjusted])


def prices_phrase(yearly: YearlyCounts, inflation: float | None) -> str:
    if not inflation:
        return "Amounts are as recorded, with no inflation"
    return f"Amounts are in the money of {yearly.year}, with inflation of {stated_percent(inflation)} a year"


def rate_sentences(rate: YearlyRate, indexed: Indexed | None = None, words: Vocabulary = GENERAL) -> list[str]:
    yearly = rate.yearly
    found = [
        f"The tail has {count(rate.held, words.event)} in {period_phrase(yearly)}.",
        f"The rate is {number(rate.events_per_year)} a year, {basis_phrase(yearly, rate.rate_from)}.",
    ]
    if rate.trend is not None:
        way = "rose" if rate.trend > 0 else "fell"
        found.append(f"Over the period the counts {way} by about {percent(abs(rate.trend), 2)} a year.")
    if indexed is not None and indexed.inflation:
        complete = f"every year is complete from {number(indexed.complete_from)} up"
        found.append(f"{prices_phrase(yearly, indexed.inflation)}, and {complete}.")
    return found


def years_table(yearly: YearlyCounts, words: Vocabulary = GENERAL, totals: list[float] | None = None) -> ResultTable:
    """Each year as it was, and as if it had been whole, fully reported, and the year that is planned for."""
    weights, plural, shares = yearly.weights.tolist(), f"{words.event.title()}s", yearly.period.shares

    def as_if(amounts: list[float] | tuple[int, ...]) -> list[Cell]:
        return [float(f"{x / weight:.4g}") if weight else None for x, weight in zip(amounts, weights, strict=True)]

    columns: dict[str, list[Cell]] = {
        "Year": [*map(str, yearly.period.calendar_years)],
        "Covered": [Percent(share) if shares.min() < 1 else None for share in shares],
        "Exposure": [*yearly.stated("exposure")],
        "Reported": [None if share is None else Percent(share) for share in yearly.stated("reported")],
        plural: [*yearly.counts],
    }
    if is_adjusted := bool({*weights} - {0, 1}):
        columns[f"{plural} as if in {yearly.year}"] = as_if(yearly.counts)
    if totals:
        columns["Their total" + (f" as if in {yearly.year}" if is_adjusted else "")] = as_if(totals)
    return table_of(f"{plural} in the tail, by year", columns)


def years_table_of(result: PilotResult, words: Vocabulary = GENERAL) -> ResultTable:
    """The table of years. With the rows at hand, amounts are added up too."""
    assert result.rate is not None and result.fit.tail.years is not None
    tail, dated, yearly = result.fit.tail, result.fit.tail.years, result.rate.yearly
    amounts, years = tail.values * (1 if tail.frequencies is None else tail.frequencies), yearly.period.calendar_years
    totals = np.bincount(dated - years[0], amounts, len(years)).tolist()
    return years_table(yearly, words, None if result.fit.pilot.magnitudes else totals)


def yearly_counts_figure(rate: YearlyRate, words: Vocabulary = GENERAL) -> Figure:
    yearly, plural, covered = rate.yearly, f"{words.event.title()}s", rate.yearly.weights > 0
    years, counts = floats(yearly.period.calendar_years)[covered], floats(yearly.counts)[covered]
    as_if, ends = counts / yearly.weights[covered], floats([years[0] - 0.5, yearly.year + 0.5])
    named = np.arange(yearly.year, ends[0], -np.ceil(np.ptp(ends) / _MOST_NAMED_YEARS))[::-1].tolist()
    is_adjusted = not np.allclose(as_if, counts)
    marks: list[Mark] = [Boxes(years - 0.4, years + 0.4, np.zeros_like(counts), counts)]
    if is_adjusted:
        marks.append(Points(years, as_if, f"As if in {yearly.year}", 2))
    if rate.rate_from == "trend":
        times = np.linspace(years[0], yearly.year)
        fitted = np.exp(rate.line.level + rate.line.slope * (times - yearly.year))
        marks.append(Line(times, fitted, "Trend", NEUTRAL, "dashed"))
    marks.append(Line(ends, np.full(2, rate.events_per_year), f"Rate used: {number(rate.events_per_year)}", 1))
    scatter = yearly.variance_over_mean
    return Figure(
        f"{plural} by year",
        replace(axis_around("Year", ends), named_ticks=tuple((at, f"{at:.0f}") for at in named)),
        axis_around(f"{plural} in the tail", counts, as_if, floats([rate.events_per_year]), from_zero=True),
        tuple(marks),
        f"{plural} at or above {words.the_scale} in each year, and the rate {basis_phrase(yearly, rate.rate_from)}. "
        + (f"Their variance is {number(scatter, 2)} times their mean. " if scatter else "")
        + f"With drift and dependent years, the rate's standard error is {percent(rate.rate_basis**-0.5, 2)}.",
    )

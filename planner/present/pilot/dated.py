"""Dated claims in words, a table and a figure."""

from dataclasses import replace

import numpy as np

from planner.base.arrays import floats
from planner.base.figure import NEUTRAL, Boxes, Figure, Line, Mark, axis_around
from planner.base.formatting import count, number, percent, stated, stated_percent
from planner.base.tabular import ResultTable
from planner.pilot.time.claim_rate import Indexed, YearlyRate
from planner.present.vocabulary import GENERAL, Vocabulary

_MOST_NAMED_YEARS = 7


def rate_sentences(rate: YearlyRate, indexed: Indexed | None = None, words: Vocabulary = GENERAL) -> list[str]:
    period = f"{rate.first_year} to {rate.last_year}" if len(rate.counts) > 1 else str(rate.first_year)
    years = "1 year" if rate.years == 1 else f"{stated(rate.years)} years"
    found = [f"The tail has {count(rate.held, words.event)} in {years} ({period}): {number(rate.average)} a year."]
    precision = f"as uncertain as one from {count(rate.rate_basis, words.event)}"
    if rate.trend is not None:
        found.append(
            f"Over the period the counts {'rise' if rate.trend > 0 else 'fall'} by about {percent(abs(rate.trend), 2)} "
            f"a year, so the plan uses the current rate of {number(rate.events_per_year)}, from the last years' own "
            f"trend. It is {precision}."
        )
    elif rate.rate_basis < rate.held:
        found.append(f"The counts vary more than chance explains, so that rate is {precision}.")
    if rate.last_year_short:
        found.append(
            f"{rate.last_year} has only {count(rate.counts[-1], words.event)}. If it is partial, state the period."
        )
    if indexed is not None and indexed.inflation:
        found.append(
            f"Amounts are in the money of {indexed.year}, at {stated_percent(indexed.inflation)} a year, and every "
            f"year is complete from {number(indexed.complete_from)} up."
        )
    return found


def yearly_counts_table(rate: YearlyRate, words: Vocabulary = GENERAL) -> ResultTable:
    rows = tuple((str(year), claims) for year, claims in enumerate(rate.counts, rate.first_year))
    plural = f"{words.event.title()}s"
    return ResultTable(f"{plural} in the tail, by year", ("Year", plural), rows)


def yearly_counts_figure(rate: YearlyRate, words: Vocabulary = GENERAL) -> Figure:
    counts, plural = floats(rate.counts), f"{words.event.title()}s"
    years = rate.first_year + np.arange(counts.size, dtype=np.float64)
    named = years[:: -int(np.ceil(years.size / _MOST_NAMED_YEARS))][::-1].tolist()
    ends = years[[0, -1]] + (-0.5, 0.5)
    marks: list[Mark] = [
        Boxes(years - 0.4, years + 0.4, np.zeros_like(counts), counts),
        Line(ends, np.full(2, rate.average), f"Average {number(rate.average)}", NEUTRAL, "dashed"),
    ]
    if rate.trend is not None:
        marks.append(Line(ends, np.full(2, rate.events_per_year), f"Current rate {number(rate.events_per_year)}", 1))
    return Figure(
        f"{plural} by year",
        replace(axis_around("Year", ends), named_ticks=tuple((at, f"{at:.0f}") for at in named)),
        axis_around(f"{plural} in the tail", counts, floats([rate.events_per_year, rate.average]), from_zero=True),
        tuple(marks),
        f"{plural} at or above {words.the_scale} in each calendar year. "
        + ("They show no clear trend." if rate.trend is None else "They trend, so the plan uses the current rate."),
    )

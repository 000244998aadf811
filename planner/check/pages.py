"""A check as people read it: three pages, each with words, a picture and a table."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from planner.base.figure import Figure
from planner.base.tabular import ResultTable
from planner.check import figures, sentences, tables
from planner.check.results import Check


@dataclass(frozen=True)
class Page:
    sentence: str
    remarks: str
    table: ResultTable
    figure: Callable[[], Figure]  # drawn only if it is looked at


def exact_page(check: Check, place: int) -> Page:
    item = check.goals[place]
    words = sentences.exact_sentence(item), sentences.exact_remarks(check, item)
    return Page(*words, tables.exact_table(item), partial(figures.histogram_figure, item))


def departure_page(check: Check, place: int) -> Page:
    item = check.goals[place]
    words = sentences.departure_sentence(item), sentences.departure_remarks(check, item)
    return Page(*words, tables.departure_table(item), partial(figures.departure_figure, item))


def interval_page(check: Check) -> Page:
    words = sentences.interval_sentence(check), sentences.interval_remarks(check)
    return Page(*words, tables.interval_table(check), partial(figures.interval_figure, check))

"""The figures and tables that apply to a pilot's result. Each is made only when it is called."""

from collections.abc import Callable
from functools import partial

from planner.base.figure import Figure
from planner.base.tabular import ResultTable
from planner.pilot.result import PilotResult
from planner.present.pilot.claim_rate import yearly_counts_figure, years_table_of
from planner.present.pilot.data_figures import hill_figure, histogram_figure, qq_figure, survival_figure
from planner.present.pilot.estimate import (
    bootstrap_figure,
    estimates_table,
    intervals_figure,
    intervals_table,
    likelihood_figure,
)
from planner.present.pilot.extremes import mean_excess_figure, return_level_figure
from planner.present.pilot.history import history_figure, history_table
from planner.present.pilot.labels import words_for
from planner.present.pilot.published import published_figure, published_table
from planner.present.pilot.thresholds import thresholds_figure, thresholds_table
from planner.present.vocabulary import GENERAL, Vocabulary


def figures(result: PilotResult, words: Vocabulary = GENERAL) -> dict[str, Callable[[], Figure]]:
    fit, words = result.fit, words_for(result.fit, words)
    if result.published:
        return {"survival": partial(published_figure, result.published, words)}
    found: dict[str, Callable[[], Figure]] = {
        "survival": partial(survival_figure, fit, words),
        "hill": partial(hill_figure, fit, words),
        "histogram": partial(histogram_figure, fit, words),
        "qq": partial(qq_figure, fit, words),
    }
    if len(fit.law.PARAMETERS) == 1:
        found["likelihood"] = partial(likelihood_figure, fit, words)
        found["bootstrap"] = partial(bootstrap_figure, fit, result.resampled, words)
    if fit.options.is_strict:
        found["intervals"] = partial(intervals_figure, fit, result.resampled, words)
    elif not fit.pilot.magnitudes:
        found["mean-excess"] = partial(mean_excess_figure, fit)
        found["return-level"] = partial(return_level_figure, fit, result.rate.events_per_year if result.rate else None)
    if result.history:
        found["history"] = partial(history_figure, result.history, result.settings.prior_from, words)
    if result.rate:
        found["yearly-counts"] = partial(yearly_counts_figure, result.rate, words)
    if result.thresholds and not fit.pilot.magnitudes:
        found["thresholds"] = partial(thresholds_figure, result.thresholds, fit.start, words)
    return found


def tables(result: PilotResult, words: Vocabulary = GENERAL) -> dict[str, Callable[[], ResultTable]]:
    words = words_for(result.fit, words)
    if result.published:
        return {"estimates": partial(published_table, result.published, words)}
    found: dict[str, Callable[[], ResultTable]] = {}
    found["estimates"] = partial(estimates_table, result.fit, result.resampled, words)
    if result.settings.is_strict:
        found["intervals"] = partial(intervals_table, result.fit, result.resampled, words)
    if result.history:
        found["history"] = partial(history_table, result.history, words)
    if result.rate:
        found["yearly-counts"] = partial(years_table_of, result, words)
    if result.thresholds:
        found["thresholds"] = partial(thresholds_table, result.thresholds, words)
    return found

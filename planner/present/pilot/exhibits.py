"""The figures and tables that apply to a pilot's result. Each is made only when it is called."""

from collections.abc import Callable
from functools import partial

from planner.base.figure import Figure
from planner.base.tabular import ResultTable
from planner.pilot.result import PilotResult
from planner.present.pilot.data_figures import hill_figure, histogram_figure, qq_figure, survival_figure
from planner.present.pilot.dated import yearly_counts_figure, years_table_of
from planner.present.pilot.estimate_figures import bootstrap_figure, intervals_figure, likelihood_figure
from planner.present.pilot.generalized import generalized_table, mean_excess_figure, return_level_figure
from planner.present.pilot.history import history_figure, history_table
from planner.present.pilot.labels import words_for
from planner.present.pilot.rivals import bounded_table
from planner.present.pilot.tables import estimates_table, intervals_table
from planner.present.pilot.thresholds import thresholds_figure, thresholds_table
from planner.present.vocabulary import GENERAL, Vocabulary


def figures(result: PilotResult, words: Vocabulary = GENERAL) -> dict[str, Callable[[], Figure]]:
    fit, words = result.fit, words_for(result.fit, words)
    found: dict[str, Callable[[], Figure]] = {
        "survival": partial(survival_figure, fit, result.law, words),
        "hill": partial(hill_figure, fit, words),
        "histogram": partial(histogram_figure, fit, result.law, words),
        "qq": partial(qq_figure, fit, result.law, words),
    }
    if result.settings.model == "pareto":
        found["likelihood"] = partial(likelihood_figure, fit, words)
        found["bootstrap"] = partial(bootstrap_figure, fit, result.resampled, words)
        found["intervals"] = partial(intervals_figure, fit, result.resampled, words)
    if generalized := result.generalized:
        tail, label = partial(fit.rows.observed_tail, fit.lowest), fit.pilot.column
        rate = result.rate.events_per_year if result.rate else None
        found["mean-excess"] = lambda: mean_excess_figure(tail(), generalized, label)
        found["return-level"] = lambda: return_level_figure(tail(), generalized, rate, label)
    if result.history:
        found["history"] = partial(history_figure, result.history, result.settings.prior_from, words)
    if result.rate:
        found["yearly-counts"] = partial(yearly_counts_figure, result.rate, words)
    if result.thresholds and not fit.pilot.magnitudes:
        found["thresholds"] = partial(thresholds_figure, result.thresholds, fit.start, words)
    return found


def tables(result: PilotResult, words: Vocabulary = GENERAL) -> dict[str, Callable[[], ResultTable]]:
    words = words_for(result.fit, words)
    found: dict[str, Callable[[], ResultTable]] = {}
    if result.generalized:
        found["generalized"] = partial(generalized_table, result.generalized, result.resampled_generalized)
    elif result.bounded:
        found["bounded"] = partial(bounded_table, result.bounded, words)
    else:
        found["estimates"] = partial(estimates_table, result.fit, result.resampled, words)
        found["intervals"] = partial(intervals_table, result.fit, result.resampled, words)
    if result.history:
        found["history"] = partial(history_table, result.history, words)
    if result.rate:
        found["yearly-counts"] = partial(years_table_of, result, words)
    if result.thresholds:
        found["thresholds"] = partial(thresholds_table, result.thresholds, words)
    return found

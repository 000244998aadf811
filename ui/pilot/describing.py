"""A fit and its history as the plots, tables and sentences of the tab."""

from planner.base.figure import Figure
from planner.base.progress import Progress
from planner.pilot import sentences
from planner.pilot.bootstrap import Bootstrap
from planner.pilot.data_figures import hill_figure, histogram_figure, qq_figure, survival_figure
from planner.pilot.estimate_figures import bootstrap_figure, history_figure, intervals_figure, likelihood_figure
from planner.pilot.fit import PilotFit
from planner.pilot.history import History
from planner.pilot.tables import estimates_table, history_table, intervals_table
from ui.pilot.findings import Estimate, Exhibits

_FIT_FIGURES = {
    "Survival": survival_figure,
    "Hill plot": hill_figure,
    "Histogram": histogram_figure,
    "QQ plot": qq_figure,
    "Log-likelihood": likelihood_figure,
}


def fit_figures(fit: PilotFit, progress: Progress) -> dict[str, Figure]:
    """Those that resampling does not change."""
    figures = {}
    for place, (name, draw) in enumerate(_FIT_FIGURES.items()):
        progress(place / len(_FIT_FIGURES))
        figures[name] = draw(fit)
    return figures


def describe_fit(fit: PilotFit, figures: dict[str, Figure], resampled: Bootstrap | None) -> Estimate:
    exhibits = Exhibits(
        figures
        | {
            "Bootstrap distribution": bootstrap_figure(fit, resampled),
            "Intervals plot": intervals_figure(fit, resampled),
        },
        {"Intervals": intervals_table(fit, resampled), "The fit": estimates_table(fit, resampled)},
        tuple(sentences.notes(fit, resampled)),
    )
    largest = float(fit.rows.values[-1])
    return Estimate(fit.index, fit.exponent, fit.scale, largest, sentences.result(fit, resampled), exhibits)


def describe_history(history: History) -> Exhibits:
    return Exhibits(
        {"History plot": history_figure(history)},
        {"Estimates by group": history_table(history)},
        tuple(sentences.history_sentences(history)),
    )

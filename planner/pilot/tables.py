"""A fit's numbers as tables."""

from planner.base.formatting import stated_percent
from planner.base.tabular import Cell, ResultTable
from planner.pilot.bootstrap import Bootstrap
from planner.pilot.fit import PilotFit
from planner.pilot.history import History
from planner.pilot.intervals import index_intervals, method_name


def estimates_table(fit: PilotFit, resampled: Bootstrap | None = None) -> ResultTable:
    rows: list[tuple[Cell, ...]] = [
        ("Values", fit.rows.size),
        ("Scale η", fit.scale),
        ("Values in the tail, n", fit.n),
        ("Index θ", fit.index),
        ("Exponent θ + 1", fit.exponent),
        ("Kolmogorov–Smirnov distance", fit.ks),
        ("Asymptotic standard error", fit.se),
    ]
    if resampled is not None:
        rows += [("Bootstrap standard error", resampled.se), ("Resamples", resampled.resamples)]
    if fit.capped:
        rows.append(("Capped values in the tail", fit.capped))
    if fit.tail.weights is not None:
        rows += [("Effective sample size", fit.effective_n), ("Design effect", fit.design_effect)]
    return ResultTable("The fit", ("Quantity", "Value"), tuple(rows))


def intervals_table(fit: PilotFit, resampled: Bootstrap | None = None) -> ResultTable:
    intervals = index_intervals(fit, resampled).items()
    return ResultTable(
        f"{stated_percent(fit.options.confidence)} intervals for the index",
        ("Method", "From", "To", "Length"),
        tuple((method_name(fit, method), low, high, high - low) for method, (low, high) in intervals),
    )


def history_table(history: History) -> ResultTable:
    return ResultTable(
        "Estimates by group",
        ("Group", "Scale", "n", "Index", "From", "To"),
        tuple((group.name, group.scale, group.n, group.index, *group.interval) for group in history.groups),
    )

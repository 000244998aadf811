"""A fit's numbers as tables."""

from planner.base.formatting import stated_percent
from planner.base.tabular import Cell, ResultTable
from planner.pilot.fit import PilotFit
from planner.pilot.inference.index_intervals import METHODS
from planner.pilot.resampling.bootstrap import Bootstrap
from planner.pilot.resampling.intervals import index_intervals
from planner.present.pilot.labels import index_label, is_general, scale_label, the_index
from planner.present.vocabulary import GENERAL, Vocabulary


def method_name(fit: PilotFit, method: str) -> str:
    tail = fit.tail
    is_plain = not tail.discrete and tail.censored is None and tail.weights is None and tail.clusters is None
    return "Gamma (near exact)" if method == "exact" and not is_plain else METHODS[method]


def estimates_table(fit: PilotFit, resampled: Bootstrap | None = None, words: Vocabulary = GENERAL) -> ResultTable:
    rows: list[tuple[Cell, ...]] = [
        ("Values", fit.rows.total),
        (scale_label(words), fit.scale),
        ("Values in the tail, n", fit.n),
    ]
    if fit.estimate.is_heavy:
        rows.append((index_label(words), words.quoted(fit.index)))
        rows += [("Exponent θ + 1", fit.exponent)] if is_general(words) else []
    if fit.options.is_strict:
        rows.append(("Kolmogorov–Smirnov distance", fit.ks))
    for place, (key, parameter) in enumerate(fit.estimate.parameters(fit.options.confidence).items()):
        of = "" if key == "index" else f" of {parameter.label.split()[-1]}"
        rows += [(parameter.label, parameter.value)] if of else []
        rows.append((f"Asymptotic standard error{of}", parameter.se))
        rows += [(f"Bootstrap standard error{of}", resampled.errors[place])] if resampled else []
    if resampled is not None:
        rows.append(("Resamples", resampled.resamples))
    if fit.capped:
        rows.append(("Capped values in the tail", fit.capped))
    if fit.step:
        rows.append(("Rounded to", fit.step))
    if fit.tail.weights is not None or fit.clusters:
        rows += [("Effective sample size", fit.effective_n), ("Design effect", fit.design_effect)]
    return ResultTable("The fit", ("Quantity", "Value"), tuple(rows))


def intervals_table(fit: PilotFit, resampled: Bootstrap | None = None, words: Vocabulary = GENERAL) -> ResultTable:
    intervals = index_intervals(fit, resampled).items()
    return ResultTable(
        f"{stated_percent(fit.options.confidence)} intervals for {the_index(words)}",
        ("Method", "From", "To", "Length"),
        tuple(
            (method_name(fit, method), words.quoted(low), words.quoted(high), high - low)
            for method, (low, high) in intervals
        ),
    )

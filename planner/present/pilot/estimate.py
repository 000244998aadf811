"""The estimate and how sure it is, as figures and tables."""

import math

import numpy as np

from planner.base.arrays import floats
from planner.base.figure import Axis, Boxes, Figure, Line, Mark, Points, Rule, axis_around
from planner.base.formatting import capitalised, stated_percent
from planner.base.tabular import Cell, ResultTable
from planner.pilot.fit import PilotFit
from planner.pilot.inference.index_intervals import METHODS
from planner.pilot.resampling.bootstrap import Bootstrap
from planner.pilot.resampling.intervals import headline, index_intervals
from planner.present.pilot.labels import index_label, is_general, scale_label, the_index
from planner.present.vocabulary import GENERAL, Vocabulary


def _estimate_rule(fit: PilotFit, words: Vocabulary) -> Rule:
    return Rule(words.quoted(fit.index), vertical=True, label=f"Estimate {words.show_index(fit.index, 4)}")


def likelihood_figure(fit: PilotFit, words: Vocabulary = GENERAL) -> Figure:
    reach = min(4 * fit.se / fit.index, 1.5)
    grid = fit.index * np.exp(reach * np.linspace(-1, 1, 101))
    heights = fit.estimate.sample.log_likelihood(fit.law.at(grid[:, None]))
    heights -= heights[50]
    grid = words.quoted(grid)
    return Figure(
        "Log-likelihood",
        axis_around(index_label(words), grid),
        axis_around("Log-likelihood, less its maximum", heights),
        (Line(grid, heights), Points(grid[50:51], heights[50:51], "Maximum", 1), _estimate_rule(fit, words)),
        "How well each value explains the tail. The estimate is at the maximum.",
    )


def bootstrap_figure(fit: PilotFit, resampled: Bootstrap | None, words: Vocabulary = GENERAL) -> Figure:
    title, centre = "Bootstrap distribution", words.quoted(fit.index)
    estimate = floats([centre])
    if resampled is None or not resampled.se > 1e-9 * fit.index:
        note = "The bootstrap has not been run." if resampled is None else "The resamples give no range of estimates."
        return Figure(title, axis_around(index_label(words), estimate), Axis("Density", 0, 1), (), note=note)
    finite = words.quoted(resampled.finite)
    low, high = np.quantile(finite, [0.001, 0.985 if resampled.scales is not None else 0.997])
    margin = 0.1 * min(resampled.se, high - low) or resampled.se
    edges = np.linspace(low - margin, high + margin, int(np.clip(math.sqrt(finite.size), 8, 60)) + 1)
    heights = np.histogram(finite, edges)[0] / (resampled.resamples * np.diff(edges))
    grid = np.union1d(np.linspace(edges[0], edges[-1], 200), centre + fit.se * np.linspace(-4, 4, 81))
    grid = grid[(grid >= edges[0]) & (grid <= edges[-1])]
    normal = np.exp(-(((grid - centre) / fit.se) ** 2) / 2) / (fit.se * math.sqrt(math.tau))
    scale = "chosen again in each" if resampled.scales is not None else "held fixed"
    return Figure(
        title,
        axis_around(index_label(words), edges, estimate),
        axis_around("Density", heights, normal, from_zero=True),
        (
            Boxes(edges[:-1], edges[1:], np.zeros_like(heights), heights, "Resamples"),
            Line(grid, normal, "Asymptotic normal", 1),
            _estimate_rule(fit, words),
        ),
        f"{capitalised(the_index(words))} in {resampled.resamples:,} resamples, with {words.the_scale} {scale}.",
    )


def intervals_figure(fit: PilotFit, resampled: Bootstrap | None = None, words: Vocabulary = GENERAL) -> Figure:
    intervals, lead = index_intervals(fit, resampled), headline(fit, resampled)
    named = [(_method_name(fit, method), interval, 0) for method, interval in intervals.items()]
    if lead.interval == intervals[lead.method]:
        place = list(intervals).index(lead.method)
        named[place] = (*named[place][:2], 1)
    else:
        named.append(("Headline", lead.interval, 1))
    limits = words.quoted(floats([interval for _, interval, _ in named]))
    x = axis_around(index_label(words), limits, floats([words.quoted(fit.index)]))
    rows = np.arange(len(named), 0.0, -1)
    ends, colours = np.clip(limits, x.low, x.high), floats([row[2] for row in named])
    marks: list[Mark] = []
    for colour, label in enumerate(("", "Headline")):
        drawn = (colours == colour) & np.isfinite(ends).all(axis=1)
        marks.append(Boxes(ends[drawn, 0], ends[drawn, 1], rows[drawn] - 0.2, rows[drawn] + 0.2, label, colour))
    ticks = tuple((float(row), name) for row, (name, _, _) in zip(rows, named, strict=True))
    return Figure(
        f"{stated_percent(fit.options.confidence)} intervals for {the_index(words)}",
        x,
        Axis("", 0.4, len(named) + 0.9, named_ticks=ticks),
        (*marks, _estimate_rule(fit, words)),
        f"The intervals side by side. Only those from the bootstrap allow for choosing {words.the_scale}.",
    )


def _method_name(fit: PilotFit, method: str) -> str:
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
            (_method_name(fit, method), words.quoted(low), words.quoted(high), high - low)
            for method, (low, high) in intervals
        ),
    )

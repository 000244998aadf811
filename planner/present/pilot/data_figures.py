"""The data against the fitted law. Each figure has at most about 2,000 points, however large the sample."""

from dataclasses import replace

import numpy as np
from scipy import special

from planner.base.arrays import Floats, floats
from planner.base.figure import NEUTRAL, Axis, Band, Boxes, Figure, Line, Mark, Points, Rule, axis_around
from planner.base.formatting import percent, stated, stated_percent
from planner.models.zeta import count_factor
from planner.pilot.fit import PilotFit
from planner.pilot.sample.grid import Grid
from planner.pilot.sample.hill import tail_indices
from planner.pilot.sample.observations import Observations
from planner.pilot.sample.tally import Places, suffix_sums
from planner.present.pilot.labels import index_label, the_index
from planner.present.vocabulary import GENERAL, Vocabulary

MOST_POINTS = 2000
_SMALLEST_HILL_TAIL = 5


def thinned(size: int, most: int = MOST_POINTS) -> Places:
    """Places spread evenly in rank, and on a log scale of rank from each end, so that the extremes all show."""
    if size <= most:
        return np.arange(size)
    from_end = np.geomspace(1, size, most // 2).astype(np.intp)
    even = np.linspace(0, size - 1, most * 3 // 8).astype(np.intp)
    return np.unique(np.concatenate((size - from_end, from_end[::4] - 1, even)))


def _value_axis(fit: PilotFit, *values: Floats, log: bool = False) -> Axis:
    """Of values in the data's units. Magnitudes are logarithms already."""
    magnitudes = fit.pilot.magnitudes
    label = fit.pilot.column or ("Magnitude" if magnitudes else "Value")
    if fit.pilot.tallied:
        label = "Degree" if fit.pilot.are_degrees else "Times that an entry occurs"
    return axis_around(label, *values, log=log and not magnitudes)


def survival_figure(fit: PilotFit, words: Vocabulary = GENERAL) -> Figure:
    law, shown = fit.law, fit.pilot.all_shown
    values, at, _ = fit.rows.survival()
    tail_share = at[np.searchsorted(values, fit.lowest)]
    drawn = thinned(values.size)
    x, y = values[drawn], at[drawn]
    body, capped = x < fit.lowest, np.isin(x, fit.caps)
    grid = np.geomspace(fit.lowest, values[-1], 100)
    marks: list[Mark] = [
        Points(shown(x[part]), y[part], label, colour)
        for part, label, colour in (
            (body, f"Below {words.the_scale}", NEUTRAL),
            (~body & ~capped, "Tail", 0),
            (capped, "Capped", 2),
        )
        if part.any()
    ]
    label = (
        f"Fit, {the_index(words).removeprefix('the ')} {words.show_index(float(law.index))}" if law.index > 0 else "Fit"
    )
    marks.append(Line(shown(grid), tail_share * fit.survival(grid), label, 1))
    start = "From" if fit.pilot.magnitudes else words.scale_heading
    return Figure(
        "Frequency against magnitude" if fit.pilot.magnitudes else "Survival on log–log axes",
        _value_axis(fit, shown(x), shown(grid), log=True),
        axis_around("Share at or above", y, y[-1:] / 2, log=True),
        (*marks, Rule(fit.scale, vertical=True, label=f"{start} {stated(fit.scale)}", handle="scale")),
        "The share of values at or above each value. A Pareto tail is a straight line, and steeper if it is lighter.",
    )


def histogram_figure(fit: PilotFit, words: Vocabulary = GENERAL) -> Figure:
    """The tail on plain axes. It stops short of the few huge values that would squeeze the rest into one bar."""
    values, at, above = fit.tail.survival()
    magnitudes, values = fit.pilot.magnitudes, fit.pilot.all_shown(values)
    end = values[min(int(np.searchsorted(-above, -0.005 if magnitudes else -0.05)), values.size - 1)]
    end = values[-1] if end <= fit.scale else end if magnitudes else min(end, fit.scale * 40)
    bars, step = int(np.clip(2 * np.sqrt(fit.n), 6, 50)), 1.0 if fit.counts else fit.step
    if step:  # each bar holds a whole number of steps
        width = step * np.ceil(((end - fit.scale) / step + 1) / bars - 1e-9)
        edges = fit.scale - step / 2 + width * np.arange(np.ceil((end + step - fit.scale) / width - 1e-9) + 1)
        grid = fit.scale + step * np.unique(np.rint(np.linspace(0, (edges[-1] - fit.scale) / step - 0.5, 300)))
        lows, highs = grid, grid + step
    else:
        edges = np.unique(np.linspace(min(fit.scale, values[0]), end, bars + 1))
        points = np.unique(np.linspace(fit.scale, end, 301))
        lows, highs, grid = points[:-1], points[1:], (points[:-1] + points[1:]) / 2
    lower, higher = (fit.survival(10.0**ends if magnitudes else ends) for ends in (lows, highs))
    fitted = (lower - higher) / np.maximum(highs - lows, 1e-300)
    shares = np.histogram(values, edges, weights=at - above)[0]
    heights = shares / np.maximum(np.diff(edges), 1e-300)
    rest = 1 - shares.sum()
    beyond = (
        f" The largest {percent(rest, 2)} are {'capped or ' if fit.capped else ''}off the plot." if rest > 1e-9 else ""
    )
    return Figure(
        "Histogram of the tail",
        _value_axis(fit, edges),
        axis_around("Chance of each count" if fit.counts else "Density", heights, fitted, from_zero=True),
        (Boxes(edges[:-1], edges[1:], np.zeros_like(heights), heights, "Data"), Line(grid, fitted, "Fit", 1)),
        f"The values at or above {words.the_scale}, with the fitted law.{beyond}",
    )


def qq_figure(fit: PilotFit, words: Vocabulary = GENERAL) -> Figure:
    values, at, above = fit.tail.survival()
    exact = np.flatnonzero(at > above)
    drawn = exact[thinned(exact.size)]
    values = values[drawn]
    x, y = -np.log((at[drawn] + above[drawn]) / 2), np.log(values) - np.log(fit.lowest)
    if fit.tail.discrete:  # the law's steps, by their middles as the data's are
        following = (fit.tail.grid or Grid(1.0)).following(values)
        middles = (fit.survival(values) + fit.survival(following)) / 2
        line = Line(-np.log(np.maximum(middles, 1e-300)), y, "Fit", 1)
    else:
        hazards = np.linspace(0, x[-1], 100)
        line = Line(hazards, fit.law.log_excess_at(hazards), "Fit", 1)
    return Figure(
        "Exponential QQ plot",
        axis_around("Exponential quantile", x, from_zero=True),
        axis_around(
            f"ln(value / {words.scale})" if not fit.pilot.magnitudes else "ln 10 × (magnitude − lowest)",
            y,
            line.y,
            from_zero=True,
        ),
        (Points(x, y, "Tail"), line),
        "The logs of a Pareto tail are exponential, so they lie on a straight line. A lighter tail bends below it.",
    )


def _hill_estimates(rows: Observations) -> tuple[Floats, Floats, Floats]:
    """Tail sizes, with the index at each and its relative standard error."""
    values, tally = rows.tally()
    places = thinned(values.size, 1000)
    wanted = np.zeros(tally.shape, np.bool_)
    wanted[0, places] = True
    indices, exact = tail_indices(tally, wanted)[0, places], suffix_sums(tally.exact_rows)[0, places]
    usable = np.isfinite(indices) & (indices > 0) & (exact >= min(_SMALLEST_HILL_TAIL, exact[0]))
    scales, indices, variance = values[places[usable]], indices[usable], 1 / exact[usable]
    starts = np.searchsorted(rows.values, scales)
    sizes, weights = suffix_sums(rows.row_frequencies())[starts], rows.row_weights()
    if rows.weights is not None:
        variance *= sizes * suffix_sums(weights * rows.weights)[starts] / suffix_sums(weights)[starts] ** 2
    if rows.counts:
        variance *= count_factor(indices, scales)
    return sizes[::-1], indices[::-1], np.sqrt(variance[::-1])


def hill_figure(fit: PilotFit, words: Vocabulary = GENERAL) -> Figure:
    fit = fit.as_pareto
    sizes, indices, errors = _hill_estimates(fit.rows.tail(1.0) if fit.counts else fit.rows)
    reach = np.exp(-special.ndtri((1 - fit.options.confidence) / 2) * np.minimum(errors * fit.cluster_effect**0.5, 10))
    low, high = indices / reach, indices * reach
    y = axis_around(index_label(words), high, floats([fit.index]), from_zero=True)
    level = stated_percent(fit.options.confidence)
    return Figure(
        "Hill plot",
        axis_around("Values in the tail", sizes, floats([fit.n]), log=True),
        replace(
            y, low=words.quoted(0), high=words.quoted(min(y.high, 3 * fit.index))
        ),  # the shortest tails swing too widely to matter
        (
            Band(sizes, words.quoted(low), words.quoted(high), f"{level} band"),
            Line(sizes, words.quoted(indices), "Estimate"),
            Rule(fit.n, vertical=True, label=f"{words.show_index(fit.index)} at n = {fit.n:,}"),
            Rule(words.quoted(fit.index), vertical=False, colour=1),  # the curve would run through a label
        ),
        "The estimate from the largest values, as more of them are taken in. It is level where the tail is Pareto.",
        "" if sizes.size else "There are too few different values for a Hill plot.",
    )

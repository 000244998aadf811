"""The two usual plots of extreme values, with the fitted law beside strict Pareto."""

import numpy as np

from planner.base.arrays import Floats, floats
from planner.base.figure import NEUTRAL, Band, Figure, Line, Points, axis_around
from planner.base.formatting import stated_percent
from planner.models.model import TailModel
from planner.pilot.fit import PilotFit
from planner.present.pilot.data_figures import thinned

_FEWEST_ABOVE = 4  # values, for a mean excess worth drawing
_LONGEST_YEARS = 500
_LAWS_DRAWN = 2000


def mean_excess_figure(fit: PilotFit) -> Figure:
    tail, label = fit.estimate.sample, fit.pilot.column
    amounts, _, survival = fit.tail.survival()
    areas = (np.diff(amounts) * survival[:-1])[::-1].cumsum()[::-1]
    shown = thinned(max(min(int((tail.n * survival >= _FEWEST_ABOVE - 0.01).sum()), areas.size), 1))
    x, y = amounts[shown], areas[shown] / survival[shown]
    grid = np.linspace(tail.scale, x[-1], 60)
    capped = survival[-1] > 1e-9  # nothing is known past the cap, so data and laws are both averaged up to it

    def mean_excess(law: TailModel) -> Floats:
        start = np.log(grid / tail.scale)
        logs = law.log_layer_mean(start, np.log(amounts[-1] / tail.scale) if capped else np.inf) + np.minimum(
            law.cum_hazard(start), 100
        )
        return floats(tail.scale * np.exp(logs))

    lines = [
        Line(grid, mean_excess(fit.law), fit.law.LABEL, 1),
        Line(grid, mean_excess(fit.estimate.pareto.law), "Strict Pareto", NEUTRAL, "dashed"),
    ]
    lines = [line for line in lines if np.isfinite(line.y).any()]
    return Figure(
        "Mean excess",
        axis_around(f"Threshold{f' ({label})' if label else ''}", grid),
        axis_around("Mean excess over it", y, *(np.minimum(line.y, 2 * y.max()) for line in lines), from_zero=True),
        (Points(x, y, "Data"), *lines),
        f"How far the values above each threshold pass it, on average{', counted up to the cap' if capped else ''}. "
        "It rises in a heavy tail. The last points rest on few values, and a law with no mean has no line.",
    )


def return_level_figure(fit: PilotFit, events_per_year: float | None = None) -> Figure:
    tail, confidence, rate = fit.estimate.sample, fit.options.confidence, events_per_year or 1.0
    amounts, before, survival = fit.tail.survival()
    drops = np.flatnonzero(survival < before)
    shares = ((before + survival) / 2)[drops]  # Hazen's plotting positions
    shown = thinned(shares.size)
    x, y = 1 / (rate * shares[shown]), amounts[drops][shown]

    longest = max(10 * tail.n, _LONGEST_YEARS * rate if events_per_year else 0, 2 * rate * x[-1])
    hazards = np.linspace(0, np.log(longest), 60)
    periods = np.exp(hazards) / rate

    def levels(law: TailModel) -> Floats:
        return floats(tail.scale * np.exp(np.minimum(law.log_excess_at(hazards), 200)))

    plausible = fit.estimate.plausible(
        np.random.default_rng(0).standard_normal((len(fit.law.parameters), _LAWS_DRAWN, 1))
    )
    low, high = np.quantile(levels(plausible), [(1 - confidence) / 2, (1 + confidence) / 2], axis=0)
    return Figure(
        "Return level",
        axis_around("Passed once in this many " + ("years" if events_per_year else "tail values"), periods, log=True),
        axis_around(fit.pilot.column or "Amount", low, high, y, log=True),
        (
            Band(periods, low, high, f"{stated_percent(confidence)} interval", 1),
            Line(periods, levels(fit.law), fit.law.LABEL, 1),
            Line(periods, levels(fit.estimate.pareto.law), "Strict Pareto", NEUTRAL, "dashed"),
            Points(x, y, "Data"),
        ),
        "The amount that a single value passes once in each period, on average. It is not a year's total.",
    )

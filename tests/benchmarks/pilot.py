"""The pilot fit against igraph's power-law fit (C) and scipy's bootstrap."""

import contextlib
from functools import partial

import igraph
import numpy as np
from scipy import stats

from planner.pilot.bootstrap import bootstrap
from planner.pilot.fit import fit_pilot
from planner.pilot.goodness import goodness_of_fit
from planner.pilot.intervals import index_intervals
from planner.pilot.observations import Observations
from planner.pilot.options import FitOptions
from planner.pilot.search import choose_scales
from planner.table.sample import Sample
from tests.benchmarks.harness import Row, best_of, peak_megabytes

FIVE_MILLION = """
import tempfile
from pathlib import Path
import numpy as np
from planner.pilot import data_figures, estimate_figures
from planner.pilot.bootstrap import bootstrap
from planner.pilot.fit import fit_pilot
from planner.pilot.goodness import goodness_of_fit
from planner.table.reading import read_table
from planner.table.selection import take_sample

rng = np.random.default_rng(0)
with tempfile.TemporaryDirectory() as folder:
    path = Path(folder, "values.txt")
    with path.open("w") as stream:
        stream.write("{header}\\n")
        for _ in range(50):
            values = (1 + rng.pareto(1.5, 100_000)).tolist()
            stream.writelines(f"{line}\\n" for row, value in enumerate(values))
    table = read_table(path)
sample = take_sample(table, "paid", {columns})
fit = fit_pilot(sample)
assert fit.rows.size == 5_000_000
for name in ("histogram", "survival", "qq", "hill"):
    getattr(data_figures, name + "_figure")(fit)
estimate_figures.likelihood_figure(fit)
estimate_figures.intervals_figure(fit, bootstrap(fit, 2))
goodness_of_fit(fit, 2)
"""


def pilots(size, how_many):
    """By turns Pareto throughout, and a Pareto tail over a flat body."""
    rng = np.random.default_rng(size)
    samples = 1 + rng.pareto(1.5, (how_many, size))
    samples[1::2, : size // 2] = rng.uniform(0.2, 1, (how_many // 2, size // 2))
    return list(rng.permuted(samples, axis=1))


def fitted(values, scale="auto"):
    return fit_pilot(Sample(values, np.arange(values.size) + 1), FitOptions(scale))


def side_by_side(ours, peer, rounds):
    """By turns, so that a busy spell slows both."""
    return tuple(map(min, zip(*((best_of(ours, 2), best_of(peer, 1)) for _ in range(rounds)), strict=True)))


def igraph_search(values):
    with contextlib.suppress(igraph.InternalError):  # asked for no resamples, it fits once and then raises
        igraph.power_law_fit(values, method="continuous", p_precision=1)


def scale_search(size, how_many, times):
    samples = pilots(size, how_many)
    lists = [values.tolist() for values in samples]
    ours, peer = side_by_side(
        lambda: [choose_scales(Observations(np.sort(values)).tally()[1]) for values in samples],
        lambda: [igraph_search(values) for values in lists],
        rounds=7 if size < 10_000 else 3,
    )
    return Row(f"Scale search, {size:,} values", ours / how_many, peer / how_many, "igraph", 1 / times)


def goodness(size, precision, times):
    samples, resamples = pilots(size, 2), round(0.25 / precision**2)
    ours, peer = side_by_side(
        lambda: [goodness_of_fit(fitted(values), resamples) for values in samples],
        lambda: [igraph.power_law_fit(values.tolist(), None, "continuous", precision) for values in samples],
        rounds=5 if size < 1000 else 2,
    )
    return Row(f"Goodness of fit, {size:,} values, {resamples:,} resamples", ours / 2, peer / 2, "igraph", 1 / times)


def scipy_bootstrap(values, resamples, method):
    """At its best: on logs taken once, in batches that fit the cache."""
    stats.bootstrap(
        (np.log(values),),
        lambda logs, axis: 1 / logs.mean(axis=axis),
        n_resamples=resamples,
        batch=max(100_000 // values.size, 1),
        method=method,
        rng=np.random.default_rng(0),
    )


def fixed_scale_bootstrap(size, resamples, method, times):
    values = pilots(size, 1)[0]

    def ours():
        fit = fitted(values, 1.0)
        index_intervals(fit, bootstrap(fit, resamples))

    rounds = 1 if method == "BCa" else 5
    times_taken = side_by_side(ours, partial(scipy_bootstrap, values, resamples, method), rounds)
    name = f"Bootstrap ({method}), {size:,} values, {resamples:,} resamples"
    return Row(name, *times_taken, "scipy.stats.bootstrap", 1 / times)


def five_million(kind, **file):
    memory = peak_megabytes(FIVE_MILLION.format(**file))
    return Row(f"Load, fit, plot and resample 5 million {kind}", memory, at_most=1000, unit="MB")


def run() -> list[Row]:
    return [
        scale_search(2000, 20, times=10),
        scale_search(20_000, 4, times=50),
        goodness(200, 0.01, times=2),
        goodness(2000, 0.025, times=5),
        fixed_scale_bootstrap(2000, 2000, "percentile", times=2),
        fixed_scale_bootstrap(100_000, 1000, "percentile", times=2),
        fixed_scale_bootstrap(100_000, 1000, "BCa", times=10),
        five_million("values", header="paid", line="{value}", columns=""),
        five_million(
            "weighted and capped values",
            header="paid,weight,capped",
            line="{min(value, 50)},{1 + row % 97},{int(value >= 50)}",
            columns="weights='weight', censored='capped'",
        ),
    ]

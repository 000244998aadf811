"""The pilot fit against igraph's power-law fit (C) and scipy's bootstrap."""

import contextlib
from functools import partial

import igraph
import numpy as np
from scipy import stats

from planner.pilot.resampling.bootstrap import bootstrap
from planner.pilot.resampling.goodness_of_fit import goodness_of_fit
from planner.pilot.resampling.intervals import index_intervals
from planner.pilot.sample.observations import Observations
from planner.pilot.threshold.search import best_scales, choose_scales
from tests.benchmarks.harness import Row, best_of, peak_megabytes
from tests.pilot.samples import fit_of as fitted
from tests.pilot.samples import result_of

FIVE_MILLION = """
import tempfile
from pathlib import Path
import numpy as np
from planner.pilot.scripting import fit
from planner.present.pilot.exhibits import figures

rng = np.random.default_rng(0)
with tempfile.TemporaryDirectory() as folder:
    path = Path(folder, "values.txt")
    with path.open("w") as stream:
        stream.write("{header}\\n")
        for _ in range(50):
            values = (1 + rng.pareto(1.5, 100_000)).tolist()
            stream.writelines(f"{line}\\n" for row, value in enumerate(values))
    result = fit(path, column="paid", {columns})
assert result.fit.rows.size == 5_000_000 and result.prior
for make in figures(result).values():
    make()
"""


def pilots(size, how_many):
    """By turns Pareto throughout, and a Pareto tail over a flat body."""
    rng = np.random.default_rng(size)
    samples = 1 + rng.pareto(1.5, (how_many, size))
    samples[1::2, : size // 2] = rng.uniform(0.2, 1, (how_many // 2, size // 2))
    return list(rng.permuted(samples, axis=1))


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


def default_fit(size):
    """Against the same search on every row of a fixed number of resamples, for the bootstrap and for the test."""
    values, rng = np.sort(pilots(size, 2)[1]), np.random.default_rng(0)
    logs, resamples = np.log(values), 2 * np.clip(5e7 // size, 40, 2000)
    row_by_row = best_of(lambda: best_scales(np.sort(rng.choice(logs, size))[None]), 10) * resamples
    ours = best_of(lambda: result_of(values, full=True), 3)
    return Row(f"Default fit, {size:,} values", ours, row_by_row, "row by row", 1 / 3)


def five_million(kind, **file):
    memory = peak_megabytes(FIVE_MILLION.format(**file))
    return Row(f"Load, fit, plot and resample 5 million {kind}", memory, at_most=1000, unit="MB")


def run() -> list[Row]:
    return [
        scale_search(20_000, 4, times=50),
        goodness(200, 0.01, times=1.5),
        goodness(2000, 0.025, times=5),
        fixed_scale_bootstrap(100_000, 1000, "percentile", times=2),
        fixed_scale_bootstrap(100_000, 1000, "BCa", times=10),
        default_fit(20_000),
        default_fit(1_000_000),
        five_million("values", header="paid", line="{value}", columns=""),
        five_million(
            "weighted and capped values",
            header="paid,weight,capped",
            line="{min(value, 50)},{1 + row % 97},{int(value >= 50)}",
            columns="weights='weight', censored='capped'",
        ),
    ]

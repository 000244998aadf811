"""The generalized Pareto fit and its bootstrap, beside scipy.stats.genpareto.fit doing the same."""

import numpy as np
from scipy import stats

from planner.models.generalized import Generalized
from planner.models.recording import Observed
from planner.pilot.resampling.bootstrap import bootstrap
from tests.benchmarks.harness import Row, best_of, seconds
from tests.pilot.samples import fit_of

PEER = "scipy.stats.genpareto.fit"


def rows_for(size, resamples, peer_resamples):
    rng = np.random.default_rng(size)
    overshoots = stats.genpareto.rvs(0.5, scale=0.7, size=size, random_state=rng)
    fit = fit_of(1 + overshoots, 1.0, model="generalized")

    def ours():
        return Generalized().fit(Observed(np.log1p(overshoots)))

    def theirs(sample=overshoots):
        return stats.genpareto.fit(sample, floc=0)

    own = stats.genpareto.nnlf((ours().xi.item(), 0, ours().sigma.item()), overshoots)
    shortfall = max(own - stats.genpareto.nnlf(theirs(), overshoots), 0.0)
    each = seconds(lambda: [theirs(rng.choice(overshoots, size)) for _ in range(peer_resamples)]) / peer_resamples
    return [
        Row(f"Generalized Pareto fit, {size:,} values", best_of(ours, 20), best_of(theirs, 2), PEER, 1 / 30),
        Row(f"Its log-likelihood below scipy's, {size:,} values", shortfall, at_most=1e-8, unit="nats"),
        Row(
            f"Its bootstrap, {size:,} values, {resamples:,} resamples",
            best_of(lambda: bootstrap(fit, resamples), 2),
            each * resamples,
            f"{PEER}, scaled from {peer_resamples} resamples",
            1 / 30,
        ),
    ]


def run():
    return [*rows_for(200, 2000, 40), *rows_for(5000, 500, 10), *rows_for(100_000, 100, 3)]

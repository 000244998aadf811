"""Simulated studies against vectorised scipy.stats.pareto.rvs with the same estimator."""

from contextlib import suppress
from functools import partial

import numpy as np
from scipy import stats

from planner.check.conditions import Conditions
from planner.check.source import Source, TooLarge
from planner.check.tails import Lognormal, Lomax
from planner.check.trial import Trial
from planner.pilot.search import FEWEST_IN_TAIL
from tests.benchmarks.harness import Row, best_of, peak_megabytes
from tests.studies import study_of

N, STUDIES, SEARCHED = 1000, 2000, 20
PEER = "scipy.stats.pareto.rvs"
RAW = {
    "Lomax tail": Conditions(Lomax(0.1)),
    "lognormal tail": Conditions(Lognormal(0.01)),
    "rounded": Conditions(step=0.05),
    "capped": Conditions(cap=20),
    "Lomax, rounded, capped and non-response": Conditions(Lomax(0.1), 0.05, 20, top_response=0.8),
}
CHECK = """
from planner.check.run import run_check
from tests.studies import study_of
run_check(study_of({goal}, check={settings}))
"""
INDEX = {"target": "index", "method": "ml", "loss": "squared", "max_risk": 0.05}
MOMENTS = {"target": "scale", "method": "moments", "loss": "squared", "index": 3, "max_risk": 1}
LARGEST = {
    "A billion observations, rounded and capped": (INDEX, {"n": 10**9, "rounding": True, "capping": True}),
    "The largest search for a scale": (INDEX, {"n": 25_000, "scale_choice": True, "effort": "quick"}),
    "The largest sample mean": (MOMENTS, {"n": 100_000}),
    "The largest bootstrap": (INDEX, {"n": 20_000}),
}


def ours(conditions, n, studies=STUDIES):
    study = study_of()
    trial = Trial.of(study, study.goals[0], conditions, n, 0)
    return partial(trial.losses, np.full(20, 2.0), studies // 20, Source(np.random.default_rng(0)))


def scipy_losses():
    values = stats.pareto.rvs(2, size=(STUDIES, N), random_state=np.random.default_rng(0))
    return (N / np.log(values / values.min(axis=1, keepdims=True)).sum(axis=1) - 2) ** 2


def scipy_searches():
    """Every candidate scale in turn, for all the studies at once."""
    logs = np.sort(np.log(stats.pareto.rvs(2, size=(SEARCHED, N), random_state=np.random.default_rng(0))), axis=1)
    distances, indices = [], []
    for place in range(N - FEWEST_IN_TAIL + 1):
        excess, steps = logs[:, place:] - logs[:, place, None], np.arange(N - place + 1) / (N - place)
        indices.append(1 / excess.mean(axis=1))
        below = -np.expm1(-indices[-1][:, None] * excess)
        distances.append(np.maximum(steps[1:] - below, below - steps[:-1]).max(axis=1))
    return (np.array(indices)[np.argmin(distances, axis=0), np.arange(SEARCHED)] - 2) ** 2


def refusal():
    with suppress(TooLarge):
        ours(Conditions(tail_share=0.5), 10**9)()


def run():
    peer, many = best_of(scipy_losses), 100 * STUDIES
    chosen, searches = best_of(ours(Conditions(tail_share=0.5), N // 2, SEARCHED)), best_of(scipy_searches, 3)
    huge, small = (best_of(ours(Conditions(), n, many)) for n in (10**9, N))
    return [
        Row("2,000 studies of 1,000, exact model", best_of(ours(Conditions(), N)), peer, PEER, 1 / 20),
        Row("200,000 studies of a billion, exact model", huge, small, "the same at n = 1,000", 1.5),
        *(
            Row(f"2,000 studies of 1,000, {name}", best_of(ours(conditions, N)), peer, PEER, 1 / 2)
            for name, conditions in RAW.items()
        ),
        Row("20 studies of 1,000 values, scale chosen", chosen, searches, f"{PEER} and a full search", 1 / 2),
        Row("Refusing to search a billion values", best_of(refusal), at_most=0.1),
        *(
            Row(f"{name}", peak_megabytes(CHECK.format(goal=goal, settings=settings)), at_most=500, unit="MB")
            for name, (goal, settings) in LARGEST.items()
        ),
    ]

"""Simulated studies against the same estimator on raw samples, vectorised in plain NumPy."""

from contextlib import suppress
from functools import partial

import numpy as np

from planner.check.conditions import Conditions
from planner.check.source import Source, TooLarge
from planner.check.trial import Trial
from planner.pilot.threshold.search import FEWEST_IN_TAIL
from tests.benchmarks.harness import Row, best_of, peak_megabytes
from tests.studies import study_of

N, STUDIES, SEARCHED, INDEX = 1000, 2000, 20, 2.0
PEER = "plain NumPy"


def lomax(excess):
    return np.log1p(1.1 * np.expm1(excess))


def rounded(excess):
    return np.log(np.rint(20 * np.exp(excess)) / 20)


def capped(excess):
    return np.minimum(excess, np.log(20))


# Each peer does the work of that departure and no more.
DEPARTURES = {
    "Lomax tail": (Conditions(lomax_shift=0.1), lomax),
    "rounded": (Conditions(step=0.05), rounded),
    "capped": (Conditions(cap=20), capped),
    "Lomax, rounded and capped": (Conditions(0.1, step=0.05, cap=20), lambda excess: capped(rounded(lomax(excess)))),
}
CHECK = """
from planner.check.run import run_check
from tests.studies import study_of
run_check(study_of({goal}, **{rest}))
"""
SQUARED = {"target": "index", "method": "ml", "loss": "squared", "max_risk": 0.05}
MOMENTS = {"target": "scale", "method": "moments", "loss": "squared", "index": 3, "max_risk": 1}
GINI = {"target": "gini", "method": "ml", "loss": "miss", "tolerance": 0.3, "max_risk": 0.2, "criterion": "mean"}
LARGEST = {
    "A billion observations, rounded and capped": (SQUARED, {"check": {"n": 10**9, "rounding": True, "capping": True}}),
    "The largest search for a scale": (SQUARED, {"check": {"n": 25_000, "scale_choice": True, "effort": "quick"}}),
    "The largest sample mean": (MOMENTS, {"check": {"n": 100_000}}),
    "The largest bootstrap": (SQUARED, {"check": {"n": 20_000}}),
    "The largest sample of a finite population": (GINI, {"check": {"n": 100_000}, "population": {"tail_size": 10**6}}),
}


def ours(conditions, n, studies=STUDIES):
    study = study_of()
    trial = Trial.of(study, study.goals[0], conditions, n)
    return partial(trial.losses, np.full(20, INDEX), studies // 20, Source(np.random.default_rng(0)))


def excesses(studies):
    return np.random.default_rng(0).standard_exponential((studies, N)) / INDEX


def numpy_losses(record=lambda excess: excess):
    logs = record(excesses(STUDIES))
    return (N / (logs.sum(axis=1) - N * logs.min(axis=1)) - INDEX) ** 2


def numpy_searches():
    """Every candidate scale in turn, for all the studies at once."""
    logs, distances, indices = np.sort(excesses(SEARCHED)), [], []
    for place in range(N - FEWEST_IN_TAIL + 1):
        excess, steps = logs[:, place:] - logs[:, place, None], np.arange(N - place + 1) / (N - place)
        indices.append(1 / excess.mean(axis=1))
        below = -np.expm1(-indices[-1][:, None] * excess)
        distances.append(np.maximum(steps[1:] - below, below - steps[:-1]).max(axis=1))
    return (np.array(indices)[np.argmin(distances, axis=0), np.arange(SEARCHED)] - INDEX) ** 2


def refusal():
    with suppress(TooLarge):
        ours(Conditions(tail_share=0.5), 10**9)()


def run():
    chosen, searches = best_of(ours(Conditions(tail_share=0.5), N // 2, SEARCHED)), best_of(numpy_searches, 3)
    huge, small = (best_of(ours(Conditions(), n, 100 * STUDIES)) for n in (10**9, N))
    return [
        Row("2,000 studies of 1,000, exact model", best_of(ours(Conditions(), N)), best_of(numpy_losses), PEER, 1 / 20),
        Row("200,000 studies of a billion, exact model", huge, small, "the same at n = 1,000", 1.5),
        *(
            Row(
                f"2,000 studies of 1,000, {name}",
                best_of(ours(how, N)),
                best_of(partial(numpy_losses, own)),
                PEER,
                1,
            )
            for name, (how, own) in DEPARTURES.items()
        ),
        Row("20 studies of 1,000 values, scale chosen", chosen, searches, f"{PEER}, with a full search", 1 / 2),
        Row("Refusing to search a billion values", best_of(refusal), at_most=0.1),
        *(
            Row(name, peak_megabytes(CHECK.format(goal=goal, rest=rest)), at_most=500, unit="MB")
            for name, (goal, rest) in LARGEST.items()
        ),
    ]

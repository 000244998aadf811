"""Plans whose tail may bend: from an edit to repainted plots, and against a plain search over raw samples."""

import itertools
import statistics

import numpy as np

from planner.plan.plan import make_plan
from planner.risk.simulated import POOLED, PRICE_OF_CAUTION
from tests.benchmarks.harness import Row, seconds
from tests.benchmarks.window import edit_rows, scratch_window, show, start_up_seconds
from tests.plan.test_bending import LAYER, Q99, SHARE, bending

GOALS = {
    "a quantile": Q99,
    "a layer": LAYER,
    "a top share": SHARE,
    "a layer that needs millions": LAYER | {"tolerance": 0.005},
}
_MEANS = (1.6 + step / 1000 for step in itertools.count())  # so that each study is new to every cache


def fresh(goal):
    return bending(goal, {"family": "gamma", "mean": next(_MEANS), "sd": 0.13})


def raw_search(study, near):
    """The 99% quantile by bisection on n, with as many studies. It starts within a factor of 2 of the answer."""
    laws, goal = study.belief(study.priors.index).populations(POOLED[0]), study.goals[0]
    truth, rng = laws.log_excess_at(np.log(100)), np.random.default_rng(0)

    def best_margin(n):
        errors, tops = [], np.unique(np.geomspace(10, n - 1, 20).astype(int))
        for _ in range(POOLED[1]):
            logs = -np.sort(-laws.log_excess_at(rng.standard_exponential((n, POOLED[0]))), axis=0)
            xi = logs.cumsum(axis=0)[tops - 1] / tops[:, None] - logs[tops]
            fitted = logs[tops] + xi * np.log(tops / (0.01 * n))[:, None]
            errors.append(np.abs(np.expm1(np.where(tops[:, None] > 0.01 * n, fitted, logs[n // 100]) - truth)))
        return np.quantile(np.hstack(errors), 1 - goal.max_risk, axis=1).min()

    low, high = near // 2, 2 * near
    while high > 1.05 * low:
        middle = round((low * high) ** 0.5)
        low, high = (middle, high) if best_margin(middle) > goal.tolerance else (low, middle)
    return PRICE_OF_CAUTION * high


def run():
    start_up = start_up_seconds()
    with scratch_window() as window:
        repaint, rows = edit_rows(window)[0].peer, []
        bounds = {"mean": ("on average", repaint, "bare repaint", 10), "quantile": ("assured", start_up, "start-up", 1)}
        for (name, goal), (criterion, (how, *bound)) in itertools.product(GOALS.items(), bounds.items()):
            studies = [fresh(goal | {"criterion": criterion}) for _ in range(7)]
            times = [seconds(lambda study=study: show(window, study)) for study in studies]
            rows.append(Row(f"Solve and draw {name}, {how}", statistics.median(times), *bound))
    studies = [fresh(Q99 | {"tolerance": 0.085}) for _ in range(5)]
    ours, n = (
        statistics.median(seconds(lambda study=study: make_plan(study)) for study in studies),
        make_plan(studies[0]).n,
    )
    peer = seconds(lambda: raw_search(studies[0], n))
    return [*rows, Row(f"Solve for n = {n:,}", ours, peer, "NumPy on raw samples", 1 / 50)]

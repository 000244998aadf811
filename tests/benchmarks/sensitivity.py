"""Sweeps against statsmodels' power solver, and the sensitivity section of a report."""

from statsmodels.stats.power import TTestIndPower

from planner.sensitivity.exhibits import exhibits
from planner.sensitivity.grid import run_sweep
from planner.sensitivity.scenarios import pinned_wider
from planner.sensitivity.suggestions import suggested_sweep
from planner.study.examples import load_example
from tests.benchmarks.harness import Row, best_of, seconds
from tests.sensitivity.sweeps import sweep_of
from tests.studies import study_of

PEER = "100 statsmodels solve_power calls"
MEAN, VARIANCE = ("Prior: Mean", 1.2, 3.0, 50), ("Prior: Variance", 0.05, 1.5, 50)


def hundred_solves():
    for step in range(100):
        TTestIndPower().solve_power(effect_size=0.2 + step / 200, power=0.8, alpha=0.05)


def side_by_side(name, study, sweep, at_most):
    """The two take turns, so that a busy machine slows both."""
    times = [(seconds(lambda: run_sweep(study, sweep)), seconds(hundred_solves)) for _ in range(7)]
    return Row(name, *map(min, zip(*times, strict=True)), PEER, at_most)


def run():
    plain = study_of()
    claims, wealth = load_example("guide-2-one-in-200-year-loss"), load_example("guide-1-wealth-survey")
    by_quadrature = sweep_of(claims, ("Expected alpha, mean", 1.2, 2.0, 20), ("Within ±", 0.1, 0.3, 20))
    full = pinned_wider(wealth.changed(sweeps=[suggested_sweep(wealth)]), 16)
    return [
        side_by_side("The suggested sweep, of 247 plans", plain, suggested_sweep(plain), 0.5),
        side_by_side("50 × 50 sweep of a prior's mean and variance", plain, sweep_of(plain, MEAN, VARIANCE), 4),
        Row("20 × 20 sweep of a goal solved by quadrature", best_of(lambda: run_sweep(claims, by_quadrature), 2)),
        Row("Report section of the wealth survey, with a sweep and a scenario", best_of(lambda: exhibits(full), 2)),
    ]

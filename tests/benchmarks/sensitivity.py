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
LIMIT, ASSURANCE = ("Mean squared error ≤", 0.005, 0.1, 50), ("Assurance", 0.5, 0.99, 50)


def hundred_solves():
    for step in range(100):
        TTestIndPower().solve_power(effect_size=0.2 + step / 200, power=0.8, alpha=0.05)


def side_by_side(name, study, *spans, result="n", at_most=1.5):
    """The two take turns, so that a busy machine slows both. A grid is larger than any cache that outlives it."""
    sweep = sweep_of(study, *spans, result=result)
    times = [(seconds(lambda: run_sweep(study, sweep)), seconds(hundred_solves)) for _ in range(7)]
    return Row(f"50 × 50 sweep, {name}", *map(min, zip(*times, strict=True)), PEER, at_most)


def run():
    plain, survey = study_of(), study_of(recruitment={"tail_share": 0.05, "response_rate": 0.3})
    length = study_of({"target": "index", "method": "exact", "loss": "length", "max_risk": 0.5})
    interval = study_of(index={"family": "gamma", "low": 1.2, "high": 2.8, "probability": 0.9})
    ends = ("Prior: Lower end", 0.8, 1.6, 50), ("Prior: Upper end", 2.0, 3.6, 50)
    claims, wealth = load_example("guide-2-one-in-200-year-loss"), load_example("guide-1-wealth-survey")
    by_quadrature = sweep_of(claims, ("Expected alpha, mean", 1.2, 2.0, 20), ("Within ±", 0.1, 0.3, 20))
    full = pinned_wider(wealth.changed(sweeps=[suggested_sweep(wealth)]), 16)
    return [
        side_by_side("a prior's mean and the limit", plain, MEAN, LIMIT),
        side_by_side("two inputs of one goal", plain, ASSURANCE, LIMIT),
        side_by_side("two inputs of one prior", plain, MEAN, VARIANCE),
        side_by_side("two inputs of one prior, interval length", length, MEAN, VARIANCE),
        side_by_side("two inputs of one prior, invitations", survey, MEAN, VARIANCE, result="invitations"),
        side_by_side("both ends of a prior's interval, refitted in each cell", interval, *ends, at_most=2),
        Row("20 × 20 sweep of a goal solved by quadrature", best_of(lambda: run_sweep(claims, by_quadrature), 2)),
        Row("Report section of the wealth survey, with a sweep and a scenario", best_of(lambda: exhibits(full), 2)),
    ]

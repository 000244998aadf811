"""Tables 1 to 5 of De Santis, Gubbiotti and Perone Pacifico (2024), from the examples that ship."""

import math

import pytest

from planner.api import risk_distribution
from planner.study.examples import load_example


def summaries(example, goal, n, keys=("mean", "median", "mode")):
    risk = risk_distribution(load_example(f"paper-{example}"), n, goal)
    return [getattr(risk, key) for key in keys]


@pytest.mark.parametrize(
    ("example", "n", "printed"),
    [
        ("1-income-index", 30, (0.166, 0.127, 0.063)),
        ("1-income-index", 50, (0.093, 0.071, 0.036)),
        ("2-income-scale", 30, (9.124, 9.442, 10.413)),
        ("2-income-scale", 50, (3.201, 3.312, 3.652)),
        ("4-billionaires", 20, (0.068, 0.067, 0.065)),
        ("4-billionaires", 40, (0.030, 0.030, 0.029)),
        ("5-billionaires-vague", 20, (0.076, 0.062, 0.038)),
        ("5-billionaires-vague", 40, (0.033, 0.027, 0.017)),
    ],
)
def test_point_estimation_is_as_printed(example, n, printed):
    assert summaries(example, 0, n) == pytest.approx(printed, abs=1e-3)


@pytest.mark.parametrize(
    ("example", "n", "printed", "right_mean"),
    [
        ("4-billionaires", 20, (0.893, 0.891, 0.886), 0.940),
        ("4-billionaires", 40, (0.633, 0.631, 0.628), 0.649),
        ("5-billionaires-vague", 20, (0.893, 0.857, 0.784), 0.940),
        ("5-billionaires-vague", 40, (0.633, 0.607, 0.556), 0.649),
    ],
)
def test_undoing_the_bias_correction_gives_the_printed_lengths(example, n, printed, right_mean):
    found = summaries(example, 1, n)
    assert found[0] == pytest.approx(right_mean, abs=6e-4)
    assert [value * (n - 1) / n for value in found] == pytest.approx(printed, abs=6e-4)


@pytest.mark.parametrize(("n", "printed"), [(30, (0.148, 0.092)), (100, (0.045, 0.028))])
def test_dropping_the_factor_of_two_gives_table_3(n, printed):
    log = math.log(0.05)
    undo = (2 + log + n * log**2) / (2 + 2 * log + n * log**2)
    found = summaries("3-income-quantile", 0, n, ("mean", "median"))
    assert [value * undo for value in found] == pytest.approx(printed, abs=6e-4)


@pytest.mark.parametrize(
    ("n", "exact", "simulated"), [(30, 0.2640928871, (0.278, 0.171)), (100, 0.0885682626, (0.095, 0.057))]
)
def test_table_3s_simulated_rows_are_near_the_exact_ones(n, exact, simulated):
    found = summaries("3-income-quantile", 1, n, ("mean", "median"))
    assert found[0] == pytest.approx(exact, rel=1e-6)
    assert found == pytest.approx(simulated, rel=0.08)


def test_the_printed_beta_is_the_full_one_cut_short():
    law = load_example("paper-2-income-scale").priors.scale.law
    assert (law.alpha, law.beta) == (pytest.approx(14.17, abs=0.005), pytest.approx(0.0095225, abs=5e-8))

import subprocess
import sys

import numpy as np
import pytest

from planner.base.errors import InputError
from planner.pilot.pipeline import simulate_sample
from planner.pilot.settings import SimulatedPilot
from tests.pilot.samples import INDEX, KINDS, draw_fit, fit_of, pareto, plain_index, plain_log_likelihood, zipf


@pytest.mark.parametrize(
    ("values", "scale", "index"),
    [
        ([2.5, 4.1, 8.7], "min", 1.722426852774624),
        ([2.5, 4.1, 8.7], "auto", 1.722426852774624),
        ([1.5, 10, 100, 1000, 10000], 1.5, 0.2336012997474551),
        ([1.5, 1.5, 1.5, 1.5, 4.5], 1.5, 4.551196133134186),
    ],
)
def test_known_answers(values, scale, index):
    fit = fit_of(values, scale)
    assert (fit.n, fit.index, fit.exponent) == pytest.approx((len(values), index, index + 1))


@pytest.mark.parametrize("kind", KINDS)
def test_the_estimate_maximises_the_likelihood_whose_curvature_is_the_information(kind):
    fit = draw_fit(kind, np.random.default_rng(1), 300)
    assert fit.index == pytest.approx(plain_index(fit.tail, 2.0), rel=1e-6)
    grid = fit.index + np.array([-1e-3, 0, 1e-3])
    unit = fit.tail.row_weights().sum() / np.square(fit.tail.row_weights()).sum()
    heights = [unit * plain_log_likelihood(index, fit.tail, 2.0) for index in grid]
    assert np.diff(fit.estimate.sample.log_likelihood(fit.law.at(grid[:, None]))) == pytest.approx(
        np.diff(heights), rel=1e-4
    )
    assert unit * fit.tail.row_weights().sum() / fit.n / fit.estimate.simple.item() == pytest.approx(
        -np.diff(heights, 2)[0] / 1e-6, rel=1e-4
    )


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("scale", [2.0, "auto"])
def test_each_estimator_recovers_the_index(kind, scale):
    assert draw_fit(kind, np.random.default_rng(2), 20_000, scale).index == pytest.approx(INDEX, rel=0.04)


def test_the_weighted_standard_error_is_the_jackknifes():
    tail = draw_fit("weighted", np.random.default_rng(3), 40).tail
    left = [fit_of(np.delete(tail.values, row), 2.0, weights=np.delete(tail.weights, row)).index for row in range(40)]
    fit = fit_of(tail.values, 2.0, weights=1e9 * tail.weights)
    assert fit.se == pytest.approx(np.sqrt(39 * np.var(left)))
    assert fit.design_effect == pytest.approx(max(40 * 39 * np.var(left) / fit.index**2, 1))


def test_the_design_effect_is_the_true_one_when_weights_rise_with_size():
    rng = np.random.default_rng(9)
    fits = []
    for _ in range(400):
        values = pareto(rng, 500)
        chance = np.where(values > 2, 0.4, 0.8)
        taken = rng.random(500) < chance
        fits.append(fit_of(values[taken], 1.0, weights=1 / chance[taken]))
    true = np.var([fit.index for fit in fits]) * np.mean([fit.n for fit in fits]) / INDEX**2
    assert np.mean([fit.design_effect for fit in fits]) == pytest.approx(true, rel=0.15)
    assert true > 1.2 * np.mean([fit.estimate.sample.pooled.squares.sum() / fit.n for fit in fits])


def test_the_count_factor_is_the_discrete_estimators_variance():
    rng = np.random.default_rng(2)
    estimates = [fit_of(zipf(rng, 400, 1), 1.0, counts=True).index for _ in range(250)]
    assert fit_of(zipf(rng, 4000, 1), 1.0).count_factor == pytest.approx(np.var(estimates) * 400 / INDEX**2, rel=0.15)


@pytest.mark.parametrize("unit", [1e-200, 1e-3, 1e9, 1e200])
def test_units_do_not_matter(unit):
    values = np.random.default_rng(4).lognormal(0, 2, 500)
    one, other = fit_of(values), fit_of(values * unit)
    assert (other.n, other.scale / unit, other.index, other.ks) == pytest.approx((one.n, one.scale, one.index, one.ks))


@pytest.mark.parametrize("index", [0.02, 500.0])
def test_no_index_is_out_of_reach(index):
    assert fit_of(simulate_sample(index, 3.0, 4000).values, 3.0).index == pytest.approx(index, rel=0.06)


def test_a_simulated_sample_is_seeded():
    first, again, other = (simulate_sample(5, 2, 30, seed).values for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_a_scale_between_counts_moves_up_to_the_next():
    values = zipf(np.random.default_rng(5), 500, 1)
    dragged = fit_of(values, 2.4)
    assert (dragged.scale, dragged.scale_rule, dragged.index) == (3, "given", fit_of(values, 3.0).index)


def test_a_given_cap_cuts_off_larger_values():
    values = pareto(np.random.default_rng(6), 200)
    fit = fit_of(values, 1.0, cap=3.0)
    assert fit.index == pytest.approx((values < 3).sum() / np.log(np.minimum(values, 3)).sum())


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (lambda: fit_of([7, 7, 7, 7]), "equal"),
        (lambda: fit_of([7.5]), "at least 2"),
        (lambda: fit_of([1.5, 2, 3], 2.5), "at most 2"),
        (lambda: fit_of([1.5, 2, 3], -1), "scale: must be above 0"),
        (lambda: fit_of([1.5, 2, 3], float("nan")), "finite"),
        (lambda: fit_of([0.5, 2, 3], counts=True), "whole"),
        (lambda: fit_of([1.5, 2, 3], cap=1.0), "capped"),
        (lambda: fit_of([1.5, 2, 3], weights=np.array([1.0, 0, 1])), "weight in row 2"),
        (lambda: simulate_sample(0.001, 1, 100), "larger index"),
        (lambda: SimulatedPilot.parse({"size": 2.5}), "whole"),
    ],
)
def test_bad_input_is_named(attempt, words):
    with pytest.raises(InputError, match=words):
        attempt()


def test_the_fit_does_not_import_the_slow_parts_of_scipy():
    code = "import sys, planner.cli.fit; sys.exit(bool({'scipy.stats', 'scipy.optimize'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0

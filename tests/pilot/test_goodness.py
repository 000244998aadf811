import numpy as np
import pytest
from scipy import optimize, stats

from planner.pilot.goodness import goodness_of_fit
from planner.pilot.lognormal import fit_lognormal_tail
from planner.pilot.sentences import verdict
from tests.pilot.samples import KINDS, draw_fit, fit_of, pareto


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("scale", [2.0, "auto"])
def test_p_values_are_about_uniform_for_a_true_pareto_tail(kind, scale):
    rng = np.random.default_rng(0)
    fits, resamples = (20, 5) if kind in ("counts", "all at once") else (40, 40)
    found = [goodness_of_fit(draw_fit(kind, rng, 100, scale), resamples, seed).p_value for seed in range(fits)]
    leaning = 0.1 if scale == "auto" else 0  # a resampled body is no longer Pareto, which errs on the safe side
    assert np.mean(found) == pytest.approx(0.5 + 0.5 / (resamples + 1) + leaning, abs=0.8 / np.sqrt(fits))


def test_the_p_value_agrees_with_scipys_at_a_given_scale():
    values = pareto(np.random.default_rng(1), 60)
    theirs = stats.goodness_of_fit(
        stats.expon, np.log(values), known_params={"loc": 0}, statistic="ks", n_mc_samples=4000, rng=0
    )
    assert goodness_of_fit(fit_of(values, 1.0), 4000).p_value == pytest.approx(theirs.pvalue, abs=0.035)


@pytest.mark.parametrize("whole", [False, True])
def test_a_lognormal_sample_is_found_out(whole):
    values = np.random.default_rng(2).lognormal(2, 0.6, 1000)
    fit = fit_of(np.ceil(values) if whole else values, 6.0)
    said = verdict(fit, goodness_of_fit(fit, 120))
    assert "not Pareto" in said
    assert "lognormal tail fits clearly better" in said


def test_rounding_is_named_as_a_cause_of_misfit():
    fit = fit_of(np.round(pareto(np.random.default_rng(3), 3000), 1), 1.0)
    assert "rounding" in verdict(fit, goodness_of_fit(fit, 40))


@pytest.mark.parametrize("cap", ["none", 15.0])
@pytest.mark.parametrize("whole", [False, True])
def test_the_lognormal_gain_is_that_of_a_direct_fit(cap, whole):
    values = np.random.default_rng(4).lognormal(1, 1, 600)
    fit = fit_of(np.ceil(values) if whole else values, 2.0, cap=cap)
    x, exact, support = fit.tail.values, fit.tail.exact(), np.arange(2, 3000)

    def falling(parameters):
        law = {"s": np.exp(parameters[1]), "scale": np.exp(parameters[0])}
        if whole:
            density = stats.lognorm.pdf(support, **law)
            above, whole_tail = density[support >= x[-1]].sum(), density.sum()
        else:
            above, whole_tail = stats.lognorm.sf([x[-1], 2], **law)
        return -np.log(np.where(exact, stats.lognorm.pdf(x, **law), above) / whole_tail).sum()

    direct = -optimize.minimize(falling, [1, 0]).fun - fit.likelihood.log(np.array([fit.index]))[0]
    assert fit_lognormal_tail(fit).gain == pytest.approx(direct, abs=1e-3)


@pytest.mark.parametrize("kind", ["plain", "weighted", "capped"])
def test_the_lognormal_seldom_wins_by_chance(kind):
    rng = np.random.default_rng(5)
    assert sum(fit_lognormal_tail(draw_fit(kind, rng, 200)).fits_better for _ in range(80)) <= 10

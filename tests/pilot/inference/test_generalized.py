import numpy as np
import pytest
from scipy import optimize, stats

from planner.base.errors import InputError
from planner.models.generalized import Generalized
from planner.models.recording import Observed, Recording
from planner.pilot.inference.law_fit import fit_law
from tests.pilot.samples import pareto as from_one
from tests.pilot.samples import result_of, smooth_coverage
from tests.pilot.tails import INDEX, KINDS, SCALE, draw, observed_tail, pareto


def fit_generalized(sample):
    return fit_law(Generalized(), sample)


def overshoots(xi, size, seed=0):
    return stats.genpareto.rvs(xi, scale=0.7, size=size, random_state=np.random.default_rng(seed))


@pytest.mark.parametrize("xi", [-0.6, -0.2, 0, 0.1, 0.5, 1, 3])
def test_each_sample_of_a_batch_fits_at_least_as_well_as_scipy(xi):
    samples = overshoots(xi, (2, 2, 200))
    fitted = Generalized().fit(Observed(np.log1p(samples)))
    assert fitted.xi.shape == (2, 2, 1)
    for sample, own_xi, sigma in zip(samples.reshape(4, -1), fitted.xi.ravel(), fitted.sigma.ravel(), strict=True):
        theirs = stats.genpareto.fit(sample, floc=0)
        assert (own_xi, sigma) == pytest.approx(theirs[::2], abs=1e-3)
        assert stats.genpareto.nnlf((own_xi, 0, sigma), sample) <= stats.genpareto.nnlf(theirs, sample) + 1e-8


@pytest.mark.parametrize("recording", [Recording(cap=1.2), Recording(step=0.5), Recording(cap=1.2, step=0.25)])
@pytest.mark.parametrize("xi", [-0.2, 0.6])
def test_caps_and_rounding_match_a_general_optimiser(recording, xi):
    data = recording.observe(np.log1p(overshoots(xi, (2, 300))))
    fitted = Generalized().fit(data)
    for place, (low, high) in enumerate(zip(np.expm1(data.low), np.expm1(data.high), strict=True)):

        def misfit(at, low=low, high=high):
            chances = stats.genpareto.sf(low, at[0], 0, at[1]) - stats.genpareto.sf(high, at[0], 0, at[1])
            return -np.log(np.where(low == high, stats.genpareto.pdf(low, at[0], 0, at[1]), chances) + 1e-300).sum()

        best = optimize.minimize(misfit, (0.2, 0.7), method="Nelder-Mead").x
        assert (fitted.xi[place, 0], fitted.sigma[place, 0]) == pytest.approx(best, abs=1e-3)


def test_weights_count_as_repeats_and_a_value_without_weight_does_not_bound_the_law():
    excess = np.append(np.log1p(overshoots(-0.3, 100)), 5.0)
    times = np.append(np.random.default_rng(1).integers(4, size=100), 0)
    weighted = Generalized().fit(Observed(excess, weights=times[None].astype(float)))
    assert weighted.xi.item() == pytest.approx(Generalized().fit(Observed(np.repeat(excess, times))).xi.item(), 1e-4)


def test_tiny_and_degenerate_samples_give_laws_that_hold_their_values():
    excess = np.vstack([np.log1p(overshoots(0.3, (300, 4))), np.zeros(4), np.ones(4), [0, 0, 0, 1]])
    fitted = Generalized().fit(Observed(excess))
    assert (fitted.xi >= -1).all() and np.isfinite(fitted.log_likelihood(Observed(excess))).all()


@pytest.mark.parametrize("kind", KINDS)
def test_intervals_cover_and_both_tests_hold_their_level(kind):
    rng = np.random.default_rng(2)
    fits = [fit_generalized(draw(kind, rng, 150)) for _ in range(100)]
    assert (
        0.84
        < smooth_coverage(np.log1p([fit.parameters(0.9)["xi"].interval for fit in fits]), np.log1p(1 / INDEX))
        < 0.96
    )
    assert (
        0.84
        < smooth_coverage(np.log([fit.parameters(0.9)["sigma"].interval for fit in fits]), np.log(SCALE / INDEX))
        < 0.96
    )
    assert 0.04 < np.mean([fit.pareto_p_value < 0.1 for fit in fits]) < 0.17
    assert 0.03 < np.mean([fit.p_value < 0.1 for fit in fits]) < 0.17


def test_a_bent_tail_is_told_from_strict_pareto_and_a_mixture_from_both():
    bent = fit_generalized(observed_tail(SCALE * (1 + overshoots(0.2, 1000)), SCALE))
    assert bent.pareto_p_value < 0.001 and bent.p_value > 0.1
    rng = np.random.default_rng(3)
    mixed = np.append(pareto(rng, 400), rng.normal(25, 1, 100))
    assert fit_generalized(observed_tail(mixed, SCALE)).p_value < 0.01


@pytest.mark.parametrize("model", [{"model": "generalized"}, {"model": "bounded", "upper": 1e4}])
@pytest.mark.parametrize("kind", ["plain", "cap", "step", "weights", "clusters", "many"])
def test_the_bootstrap_agrees_with_the_standard_errors(kind, model):
    values = from_one(np.random.default_rng(4), 3000 if kind == "many" else 600)
    given = {"cap": {"cap": 4.0}, "step": {"step": 0.5}, "weights": {"weights": values**-0.5}}.get(kind, {})
    if kind == "clusters":
        values, given = np.repeat(values, 3), {"clusters": np.repeat(np.arange(600), 3)}
    result = result_of(values, 1.5 if kind == "step" else 1.0, resamples=200, **model, **given)
    errors = [parameter.se for parameter in result.fit.estimate.parameters(0.95).values()]
    assert result.resampled.errors == pytest.approx(errors, rel=0.2)


def test_frequencies_and_pooling_change_nothing():
    values = pareto(np.random.default_rng(5), 500)
    counted = fit_generalized(observed_tail(values, SCALE, frequencies=np.full(500, 60)))
    repeated = fit_generalized(observed_tail(np.repeat(values, 60), SCALE))
    assert (counted.law.xi, *counted.errors) == pytest.approx((repeated.law.xi, *repeated.errors), 1e-3)


def test_the_prior_gives_xi_its_estimate_and_error():
    fit = fit_generalized(draw("plain", np.random.default_rng(6), 400))
    mean, variance = fit.prior(trust=0.5)
    xi = stats.invgamma(mean**2 / variance, scale=mean / variance)
    assert (xi.mean(), xi.var()) == pytest.approx((fit.law.xi, 2 * fit.errors[0] ** 2), 1e-3)


@pytest.mark.parametrize("xi", [-0.3, -1.0])
def test_a_tail_that_ends_is_not_heavy(xi):
    fit = fit_generalized(observed_tail(SCALE * (1 + overshoots(xi, 300)), SCALE))
    low, high = fit.parameters(0.95)["xi"].interval
    assert not fit.is_heavy and low <= fit.law.xi < high < 0
    with pytest.raises(InputError, match="not heavy"):
        fit.prior()


@pytest.mark.parametrize(
    ("values", "cause"), [([11, 12, 13], "at least 10"), ([10] * 30 + [11, 12, 15], "tied"), ([12] * 20, "tied")]
)
def test_samples_that_cannot_be_fitted_say_why(values, cause):
    with pytest.raises(InputError, match=cause):
        fit_generalized(observed_tail(np.array(values, float), SCALE))

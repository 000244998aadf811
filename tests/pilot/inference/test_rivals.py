from dataclasses import replace

import numpy as np
import pytest
from scipy import integrate, optimize, stats

from planner.base.errors import InputError
from planner.models.bounded import Bounded
from planner.models.rivals.laws import CutOff, Lognormal
from planner.models.rivals.recorded_law import RecordedLaw
from planner.pilot.inference.law_fit import fit_law
from planner.pilot.inference.rivals import fit_rivals
from planner.present.pilot.rivals import (
    detectable_rivals,
    power_sentence,
    rival_sentence,
)
from planner.present.vocabulary import GENERAL
from tests import rival_samples
from tests.pilot.samples import fit_of
from tests.pilot.tails import SCALE, draw, observed_tail, pareto


def bounded(rng, size, index=0.5):
    return stats.truncpareto.rvs(index, 100, size=size, random_state=rng)


def cut_off(rng, size):
    values = pareto(rng, 2 * size, 0.5)
    return values[rng.random(values.size) < np.exp(-values / (30 * SCALE))][:size]


def worth(n, index):
    return replace(fit_rivals(draw("plain", np.random.default_rng(0), 20)), n=n, index=index)


def best_of(misfit, start):
    return optimize.minimize(misfit, start, method="Nelder-Mead", options={"xatol": 1e-6, "fatol": 1e-7})


def test_the_bounded_fit_is_scipys_and_a_bound_is_blamed_on_no_lognormal():
    values = bounded(np.random.default_rng(0), 1500)
    tail = observed_tail(values, 1.0)
    fit, rivals = fit_law(Bounded(upper=np.log(100)), tail), fit_rivals(tail)
    assert fit.index == pytest.approx(stats.truncpareto.fit(values, fc=100, floc=0, fscale=1)[0], rel=1e-4)
    assert (rivals.best, rivals.bound.upper) == ("bound", 100) and fit.p_value > 0.1
    words = rival_sentence(rivals, GENERAL, 1.0)
    assert "bound" in words and "lognormal" not in words


@pytest.mark.parametrize(("index", "size"), [(0.5, 100), (2.0, 20)])
def test_the_bounded_interval_covers_and_its_test_holds_its_level(index, size):
    rng = np.random.default_rng(1)
    fits = [fit_law(Bounded(upper=np.log(100)), observed_tail(bounded(rng, size, index), 1.0)) for _ in range(150)]
    assert 0.85 < np.mean([fit.interval(0.9)[0] < index < fit.interval(0.9)[1] for fit in fits]) < 0.95
    assert 0.04 < np.mean([fit.p_value < 0.1 for fit in fits]) < 0.16


@pytest.mark.parametrize(("upper", "cause"), [(50, "largest value, 90"), (0.5, "largest value"), (91, "thin out")])
def test_a_bound_that_the_data_contradict_says_why(upper, cause):
    with pytest.raises(InputError, match=cause):
        fit_of([20.5, 40, 90], 1.0, model="bounded", upper=upper)


@pytest.mark.parametrize("cap", [np.inf, 12.0])
def test_the_lognormal_rival_matches_a_truncated_normal_fit(cap):
    excess = 2 * (stats.norm.isf(0.2 * np.random.default_rng(2).random(800)) - stats.norm.isf(0.2))
    capped = excess >= np.log(cap)
    rivals = fit_rivals(observed_tail(np.minimum(np.exp(excess), cap), 1.0, censored=capped))

    def misfit(at):
        terms = np.where(capped, stats.norm.logsf(np.log(cap), *at), stats.norm.logpdf(excess, *at))
        return excess.size * stats.norm.logsf(0, *at) - terms.sum()

    best, stopped = best_of(misfit, (-1, 2)), (~capped).sum()
    gain = -best.fun - stopped * (np.log(stopped / np.minimum(excess, np.log(cap)).sum()) - 1)
    assert (rivals.lognormal.top, rivals.lognormal.gain) == pytest.approx((stats.norm.sf(0, *best.x), gain), rel=2e-3)
    assert rivals.lognormal.p_value < 0.05


def test_the_cut_off_rival_matches_direct_integration():
    values = cut_off(np.random.default_rng(3), 1000) / SCALE
    rivals = fit_rivals(observed_tail(SCALE * values, SCALE))

    def misfit(at):
        mass = integrate.quad(lambda x: x ** (-at[0] - 1) * np.exp(-x / at[1]), 1, np.inf)[0]
        return ((at[0] + 1) * np.log(values) + values / at[1] + np.log(mass)).sum()

    assert rivals.cut_off.cutoff == pytest.approx(best_of(misfit, (0.5, 30)).x[1], rel=2e-3)
    assert rivals.best == "cut-off" and "cut-off near" in rival_sentence(rivals, GENERAL, 1.0)


def test_the_cut_off_of_counts_matches_direct_summation():
    rng, support = np.random.default_rng(4), np.arange(1.0, 20_000)
    counts = 1.0 * rng.zipf(1.6, 3000)
    counts = counts[rng.random(counts.size) < np.exp(-counts / 150)]

    def misfit(at):
        mass = (support ** -at[0] * np.exp(-support / at[1])).sum()
        return (at[0] * np.log(counts) + counts / at[1] + np.log(mass)).sum()

    found = fit_rivals(observed_tail(counts, 1.0, counts=True)).cut_off.cutoff
    assert found == pytest.approx(best_of(misfit, (1.6, 150)).x[1], rel=2e-3)


@pytest.mark.parametrize("kind", ["plain", "limits", "rounded", "clusters"])
def test_true_pareto_tails_rarely_lose_to_a_rival(kind):
    rng = np.random.default_rng(5)
    found = [fit_rivals(draw(kind, rng, 60)) for _ in range(50)]
    assert (
        np.mean([(rivals.lognormal.p_value < 0.05, rivals.cut_off.p_value < 0.05) for rivals in found], 0).max() < 0.11
    )
    assert np.mean([rivals.best == "bound" for rivals in found]) < 0.04


@pytest.mark.parametrize("values", [[10, 11], [10] * 40 + [12], [10, 20] * 30, [12] * 9, [10, 1e40, 1e200]])
def test_odd_samples_give_p_values(values):
    rivals = fit_rivals(observed_tail(np.array(values, float), SCALE))
    assert 0 <= rivals.lognormal.p_value <= 1 and 0 <= rivals.cut_off.p_value <= 1
    assert bool(rival_sentence(rivals, GENERAL, 1.0)) == bool(rivals.best)


def test_the_rivals_that_a_size_is_said_to_show_are_shown_and_subtler_ones_are_not():
    rng = np.random.default_rng(6)
    top, cutoff = detectable_rivals(300, 1.5, RecordedLaw())

    def power(rival, name):
        if name == "lognormal":
            samples = rival_samples.lognormal(rng, (20, 300), rival.top, 1 / rival.steepness(1.5))
        else:
            samples = rival_samples.cut_off(rng, (20, 300), rival.cutoff, rival.steepness(1.5))
        tails = (observed_tail(values, 1.0) for values in samples)
        return np.mean([getattr(fit_rivals(tail), name).p_value < 0.05 for tail in tails])

    assert power(Lognormal(top), "lognormal") > 0.7 > power(Lognormal(top / 100), "lognormal")
    assert power(CutOff(cutoff, True), "cut_off") > 0.7 > power(CutOff(10 * cutoff, True), "cut_off")
    assert "could rule out neither" in power_sentence(worth(15, 1.5), GENERAL, 1.0)


def test_a_cut_off_among_magnitudes_is_a_magnitude():
    cutoff = detectable_rivals(2000, 1.0, RecordedLaw())[1]
    text = power_sentence(worth(2000, 1.0), replace(GENERAL, index="b-value"), 2.0)
    assert f"cut off below magnitude {2 + np.log10(cutoff):.1f}" in text

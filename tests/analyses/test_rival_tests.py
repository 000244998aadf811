"""The conditional test and its power. tests/whole_study runs both on raw counts, and on rounded and capped values."""

import numpy as np
import pytest
from scipy import optimize, special, stats

from planner.analyses.hypotheses.rival_power import type_two_error
from planner.models.counts import Counts
from planner.models.recording import Observed, Recording
from planner.models.rivals.conditional_test import ConditionalTest
from planner.models.rivals.laws import CutOff, Lognormal
from planner.models.rivals.recorded_law import RecordedLaw
from tests import rival_samples

FROM_1, COARSE = RecordedLaw(Counts()), RecordedLaw(recording=Recording(np.log(20), step=0.5))


def size_for(rival, index, miss=0.2):
    return int(np.ceil(optimize.brentq(lambda n: type_two_error(rival, index, n, 0.05) - miss, 5, 1e9)))


def p_values(kind, excesses, law=None):
    return ConditionalTest(kind, law or RecordedLaw()).p_value(Observed(excesses), excesses.shape[-1])


def rejected(kind, excesses):
    test = ConditionalTest(kind)
    return test.rejects(test.statistics(Observed(excesses)), excesses.shape[-1], 0.05).mean()


def sample(rng, rival, index, shape):
    if isinstance(rival, CutOff):
        return np.log(rival_samples.cut_off(rng, shape, rival.cutoff, index))
    return np.log(rival_samples.lognormal(rng, shape, rival.top, 1 / index))


@pytest.mark.parametrize(("rival", "penalty"), [(Lognormal(0.3), np.square), (CutOff(10.0), np.exp)])
@pytest.mark.parametrize(("n", "index"), [(6, 2.0), (30, 0.5), (80, 1.0)])
def test_p_values_are_those_of_the_exact_conditional_test(rival, penalty, n, index):
    """Given their sum, exponential excesses are uniform on a simplex."""
    rng = np.random.default_rng(n)
    samples, shares = sample(rng, rival, index, (4, n)), rng.dirichlet(np.ones(n), 20_000)
    for found, excesses in zip(p_values(type(rival), samples), samples, strict=True):
        exact = np.mean(penalty(shares * excesses.sum()).sum(axis=1) <= penalty(excesses).sum())
        assert found == pytest.approx(exact, rel=0.2, abs=0.002) or min(found, exact) > 0.45


@pytest.mark.parametrize(
    ("kind", "index", "n"), [(Lognormal, 1, 5), (Lognormal, 3, 200), (CutOff, 1, 200), (CutOff, 4, 9)]
)
def test_pareto_samples_are_rejected_at_the_stated_level(kind, index, n):
    excesses = np.log(stats.pareto.rvs(index, size=(5000, n), random_state=1))
    assert rejected(kind, excesses) == pytest.approx(0.05, abs=0.01)


@pytest.mark.parametrize(
    ("rival", "index"),
    [(Lognormal(0.1), 1.7), (Lognormal(0.9), 1), (CutOff(30.0), 1), (CutOff(1e4), 0.3), (CutOff(1.0), 1)],
)
def test_the_power_is_that_of_raw_samples(rival, index):
    n = size_for(rival, index)
    power = rejected(type(rival), sample(np.random.default_rng(2), rival, index, (5000, n)))
    assert 1 - power == pytest.approx(type_two_error(rival, index, n, 0.05), abs=0.017)


def test_a_huge_sample_has_the_power_of_the_normal_limit():
    """At a large index the cut-off's penalty has all moments, and its variance about its regression on y is known."""
    index, cutoff = 12.0, 30.0
    variance = index / (index - 2) - (index / (index - 1)) ** 2 - (index / (index - 1) ** 2) ** 2
    limit = (special.ndtri(0.95) + special.ndtri(0.8)) ** 2 * cutoff**2 / variance
    assert size_for(CutOff(cutoff), index) == pytest.approx(limit, rel=0.03)


@pytest.mark.parametrize("rival", [Lognormal(1e-9), Lognormal(0.99), CutOff(1.0), CutOff(50.0), CutOff(1e9)])
def test_power_rises_with_n_from_the_level(rival):
    misses = np.array([type_two_error(rival, np.geomspace(1e-4, 1e4, 60), n, 0.05) for n in np.geomspace(5, 1e9, 60)])
    assert misses.min() >= 0 and misses.max() <= 0.95 + 1e-9
    assert np.diff(misses, axis=0).max() < 0.005


@pytest.mark.parametrize("law", [FROM_1, COARSE])
def test_power_rises_with_n_for_recorded_values_too(law):
    for rival in Lognormal(0.3, recorded=law), CutOff(10.0, recorded=law):
        misses = [type_two_error(rival, np.geomspace(0.2, 4, 12), n, 0.05) for n in np.geomspace(5, 1e9, 40)]
        assert np.diff(misses, axis=0).max() < 0.005 and misses[-1].max() < 1e-9


def test_a_lognormal_of_counts_is_as_wide_as_gives_a_fit_the_index():
    rival, support = Lognormal(0.1, recorded=FROM_1), np.arange(1.0, 1e5)
    sigma = 1 / rival.steepness(1.5)
    chances = stats.lognorm.pdf(support, sigma, scale=np.exp(-stats.norm.isf(0.1) * sigma))
    of_power_law = np.log(special.zeta(2.5 - 1e-5) / special.zeta(2.5 + 1e-5)) / 2e-5
    assert np.average(np.log(support), weights=chances) == pytest.approx(of_power_law, rel=2e-3)


@pytest.mark.parametrize("kind", [Lognormal, CutOff])
def test_samples_far_from_either_law_still_get_a_p_value(kind):
    alike, one_huge = np.full(50, 2.0), np.append(np.full(49, 0.01), 60.0)
    assert p_values(kind, np.stack([alike, one_huge])) == pytest.approx([0, 1], abs=1e-6)
    # Of 30 counts with one 2, that is the only way to their sum.
    assert p_values(kind, np.log([1.0] * 29 + [2]), FROM_1) > 0.3

"""A test after a pilot: its result on those data, and a plan for unseen ones alone."""

import numpy as np
import pytest
from scipy import stats

from planner.forms.start import first_study
from planner.pilot.scripting import fit
from planner.plan.plan import make_plan
from planner.present.plan.answer import answer
from planner.study.from_pilot import with_pilot
from tests.forms.test_forms import edit
from tests.rival_samples import cut_off

RNG = np.random.default_rng(1)
MAGNITUDES = np.round(1.95 + RNG.exponential(1 / (1.15 * np.log(10)), 600), 1)


@pytest.fixture(scope="module")
def catalogue():
    pilot = fit(MAGNITUDES, magnitudes=True, scale=2, dates=2000 + np.arange(600) % 10, resamples=0)
    return with_pilot(first_study("science", values="magnitudes"), pilot)


def test_the_b_value_is_tested_against_1_as_the_geometric_law_would(catalogue):
    study = edit(catalogue, question="index-test")
    exact = stats.nbinom(600, 1 - 10**-0.1).cdf(np.rint((MAGNITUDES - 2).sum() * 10) - np.array([0, 1])).mean()
    found = make_plan(study).goals[0].tested
    assert study.goals[0].null == 1 and (found.n, found.rejects) == (600, True)
    assert found.p_value == pytest.approx(2 * exact, rel=0.1)


@pytest.mark.parametrize("alternative", ["less", "greater", "two-sided"])
def test_amounts_get_the_chi_squared_tests_p_value(alternative):
    values = stats.pareto.rvs(1.7, size=80, random_state=2)
    study = with_pilot(first_study("science"), fit(values, scale=1, resamples=0))
    less = stats.chi2.sf(4 * np.log(values).sum(), 160)
    wanted = {"less": less, "greater": 1 - less, "two-sided": 2 * min(less, 1 - less)}[alternative]
    study = edit(study, question="index-test", alternative=alternative)
    assert make_plan(study).goals[0].tested.p_value == pytest.approx(wanted, rel=1e-6)


def test_a_rival_gets_the_pilots_own_p_value():
    pilot = fit(cut_off(RNG, 300, 30, 1.0), scale=1, resamples=0)
    plan = make_plan(edit(with_pilot(first_study("science"), pilot), question="rival-test cut-off"))
    assert plan.goals[0].tested.p_value == pytest.approx(pilot.rivals.cut_off.p_value, rel=0.01)


def test_values_that_were_seen_count_for_an_estimate_and_never_for_a_test(catalogue):
    test = edit(catalogue, question="index-test")
    alone, fresh = make_plan(test), make_plan(test.with_value(("recruitment", "held"), None))
    assert catalogue.recruitment.held == 600 and alone.collection.groups[0].missing == fresh.n
    assert "already show that the b-value differs from 1" in answer(alone).comparison
    both = make_plan(test.changed(goals=[catalogue.goals[0].changed(margin=0.5), *test.goals]))
    assert both.goals[0].solution.n < 600 and both.collection.groups[0].missing == fresh.n


def test_a_change_starts_from_the_pilot_and_takes_the_time_of_the_new_events_alone(catalogue):
    study = edit(catalogue, question="two-group-test")
    plan, priors = make_plan(study), study.priors
    assert priors.index.law.mean / priors.ratio.law.mean == pytest.approx(study.pilot.index, abs=0.005)
    (group,) = plan.collection.groups
    assert (study.goals[0].second_n, group.missing) == (600, plan.n) and plan.n / 60 < group.years < plan.n / 45
    asked_first = edit(first_study("science", values="magnitudes"), question="two-group-test")
    pilot = fit(MAGNITUDES, magnitudes=True, scale=2, resamples=0)
    assert with_pilot(asked_first, pilot).goals[0].second_n == 600


def test_the_baseline_and_the_result_follow_the_completeness_magnitude(catalogue):
    threshold = catalogue.pilot.profile[2].threshold
    above = int((threshold - 0.05 < MAGNITUDES).sum())
    assert edit(catalogue, question="two-group-test", scale=threshold).goals[0].second_n == above < 600
    assert make_plan(edit(catalogue, question="index-test", scale=threshold)).goals[0].tested.n == above

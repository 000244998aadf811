"""A plan must stay true to its pilot when the threshold, the model or the pilot itself changes."""

import numpy as np
import pytest

from planner.api import InputError, Study, answer, fit, make_plan, with_pilot
from planner.base.progress import no_progress
from planner.forms.collection import with_collection
from planner.forms.start import first_study
from planner.goals.questions import all_questions
from planner.plan.precision import reached
from planner.plan.today import today
from planner.report.pilot import data_line, pilot_section
from planner.study.editing import with_question
from planner.study.file import parse_study, study_text
from planner.study.refitting import following_pilot

RNG = np.random.default_rng(4)
CLAIMS = 10 * (1 + RNG.pareto(1.5, 2000))
YEARS = RNG.integers(2015, 2025, CLAIMS.size)


@pytest.fixture(scope="module")
def study():
    return with_pilot(first_study("claims"), fit(CLAIMS, scale=10, dates=YEARS, resamples=0))


def kinds(study):
    return {finding.kind: finding for finding in answer(study).cautions}


@pytest.mark.parametrize("scale", [20, 37.3])
def test_another_threshold_brings_the_pilots_rate_and_count(study, scale):
    moved, above = following_pilot(study, scale), CLAIMS[scale <= CLAIMS]
    assert moved.population.events_per_year == pytest.approx(above.size / 10, rel=0.04)
    assert moved.recruitment.held == pytest.approx(above.size, rel=0.04)
    assert moved.priors.index.mean == pytest.approx(1 / np.log(above / scale).mean(), rel=0.03)
    assert "stale-facts" not in kinds(moved)


def test_a_prior_of_the_users_own_stays(study):
    own = study.with_value(("priors", "index"), {"family": "gamma", "mean": 2, "sd": 0.3})
    assert following_pilot(own, 20).priors == own.priors


def test_another_model_brings_the_pilots_fit_of_it(study):
    sigma = fit(CLAIMS, scale=10, model="generalized", resamples=0).summary.sigma
    assert following_pilot(study, model="generalized").population.local_index == pytest.approx(10 / sigma, rel=0.01)


def test_a_threshold_that_left_the_pilots_rate_behind_is_a_grave_finding(study):
    assert following_pilot(study, 1e6) is None
    found = kinds(study.with_value(("population", "scale"), 37.3))
    assert found["stale-facts"].severity == "problem" and "fits" not in found


def test_held_data_that_chose_their_threshold_are_planned_so():
    study = with_question(first_study("claims"), 1, all_questions()["index"])
    layer, index = with_pilot(study, fit(CLAIMS, dates=YEARS, resamples=200)).goals
    assert index.scale_chosen and not index.scale_known and layer.scale_known


def test_a_stated_cap_and_model_outlast_a_pilot_that_has_none():
    stated = first_study("claims").with_value(("population", "cap"), 50)
    stated = stated.with_value(("population", "model"), "generalized")
    population = with_pilot(stated, fit(CLAIMS, scale=10, dates=YEARS, resamples=0)).population
    assert (population.cap, population.model) == (50, "generalized")
    assert "past-cap" in kinds(stated)


def test_a_pilot_that_is_not_held_can_be_counted():
    study = with_pilot(first_study("science"), fit(CLAIMS, scale=10, resamples=0))
    counted = kinds(study)["not-held"].mends[0].apply(study)
    assert answer(counted).headline == "The 2,000 tail observations in hand are enough"
    assert answer(counted).chain == ("2,000 in hand", f"n = {make_plan(study).n:,} needed")
    now = today(study, study.goals[0])
    assert (now.low, now.high) == (study.pilot.low, study.pilot.high)


def test_a_margin_in_points_is_not_taken_for_a_share():
    goal = {"target": "gini", "method": "ml", "loss": "miss", "margin": 3, "max_risk": 0.1}
    with pytest.raises(InputError, match=r"0\.03 is 3 points"):
        Study.parse({"priors": {"index": {"family": "fixed", "value": 2}}, "goals": [goal]})


def test_the_precision_that_a_size_reaches_needs_no_more_than_that_size(study):
    width = reached(make_plan(study).goals[0].problem, 3000)
    assert make_plan(study.with_value(("goals", 0, "tolerance"), width)).n == 3000


def test_a_typed_threshold_leaves_the_goals_and_the_report_describes_the_tail_in_use():
    chosen = with_pilot(first_study("claims"), fit(CLAIMS, dates=YEARS, resamples=200))
    moved = following_pilot(chosen, 20)
    assert moved.goals == chosen.goals and following_pilot(moved, chosen.population.scale) == chosen
    count, rest = data_line(moved).split(": about ")[1].split(" ", 1)
    assert int(count) == pytest.approx((CLAIMS >= 20).sum(), rel=0.02) and "of 2,000 values from 20 million up" in rest


def test_sampling_from_all_units_starts_from_the_pilots_share():
    study = with_pilot(first_study("science"), fit(CLAIMS, scale=20, resamples=0))
    assert with_collection(study, "survey").population.tail_share == pytest.approx((CLAIMS >= 20).mean(), abs=1e-3)


def test_a_plan_says_when_its_data_have_been_changed_under_it(study):
    reopened = parse_study(study_text(study))
    assert "earlier-fit" not in kinds(reopened) | kinds(study.with_value(("data", "seed"), 7))
    inflated = reopened.with_value(("data", "inflation"), 0.08)
    assert kinds(inflated)["earlier-fit"].severity == "caution"
    assert "earlier-fit" not in kinds(
        with_pilot(inflated, fit(CLAIMS, dates=YEARS, scale=30, inflation=0.08, resamples=0))
    )


def test_rising_counts_are_a_warning_until_inflation_is_stated():
    years = np.repeat(np.arange(2010, 2020), np.round(30 * 1.25 ** np.arange(10)).astype(int))
    claims = 10 * (1 + np.random.default_rng(1).pareto(1.5, years.size))
    found = [
        kinds(with_pilot(first_study("claims"), fit(claims, dates=years, scale=12, inflation=rate, resamples=0)))
        for rate in (None, 0.01)
    ]
    assert [each["trend"].severity for each in found] == ["caution", "note"]


def test_the_report_names_the_fit_that_the_plan_has_moved_to(study):
    def text(study):
        return next(pilot_section(study, make_plan(study), no_progress))

    assert "another fit" not in text(study)
    assert "a generalized Pareto tail from 10" in text(following_pilot(study, model="generalized"))

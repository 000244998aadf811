import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from planner.base.errors import InputError
from planner.plan.accrual import invitations_for, invitations_for_estimated_share, years_for
from planner.plan.plan import make_plan
from planner.plan.recruiting import Shortage, shortage_for
from planner.present.plan.answer import answer
from planner.present.words.collection import collection_fields, collection_sentence, collection_table
from tests.studies import fixed, study_of

SURVEY = {"tail_share": 0.05, "response_rate": 0.3, "design_effect": 2}


def test_a_survey_and_a_claims_study():
    assert make_plan(study_of(recruitment=SURVEY)).collection.invitations == 26_036
    years = make_plan(study_of(recruitment={"events_per_year": 20})).collection.years
    assert years == pytest.approx(10.026825508334149)
    assert stats.poisson.sf(182, 20 * years) == pytest.approx(0.9)


@given(st.integers(1, 10**7), st.floats(1e-4, 0.9999), st.floats(0.001, 0.99999))
def test_invitations_are_the_fewest_that_suffice(needed, chance, assurance):
    invited = invitations_for(needed, chance, assurance)
    enough = stats.binom.sf(needed - 1, [invited - 1, invited], chance)
    assert enough[0] < assurance <= enough[1] * (1 + 1e-11)


def test_observations_already_held_count():
    plan = make_plan(study_of(recruitment=SURVEY | {"held": 300, "unit_cost": 2.5, "currency": "EUR"}))
    invitations = 66 + stats.nbinom.ppf(0.9, 66, 0.015)
    assert (plan.collection.invitations, plan.collection.cost) == (invitations, 2.5 * invitations)
    assert [row[1] for row in collection_table(plan).rows][:5] == [183, 366, 66, 1320, 4400]
    assert "already held are enough" in collection_sentence(make_plan(study_of(recruitment=SURVEY | {"held": 366})))


@pytest.mark.parametrize(("key", "enough", "short"), [("invitations", 26_036, 26_035), ("budget", 52_072, 52_071)])
def test_the_reverse_agrees_with_the_forward_chain(key, enough, short):
    sizes = [
        make_plan(study_of(recruitment=SURVEY | {"unit_cost": 2}, given={key: amount})).size
        for amount in (enough, short)
    ]
    assert sizes == [183, 182]


def test_years_buy_observations_and_too_few_buy_none():
    plans = [
        make_plan(study_of(recruitment={"events_per_year": 20}, given={"years": years})) for years in (10.03, 0.01)
    ]
    assert [plan.size for plan in plans] == [183, 0]
    assert answer(plans[1]).headline == "0.01 years cannot secure one observation"


def test_both_groups_are_recruited_and_paid_for():
    goal = {"target": "two-group-test", "method": "exact", "loss": "type-ii", "alpha": 0.05, "alternative": "less"}
    how = {"unit_cost": 10, "cost_per": "observation"}
    plan = make_plan(study_of(goal | {"allocation": 2, "max_risk": 0.2}, ratio=fixed(0.7), recruitment=how))
    assert (plan.second_size, plan.collection.cost) == (2 * plan.n, 30 * plan.n)


def test_a_weighted_pilots_design_effect_flows_in_unless_one_is_stated():
    pilot = {"values": 9, "n": 9, "scale": 5, "scale_rule": "given", "index": 2, "se": 1, "low": 1, "high": 3}

    def needed(how):
        return make_plan(study_of(recruitment=how, pilot=pilot | {"design_effect": 3})).collection.groups[0].needed

    assert (needed({"tail_share": 0.1}), needed(SURVEY)) == (549, 366)


def test_a_budget_needs_a_cost():
    with pytest.raises(InputError, match=r"given\.budget: needs a unit cost"):
        study_of(recruitment=SURVEY, given={"budget": 100})


def collection_of(**parts):
    return make_plan(study_of(**parts)).collection


def test_the_population_supplies_the_facts_that_the_recruitment_leaves_out():
    population = {"tail_share": 0.05, "events_per_year": 20}
    both = collection_of(population=population)
    assert both.invitations == 183 + stats.nbinom.ppf(0.9, 183, 0.05)
    assert both.years == pytest.approx(10.026825508334149)
    survey = collection_of(population=population, recruitment={"response_rate": 0.3, "design_effect": 2})
    assert (survey.invitations, survey.years) == (26_036, None)
    pool = collection_of(population=population, recruitment={"events_per_year": 200, "unit_cost": 3})
    assert (pool.invitations, pool.years, pool.cost) == (None, *map(pytest.approx, (both.years / 10, 0.3 * both.years)))
    assert collection_of() is None


def test_the_way_of_collecting_keeps_the_other_ways_facts_out():
    population = {"tail_share": 0.05, "events_per_year": 20}
    assert study_of(population=population, recruitment={"by": "survey"}).givens == ("n", "invitations")
    assert study_of(population=population, recruitment={"by": "events", "response_rate": 0.5}).givens == ("n", "years")
    assert collection_of(population=population, recruitment={"by": "events", "unit_cost": 1, "cost_per": "year"}).cost
    with pytest.raises(InputError, match=r"recruitment\.cost_per: must be invitation, respondent or observation"):
        study_of(population=population, recruitment={"by": "survey", "cost_per": "year"})


def test_a_weighted_pilot_is_enough_for_a_collection():
    pilot = {"values": 9, "n": 9, "scale": 5, "scale_rule": "given", "index": 2, "se": 1, "low": 1, "high": 3}
    plan = make_plan(study_of(pilot=pilot | {"design_effect": 2.51}))
    assert collection_fields(plan)["needed"] == 460
    assert collection_sentence(plan) == "That takes 460 tail observations."


@pytest.mark.parametrize(("missing", "basis"), [(166, 100), (1, 1), (1000, 9104), (10**7, 30), (12, 10**8)])
def test_years_for_an_estimated_rate_are_a_beta_prime_quantile(missing, basis):
    years = years_for(missing, 20, 0.9, basis)
    assert stats.betaprime.cdf(years * 20 / basis, missing, basis) == pytest.approx(0.9)


@pytest.mark.parametrize(("missing", "share", "basis"), [(183, 0.05, 40), (5, 0.5, 2), (30, 0.01, 9000), (9, 0.99, 10)])
def test_invitations_for_an_estimated_share_follow_the_beta_binomial(missing, share, basis):
    invited = invitations_for_estimated_share(missing, share, basis, 1.0, 0.9)
    laws = [stats.betabinom(size, basis, basis * (1 - share) / share + 0.5) for size in (invited - 1, invited)]
    short, enough = (1 - law.pmf(range(missing)).sum() for law in laws)
    assert short < 0.9 <= enough


def test_no_plan_asks_for_more_units_than_exist():
    plan = make_plan(study_of(population={"tail_size": 1000}, recruitment=SURVEY | {"unit_cost": 1}))
    available = stats.binom.isf(0.9, 1000, 0.3)
    assert plan.collection.shortage == Shortage("population", 366, available, available // 2)
    assert plan.collection.invitations == plan.collection.cost == math.inf
    assert "only 1,000 units, of which 281 can be counted on" in collection_sentence(plan)
    assert make_plan(plan.design.changed(given={"budget": 1e9})).size == available // 2
    assert shortage_for(study_of(population={"tail_size": 183}), 183) is None
    assert shortage_for(study_of(population={"tail_size": 182}), 183).largest_n == 182


def test_no_more_are_invited_than_exist():
    assert collection_of(population={"tail_size": 185, "tail_share": 0.05}).invitations == 3700

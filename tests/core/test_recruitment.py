import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from planner.base.errors import InputError
from planner.plan.plan import make_plan
from planner.plan.recruiting import invitations_for
from planner.present.collection import collection_sentence, collection_table
from planner.present.sentences import headline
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
    assert headline(plans[1]) == "0.01 years cannot secure one observation"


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

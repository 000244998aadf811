"""The years and invitations that a plan asks for bring in enough, as often as it says."""

import numpy as np
import pytest
from scipy import stats

from planner.plan.plan import make_plan
from tests.plan.test_strata import FRAME
from tests.studies import fixed, study_of
from tests.whole_study.simulation import TIMES

GOAL = {"target": "index", "method": "ml", "loss": "miss", "scale_known": True, "tolerance": 0.15, "max_risk": 0.1}
STUDIES = 20_000 * TIMES


def plan_for(**parts):
    return make_plan(study_of(GOAL, index=fixed(1.5), **parts))


def assert_chance(successes, promised):
    chance, error = np.mean(successes), np.sqrt(promised * (1 - promised) / np.size(successes))
    print(f"\npromised {promised}, simulated {chance:.4f} ± {error:.4f}", end=" ")
    assert promised - 3 * error <= chance <= promised + 0.01 + 3 * error


def events_within(rng, years, rate, studies, most):
    return (rng.exponential(1 / rate, (studies, most)).cumsum(axis=1) <= years).sum(axis=1)


def test_the_years_bring_enough_claims():
    plan = plan_for(population={"events_per_year": 20}, recruitment={"held": 40})
    claims = events_within(np.random.default_rng(1), plan.collection.years, 20, STUDIES, plan.n)
    assert_chance(40 + claims >= plan.n, 0.9)


def test_the_invitations_bring_enough_of_the_tail():
    plan = plan_for(population={"tail_share": 0.05}, recruitment={"response_rate": 0.3, "design_effect": 1.5})
    rng = np.random.default_rng(2)
    assert_chance(rng.binomial(rng.binomial(plan.collection.invitations, 0.3, STUDIES), 0.05) >= 1.5 * plan.n, 0.9)


@pytest.mark.parametrize("basis", [10, 100])
def test_years_that_rest_on_an_estimated_rate(basis):
    """Each of 200 planners has watched so many claims arrive at the true rate of 20, and plans on what was seen."""
    rng, enough = np.random.default_rng(3), []
    for watched in stats.gamma.ppf((np.arange(200) + 0.5) / 200, basis) / 20:
        plan = plan_for(population={"events_per_year": basis / watched}, recruitment={"rate_basis": basis})
        enough.append(events_within(rng, plan.collection.years, 20, STUDIES // 200, plan.n) >= plan.n)
    assert_chance(enough, 0.9)


@pytest.mark.parametrize(("share", "response_rate"), [(0.05, 1), (0.4, 0.3)])
def test_invitations_that_rest_on_an_estimated_share(share, response_rate):
    rng, enough = np.random.default_rng(4), []
    for others in stats.nbinom.ppf((np.arange(200) + 0.5) / 200, 40, share):
        how = {"tail_share": 40 / (40 + others), "rate_basis": 40, "response_rate": response_rate}
        plan = plan_for(recruitment=how)
        respondents = rng.binomial(plan.collection.invitations, response_rate, STUDIES // 200)
        enough.append(rng.binomial(respondents, share) >= plan.n)
    assert_chance(enough, 0.9)


def test_a_stratified_survey_gets_enough_and_its_weighted_estimate_is_precise():
    plan, rng = plan_for(recruitment={"strata": FRAME}), np.random.default_rng(5)
    counts, log_sums = [], []
    for stratum, invited in zip(FRAME, plan.collection.groups[0].split.invitations, strict=True):
        found = rng.binomial(rng.binomial(invited, stratum["response_rate"], STUDIES), stratum["tail_share"])
        logs = np.log(stats.pareto.rvs(1.5, size=found.sum(), random_state=rng))
        counts.append(found)
        log_sums.append(np.bincount(np.repeat(np.arange(STUDIES), found), logs, STUDIES))
    tail_units = np.array([[stratum["size"] * stratum["tail_share"]] for stratum in FRAME])
    weights = tail_units / np.maximum(counts, 1)
    weight_sum = (weights * counts).sum(axis=0)
    enough = weight_sum**2 / (weights**2 * counts).sum(axis=0) >= plan.n
    assert_chance(enough, 0.9)
    assert np.mean(np.abs(weight_sum / (weights * log_sums).sum(axis=0) / 1.5 - 1) <= 0.15) >= 0.9

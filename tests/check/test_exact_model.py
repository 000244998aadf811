import math

import numpy as np
import pytest

from planner.analyses.exact_index import ExactIndex
from planner.analyses.plug_in import PlugIn
from planner.check.conditions import Conditions
from planner.check.run import run_check
from planner.check.simulate import Budget, simulate
from planner.check.source import Source, TooLarge
from planner.check.trial import Trial
from planner.present.check.figures import stated_figure
from planner.present.check.pages import findings
from planner.study.check_settings import CheckSettings
from tests.every_goal import every_goal, study_with
from tests.studies import INCOME, SQUARED, fixed, study_of

BUDGET = Budget(work=4e6, studies=20_000)
GINI = {"target": "gini", "method": "ml", "loss": "miss", "tolerance": 0.15, "max_risk": 0.1}
LOG_QUANTILE = {"target": "quantile", "method": "ml", "loss": "log-squared", "probability": 0.95, "max_risk": 0.1}
EXPERTS = {"family": "mixture", "parts": [{"weight": 1, **fixed(3.5)}, {"weight": 3, **INCOME}]}


def trial_of(study, n, seed=0):
    return Trial.of(study, study.goals[0], Conditions(), n, CheckSettings(seed=seed))


def assert_agrees(study, n):
    found, problem = simulate(trial_of(study, n), BUDGET), study.problem(study.goals[0])
    share = 1e-3 if problem.risk.analysis.is_exact else 0.05
    assert found.mean.value == pytest.approx(problem.distribution(n).mean, abs=4 * found.mean.se, rel=share)
    assert found.criterion.value == pytest.approx(problem.summary(n), abs=4 * found.criterion.se, rel=share)


@every_goal
def test_every_goal_agrees_with_its_formula(goal):
    assert_agrees(study_with(goal.changed(assurance=0.85)), 230)


def test_a_quantile_among_the_indices_with_no_mean_is_certain_failure():
    study = study_of(GINI | {"assurance": 0.95})  # a tenth of the prior lies below 1
    assert simulate(trial_of(study, 230), BUDGET).criterion == (1, 0)


@pytest.mark.parametrize("prior", [fixed(1.5), {"family": "uniform", "low": 1, "high": 3}, EXPERTS])
@pytest.mark.parametrize("goal", [SQUARED, LOG_QUANTILE])
def test_any_prior(goal, prior):
    assert_agrees(study_of(goal, index=prior), 50)


@pytest.mark.parametrize("goal", [SQUARED, LOG_QUANTILE, LOG_QUANTILE | {"method": "sample"}])
def test_a_billion_observations_cost_no_more_than_ten(goal):
    study = study_of(goal)
    assert trial_of(study, 10**9).affordable(1e6, math.inf) == trial_of(study, 10).affordable(1e6, math.inf)
    assert_agrees(study, 10**9)


def test_the_sample_mean_is_refused_past_its_limit():
    study = study_of({"target": "scale", "method": "moments", "loss": "squared", "index": 3, "max_risk": 1})
    with pytest.raises(TooLarge):
        trial_of(study, 10**9).losses(np.ones(1), 1, Source(np.random.default_rng(0)))


def test_noise_would_bias_the_quantile_but_does_not():
    """This risk is the same at every index, so all of its simulated spread is noise."""
    study = study_of(SQUARED | {"loss": "miss", "tolerance": 0.1, "max_risk": 0.1})
    found, exact = simulate(trial_of(study, 278), BUDGET.times(2)), study.problem(study.goals[0]).summary(278)
    assert np.quantile(found.risks, 0.9) > 1.4 * exact
    assert found.criterion.value == pytest.approx(exact, rel=0.08)


@pytest.mark.parametrize("goal", [SQUARED, GINI | {"assurance": 0.8}])
def test_standard_errors_match_the_scatter_over_seeds(goal):
    study = study_of(goal)
    runs = [simulate(trial_of(study, 300, seed), Budget(1e6, 800 * 5), quantile_share=0.6) for seed in range(24)]
    problem = study.problem(study.goals[0])
    for exact, found in (
        (problem.distribution(300).mean, [run.mean for run in runs]),
        (problem.summary(300), [run.criterion for run in runs]),
    ):
        assert 0.45 < math.sqrt(np.mean([((value - exact) / se) ** 2 for value, se in found])) < 1.5


def test_results_come_in_steps_and_repeat_with_the_seed(brief):
    study, seen = study_of(check={"effort": "quick"}), []
    check = run_check(study, send=seen.append)
    assert len({step.goals[0].simulated.studies for step in seen}) > 4
    assert run_check(study).goals[0].criterion == check.goals[0].criterion
    assert run_check(study.with_value(("check", "seed"), 1)).goals[0].criterion != check.goals[0].criterion
    bars = stated_figure(check, 0).marks[0]
    within = check.goals[0].problem.distribution(183).cdf(bars.right[-1])
    assert ((bars.right - bars.left) * bars.top).sum() == pytest.approx(within, abs=0.02)


def test_a_wrong_formula_is_caught_and_the_right_size_proposed(brief, monkeypatch):
    right = ExactIndex.squared_error
    monkeypatch.setattr(ExactIndex, "squared_error", lambda *inputs: 0.8 * right(*inputs))
    check = run_check(study_of(check={"effort": "quick"}))
    assert (check.goals[0].verdict, check.outcome) == ("differs", "needs-more")
    assert check.plan.n < 160 and check.proposal == pytest.approx(183, rel=0.08)


@pytest.mark.parametrize(("error", "verdict"), [(0.008, "agrees"), (0.02, "differs")])
def test_an_approximate_chance_may_be_one_point_off(monkeypatch, error, verdict):
    right = PlugIn.miss_chance
    monkeypatch.setattr(PlugIn, "miss_chance", lambda *inputs: right(*inputs) + error)
    goal = {"target": "quantile", "meaning": "return-period", "return_period": 20, "criterion": "mean"}
    (item,) = run_check(study_of(GINI | goal, index=fixed(2), population={"events_per_year": 10})).goals
    assert item.planned_mean - item.mean.value > 3.5 * item.mean.se and item.verdict == verdict


def test_infinite_risks_are_said_to_be_so(brief):
    vague = {"family": "gamma", "shape": 2, "rate": 1}
    check = run_check(study_of(LOG_QUANTILE | {"criterion": "mean"}, index=vague, check={"effort": "quick"}))
    assert check.goals[0].mean.se == math.inf and check.goals[0].verdict == "inconclusive"
    assert "infinite" in findings(check, 0)[0].text
    assert "at least 4 observations" in findings(run_check(study_of(check={"n": 3})), 0)[0].text

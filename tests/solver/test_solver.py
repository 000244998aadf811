from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from planner.plan.plan import make_plan
from planner.present.plan.answer import answer
from planner.study.file import parse_study, study_text
from tests.every_goal import every_goal, study_with
from tests.studies import INCOME, SQUARED, fixed, study_of

TIGHT = {"family": "gamma", "mean": 1.5, "variance": 0.04}
EXPERTS = {"family": "mixture", "parts": [TIGHT | {"weight": 2}, {"family": "gamma", "mean": 2.8, "variance": 0.2}]}
MEAN = {"criterion": "mean"}
LOG_SQUARED = {"target": "quantile", "method": "ml", "loss": "log-squared", "probability": 0.99}
WITHIN = {"target": "quantile", "method": "ml", "loss": "miss", "tolerance": 0.2, "max_risk": 0.1, "scale_known": True}
TEST = {"target": "index-test", "method": "exact", "loss": "type-ii", "null": 2, "alpha": 0.05, "max_risk": 0.2}
GROUPS = {"target": "two-group-test", "method": "exact", "loss": "type-ii", "alpha": 0.05, "max_risk": 0.2}
KNOWN, RATE = {"scale_known": True}, {"rate_known": True}


@pytest.mark.parametrize(
    ("goal", "prior", "n"),
    [
        (SQUARED, INCOME, 183),
        (SQUARED | KNOWN, INCOME, 178),
        (SQUARED | KNOWN | MEAN | {"max_risk": 0.42}, fixed(3), 26),  # an exact tie
        (SQUARED | {"max_risk": 1.3e-7}, {"family": "gamma", "shape": 5000, "rate": 2500}, 31_897_314),
        (
            {"target": "index", "method": "exact", "loss": "length", "max_risk": 0.003} | MEAN,
            {"family": "gamma", "shape": 5000, "rate": 2500},
            6_829_263,
        ),
        ({"target": "scale", "method": "ml", "loss": "squared", "index": 1.584, "max_risk": 2} | MEAN, INCOME, 64),
        (LOG_SQUARED | {"max_risk": 0.1}, {"family": "gamma", "shape": 1.5, "rate": 1}, 2484),
        (LOG_SQUARED | {"method": "sample", "probability": 0.95, "max_risk": 0.06}, INCOME, 308),
        (LOG_SQUARED | {"max_risk": 0.03}, EXPERTS, 422),
        (SQUARED | {"max_risk": 0.03}, {"family": "lognormal", "mean": 1.8, "variance": 0.2}, 202),
        (LOG_SQUARED | {"max_risk": 0.03} | MEAN, {"family": "uniform", "low": 1.2, "high": 2.6}, 227),
        (WITHIN | {"probability": 0.995}, fixed(1.5), 844),
        (WITHIN | {"meaning": "population", "probability": 0.995, "tail_share": 0.05} | RATE, fixed(1.5), 159),
        (WITHIN | {"meaning": "return-period", "return_period": 200, "events_per_year": 20} | RATE, fixed(1.5), 2068),
        (
            {"target": "index", "method": "exact", "loss": "too-long", "max_length": 0.8, "max_risk": 0.1} | MEAN,
            TIGHT,
            85,
        ),
        ({"target": "gini", "method": "ml", "loss": "squared", "assurance": 0.8, "max_risk": 0.004}, TIGHT, 235),
        ({"target": "top-share", "method": "ml", "loss": "squared", "top": 0.01, "max_risk": 0.005}, TIGHT, 443),
        (TEST | {"alternative": "two-sided", "assurance": 0.8}, TIGHT, 230),
        (SQUARED | {"max_risk": 0.02}, {"family": "gamma", "shape": 3, "rate": 2.5, "above": 1}, 317),
        (LOG_SQUARED | {"probability": 0.5, "max_risk": 0.2}, fixed(3), 1),
        (
            LOG_SQUARED | {"probability": 0.9, "max_risk": 0.1, "assurance": 0.9999},
            {"family": "mixture", "parts": [fixed(3) | {"weight": 9999}, fixed(1.5)]},
            6,
        ),
        # G*Power's published sizes for the matching variance tests.
        (TEST | KNOWN | {"alternative": "greater"}, fixed(3), 40),
        (TEST | KNOWN | {"alternative": "two-sided"}, fixed(3), 51),
        (GROUPS | KNOWN | {"alternative": "two-sided"}, fixed(1.5), 96),
    ],
)
def test_known_sizes(goal, prior, n):
    assert make_plan(study_of(goal, index=prior, ratio=prior)).n == n


def assert_equals_a_scan(study, last):
    item = make_plan(study).goals[0]
    found = [n for n in range(1, last) if any(first <= n <= end for first, end in item.solution.runs)]
    assert found == [n for n in range(1, last) if item.problem.summary(n) <= item.goal.max_risk * (1 + 1e-12)]


@every_goal
def test_the_met_sizes_equal_a_scan(goal):
    study = study_with(goal.changed(criterion="mean"), index=TIGHT)
    limit = study.problem(study.goals[0]).summary(24) * 0.9999
    assert_equals_a_scan(study.with_value(("goals", 0, "max_risk"), limit), 60)


@settings(max_examples=120)
@given(
    method=st.sampled_from(["sample", "order-statistic"]),
    loss=st.sampled_from(
        [{"loss": "log-squared"}, {"loss": "miss", "tolerance": 0.1}, {"loss": "miss", "tolerance": 0.5}]
    ),
    probability=st.sampled_from([0.03, 0.37, 0.5, 0.61, 0.9, 0.957, 0.99]),
    index=st.floats(0.5, 4),
    n=st.integers(2, 260),
)
def test_a_sawtooth_equals_a_scan(method, loss, probability, index, n):
    study = study_of(
        LOG_SQUARED | loss | {"method": method, "probability": probability, "max_risk": 0.5}, index=fixed(index)
    )
    limit = study.problem(study.goals[0]).summary(n) * 0.9999
    if limit > 1e-4:
        assert_equals_a_scan(study.with_value(("goals", 0, "max_risk"), limit), 2 * n + 150)


@pytest.mark.parametrize(
    ("index", "probability", "tolerance", "limit"), [(5, 0.995, 0.5, 0.018), (1.9, 0.999, 0.9, 0.0349)]
)
def test_a_dip_in_the_first_tooth_is_found(index, probability, tolerance, limit):
    keys = {"method": "sample", "probability": probability, "tolerance": tolerance, "max_risk": limit}
    assert_equals_a_scan(study_of(WITHIN | keys, index=fixed(index)), 1500)


def test_rounding_never_makes_a_sentence_contradict_itself():
    short = make_plan(study_of(WITHIN | {"probability": 0.995}, index=fixed(1.5), given={"n": 843}))
    assert "is estimated to ±20.1% of its value" in answer(short).sentence
    near = make_plan(study_of(TEST | MEAN | {"alternative": "less", "max_risk": 0.3962}))
    assert "ceiling of 60.3" in answer(near).sentence and "asks for 60.38%" in answer(near).sentence


def test_a_given_size_does_not_hide_that_no_size_will_do():
    plan = make_plan(study_of(TEST | MEAN | {"alternative": "less"}, given={"n": 100}))
    assert "ceiling" in answer(plan).comparison


def test_the_largest_answer_may_fail_another_goal():
    saw = LOG_SQUARED | {"method": "order-statistic", "max_risk": 0.1}
    alone = make_plan(study_of(saw, index=fixed(1.5)))
    assert (alone.n, alone.solution.stable_n) == (417, 500)
    assert "all from 500 on work" in answer(alone).cautions[0].text
    both = make_plan(study_of(saw, SQUARED | {"max_risk": 0.0047}, index=fixed(1.5)))
    assert 417 < both.goals[1].solution.n < 500
    assert (both.n, both.binding) == (500, 0)


def test_a_risk_that_first_rises_is_met_twice():
    goal = {"target": "index", "method": "exact", "loss": "too-long", "max_length": 1, "max_risk": 0.9995} | KNOWN
    study = study_of(goal, index=fixed(2))
    assert len(make_plan(study).solution.runs) == 2
    assert_equals_a_scan(study, 40)


@given(st.floats(1e-8, 1))
def test_exact_up_to_a_billion_in_rational_arithmetic(limit):
    n = make_plan(study_of(SQUARED | KNOWN | {"max_risk": limit}, index=fixed(3))).n
    risk = lambda n: Fraction(9 * (n + 2), (n - 1) * (n - 2))  # noqa: E731
    assert risk(n) <= limit * (1 + 2e-12) and risk(n - 1) > limit


@pytest.mark.parametrize(
    ("goal", "prior", "status", "words"),
    [
        (SQUARED | {"max_risk": 1e-12}, INCOME, "beyond-limit", "Loosen the limit"),
        (
            LOG_SQUARED | MEAN | {"max_risk": 0.1},
            {"family": "gamma", "shape": 2, "rate": 1},
            "unreachable",
            "stated assurance",
        ),
        (
            LOG_SQUARED | MEAN | {"method": "sample", "max_risk": 0.1},
            {"family": "uniform", "low": 0, "high": 2},
            "unreachable",
            "near zero",
        ),
        (TEST | MEAN | {"alternative": "less"}, INCOME, "unreachable", "a ceiling of 60.4% on the expected power"),
        (TEST | {"alternative": "greater"}, fixed(1.5), "unreachable", "other direction"),
        (TEST | {"alternative": "two-sided"}, fixed(2), "unreachable", "no chance"),
        (
            WITHIN | {"target": "shortfall", "probability": 0.99, "assurance": 0.95},
            INCOME,
            "unreachable",
            "mean is finite",
        ),
    ],
)
def test_no_number_but_a_reason_and_a_mend(goal, prior, status, words):
    plan = make_plan(study_of(goal, index=prior))
    assert (plan.n, plan.goals[0].solution.status) == (None, status)
    assert words in answer(plan).sentence


def test_a_scale_chosen_from_the_data_doubles_the_size():
    assert make_plan(study_of(SQUARED | {"scale_chosen": True})).n == 2 * 183


def test_an_adopted_size_lapses_when_the_study_changes():
    study = study_of(adopted={"n": 400, "replaces": 183, "reason": "Simulated."})
    assert make_plan(study).n == 400
    changed = make_plan(study.with_value(("goals", 0, "scale_known"), True))
    assert changed.n == 178 and "no longer applies" in answer(changed).cautions[0].text


def test_an_adopted_size_lapses_with_what_it_rested_on_even_if_the_formulas_size_stays():
    miss = {"target": "index", "method": "ml", "loss": "miss", "tolerance": 0.1, "max_risk": 0.1}
    n = make_plan(study_of(miss)).n
    study = study_of(miss, adopted={"n": 400, "replaces": n, "reason": "Simulated."}, check={"rounding": True})
    assert make_plan(parse_study(study_text(study.changed(title="Renamed")))).n == 400
    assert make_plan(study.with_value(("check", "effort"), "quick")).n == 400
    assert make_plan(study.with_value(("priors", "index", "mean"), 2.5)).n == n
    assert make_plan(study.with_value(("check", "rounding_step"), 0.2)).n == n
    assert make_plan(study.with_value(("adopted", "n"), 55)).n == n  # never below the formulas' size


@pytest.mark.parametrize(("method", "probability"), [("order-statistic", 0.9), ("sample", 0.8731)])
def test_hundreds_of_teeth_at_the_limit_are_each_told_right(method, probability):
    keys = {"method": method, "probability": probability, "tolerance": 0.1, "max_risk": 0.001}
    item = make_plan(study_of(WITHIN | MEAN | keys, index={"family": "uniform", "low": 0, "high": 3})).goals[0]
    first, stable = item.solution.n, item.solution.stable_n
    for n in (*range(first - 12, first + 12), *range(first, stable, 97), *range(stable - 12, stable + 12)):
        assert item.problem.is_met(n) == any(start <= n <= end for start, end in item.solution.runs)

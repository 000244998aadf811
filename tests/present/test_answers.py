"""Margins, expected values, what a size buys, and the sizes of the questions that rest on more than the index."""

import math

import pytest
from scipy import stats

from planner.api import InputError, answer, make_plan
from planner.forms.collection import with_collection
from planner.goals.questions import all_questions, revised
from planner.plan.expected import expected
from planner.plan.precision import detectable, reached
from planner.present.figures.blend import blend_table
from planner.present.plan.overview import View, make_overview
from planner.study.editing import with_fact, with_population, with_question
from tests.studies import fixed, study_of

TIGHT = {"family": "gamma", "mean": 1.5, "variance": 0.04}
MISS = {"method": "ml", "loss": "miss", "scale_known": True, "criterion": "mean", "max_risk": 0.1}
INDEX = MISS | {"target": "index", "margin": 0.1, "max_risk": 0.05}
QUANTILE = MISS | {"target": "quantile", "probability": 0.995}
LOSS = MISS | {"target": "quantile", "meaning": "return-period", "return_period": 200, "tolerance": 0.25}
SHARE = MISS | {"target": "top-share", "meaning": "population", "top": 0.01, "rate_known": True}
LAYER = MISS | {"target": "layer", "attachment": 50, "cover": 50, "tolerance": 0.25}
GROUPS = {"target": "two-group-test", "method": "exact", "loss": "type-ii", "alpha": 0.05, "scale_known": True}
GROUPS |= {"alternative": "two-sided", "criterion": "mean", "max_risk": 0.2}
CLAIMS, WEALTH = {"scale": 10, "events_per_year": 10}, {"tail_share": 0.05, "mean_below": 0.2}


@pytest.mark.parametrize(
    ("goal", "prior", "population", "n", "rel"),
    [
        (INDEX, fixed(1.5), {}, 869, 0),
        (INDEX, TIGHT, {}, 898, 0),
        (SHARE | {"margin": 0.03}, fixed(1.5), WEALTH, 962, 0),
        (QUANTILE | {"margin": 50}, fixed(1.5), {"scale": 10}, 1579, 0),
        (LOSS | {"return_period": 10, "tolerance": 0.2}, TIGHT, {"events_per_year": 0.5}, 114, 0),
        (LOSS | {"return_period": 10, "tolerance": 0.2, "rate_known": True}, TIGHT, {"events_per_year": 0.5}, 82, 0),
        (
            QUANTILE | {"meaning": "population", "probability": 0.99, "tolerance": 0.1},
            TIGHT,
            {"tail_share": 0.02},
            185,
            0,
        ),
        (LAYER, TIGHT, CLAIMS, 410, 0),
        (LAYER | {"attachment": 10, "cover": 1e-4, "tolerance": 0.05}, fixed(1.5), CLAIMS, 1084, 0),
        (LOSS, TIGHT, CLAIMS | {"model": "generalized"}, 3856, 0.01),
        (LAYER, fixed(2), CLAIMS | {"model": "generalized", "local_index": 1.1}, 528, 0.01),
        (MISS | {"target": "index", "tolerance": 0.1}, fixed(1.5), {"scale": 10, "cap": 50}, 298, 0.01),
        (INDEX, fixed(1.5), {"values": "counts", "scale": 1}, 1111, 0.01),
        (INDEX, fixed(0.5), {"model": "bounded", "scale": 1, "upper": 100}, 281, 0.01),
        (SHARE | {"tolerance": 0.2}, fixed(1.5), WEALTH | {"tail_size": 20_000}, 459, 0.05),
        (GROUPS | {"second_n": 500}, fixed(1.2), {}, 450, 0),
        (GROUPS | {"alternative": "equivalent", "within": 1.2}, fixed(1.03), {}, 573, 0),
    ],
)
def test_known_sizes(goal, prior, population, n, rel):
    assert make_plan(study_of(goal, index=prior, ratio=prior, population=population)).n == pytest.approx(n, rel=rel)


def test_a_margin_on_the_scale_against_the_law_of_the_minimum():
    goal = {"target": "scale", "method": "ml", "loss": "miss", "index": 2, "margin": 1, "max_risk": 0.1}
    n = make_plan(study_of(goal, scale=fixed(100))).n
    assert stats.pareto(2 * n, scale=100).sf(101) <= 0.1 < stats.pareto(2 * (n - 1), scale=100).sf(101)


@pytest.mark.parametrize(
    ("goal", "population", "value"),
    [
        (SHARE | {"margin": 0.03}, WEALTH, 0.2580015651364293),
        (QUANTILE | {"margin": 50}, {"scale": 10}, 341.9951893353393),
        (LAYER, CLAIMS, 26.197165896624004),
        (LAYER | {"cover": math.inf}, CLAIMS, 10 * 10**1.5 * 50**-0.5 / 0.5),
    ],
)
def test_the_expected_value(goal, population, value):
    study = study_of(goal, index=fixed(1.5), population=population)
    assert expected(study.problem(study.goals[0])).value == pytest.approx(value, rel=1e-9)


def test_what_a_size_buys():
    plan = make_plan(study_of(QUANTILE | {"tolerance": 0.1}, INDEX, index=TIGHT, given={"n": 300}))
    assert [reached(item.problem, 300) for item in plan.goals] == pytest.approx([0.3438773, 0.1738602], rel=1e-5)
    said = answer(plan.design.changed(goals=[INDEX]))
    assert (said.headline, said.comparison) == (
        "300 observations: ±0.174, not enough",
        "The goal of ±0.1 takes 898 observations.",
    )
    assert (
        said.sentence == "A 95% chance that the Pareto index, about 1.49 (likely 1.19 to 1.84), is estimated to ±0.174."
    )


def test_the_detectable_ratio_has_just_the_power_asked_for():
    study = study_of(GROUPS | {"second_n": 100}, ratio=fixed(1.2), index=fixed(1.5))
    low, high = detectable(study.problem(study.goals[0]), 150)
    law = stats.f(300, 200)
    for ratio in (low, high):
        assert law.cdf(law.ppf(0.025) * ratio) + law.sf(law.ppf(0.975) * ratio) == pytest.approx(0.8, abs=1e-5)
    assert make_plan(study).solution.status == "unreachable"
    assert "would detect only a change in the Pareto index from 1.25 to" in answer(study).sentence


def test_the_headline_is_what_they_collect():
    how = {"response_rate": 0.3, "design_effect": 2, "unit_cost": 25, "currency": "EUR"}
    study = study_of(SHARE | {"margin": 0.03}, index=fixed(1.5), population=WEALTH, recruitment=how, field="wealth")
    said, invited = answer(study), make_plan(study).collection.invitations
    assert said.headline == f"Invite {invited:,} households"
    assert (
        said.sentence
        == "If the tail is exactly Pareto: a 90% chance that the top 1% share, about 25.8%, is estimated to ±3 points."
    )
    assert (
        said.chain[-2:] == ("at least 1,924 tail households", "worth n = 962 at random")
        and said.cost == f"{25 * invited:,} EUR"
    )
    poor = answer(study.changed(given={"budget": 1_000_000}))
    assert poor.comparison == f"The goal of ±3 points takes {invited:,} invitations, for {25 * invited:,} EUR."
    claims = answer(study_of(LAYER, index=TIGHT, population=CLAIMS, recruitment={"held": 110}, field="claims"))
    assert claims.headline.startswith("Within ±") and "takes 300 more large claims in 32." in claims.comparison


def test_an_infinite_mean_is_no_success_and_the_prior_can_be_cut_off():
    study = study_of(MISS | {"target": "gini", "tolerance": 0.1}, index={"family": "gamma", "mean": 1.1, "sd": 0.3})
    finding = answer(study).cautions[0]
    assert (make_plan(study).solution.status, finding.kind, finding.severity) == ("unreachable", "no-mean", "problem")
    assert make_plan(finding.mends[0].apply(study)).n > 100
    squared = {"target": "gini", "method": "ml", "loss": "squared", "max_risk": 0.01}
    assert make_plan(study_of(squared, index=fixed(0.8))).solution.status == "unreachable"


def test_no_plan_asks_for_more_units_than_exist():
    study = study_of(INDEX, index=fixed(1.5), population={"tail_size": 500})
    assert make_plan(study).n is None and "Even all 500 units" in answer(study).sentence


def test_a_blend():
    benchmark, prior = (
        {"family": "gamma", "shape": 225, "rate": 150},
        {"family": "gamma", "mean": 1.5, "variance": 0.01},
    )
    goals = QUANTILE | {"method": "bayes", "tolerance": 0.25}, INDEX | {"method": "bayes", "max_risk": 0.1}
    plan = make_plan(study_of(*goals, index=prior, analysis=benchmark))
    assert [item.solution.n for item in plan.goals] == [314, 385]
    assert ("Weight of the data at the end", "63%", "100%") in blend_table(plan, 1).rows
    pilot = {
        "values": 225,
        "n": 225,
        "scale": 1,
        "scale_rule": "given",
        "index": 1.5,
        "se": 0.1,
        "low": 1.3,
        "high": 1.7,
    }
    with pytest.raises(InputError, match="count twice"):
        plan.design.changed(pilot=pilot, recruitment={"held": 225})


def test_a_prior_about_a_top_share_is_about_the_goals_share():
    prior = {"family": "fixed", "terms": "top-share", "meaning": "population", "top": 0.01, "value": 0.3}
    study = study_of(SHARE | {"margin": 0.03}, index=prior, population=WEALTH)
    for changed in (study, with_population(study, tail_share=0.1)):
        assert expected(changed.problem(changed.goals[0])).value == pytest.approx(0.3)
        assert "tail_share" not in changed.to_document()["priors"]["index"]


@pytest.mark.parametrize(
    ("goal", "population", "words"),
    [
        (INDEX | {"tolerance": 0.1}, {}, "margin: cannot go with tolerance"),
        (QUANTILE | {"margin": 50}, {}, "population.scale: is missing"),
        (LAYER | {"attachment": 4}, CLAIMS, "attachment: must be at least 10"),
        (LOSS, {}, r"goals\[1\].events_per_year: is missing"),
        (INDEX | {"method": "bayes"}, {}, "priors.analysis: is missing"),
        (INDEX | {"method": "unbiased"}, {"model": "generalized"}, 'method: must be "ml" under this tail model'),
        (LOSS, CLAIMS | {"values": "magnitudes"}, "magnitudes"),
        (INDEX, {"model": "bounded", "scale": 1}, "population.upper: is missing"),
        (INDEX, {"scale": 10, "cap": 5}, "population.cap: must be above"),
    ],
)
def test_what_makes_no_sense_is_refused(goal, population, words):
    with pytest.raises(InputError, match=words):
        study_of(goal, population=population)


def test_changing_the_question_keeps_what_still_applies():
    questions = all_questions()
    study = with_collection(study_of(LOSS | {"return_period": 50, "tolerance": 0.33}, population=CLAIMS), "events")
    study = with_fact(with_question(study, 0, questions["shortfall"]), 0, "events_per_year", 7.0)
    goal = study.goals[0]
    assert (goal.target, goal.meaning, goal.return_period, goal.tolerance) == ("shortfall", "return-period", 50, 0.33)
    assert make_plan(study.with_value(("priors", "index"), fixed(2))).collection.how.events_per_year == 7
    for question in questions.values():
        asked = with_question(study, 0, question)
        assert asked.population.events_per_year == 7
        assert asked.goals[0].loss != "miss" or (asked.goals[0].tolerance, asked.goals[0].max_risk) == (0.33, 0.1)
    in_units = study.with_value(("goals", 0), revised(goal, margin=50))
    assert with_question(in_units, 0, questions["layer"]).goals[0].margin == 50
    assert with_question(in_units, 0, questions["gini tail"]).goals[0].margin is None  # 50 million is no margin for it


@pytest.mark.parametrize("variance", [1e3, 1e6])
def test_a_test_is_drawn_under_a_prior_whose_median_is_next_to_nothing(variance):
    study = study_of(GROUPS, ratio={"family": "gamma", "mean": 1.2, "variance": variance})
    axis = make_overview(study, View(picture="truth")).distribution.x
    assert 0 < axis.low < axis.high

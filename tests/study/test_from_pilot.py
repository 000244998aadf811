import numpy as np
import pytest

from planner.base.errors import InputError
from planner.plan.plan import make_plan
from planner.study.editing import new_study
from planner.study.file import parse_study, study_text
from planner.study.from_pilot import FactsNeeded, facts_to_ask, with_pilot
from planner.table.period import Period
from tests.pilot.samples import pareto, result_of, zipf

VALUES = 10 * pareto(np.random.default_rng(0), 300)
INDEX_GOAL = {"target": "index", "method": "ml", "loss": "squared", "max_risk": 0.01}


def study_of(**parts):
    return new_study().changed(**parts)


@pytest.fixture(scope="module")
def plain():
    return result_of(VALUES, 10.0, resamples=0)


@pytest.fixture(scope="module")
def dated():
    return result_of(VALUES, 10.0, resamples=0, years=2001 + np.arange(300) % 6, period=Period.parse("2001 to 2006"))


def pilots():
    rng = np.random.default_rng(1)
    limits = rng.choice([30.0, 80.0], 300)
    return [
        (VALUES, {"scale": 10}, {}),
        (np.minimum(VALUES, 50), {"scale": 10}, {"cap": 50}),
        (
            np.minimum(VALUES, limits),
            {"scale": 10, "censored": limits <= VALUES},
            {
                "cap": pytest.approx(
                    10
                    * (limits <= VALUES).mean()
                    ** (np.log(np.minimum(VALUES, limits) / 10).sum() / -(limits > VALUES).sum()),
                    rel=1e-3,
                )
            },
        ),
        (zipf(rng, 300, 1), {"scale": 2}, {"scale": 2, "values": "counts"}),
        (4 * np.rint(VALUES / 4), {"scale": 20}, {"scale": 18, "step": 4}),
        (
            np.round(np.log10(VALUES) - 2, 1),
            {"scale": -0.9, "magnitudes": True},
            {"scale": -0.9, "step": 0.1, "values": "magnitudes"},
        ),
        (VALUES[VALUES < 90], {"scale": 10, "model": "bounded", "upper": 90}, {"model": "bounded", "upper": 90}),
        (
            3 * VALUES - 20,
            {"scale": 10, "model": "generalized"},
            {"model": "generalized", "local_index": pytest.approx(0.5, rel=0.25)},
        ),
    ]


@pytest.mark.parametrize(("values", "settings", "population"), pilots())
def test_the_population_is_the_pilots_and_nothing_of_the_old_law_is_left(values, settings, population):
    old = {"scale": 3, "unit": "EUR", "model": "bounded", "upper": 7, "cap": 6, "step": 0.5}
    result = result_of(values, resamples=0, **settings)
    study = with_pilot(study_of(population=old), result)
    assert study.population.may_bend == ("model" not in population)
    assert study.population.changed(shape=None).to_document() == {"scale": 10, "unit": "EUR"} | population
    assert (study.priors.index.mean, study.priors.index.variance) == result.prior
    assert (study.pilot, study.data) == (result.summary, result.settings)
    assert parse_study(study_text(study)).to_document() == study.to_document()
    assert make_plan(study).n > 0


def test_dated_data_give_the_rate_its_basis_and_the_count_in_hand(dated):
    before = study_of(recruitment={"events_per_year": 9, "held": 7, "rate_basis": 7, "unit_cost": 5})
    study = with_pilot(before, dated)
    assert study.population.events_per_year == 50
    basis = dated.rate.rate_basis
    assert study.recruitment.to_document() == {"by": "events", "held": 300, "rate_basis": basis, "unit_cost": 5}
    assert study.population.dispersion == pytest.approx(300 / basis, rel=0.01) and 100 < basis < 300
    assert with_pilot(study_of(), dated).recruitment.held == 300


def test_an_old_rate_and_held_count_must_be_asked_for(plain):
    before = study_of(population={"scale": 10, "events_per_year": 9}, recruitment={"held": 7, "rate_basis": 7})
    assert facts_to_ask(before, plain) == {"events_per_year": 9, "held": 7}
    with pytest.raises(FactsNeeded) as needed:
        with_pilot(before, plain, {"held": 0})
    assert needed.value.keys == ("events_per_year",)
    study = with_pilot(before, plain, {"events_per_year": 30, "held": None})
    assert (study.population.events_per_year, study.recruitment.held, study.recruitment.rate_basis) == (30, 0, None)
    with pytest.raises(InputError, match="rate: is not one of"):
        with_pilot(before, plain, {"rate": 30})


def test_shares_still_hold_only_if_the_tail_starts_where_it_did(plain):
    facts = {"tail_share": 0.05, "tail_size": 5000}
    assert facts_to_ask(study_of(population=facts | {"scale": 20}), plain) == facts
    assert with_pilot(study_of(population=facts | {"scale": 10}), plain).population.tail_share == 0.05


def test_a_pools_own_rate_keeps_its_ratio_to_the_populations(dated):
    study = with_pilot(study_of(population={"events_per_year": 10}, recruitment={"events_per_year": 40}), dated)
    assert (study.population.events_per_year, study.recruitment.events_per_year) == (50, 200)


def test_a_weighted_survey_gives_the_tails_share_and_the_mean_below_it():
    body = np.random.default_rng(2).uniform(0, 8, 700)
    values, weights = np.append(body, VALUES), np.repeat([8.0, 1.0], [700, 300])
    study = with_pilot(study_of(), result_of(values, 10.0, weights=weights, resamples=0))
    found = study.population.tail_share, study.population.mean_below, study.recruitment.rate_basis
    assert found == pytest.approx((300 / 5900, body.mean() / 10, 300), rel=1e-3)
    assert result_of(values, 10.0, resamples=0).summary.tail_share is None
    assert result_of(values, 10.0, resamples=0, whole_population=True).summary.tail_share == 0.3
    assert result_of(VALUES, 20.0, weights=weights[500:800], resamples=0).summary.tail_share is None


def test_an_automatic_scale_is_chosen_in_every_goal_that_does_not_fix_it(plain):
    study = with_pilot(study_of(goals=[INDEX_GOAL, INDEX_GOAL | {"scale_known": True}]), result_of(VALUES))
    assert [goal.scale_chosen for goal in study.goals] == [True, False]
    assert not with_pilot(study, plain).goals[0].scale_chosen
    assert with_pilot(study_of(goals=[INDEX_GOAL | {"scale_chosen": True}]), plain).goals[0].scale_chosen


def test_an_unfinished_fit_is_refused():
    with pytest.raises(InputError, match="no prior"):
        with_pilot(study_of(), result_of(VALUES, 10.0, quick=True))

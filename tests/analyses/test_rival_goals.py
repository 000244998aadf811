import numpy as np
import pytest
from scipy import stats

from planner.base.errors import InputError
from planner.forms.start import first_study
from planner.plan.plan import make_plan
from planner.present.plan.answer import answer
from planner.present.words.rivals import rival_figure
from planner.study.study import Study
from tests.forms.test_forms import edit
from tests.studies import fixed, study_of

TEST = {
    "target": "rival-test",
    "method": "exact",
    "loss": "type-ii",
    "alpha": 0.05,
    "scale_known": True,
    "max_risk": 0.2,
}
LOGNORMAL = TEST | {"rival": "lognormal", "top": 0.1}
CUT_OFF = TEST | {"rival": "cut-off", "cutoff": 30}
DEGREES = {"values": "counts", "scale": 20}


def plan_for(goal, **parts):
    return make_plan(study_of(goal, **parts))


def test_the_sizes_that_simulating_the_exact_tests_gives():
    sizes = [plan_for(goal, index=fixed(1)).n for goal in (LOGNORMAL, CUT_OFF)]
    assert sizes == pytest.approx([258, 321], rel=0.02)


def test_only_the_cut_off_is_harder_to_see_in_a_lighter_tail():
    assert plan_for(LOGNORMAL).n == plan_for(LOGNORMAL, index=fixed(3)).n
    belief = {"family": "uniform", "low": 1, "high": 2}
    assert plan_for(CUT_OFF, index=belief).n == plan_for(CUT_OFF, index=fixed(1.9)).n > 3000


def test_each_rival_needs_its_own_key_and_a_power_law():
    with pytest.raises(InputError, match="cutoff: is missing"):
        study_of(LOGNORMAL | {"rival": "cut-off"})
    with pytest.raises(InputError, match="cannot be planned"):
        study_of(LOGNORMAL, population={"model": "generalized"})


def test_degrees_are_planned_as_counts():
    """Simulating the test on counts from 20 gives 259."""
    assert plan_for(LOGNORMAL, index=fixed(1.5), population=DEGREES).n == pytest.approx(259, rel=0.05)


def test_a_rival_may_be_stated_by_its_own_parameters():
    top = stats.norm.sf(np.log(20), 1.5, 1.2)
    own = TEST | {"rival": "lognormal", "mu": 1.5, "sigma": 1.2}
    assert plan_for(own, population={"scale": 20}).n == plan_for(LOGNORMAL | {"top": top}).n
    assert "a lognormal with μ = 1.5 and σ = 1.2" in answer(plan_for(own, population=DEGREES)).sentence
    at_600 = TEST | {"rival": "cut-off", "cutoff_at": 600}
    assert len({plan_for(goal, index=fixed(1), population=DEGREES).n for goal in (CUT_OFF, at_600)}) == 1
    for keys, population, cause in [
        (own, {}, "scale: is missing"),
        (own | {"sigma": None}, DEGREES, "sigma: is missing"),
        (own | {"mu": 15}, DEGREES, "nearly all of the lognormal"),
        (at_600 | {"cutoff_at": 10}, DEGREES, "cutoff_at: must be from 1"),
    ]:
        with pytest.raises(InputError, match=cause):
            study_of(keys, population=population)


@pytest.mark.parametrize("rival", ["lognormal", "cut-off"])
def test_another_way_to_state_the_rival_keeps_the_size(rival):
    study = edit(first_study("science", values="counts"), question=f"rival-test {rival}", family="fixed")
    own = edit(study, rival_way="own")
    assert own.goals[0].as_target.by_own_parameters and edit(own, rival_way="relative").goals == study.goals
    assert make_plan(own).n == pytest.approx(make_plan(study).n, rel=0.02)


def test_a_saved_test_that_chose_its_scale_now_fixes_it_and_says_so():
    goal = TEST | {"target": "index-test", "null": 2, "alternative": "less", "scale_known": False, "scale_chosen": True}
    document = {"goals": [goal], "priors": {"index": fixed(1.5)}}
    study = Study.parse(document | {"format": 2})
    assert study.goals[0].scale_known and "fixes that in advance" in study.notes
    with pytest.raises(InputError, match="Fix the scale in advance"):
        Study.parse(document)


def test_the_words_name_the_rival():
    assert "if it is the top 10% of a lognormal" in answer(plan_for(LOGNORMAL)).sentence


@pytest.mark.parametrize("goal", [LOGNORMAL, CUT_OFF, CUT_OFF | {"cutoff": 1e9}, LOGNORMAL | {"top": 0.99}])
@pytest.mark.parametrize("index", [0.01, 1, 500])
def test_the_picture_shows_both_laws_from_the_scale_up(goal, index):
    plan = plan_for(goal, index=fixed(index), population={"scale": 5})
    figure = rival_figure(plan.goals[0].problem, plan.n)
    *_, power_law, rival = figure.marks
    assert (power_law.x[0], power_law.y[0], rival.y[0]) == pytest.approx((5, 1, 1))
    assert (np.diff(rival.y) <= 0).all() and rival.y[-1] <= power_law.y[-1] * (1 + 1e-3)
    assert figure.x.low < figure.x.high < np.inf


def test_other_goals_have_no_such_picture():
    assert rival_figure(make_plan(study_of()).goals[0].problem, 10) is None

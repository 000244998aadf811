"""Plans for claims whose yearly counts swing, held against years with a Gamma-mixed Poisson count."""

import numpy as np
import pytest

from planner.pilot.scripting import fit
from planner.plan.plan import make_plan
from planner.plan.precision import reached
from planner.plan.today import today
from planner.present.cautions import cautions
from planner.study.from_pilot import with_pilot
from planner.study.refitting import following_pilot
from tests.studies import fixed, study_of

RATE, INDEX, STUDIES = 40, 1.5, 4000
LAYER = {"target": "layer", "attachment": 20, "cover": 20, "method": "ml", "loss": "miss", "scale_known": True}
LAYER |= {"tolerance": 0.25, "criterion": "mean", "max_risk": 0.1}


def yearly_counts(rng, dispersion, shape):
    return rng.poisson(rng.gamma(RATE / (dispersion - 1), dispersion - 1, shape))


def layer_cost(rate, index):
    return rate * 10 * (2 ** (1 - index) - 4 ** (1 - index)) / (index - 1)


def claims_study(**population):
    return study_of(LAYER, index=fixed(INDEX), population={"scale": 10, "events_per_year": RATE, **population})


@pytest.mark.parametrize("dispersion", [4, 15])
def test_the_margin_and_the_years_hold_and_would_not_under_poisson(dispersion):
    rng = np.random.default_rng(dispersion)
    counts = yearly_counts(rng, dispersion, (STUDIES, 80))
    arrived = counts.cumsum(axis=1)

    def chances(plan):
        year, studies = (arrived < plan.n).sum(axis=1), np.arange(STUDIES)
        years = year + 1 - (arrived[studies, year] - plan.n) / (counts[studies, year] + 1)
        index = 1 / np.log1p(rng.pareto(INDEX, (STUDIES, plan.n))).mean(axis=1)
        errors = layer_cost(plan.n / years, index) / layer_cost(RATE, INDEX) - 1
        return np.mean(np.abs(errors) <= 0.25), np.mean(years <= plan.collection.years)

    assert chances(make_plan(claims_study(dispersion=dispersion))) == pytest.approx((0.9, 0.9), abs=0.015)
    assert max(chances(make_plan(claims_study()))) < 0.82


def test_the_claims_in_hand_are_as_precise_in_the_plan_as_in_todays_interval():
    rng = np.random.default_rng(3)
    years = np.repeat(np.arange(2000, 2020), yearly_counts(rng, 15, 20))
    study = with_pilot(claims_study(), fit(10 * (1 + rng.pareto(INDEX, years.size)), dates=years, scale=10))
    assert 8 < study.population.dispersion < 25
    assert "dispersion" in {caution.kind for caution in cautions(make_plan(study))}
    for design in (study, following_pilot(study, 15)):
        now = today(design, design.goals[0])
        margin = reached(design.problem(design.goals[0]), design.recruitment.held)
        assert margin == pytest.approx(np.log(now.high / now.low) / 2 * 1.645 / 1.96, rel=0.1)

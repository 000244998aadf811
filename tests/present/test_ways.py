import pytest

from planner.plan.plan import make_plan
from planner.present.plan.ways import ways, ways_table
from tests.plan.test_strata import FRAME
from tests.studies import study_of

WITHIN = {"target": "index", "method": "ml", "loss": "miss", "margin": 0.2, "criterion": "mean", "max_risk": 0.1}


def test_a_study_with_one_way_has_no_table():
    assert ways_table(ways(make_plan(study_of(WITHIN)))) is None


def test_each_way_shows_the_plan_that_taking_it_gives():
    study = study_of(WITHIN, field="wealth", recruitment={"strata": FRAME, "currency": "EUR"})
    routes = ways(make_plan(study))
    table = ways_table(routes)
    assert table.columns == ("Way", "Interviews", "Cost (EUR)", "Margin", "What it assumes")
    assert [route.is_taken for route in routes] == [True, False]
    for route, row in zip(routes, table.rows, strict=True):
        taken = make_plan(route.way.change(study)).collection
        assert row[1:4] == (round(taken.groups[0].respondents), taken.cost, "±0.2")
    assert routes[0].cost < routes[1].cost


def test_a_budget_buys_each_way_its_own_margin():
    study = study_of(WITHIN, recruitment={"strata": FRAME}, given={"budget": 500_000})
    best, random = ways(make_plan(study))
    assert (best.cost, random.cost) == pytest.approx((500_000, 500_000), rel=0.01)
    assert best.precision < random.precision

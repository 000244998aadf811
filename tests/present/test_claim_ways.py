"""The burning cost, a blend, the horizon, the ways to a far goal, and several layers."""

import json
import re

import numpy as np
import pytest

from planner.api import sweep
from planner.cli.main import main
from planner.forms.goal import with_another_goal
from planner.pilot.scripting import fit
from planner.plan.plan import make_plan
from planner.plan.precision import reached
from planner.present.figures.blend import blend_table
from planner.present.plan.answer import answer
from planner.present.plan.layers import layers_table
from planner.present.plan.ways import ways, ways_table
from planner.report.compose import compose_report
from planner.study.file import parse_study, save_study, study_text
from planner.study.from_pilot import with_pilot
from tests.pilot.tails import SCALE, pareto
from tests.plan.treaty import LAYER, treaty

VALUES, YEARS = pareto(np.random.default_rng(5), 120), np.repeat(np.arange(2013, 2023), 12)
POOL = {"events_per_year": 120, "pool": "past", "pool_years": 5, "pool_price": 300, "pool_difference": 0.05}


def piloted(**settings):
    return with_pilot(treaty(LAYER), fit(VALUES, dates=YEARS, **{"scale": SCALE, "resamples": 0} | settings))


@pytest.fixture(scope="module")
def study():
    return piloted()


def test_the_burning_cost_is_what_was_paid_whatever_the_rate(study):
    paid = np.clip(VALUES - 50, 0, 50).sum() / 10
    doubled = piloted(years=[{"year": year, "exposure": 1 + (year > 2022)} for year in range(2013, 2024)])
    typed = study.with_value(("population", "events_per_year"), 30)
    owns = [make_plan(design).goals[0].today.own for design in (study, typed, piloted(rate_from="trend"), doubled)]
    assert owns == pytest.approx([paid, paid, paid, 2 * paid], rel=0.02)


def blended(study, mean, sd):
    priors = study.priors.changed(analysis={"family": "gamma", "mean": mean, "sd": sd})
    return make_plan(study.changed(priors=priors, goals=[LAYER | {"method": "bayes"}]))


def test_a_blend_has_its_own_price_and_a_far_benchmark_is_explained(study):
    far, near = blended(study, 2.5, 0.125), blended(study, round(study.pilot.index, 1), 0.2)
    index = (400 + 120) / (160 + np.log(VALUES / SCALE).sum())
    price = 12 * SCALE**index * (50 ** (1 - index) - 100 ** (1 - index)) / (index - 1)
    assert far.goals[0].today.estimate == pytest.approx(price, rel=0.01)
    assert blend_table(far, 0).rows[0][:2] == ("Estimate today", f"{far.goals[0].today.estimate:.3g}")
    (finding,) = (item for item in answer(far).cautions if item.kind == "benchmark")
    assert "2.5" in finding.text and make_plan(finding.mends[0].apply(far.design)).n < far.n
    assert "benchmark" not in {item.kind for item in answer(near).cautions}


def test_the_margin_at_the_horizon_is_what_those_years_buy(study, tmp_path, capsys):
    plan, given = make_plan(study), make_plan(study.changed(given={"years": 10}))
    assert plan.collection.years > 10 and answer(plan).headline.startswith("Within a factor of ")
    assert f"in {plan.collection.years:.3g} years" in answer(plan).comparison
    save_study(study, tmp_path / "treaty.toml")
    assert main(["solve", str(tmp_path / "treaty.toml"), "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    margin = reached(given.goals[0].problem, given.size)
    assert printed["horizon"]["goals"][0]["precision"] == printed["ways"][0]["precision"] == pytest.approx(margin)
    patient = make_plan(study.with_value(("recruitment", "horizon"), 500))
    assert answer(patient).headline.startswith("You need") and not ways(patient)


def test_each_way_helps_and_leads_back_to_the_others(study):
    study = study.changed(recruitment=study.recruitment.changed(**POOL | {"pool": "none"}))
    waiting, *others = routes = ways(make_plan(study))
    assert [route.cost for route in routes] == [None, 1500, None, None] and waiting.is_taken
    assert all(route.years < waiting.years and route.precision < waiting.precision for route in others)
    for place, route in enumerate(routes):
        again = ways(make_plan(parse_study(study_text(route.way.change(study)))))
        assert [item.is_taken for item in again] == [at == place for at in range(len(routes))]
        assert [item.years for item in again[:3]] == [item.years for item in routes[:3]]
        assert again[3].years < routes[3].years if place == 1 else again[3].years == routes[3].years  # the pool stays


@pytest.mark.parametrize("pool", ["none", "past"])
def test_the_ways_agree_with_the_answer_for_each_goal_and_share_one_form(study, pool):
    plan = make_plan(with_another_goal(study.changed(recruitment=study.recruitment.changed(**POOL | {"pool": pool}))))
    for place in range(2):
        table = ways_table(ways(plan, place))
        time, margin = (table.columns.index(name) for name in ("Time to the goal", "Margin in 10 years"))
        assert f" {table.rows[-1][time]}" in answer(plan, place).shape.partition("exactly Pareto")[2]
        assert all(row[margin].startswith("factor ") for row in table.rows)
    later = table.rows[pool == "past"][margin].removeprefix("factor ")
    assert re.fullmatch(rf"100 xs 100: factor [\d.]+ today, {later} in 10 years", answer(plan).headline)


def test_a_way_that_cannot_serve_is_left_out(study):
    counted_twice = study.with_value(("priors", "analysis"), study.priors.index)
    assert [route.way.name for route in ways(make_plan(counted_twice))][2:] == ["Assume an exact law"]


def test_the_report_names_the_pool_and_a_sweep_moves_its_difference(study):
    study = study.changed(recruitment=study.recruitment.changed(**POOL))
    facts = dict(compose_report(study).facts)
    assert "buys 5 past years of a market pool of 120" in facts["The pool"] and facts["What it costs"] == "1,500"
    close, far = (make_plan(study.with_value(("recruitment", "pool_difference"), sd)) for sd in (0.02, 0.2))
    assert close.collection.years < far.collection.years
    assert sweep(study, {"recruitment.pool_difference": [0.02, 0.2]}).tolist() == [close.n, far.n]


def test_page_one_has_each_layer_once_and_the_basis_of_the_data():
    study = with_another_goal(with_another_goal(piloted(inflation=0.02, scale=12)))
    plan, report = make_plan(study), compose_report(study)
    table = layers_table(plan)
    assert [row[:3] for row in table.rows] == [
        (name, f"{now.estimate:.3g}", f"{now.low:.3g} to {now.high:.3g}")
        for name, now in zip(("50 xs 50", "100 xs 100", "200 xs 200"), (i.today for i in plan.goals), strict=True)
    ]
    assert table.rows in [getattr(block, "rows", None) for block in report.blocks[:2]]
    facts = " ".join(text for _, text in report.facts)
    assert all(part in facts for part in ("(2013 to 2022)", "inflation of 2% a year", "by the average of all years"))
    assert report.blocks[1].caption.endswith("200 xs 200.") and "At that size the study will" in facts
    assert "likely" not in facts and "95%" not in facts

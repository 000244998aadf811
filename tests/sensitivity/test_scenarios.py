"""Scenarios, and the report's exhibits."""

import pytest

from planner.base.errors import InputError
from planner.base.figure import Figure, Line
from planner.base.tabular import ResultTable
from planner.plan.plan import make_plan
from planner.sensitivity.comparison import scenario_table, solve_scenarios
from planner.sensitivity.exhibits import exhibits
from planner.sensitivity.scenario_figures import scenario_figures
from planner.sensitivity.scenarios import pinned, pinned_wider, renamed, restored
from planner.sensitivity.suggestions import suggested_sweep
from planner.study.examples import example_names, load_example
from planner.study.file import parse_study, study_text
from tests.studies import INCOME, SQUARED, fixed, study_of

LENGTH = {"target": "index", "method": "exact", "loss": "length", "max_risk": 0.5}


def test_sixteen_times_the_variance_is_the_papers_vague_prior():
    study = pinned_wider(load_example("paper-4-billionaires"), 16)
    law = study.scenarios[0].priors.index.law
    assert (law.shape, law.rate) == pytest.approx((8.17025, 7.982))
    assert study.scenarios[0].name == "Variance × 16"


@pytest.mark.parametrize(
    "prior",
    [
        {"family": "lognormal", "terms": "gini", "low": 0.3, "high": 0.5, "probability": 0.9},
        {"family": "inverse-pareto", "alpha": 20, "beta": 0.4},
        {"family": "uniform", "low": 1.8, "high": 2.2},
        {"family": "mixture", "parts": [INCOME | {"weight": 3}, fixed(2)]},
    ],
)
def test_every_family_keeps_its_mean_when_it_is_widened(prior):
    study = pinned_wider(study_of(index=prior), 4)
    for (weight, old), (kept, new) in zip(
        study.priors.index.law.parts, study.scenarios[0].priors.index.law.parts, strict=True
    ):
        assert (kept, new.mean, new.variance) == pytest.approx((weight, old.mean, 4 * old.variance))


@pytest.mark.parametrize(
    ("prior", "fault"), [(fixed(2), "no variance"), ({"family": "uniform", "low": 1, "high": 3}, "nearer to 1")]
)
def test_a_prior_that_cannot_be_widened_is_refused(prior, fault):
    with pytest.raises(InputError, match=fault):
        pinned_wider(study_of(index=prior), 16)


def test_going_back_restores_the_design_and_keeps_the_rest():
    first = pinned(study_of(title="Wages"), "Plain")
    moved = first.changed(goals=[LENGTH], recruitment={"tail_share": 0.1}, given={"invitations": 500})
    assert restored(parse_study(study_text(moved)), 0) == first


def test_names_are_distinct_and_scenarios_are_limited():
    study = study_of()
    for _ in range(20):
        study = pinned(study, "A")
    assert len({scenario.name for scenario in study.scenarios}) == 20
    for refused in (lambda: pinned(study), lambda: renamed(study, 1, "A"), lambda: renamed(study, 1, " ")):
        with pytest.raises(InputError):
            refused()


def test_the_table_has_each_size_and_only_what_differs():
    old = study_of(SQUARED | {"scale_known": True})
    study = pinned(study_of(recruitment={"events_per_year": 10}), "Known", old)
    rows = {row[0]: row[1:] for row in scenario_table(solve_scenarios(study)).rows}
    assert rows["Observations n"] == (183, 178) and rows["Years"] == (make_plan(study).collection.years, None)
    assert rows["The scale η is known"] == ("no", "yes")
    assert not [label for label in rows if "prior" in label]


def test_risks_in_other_units_are_not_drawn_together():
    study = pinned(pinned(study_of(), "Other", study_of(LENGTH)), "Both", study_of(LENGTH, SQUARED))
    figures = scenario_figures(solve_scenarios(study), 0)
    curves = [mark for mark in figures.against_n.marks if isinstance(mark, Line)]
    assert [curve.label for curve in curves] == ["Present study", "Both"] and "“Other”" in figures.left_out
    assert curves[0].y[curves[0].x == 183] <= 0.05 < curves[0].y[curves[0].x < 183].min()


@pytest.mark.parametrize("name", example_names())
def test_exhibits_fit_a_page(name):
    study = load_example(name)
    if study.priors.index and study.priors.index.law.is_fixed:  # it has no variance to widen
        study = study.with_value(("priors", "index"), {"family": "gamma", "mean": 5, "sd": 1})
    sweep = suggested_sweep(study).with_value(("first", "steps"), 100)
    is_simulated = name.startswith(("guide-1", "guide-2"))  # the other examples try the limit on columns
    study = study.changed(sweeps=[sweep.changed(second=None) if is_simulated else sweep])
    for factor in (0.25, 0.5, 2, 4):
        study = pinned_wider(study, factor)
    found = exhibits(study)
    tables = [item for item in found if isinstance(item, ResultTable)]
    assert len(tables) == 3 and all(len(table.rows) <= 12 and len(table.columns) <= 6 for table in tables)
    assert all(item.caption for item in found if isinstance(item, Figure))

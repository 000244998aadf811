"""Sweeps against the textbook formula, and against plans of studies written out afresh."""

import math

import pytest
from scipy import stats

from planner.base.errors import InputError
from planner.base.progress import Cancelled
from planner.forms.start import first_questions, first_study
from planner.goals.questions import all_questions, suggested_goal
from planner.plan.plan import make_plan
from planner.priors.families import SINGLE_FAMILIES
from planner.priors.mixture import in_family
from planner.sensitivity.grid import run_sweep
from planner.sensitivity.suggestions import suggested_span, suggested_sweep
from planner.sensitivity.sweep_views import curves_figure, heat_figure, sweep_sentence, sweep_table
from planner.sensitivity.variables import variables_of
from planner.study.sweep import Sweep
from tests.every_goal import study_with
from tests.sensitivity.sweeps import sweep_of, variable_of
from tests.studies import INCOME, SQUARED, fixed, study_of

TEST = {"target": "index-test", "method": "exact", "loss": "type-ii", "null": 2, "alpha": 0.05, "max_risk": 0.2}
ONE_SIDED = TEST | {"alternative": "less"}
LENGTH = {"target": "index", "method": "exact", "loss": "length", "max_risk": 0.5}
QUANTILE = {"target": "quantile", "method": "ml", "loss": "log-squared", "probability": 0.99, "max_risk": 0.05}
PILOT = {"values": 900, "n": 300, "scale": 1, "scale_rule": "auto", "index": 2, "se": 0.1, "low": 1.8, "high": 2.2}


def planned(study):
    plan = make_plan(study)
    return plan.n or {"unreachable": "unreachable", "beyond-limit": "past the limit"}[plan.solution.status]


def test_mean_against_variance_matches_the_textbook_formula():
    study = study_of(SQUARED | {"scale_known": True})
    grid = run_sweep(study, sweep_of(study, ("Prior: Mean", 1, 3, 21), ("Prior: Variance", 0.1, 1.1, 11)))
    for variance, row in zip(grid.second.values, grid.cells, strict=True):
        for mean, n in zip(grid.first.values, row, strict=True):
            index = stats.gamma.ppf(0.9, mean**2 / variance, scale=variance / mean)
            risks = [index**2 * (size + 2) / ((size - 1) * (size - 2)) for size in (n, n - 1)]
            assert risks[0] <= 0.05 < risks[1]
    assert grid.present == grid.cells[5][9] == 178


@pytest.mark.parametrize(
    ("goals", "rest"),
    [
        ([LENGTH], {}),
        ([SQUARED, LENGTH], {"format": 1, "pilot": PILOT | {"scale_choice_factor": 2.7}}),
        ([SQUARED | {"max_risk": 5e-9}], {}),  # partly past the limit
        ([SQUARED | {"max_risk": 30}], {}),  # partly at the least size
        ([QUANTILE | {"criterion": "mean"}], {}),  # partly an infinite Bayes risk
    ],
)
def test_each_step_is_the_plan_of_that_study(goals, rest):
    study = study_of(*goals, **rest)
    grid = run_sweep(study, sweep_of(study, ("Prior: Mean", 0.8, 3, 6), ("Prior: Variance", 0.05, 1.5, 6)))
    for variance, row in zip(grid.second.values, grid.cells, strict=True):
        priors = [INCOME | {"mean": mean, "variance": variance} for mean in grid.first.values]
        assert list(row) == [planned(study_of(*goals, index=prior, **rest)) for prior in priors]


def corners(study):
    return suggested_sweep(study).with_value(("first", "steps"), 2).with_value(("second", "steps"), 2)


def every_study():
    for question in all_questions().values():
        for loss in question.target.LOSSES:
            goal = suggested_goal(question, loss=loss)
            study = study_with(goal, index=fixed(2.5), ratio=fixed(1.5))
            yield pytest.param(study, id=f"{question.key} {loss}")
    base = study_of(index=INCOME | {"mean": 2.5, "variance": 0.1}, recruitment={"tail_share": 1, "unit_cost": 2})
    for family, kind in SINGLE_FAMILIES.items():
        for way, entry in kind.WAYS.items():
            for terms in {entry.terms[0], entry.terms[-1]}:
                prior = in_family(base.priors.index, family).restated(way=way, terms=terms)
                yield pytest.param(base.with_value(("priors", "index"), prior), id=f"{family} {way} {terms}")


@pytest.mark.parametrize("study", sorted(every_study(), key=lambda case: case.id))
def test_every_input_of_every_goal_and_prior_can_be_varied(study):
    variables, n = variables_of(study), planned(study)
    assert (
        len({variable.name for variable in variables})
        == len({variable.label for variable in variables})
        == len(variables)
    )
    for variable in variables:
        span = suggested_span(study, variable)
        assert span.low <= variable.value <= span.high
        ends = {"low": variable.value, "high": span.high} if variable.value < span.high else {}
        cells = run_sweep(study, Sweep.parse({"first": span.changed(steps=2, **ends)})).cells[0]
        assert cells[0 if ends else 1] == n, variable.label
    assert run_sweep(study, corners(study).changed(result="n")).present == n


@pytest.mark.parametrize("field", ["wealth", "claims", "science", "general"])
def test_both_inputs_of_a_suggested_sweep_move_the_answer(field):
    for label, question in first_questions(field).items():
        study = first_study(field, question)
        sweep = corners(study)
        (a, b), (c, d) = run_sweep(study, sweep).cells
        assert (a, c) != (b, d) and (a, b) != (c, d), label
        assert field != "wealth" or (sweep.second.label, sweep.result) == ("Response rate", "invitations")


def test_power_and_the_root_are_varied_as_the_form_shows_them():
    study = study_of(ONE_SIDED, SQUARED, index=fixed(1.5))
    assert variable_of(study, "Goal 1: Power").show(variable_of(study, "Goal 1: Power").value) == "80%"
    spans = ("Goal 1: Power", 0.8, 0.9, 2), ("Goal 2: RMS error ≤", 0.1, 0.5, 2)
    assert run_sweep(study, sweep_of(study, *spans)).cells == tuple(
        tuple(
            planned(study_of(ONE_SIDED | {"max_risk": miss}, SQUARED | {"max_risk": limit}, index=fixed(1.5)))
            for miss in (0.2, 0.1)
        )
        for limit in (0.01, 0.25)
    )


def test_both_quantiles_of_an_expert_move_together_past_their_old_places():
    def pool(low, high):
        ada = {"family": "gamma", "name": "Ada", "quantiles": [[0.05, low], [0.95, high]]}
        return study_of(index={"family": "mixture", "parts": [INCOME, ada]})

    grid = run_sweep(pool(1, 2), sweep_of(pool(1, 2), ("Ada: 5% point", 2.5, 3.5, 2), ("Ada: 95% point", 3, 4, 2)))
    assert grid.cells == ((planned(pool(2.5, 3)), "invalid"), (planned(pool(2.5, 4)), planned(pool(3.5, 4))))
    assert "must rise together" in grid.fault


def test_invitations_years_and_cost_match_scipy():
    survey = study_of(recruitment={"tail_share": 0.05, "unit_cost": 4})
    spans = ("Response rate", 0.25, 1, 4), ("Design effect", 1, 2, 2)
    expected = [
        [needed + int(stats.nbinom.ppf(0.9, needed, 0.05 * rate)) for rate in (0.25, 0.5, 0.75, 1)]
        for needed in (183, 366)
    ]
    assert run_sweep(survey, sweep_of(survey, *spans, result="invitations")).numbers.tolist() == expected
    assert (run_sweep(survey, sweep_of(survey, *spans, result="cost")).numbers / 4).tolist() == expected
    claims = study_of(recruitment={"events_per_year": 20}, given={"years": 1})
    years = run_sweep(claims, sweep_of(claims, ("Already held", 0, 200, 3), result="years")).cells[0]
    assert years == pytest.approx([stats.gamma.ppf(0.9, 183) / 20, stats.gamma.ppf(0.9, 83) / 20, 0])


def test_steps_without_an_answer_say_why_and_show_no_number():
    study = study_of(ONE_SIDED, index=fixed(1.5))
    grid = run_sweep(study, sweep_of(study, ("Prior: Value", 1.49999, 2.49999, 3), ("Power", 0.8, 1, 2)))
    assert grid.cells[0][1:] == ("past the limit", "unreachable") and set(grid.cells[1]) == {"invalid"}
    assert sweep_table(grid).rows[2][1:] == ("unreachable", "invalid")
    assert "“Power” must be above 0 and below 1 (100%)" in sweep_sentence(grid)
    heat = heat_figure(grid)
    assert sum(map(math.isfinite, heat.marks[0].values.flat)) == 1
    assert [mark.label for mark in heat.marks[1:4]] == ["Invalid", "Unreachable", "Past the limit"]
    assert "Unreachable on some curves" in [mark.label for mark in curves_figure(grid).marks]


@pytest.mark.parametrize(
    ("change", "fault"),
    [({"steps": 10**9}, "at most 100"), ({"high": 1}, "above the start"), ({"low": 0, "log": True}, "equal ratios")],
)
def test_a_wrong_range_is_refused(change, fault):
    with pytest.raises(InputError, match=fault):
        study_of(sweeps=[{"first": {"input": "anything", "low": 1, "high": 2} | change}])


def test_a_sweep_stops_when_it_is_cancelled():
    def cancel_half_way(share):
        if share > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        run_sweep(study_of(), suggested_sweep(study_of()), cancel_half_way)


def test_a_fitted_prior_is_swept_in_round_steps_under_the_fields_name():
    study = study_of(index={"family": "gamma", "mean": 1.4052986, "variance": 0.013}, field="claims")
    span = suggested_sweep(study).first
    assert span.label == "Expected alpha, mean" and (span.low, span.high, span.steps) == (0.8, 2.1, 14)

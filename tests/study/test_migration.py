"""Studies of older formats open with every input that they had."""

import tomllib
from pathlib import Path

import pytest

from planner.api import InputError, Study, load_study, make_plan, parse_study
from planner.sensitivity.variables import variables_by_name
from planner.study.file import study_text
from planner.study.recruitment import recruitment_in_force
from tests.studies import INCOME, SQUARED

EVERYTHING = Path(__file__).with_name("format-1.toml")
UPDATED = Path(__file__).with_name("format-2.toml")  # as release 0.2.0 saved it, after a pilot and an update
LOSS = {"target": "quantile", "method": "ml", "loss": "miss", "meaning": "return-period", "return_period": 200.0}
LOSS |= {"events_per_year": 20.0, "tolerance": 0.2, "max_risk": 0.1}
LEVEL = {"target": "quantile", "method": "ml", "loss": "miss", "meaning": "population", "probability": 0.999}
LEVEL |= {"tail_share": 0.05, "tolerance": 0.2, "max_risk": 0.1}
PILOT = {"values": 900, "n": 300, "scale": 5, "scale_rule": "auto", "index": 1.9, "se": 0.2, "low": 1.5, "high": 2.3}


def old_study(*goals, **rest):
    return Study.parse({"format": 1, "priors": {"index": INCOME}, "goals": list(goals) or [SQUARED], **rest})


def leaves(value, path=()):
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(item, (*path, key))
    else:
        yield path, value


def test_a_study_with_every_part_opens_whole():
    study = load_study(EVERYTHING)
    converted = {"format", "scale_choice_factor", "count_factor", "cap_factor", "allow_for_scale_choice"}
    for path, value in leaves(tomllib.loads(EVERYTHING.read_text())):
        if path[-1] in ("events_per_year", "tail_share", "mean_below"):
            is_goals = path[0] == "goals"
            facts = study.risk_function(study.goals[path[1]]).population if is_goals else recruitment_in_force(study)
            assert getattr(facts, path[-1]) == value
        elif path[-1] not in converted:
            assert study.value_at(path) == value, path
    assert (study.population.values, study.population.scale) == ("counts", 5)
    assert 1 / (1 - (5 / study.population.cap) ** 1.5) == pytest.approx(1.2, rel=1e-3)
    assert not any(goal.scale_chosen for goal in study.goals)
    assert recruitment_in_force(study).events_per_year is None
    assert parse_study(study_text(study)) == study
    assert make_plan(study).size > 1


def test_a_study_with_a_pilot_and_its_history_opens_whole():
    study, saved = load_study(UPDATED), tomllib.loads(UPDATED.read_text())
    tables = saved["pilot"].pop("profile") + saved["pilot"].pop("thresholds")
    for path, value in leaves(saved):
        if path[-1] not in ("format", "years", "last_year"):
            assert study.value_at(path) == value, path
    counts = {point.threshold: point.n for point in study.pilot.profile}
    assert all(counts[row["threshold"]] == row["n"] for row in tables if row["threshold"] in counts)
    assert (min(counts), max(counts)) == (2.5, 162)
    assert study.population.may_bend and make_plan(study).n > study.recruitment.held
    assert parse_study(study_text(study)) == study


def test_a_fact_is_stated_once_afterwards():
    study = old_study(LOSS, recruitment={"events_per_year": 20.0})
    assert study_text(study).count("events_per_year") == 1
    changed = study.with_value(("population", "events_per_year"), 10)
    assert recruitment_in_force(changed).events_per_year == 10
    assert changed.risk_function(changed.goals[0]).population.events_per_year == 10


@pytest.mark.parametrize(
    "how",
    [
        {},
        {"events_per_year": 50.0},
        {"response_rate": 0.5},
        {"tail_share": 0.2},
        {"tail_share": 0.05, "events_per_year": 20.0},
        {"response_rate": 0.5, "events_per_year": 20.0},
    ],
)
def test_the_recruitment_keeps_its_meaning(how):
    found = recruitment_in_force(old_study(LOSS, LEVEL, recruitment=how))
    assert (found.tail_share or 1, found.events_per_year) == (how.get("tail_share", 1), how.get("events_per_year"))
    assert found.invites == (list(how) != ["events_per_year"])


def test_goals_that_disagree_keep_their_own_facts():
    study = old_study(LOSS, LOSS | {"events_per_year": 5.0})
    assert [study.risk_function(goal).population.events_per_year for goal in study.goals] == [20, 5]


def test_a_pilots_allowance_for_the_scale_becomes_the_constant():
    pilot = PILOT | {"scale_choice_factor": 134.0}
    assert make_plan(old_study(pilot=pilot)).n == 2 * 183
    assert make_plan(old_study(SQUARED | {"scale_known": True}, pilot=pilot)).n == 178
    assert make_plan(old_study(pilot=pilot | {"allow_for_scale_choice": False})).n == 183
    with pytest.raises(InputError, match="pilot.cap_factor: must be at least 1"):  # noqa: RUF043
        old_study(pilot=PILOT | {"cap_factor": 0.5})


def test_a_rejected_fit_is_still_known():
    verdict = "The tail is not Pareto (goodness of fit p = 0.0005, from 2,000 simulated samples)."
    assert old_study(pilot=PILOT | {"verdict": verdict}).pilot.rejected


def test_saved_sweeps_follow_their_inputs():
    """The names are as release 0.1.0 saved them, for two goals of one kind."""
    saved = {"meaning": "return-period", "scale_known": False, "criterion": "quantile", "assurance": 0.9}
    goals = LOSS | saved, LOSS | saved | {"return_period": 50.0}
    names = [f"goal quantile return-period miss #3a60bd5c: {key}" for key in ("tolerance", "events_per_year")]
    spans = [{"input": name, "low": 0.1, "high": 0.5} for name in (*names, "recruitment: events_per_year")]
    study = old_study(*goals, recruitment={"events_per_year": 20.0}, sweeps=[{"first": span} for span in spans])
    found = [variables_by_name(study)[sweep.first.input] for sweep in study.sweeps]
    assert [(*variable.part, *variable.field) for variable in found] == [
        ("goals", 1, "tolerance"),
        *[("population", "events_per_year")] * 2,
    ]


def test_a_goal_that_insisted_takes_the_tail_as_exact_and_keeps_its_reason():
    goal = LEVEL | {"insist": "The regulator prescribes it."}
    document = {"format": 2, "notes": "A draft.", "priors": {"index": INCOME}, "goals": [goal], "pilot": PILOT}
    study = Study.parse(document)
    assert study.population.shape == "exact"
    assert study.notes == "A draft.\nWhy the tail is taken as exact: The regulator prescribes it."
    assert Study.parse(document | {"goals": [LEVEL]}).population.shape == "bending"
    assert Study.parse(document | {"goals": [LEVEL], "pilot": None}).population.shape is None


def test_a_finished_group_becomes_its_collected_count_and_needs_the_same_size():
    goal = {"target": "two-group-test", "method": "exact", "loss": "type-ii", "alpha": 0.05, "scale_known": True}
    goal |= {"alternative": "two-sided", "second_n": 500, "criterion": "mean", "max_risk": 0.2}
    document = {"priors": {"ratio": {"family": "fixed", "value": 1.2}}, "goals": [goal]}
    study = Study.parse(document | {"format": 2, "recruitment": {"design_effect": 2.5}})
    assert (study.goals[0].second_n, make_plan(study).n, make_plan(Study.parse(document)).n) == (1250, 450, 450)

"""A choice hides inputs, and they come back: also after other edits, and from a saved file."""

from contextlib import suppress

import pytest

from planner.base.errors import InputError
from planner.base.inputs import Choice
from planner.forms.entries import Entry, entered
from planner.forms.hiding import without
from planner.forms.plan import also_changed
from planner.forms.start import first_study
from planner.forms.sweep import sweep_section
from planner.sensitivity.variables import variables_by_name
from planner.study.file import parse_study, study_text
from tests.forms.test_forms import edit, items, named, sections
from tests.piloted import STARTING, starting_study


@pytest.mark.parametrize("name", STARTING)
def test_every_option_leads_back_to_the_same_study(name):
    study = starting_study(name)
    for item in (item for item in items(study) if isinstance(item.kind, Choice) and not item.restates):
        for option in (key for key in item.kind.options if not key.startswith("#")):
            with suppress(InputError, StopIteration):  # the option is refused, or takes its own list away
                back = edit(edit(study, **{item.key: option}), **{item.key: item.value})
                assert back.changed(hidden=None) == study, (item.key, option)


def test_each_way_of_collecting_keeps_its_own_figures_through_a_saved_file():
    study = edit(first_study("general"), way="events", events_per_year=120, unit_cost=900.0)
    study = edit(study, way="strata", unit_cost=25.0, cost_per="respondent")
    strata = tuple(part.changed(size=3 * part.size) for part in study.recruitment.strata)
    study = edit(edit(study, strata=strata), way="survey", tail_share=0.2)
    assert (study.recruitment.unit_cost, study.recruitment.cost_unit) == (25, "respondent")
    study = edit(study, way="none", max_risk=0.02)
    study = edit(parse_study(study_text(study)), way="events")
    assert (study.population.events_per_year, study.goals[0].max_risk) == (120, 0.02)
    assert edit(study, way="strata").recruitment.strata == strata


def test_a_price_for_one_thing_never_becomes_a_price_for_another():
    survey = edit(first_study("general"), way="survey", unit_cost=25.0, cost_per="respondent")
    waiting = edit(survey, way="events")
    assert waiting.recruitment.unit_cost is None and edit(waiting, way="survey").recruitment == survey.recruitment


def test_a_prior_that_is_restated_and_edited_stays_as_edited():
    study = edit(first_study("claims"), given_by="sd", mean=2.5)
    assert named(edit(study, given_by="interval"), "Lower end").value > 2


def test_a_prior_hidden_before_a_pilot_does_not_replace_the_pilots():
    hidden = edit(first_study("science"), low=2.1, question="two-group-test").hidden
    study = starting_study("science")
    pair = edit(study, question="two-group-test").changed(hidden=hidden)
    assert "priors.index" in hidden[0].by_key and edit(pair, question="index").priors.index == pair.priors.index


def test_a_prior_about_a_share_of_everyone_reopens_with_its_cut_off():
    study = edit(first_study("wealth"), amount_below=600_000, low=0.2, high=0.3, above=1.1)
    study = edit(study, amount_below=10_000, above=2.9)
    assert parse_study(study_text(study)) == study


def test_an_input_of_a_sweep_comes_back_with_its_range():
    def with_value(study, key, value):
        section = sweep_section(study, 0, variables_by_name(study))
        return entered(study, [Entry(section, next(item for item in section.items if item.key == key), value)])

    study = with_value(first_study("claims"), "first.high", 2.77)
    other = next(name for name in variables_by_name(study) if "events_per_year" in name)
    away = with_value(with_value(study, "first.input", other), "first.steps", 3)
    assert with_value(away, "first.input", study.sweeps[0].first.input).sweeps == study.sweeps


def test_a_removed_goal_hands_nothing_to_the_next():
    study = edit(starting_study("paper-1-income-index"), loss="miss")
    assert study.hidden and not without(study, "goals", 0).hidden


def test_a_hidden_table_that_is_spoilt_names_its_mend():
    with pytest.raises(InputError, match="Remove this"):
        first_study("general").changed(hidden=[{"choice": "given", "option": "True", "stated": "[1"}])


def test_what_else_an_edit_moved_is_named():
    study = edit(first_study("wealth"), low=0.2, high=0.3)
    news = also_changed(sections(study), sections(edit(study, top=0.001)), "Top group")
    assert news.startswith("That also changed “Lower end” from 20% to ")
    assert not also_changed(sections(study), sections(edit(study, scale=2e6)), "Threshold")

"""The planned tests, run on new data."""

import json

import numpy as np
import pytest
from scipy import stats

from planner.api import analyse, fit, save_study, with_pilot
from planner.cli.main import main
from planner.forms.goal import with_field_question
from planner.forms.start import first_study
from planner.goals.questions import all_questions

OLD, NEW = (np.random.default_rng(seed).pareto(index, n) + 1 for seed, index, n in ((1, 2.0, 300), (2, 1.7, 200)))


def planned(key):
    study = with_pilot(first_study("science"), fit(OLD, scale=1, resamples=0))
    return with_field_question(study, 0, all_questions()[key])


def test_the_command_gives_the_p_value_of_the_new_data_alone(tmp_path, capsys):
    save_study(planned("index-test"), tmp_path / "plan.toml")
    (tmp_path / "new.txt").write_text("\n".join(map(str, NEW)))
    assert main(["analyse", str(tmp_path / "plan.toml"), str(tmp_path / "new.txt"), "--json"]) == 0
    (found,) = json.loads(capsys.readouterr().out)["goals"]
    assert found["p_value"] == pytest.approx(2 * stats.gamma.sf(2 * np.log(NEW).sum(), 200), rel=0.01)
    assert "200 tail observations" in found["sentence"] and "differs from 3" in found["sentence"]


def test_two_groups_are_the_new_data_and_the_pilot():
    (found,) = analyse(planned("two-group-test"), fit(NEW, scale=1, resamples=0))
    above = stats.f.sf(np.log(NEW).mean() / np.log(OLD).mean(), 400, 600)
    assert found.p_value == pytest.approx(2 * min(above, 1 - above), rel=0.01)


def test_a_rival_is_tested_as_the_fit_tests_it():
    result = fit(np.exp(np.abs(np.random.default_rng(3).normal(size=150))), scale=1, resamples=0)
    (found,) = analyse(planned("rival-test lognormal"), result)
    assert found.p_value == pytest.approx(result.rivals.lognormal.p_value, rel=0.01) and found.p_value < 0.05

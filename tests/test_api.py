import doctest
import inspect
from pathlib import Path

import numpy as np
import pytest

from planner import api
from planner.api import InputError, Study, make_plan, risk_distribution, sweep
from tests.studies import INCOME, SQUARED, study_of


@pytest.mark.parametrize("name", api.__all__)
def test_each_public_name_has_its_parameters_and_an_example_that_runs(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = inspect.getdoc(getattr(api, name))
    assert "Parameters\n" in text or "Attributes\n" in text
    names = {key: getattr(api, key) for key in api.__all__}
    names["study"] = Study.parse({"priors": {"index": INCOME}, "goals": [SQUARED]})
    results = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(text, names, name, None, 0))
    assert results.attempted and not results.failed


def test_type_checkers_are_told_of_the_annotations():
    assert Path(api.__file__).with_name("py.typed").exists()


def test_numpy_numbers_are_numbers():
    study = study_of(SQUARED | {"max_risk": np.float32(0.0625)}, index=INCOME | {"mean": np.int64(2)})
    changed = study.with_value(("goals", np.int64(0), "scale_known"), np.True_)
    assert make_plan(changed).n == make_plan(study).n - 5
    assert risk_distribution(study, np.int32(50), np.int64(0)).mean == risk_distribution(study, 50).mean


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda study: risk_distribution(study, 50, 1), "goal: must be a whole number from 0 to 0"),
        (lambda study: risk_distribution(study, 50, "first"), "goal: must be a whole number"),
        (lambda study: risk_distribution(study, 0), "n: must be at least 1"),
        (lambda study: study.with_value(("recruitment", "held"), 5), "recruitment: is missing"),
        (lambda study: study.with_value(("goals", 3, "max_risk"), 1), r"goals\[4\]: is not in the study"),
        (lambda study: study.with_value(("gaols", 0), None), "gaols: is not in the study"),
        (lambda study: sweep(study, {"mean": [1]}), "It has priors.index.mean"),
        (lambda study: sweep(study, {"priors.index.mean": 2}), "flat list"),
        (lambda study: sweep(study, {}, "years"), 'result: must be "n"'),
    ],
)
def test_a_mistake_is_named(call, words):
    with pytest.raises(InputError, match=words):
        call(study_of())


def test_a_sweep_equals_a_plan_in_each_cell():
    goal = {"target": "index", "method": "ml", "loss": "miss", "tolerance": 0.1, "max_risk": 0.1}
    study = study_of(goal, population={"events_per_year": 20})
    found = sweep(study, {"goals.0.max_risk": np.array([0.05, 2]), "population.events_per_year": [5, 10]}, "years")
    changed = study.with_value(("goals", 0, "max_risk"), 0.05).with_value(("population", "events_per_year"), 10)
    assert found[0, 1] == make_plan(changed).collection.years
    assert np.isnan(found[1]).all()

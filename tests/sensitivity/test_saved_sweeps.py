"""A saved sweep follows its input, or lapses; it never comes to mean another."""

import pytest

from planner.base.errors import InputError
from planner.forms.sweep import edited_sweep
from planner.sensitivity.exhibits import exhibits
from planner.sensitivity.grid import sides_of
from planner.study.file import parse_study, study_text
from tests.sensitivity.sweeps import sweep_of, variable_of
from tests.studies import INCOME, SQUARED, study_of

LENGTH = {"target": "index", "method": "exact", "loss": "length", "max_risk": 0.5}
TWINS = study_of(SQUARED, SQUARED | {"max_risk": 0.2})
POINTS = study_of(index={"family": "gamma", "quantiles": [[0.05, 1], [0.95, 3]]})
INDEX, PARTS = ("priors", "index"), ("priors", "index", "parts")


def pool(*parts):
    return study_of(index={"family": "mixture", "parts": list(parts)})


UNNAMED = pool(INCOME, INCOME | {"mean": 3})
NAMED = pool(INCOME | {"name": "Ada"}, INCOME | {"name": "Bo"})


@pytest.mark.parametrize(
    ("study", "label", "path", "value", "becomes"),
    [
        (study_of(), "Prior: Mean", (*INDEX, "mean"), 2.5, "Prior: Mean"),
        (study_of(), "Prior: Mean", (*INDEX, "terms"), "exponent", None),
        (study_of(), "Mean squared error ≤", ("goals", 0), LENGTH, None),
        (study_of(), "Assurance", ("goals", 0, "criterion"), "mean", None),
        (study_of(SQUARED, LENGTH), "Goal 1: Assurance", ("goals", 0), None, None),
        (study_of(SQUARED, LENGTH), "Goal 2: Assurance", ("goals", 0), None, "Assurance"),
        (TWINS, "Goal 1: Assurance", ("goals", 0), None, None),
        (TWINS, "Goal 2: Assurance", ("goals", 0), None, "Assurance"),
        (UNNAMED, "Expert 1: Mean", (*PARTS, 0), None, None),
        (UNNAMED, "Expert 2: Mean", (*PARTS, 0), None, "Expert 1: Mean"),
        (NAMED, "Bo: Mean", (*PARTS, 1, "variance"), 0.1, "Bo: Mean"),
        (NAMED, "Ada: Weight", (*PARTS, 0), None, None),
        (POINTS, "Prior: 95% point", (*INDEX, "quantiles"), [[0.05, 1], [0.5, 2], [0.95, 3]], "Prior: 95% point"),
        (POINTS, "Prior: 95% point", (*INDEX, "quantiles"), [[0.05, 1], [0.5, 2]], None),
        (study_of(recruitment={"held": 3}), "Tail share in the sample", ("recruitment",), None, None),
    ],
)
def test_after_an_edit_and_a_save(study, label, path, value, becomes):
    saved = study.changed(sweeps=[sweep_of(study, (label, 0.5, 0.9, 3))])
    reopened = parse_study(study_text(saved.with_value(path, value)))
    assert reopened.sweeps == saved.sweeps
    if becomes:
        assert sides_of(reopened, reopened.sweeps[0])[0].variable.label == becomes
    else:
        with pytest.raises(InputError, match="no longer has"):
            sides_of(reopened, reopened.sweeps[0])
        assert "is left out" in exhibits(reopened)[-1]


def test_a_result_that_is_gone_and_one_input_twice_are_refused():
    study = study_of()
    with pytest.raises(InputError, match="no longer gives"):
        sides_of(study, sweep_of(study, ("Prior: Mean", 1, 2, 3), result="cost"))
    twice = ("Mean squared error ≤", 0.1, 0.2, 2), ("RMS error ≤", 0.1, 0.2, 2)
    with pytest.raises(InputError, match="one input twice"):
        sides_of(study, sweep_of(study, *twice))


def test_choosing_the_second_input_first_swaps_them():
    study = study_of()
    sweep = sweep_of(study, ("Prior: Mean", 1, 2, 3), ("Prior: Variance", 0.1, 0.2, 4))
    swapped = edited_sweep(study, sweep, {"first.input": variable_of(study, "Prior: Variance").name})
    assert swapped.spans == sweep.spans[::-1]


def test_a_lapsed_input_that_is_chosen_again_keeps_its_range():
    sweep, study = sweep_of(UNNAMED, ("Expert 1: Mean", 1, 7, 4)), UNNAMED.with_value((*PARTS, 0, "mean"), 2)
    mended = edited_sweep(study, sweep, {"first.input": variable_of(study, "Expert 1: Mean").name})
    assert sides_of(study, mended)[0].values == (1, 3, 5, 7)

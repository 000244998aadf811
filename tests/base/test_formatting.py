from planner.base.formatting import percent
from planner.present.words.notes import goal_notes
from tests.studies import study_of


def test_rounding_error_is_no_negative_chance():
    assert [percent(share) for share in (1 - (1 + 2e-16), -0.0, 0.0, -0.05)] == ["0%", "0%", "0%", "-5%"]


def test_a_hopeless_goal_has_a_chance_of_zero_and_no_less():
    goal = {"target": "index", "method": "wald", "loss": "length", "scale_known": True, "max_risk": 0.01}
    prior = {"family": "gamma", "mean": 1.2, "variance": 0.04}
    study = study_of(goal).with_value(("priors", "index"), prior).changed(given={"n": 3})
    assert any(note.endswith(" is 0%.") for note in goal_notes(study.problem(study.goals[0]), n=3))

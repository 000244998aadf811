"""The start page's choices, and the first study that each leads to."""

from planner.forms.goal import with_field_question
from planner.goals.questions import GoalQuestion, question_of, revised
from planner.present.fields import TRAITS
from planner.present.vocabulary import vocabulary
from planner.present.words.questions import offered_questions, question_label
from planner.study.editing import new_study
from planner.study.study import Study
from planner.targets.hypotheses import IndexTest
from planner.targets.top_share import TopShare

KINDS_OF_VALUES = {
    "amounts": "Amounts, such as sizes or energies",
    "counts": "Counts, such as degrees",
    "magnitudes": "Magnitudes, as of earthquakes",
}
_TOP_SHARE = {"terms": "top-share", "meaning": "population", "top": 0.01}
_SHARE_PRIOR = {"family": "gamma", "low": 0.2, "high": 0.35, "probability": 0.9, **_TOP_SHARE}
_CHANGE = GoalQuestion(TopShare, {"meaning": "population", "loss": "type-ii"})
_FIRST_SHARE = {"family": "fixed", "value": 0.3, **_TOP_SHARE}


def _blank_study(field: str, values: str) -> Study:
    traits = TRAITS[field]
    if not traits.starts:
        return new_study()
    goal = {"target": "index", "method": "ml", "loss": "miss", "criterion": "mean", "max_risk": 0.1}
    goal |= {"margin": 0.1} if traits.tests_the_law else {"tolerance": 0.1}
    goal["scale_known"] = True  # where a tail bends, a search for its start moves the index itself
    start = traits.starts.get(values, traits.starts["amounts"])
    population = start.get("population", {}) | {"shape": "bending"}
    return Study.parse({"field": field, **start, "population": population, "goals": [goal]})


def first_questions(field: str, values: str = "amounts") -> dict[str, GoalQuestion]:
    """The field's questions by their labels, the field's most usual first."""
    blank = _blank_study(field, values)
    found = [(question_label(question, vocabulary(blank)), question) for question in offered_questions(blank)]
    found[1:1] = [("A change since the last wave", _CHANGE)] if TRAITS[field].interviews else []
    return dict(found)


def first_study(field: str, question: GoalQuestion | None = None, values: str = "amounts") -> Study:
    if question == _CHANGE:
        study = first_study(field)
        return study.changed(goals=[revised(study.goals[0], loss="type-ii")])
    blank = _blank_study(field, values)
    question = question or offered_questions(blank)[0]
    if question == question_of(blank.goals[0]):
        return blank
    if question.target.PARAMETER == "ratio":
        start = blank.with_value(("priors", "index"), _FIRST_SHARE) if TRAITS[field].interviews else blank
        return with_field_question(start, 0, question)
    if question.target is IndexTest:
        return with_field_question(blank, 0, question)
    study = with_field_question(blank, 1, question)  # as a goal of its own, so that it starts from its own suggestions
    if TRAITS[field].interviews and question.key == "top-share population":
        study = study.with_value(("priors", "index"), _SHARE_PRIOR)
    return study.changed(goals=study.goals[1:])


def study_for_data(field: str, values: str = "amounts") -> Study:
    """The field's first study, without a unit that the data may not have."""
    return first_study(field, None, values).with_value(("population", "unit"), None)


def without_first_unit(study: Study) -> Study:
    """The study without the unit that came with the start page, which says nothing of its first data."""
    own = study.population
    if not own.unit or study.data is not None or study.pilot is not None:
        return study
    first = first_study(study.field).population
    is_untouched = (own.unit, own.scale) == (first.unit, first.scale)
    return study.with_value(("population", "unit"), None) if is_untouched else study

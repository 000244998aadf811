"""The start page's choices, and the first study that each leads to."""

from typing import Any

from planner.forms.goal import with_field_question
from planner.goals.questions import Question, question_of
from planner.present.questions import offered_questions, question_label
from planner.present.vocabulary import vocabulary
from planner.study.editing import new_study
from planner.study.study import Study

ABOUT_FIELDS = {
    "wealth": "Size a survey for top shares and inequality",
    "claims": "Count the large claims and years that a loss or a layer needs",
    "science": "Networks, cities, earthquakes: estimate or test an exponent",
    "general": "Bayes risks and risk distributions, with every option",
}
KINDS_OF_VALUES = {
    "amounts": "Amounts, such as sizes or energies",
    "counts": "Counts, such as degrees",
    "magnitudes": "Magnitudes, as of earthquakes",
}


def _likely(low: float, high: float, **keys: Any) -> dict[str, Any]:
    return {"family": "gamma", "low": low, "high": high, "probability": 0.9, **keys}


# Round first values, for the user to replace.
_STARTS: dict[str, dict[str, Any]] = {
    "wealth": {
        "population": {"scale": 1e6, "tail_share": 0.05, "mean_below": 0.2},
        "priors": {"index": _likely(1.3, 1.8)},
        "recruitment": {"by": "survey", "response_rate": 0.5},
    },
    "claims": {
        "population": {"scale": 10, "unit": "million", "events_per_year": 20},
        "priors": {"index": _likely(1.2, 1.9)},
        "recruitment": {"by": "events"},
    },
    "amounts": {"priors": {"index": _likely(2.2, 2.8, terms="exponent")}},
    "counts": {
        "population": {"values": "counts", "scale": 1},
        "priors": {"index": _likely(2.2, 2.8, terms="exponent")},
    },
    "magnitudes": {
        "population": {"values": "magnitudes", "scale": 2.0, "step": 0.1},
        "priors": {"index": _likely(0.8, 1.2)},
    },
}
_SHARE_PRIOR = _likely(0.2, 0.35, terms="top-share", meaning="population", top=0.01)
_FIRST_SHARE = {"family": "fixed", "value": 0.3, "terms": "top-share", "meaning": "population", "top": 0.01}


def _blank_study(field: str, values: str) -> Study:
    if field == "general":
        return new_study()
    goal = {"target": "index", "method": "ml", "loss": "miss", "criterion": "mean", "max_risk": 0.1}
    goal |= {"margin": 0.1} if field == "science" else {"tolerance": 0.1}
    # Power laws are usually fitted from an x_min that is searched for, and thresholds are set in advance.
    goal["scale_chosen" if field == "science" and values != "magnitudes" else "scale_known"] = True
    return Study.parse({"field": field, **_STARTS[values if field == "science" else field], "goals": [goal]})


def first_questions(field: str, values: str = "amounts") -> dict[str, Question]:
    """By their labels, the field's most usual first."""
    blank = _blank_study(field, values)
    return {question_label(question, vocabulary(blank)): question for question in offered_questions(blank)}


def first_study(field: str, question: Question | None = None, values: str = "amounts") -> Study:
    blank = _blank_study(field, values)
    question = question or offered_questions(blank)[0]
    if question == question_of(blank.goals[0]):
        return blank
    if question.target.PARAMETER == "ratio":
        start = blank.with_value(("priors", "index"), _FIRST_SHARE) if field == "wealth" else blank
        return with_field_question(start, 0, question)
    study = with_field_question(blank, 1, question)  # as a goal of its own, so that it starts from its own suggestions
    if field == "wealth" and question.key == "top-share population":
        study = study.with_value(("priors", "index"), _SHARE_PRIOR)
    return study.changed(goals=study.goals[1:])


def study_for_data(field: str, values: str = "amounts") -> Study:
    """The field's first study, without a unit that the data may not have."""
    return first_study(field, None, values).with_value(("population", "unit"), None)


def without_first_unit(study: Study) -> Study:
    """For the first data of a study. A unit that came with the start page says nothing of them."""
    own = study.population
    if not own.unit or study.data is not None or study.pilot is not None:
        return study
    first = first_study(study.field).population
    is_untouched = (own.unit, own.scale) == (first.unit, first.scale)
    return study.with_value(("population", "unit"), None) if is_untouched else study

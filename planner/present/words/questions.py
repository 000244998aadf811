"""The questions as each field puts them, and which of them it asks."""

from functools import cache

from planner.base.formatting import capitalised
from planner.goals.assembly import methods_for
from planner.goals.goal import Goal
from planner.goals.questions import GoalQuestion, all_questions, question_of, suggested_goal
from planner.present.fields import TRAITS
from planner.present.vocabulary import GENERAL, Vocabulary
from planner.study.design import Design
from planner.targets.catalogue import TARGETS

_HEAVY, _LARGE = "How heavy is the tail?", "How large can a value be? (value at risk)"
_UNEQUAL, _DIFFERENT = "How unequal is it?", "Is there a difference? (tests)"
# Each question's topic and label. Those in braces are the field's words.
_QUESTIONS = {
    "index": (_HEAVY, "{index}"),
    "scale": (_HEAVY, "{scale}, where the tail starts"),
    "quantile tail": (_LARGE, "A quantile of the tail"),
    "quantile population": (_LARGE, "A quantile of the whole population"),
    "quantile return-period": (_LARGE, "The 1-in-T-year {extreme}"),
    "shortfall": (_LARGE, "Expected shortfall beyond a quantile"),
    "layer": (_LARGE, "A layer's expected yearly cost"),
    "gini tail": (_UNEQUAL, "The Gini index of the tail"),
    "gini population": (_UNEQUAL, "The Gini index of the whole population"),
    "top-share tail": (_UNEQUAL, "A top share of the tail"),
    "top-share population": (_UNEQUAL, "A top share of the whole population"),
    "index-test": (_DIFFERENT, "{index} against a value"),
    "two-group-test": (_DIFFERENT, "The {indices} of two groups"),
    "rival-test lognormal": (_DIFFERENT, "A power law against a lognormal"),
    "rival-test cut-off": (_DIFFERENT, "A power law against one with a cut-off"),
}
_OF_MAGNITUDES = ("index", "index-test", "two-group-test")


def question_topic(question: GoalQuestion) -> str:
    return _QUESTIONS.get(question.key, ("Other questions", ""))[0]


def question_label(question: GoalQuestion, words: Vocabulary = GENERAL) -> str:
    label = _QUESTIONS.get(question.key, ("", f"The {question.key.replace('-', ' ')}"))[1]
    if question.target.PARAMETER != "scale" and question.key in words.labels:  # "scale" is also an input
        return words.labels[question.key]
    indices = "indices" if words.is_technical else words.indices
    text = label.format(index=words.the_index, indices=indices, scale=words.the_scale, extreme=words.extreme)
    return text if text.startswith("x_min") else capitalised(text)


def field_questions(field: str) -> list[GoalQuestion]:
    """The questions whose targets name the field, its most usual first. "Risk functions" asks them all."""
    traits, every = TRAITS[field], list(all_questions().values())
    if traits.is_technical:
        return every
    targets = [*traits.first_targets, *TARGETS]

    def meaning(question: GoalQuestion) -> str:
        return question.fixes.get("meaning", traits.meanings[0])

    asked = [item for item in every if field in item.target.FIELDS and meaning(item) in traits.meanings]
    return sorted(asked, key=lambda item: (traits.meanings.index(meaning(item)), targets.index(item.target.KEY)))


def offered_questions(design: Design) -> list[GoalQuestion]:
    """The field's own that make sense in this population, and any that the study already asks."""
    offered = field_questions(design.field)
    if design.population.values == "magnitudes":
        offered = [question for question in all_questions().values() if question.key in _OF_MAGNITUDES]
    if not design.population.is_plain_pareto:
        offered = [question for question in offered if methods_for(_first_goal(question.key), design.population)]
    return list({question.key: question for question in (*offered, *map(question_of, design.goals))}.values())


@cache
def _first_goal(key: str) -> Goal:
    return suggested_goal(all_questions()[key])

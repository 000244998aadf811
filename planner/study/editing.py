"""Edits that touch more than one key of a study."""

from contextlib import suppress
from typing import Any

from planner.base.errors import InputError
from planner.goals.goal import Goal, Question
from planner.study.design import Priors
from planner.study.recruitment import Recruitment
from planner.study.study import Study

_FIRST_PRIORS: dict[str, dict[str, Any]] = {
    "index": {"family": "gamma", "mean": 1.5, "variance": 0.04},
    "scale": {"family": "inverse-pareto", "quantiles": [[0.05, 85], [0.5, 100]]},
    "ratio": {"family": "lognormal", "low": 1.1, "high": 1.9, "probability": 0.9},
}
# Facts about the population, which a goal and the recruitment may both need.
SHARED_FACTS = ("tail_share", "events_per_year")


def new_study() -> Study:
    goal = {"target": "index", "method": "ml", "loss": "squared", "max_risk": 0.01}
    return Study.parse({"priors": {"index": _FIRST_PRIORS["index"]}, "goals": [goal]})


def with_question(study: Study, place: int, kind: type[Goal], question: Question) -> Study:
    """Goal number `place` now asks this question; one past the end adds a goal. It brings a first prior if needed."""
    old = study.goals[place] if place < len(study.goals) else None
    goal = kind.suggested(question, **({"criterion": old.criterion, "assurance": old.assurance} if old else {}))
    if isinstance(old, kind):
        with suppress(InputError):  # the old level may make no sense for the new question
            goal = old.revised(**question.fixes)
    priors: Priors = study.priors
    if getattr(priors, kind.PARAMETER) is None:
        priors = priors.changed(**{kind.PARAMETER: _FIRST_PRIORS[kind.PARAMETER]})
    return study.changed(goals=(*study.goals[:place], goal, *study.goals[place + 1 :]), priors=priors)


def with_goal(study: Study, place: int, goal: Goal) -> Study:
    """A fact that the recruitment had in common with the goal follows it. Stated apart, it stays apart."""
    old, how = study.goals[place], study.recruitment
    for key in SHARED_FACTS:
        if how and key in old.own_keys() and getattr(how, key) == getattr(old, key):
            how = how.changed(**{key: getattr(goal, key)})
    return study.with_value(("goals", place), goal).changed(recruitment=how)


def with_collection(study: Study, way: str) -> Study:
    """Switches step 3 to "survey", "events" or "none", starting from what the goals already state."""
    if way == "none":
        return with_recruitment(study, None)
    facts = {key: getattr(goal, key) for goal in study.goals for key in SHARED_FACTS if key in goal.own_keys()}
    keys: dict[str, Any] = {"tail_share": None, "response_rate": None, "events_per_year": None, "cost_per": None}
    if way == "survey":
        keys |= {"tail_share": facts.get("tail_share", 0.05), "response_rate": 0.5}
    else:
        keys |= {"events_per_year": facts.get("events_per_year", 20.0)}
    return with_recruitment(study, (study.recruitment or Recruitment()).changed(**keys))


def with_recruitment(study: Study, recruitment: Recruitment | None) -> Study:
    """Drops a given budget, time or number of invitations that the new recruitment cannot use."""
    plain = study.changed(recruitment=recruitment, given=None)
    return plain.changed(given=study.given) if study.given and study.given.key in plain.givens else plain

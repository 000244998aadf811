"""The questions that can be asked, and goals as a form makes and changes them."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from planner.analyses.catalogue import analyses_for
from planner.goals.goal import CHANGE_FIELDS, Goal, goal_class
from planner.goals.losses import LOSSES
from planner.targets.catalogue import TARGETS
from planner.targets.target import Quantity, Target

_FIRST_LENGTH = 0.5


@dataclass(frozen=True)
class GoalQuestion:
    target: type[Target]
    fixes: Mapping[str, str]  # the keys that choosing it settles

    @property
    def key(self) -> str:
        """The question's name, such as "index" or "quantile return-period"."""
        return " ".join((self.target.KEY, *self.fixes.values()))


def all_questions() -> dict[str, GoalQuestion]:
    questions = (GoalQuestion(target, fixes) for target in TARGETS.values() for fixes in target.VARIANTS)
    return {question.key: question for question in questions}


def question_of(goal: Goal) -> GoalQuestion:
    variants = (fixes for fixes in goal.TARGET.VARIANTS if all(getattr(goal, key) == fixes[key] for key in fixes))
    return GoalQuestion(goal.TARGET, next(variants))


def _starting_keys(target: type[Target], loss: str, method: str | None = None) -> dict[str, Any]:
    """A chance of success starts as the overall chance. A squared error or a length starts at its 90% quantile."""
    methods = analyses_for(target.KEY)[loss]
    return {
        "loss": loss,
        "method": method if method in methods else next(iter(methods)),
        "max_risk": target.FIRST_LIMITS.get(loss, LOSSES[loss].FIRST_LIMIT),
        "criterion": "mean" if LOSSES[loss].IS_CHANCE else "quantile",
    }


def _completed(target: type[Target], keys: dict[str, Any]) -> Goal:
    """Keys that are called for get their suggestions, and idle ones go."""
    suggestions = {item.name: item.default for item in fields(target)} | {"max_length": _FIRST_LENGTH}
    if keys["loss"] == "type-ii" and issubclass(target, Quantity):
        suggestions |= {key: default for key, (_, default) in CHANGE_FIELDS.items()}
    if keys.get("margin") is None:
        suggestions["tolerance"] = getattr(target, "FIRST_TOLERANCE", None)
    if keys.get("scale_chosen") and not target.SCALE_MAY_BE_CHOSEN:
        keys = keys | {"scale_chosen": False, "scale_known": True}
    kind = goal_class(target.KEY)
    full = kind.parse(suggestions | {key: value for key, value in keys.items() if value is not None})
    return kind.parse({key: getattr(full, key) for key in {*full.keys_in_use(), "assurance"}})


def suggested_goal(question: GoalQuestion, **keys: Any) -> Goal:
    target = question.target
    start = _starting_keys(target, keys.get("loss", target.LOSSES[0]))
    return _completed(target, start | {"target": target.KEY} | keys | dict(question.fixes))


def revised(goal: Goal, **updates: Any) -> Goal:
    """Of a tolerance and a margin, or of two ways to set the scale, the one that is given replaces the other."""
    keys = {key: getattr(goal, key) for key in goal.model_fields_set}
    if updates.get("loss", goal.loss) != goal.loss and updates["loss"] in goal.TARGET.LOSSES:
        keys |= _starting_keys(goal.TARGET, updates["loss"], goal.method)
    for pair in (("tolerance", "margin"), ("scale_known", "scale_chosen")):
        if any(updates.get(key) for key in pair):
            keys |= dict.fromkeys(pair)
    return _completed(goal.TARGET, keys | updates)


def asking(goal: Goal, question: GoalQuestion) -> Goal:
    """Another question, with every input that still applies."""
    target = question.target
    unit, old_unit = (getattr(kind, "UNIT", "number") for kind in (target, goal.TARGET))
    same_units = target is goal.TARGET or (unit == old_unit and unit != "number")
    keys = {key: getattr(goal, key) for key in goal.model_fields_set & goal_class(target.KEY).model_fields.keys()}
    for key in ("target", *(() if same_units else ("margin", "max_length", "change"))):
        keys.pop(key, None)
    if target.PARAMETER == "scale":
        keys |= {"scale_known": False, "scale_chosen": False}
    for item in fields(target):  # two targets may use one name for choices that differ
        options = getattr(goal_class(target.KEY).inputs()[item.name], "options", None)
        if options is not None and keys.get(item.name) not in options:
            keys.pop(item.name, None)
    is_kept = goal.loss in target.LOSSES and (goal.quantity is not None or not issubclass(target, Quantity))
    loss = goal.loss if is_kept else target.LOSSES[0]
    if (goal.quantity is None) == issubclass(target, Quantity):  # a test of an index and one of a change share names
        keys = {key: value for key, value in keys.items() if key not in CHANGE_FIELDS}
    start = _starting_keys(target, loss, goal.method)
    if loss == goal.loss:
        start |= {"criterion": goal.criterion} | ({"max_risk": goal.max_risk} if goal.is_chance or same_units else {})
    return suggested_goal(question, **(keys | start))

"""Edits that touch more than one key of a study."""

from typing import Any

from planner.base.errors import InputError
from planner.goals.assembly import methods_for, needed_facts
from planner.goals.goal import Goal
from planner.goals.questions import GoalQuestion, asking, revised, suggested_goal
from planner.models.population import LOCAL_FACTS, Population
from planner.priors.prior import tidy
from planner.study.design import Design
from planner.study.recruitment import Recruitment
from planner.study.study import Study

FIRST_PRIORS: dict[str, dict[str, Any]] = {
    "index": {"family": "gamma", "mean": 1.5, "variance": 0.04},
    "scale": {"family": "inverse-pareto", "quantiles": [[0.05, 85], [0.5, 100]]},
    "ratio": {"family": "lognormal", "low": 1.1, "high": 1.9, "probability": 0.9},
    "analysis": {"family": "gamma", "mean": 1.5, "sd": 0.2},
}
FIRST_FACTS = {"scale": 10.0, "tail_share": 0.05, "mean_below": 0.2, "events_per_year": 20.0}
_USUAL_BIN = 0.1


def new_study() -> Study:
    goal = {"target": "index", "method": "ml", "loss": "squared", "max_risk": 0.01}
    return Study.parse({"priors": {"index": FIRST_PRIORS["index"]}, "goals": [goal]})


def with_goal(study: Study, goal_index: int, goal: Goal) -> Study:
    """One past the end adds a goal. The priors and facts that it needs get first values, where they are missing."""
    wanted = {goal.parameter, *(["analysis"] if goal.method == "bayes" else [])}
    wanted |= set() if study.population.is_plain_pareto else {"index"}
    priors = {name: FIRST_PRIORS[name] for name in wanted if getattr(study.priors, name) is None}
    missing = [key for key in needed_facts(goal) if fact_in_force(study, goal, key) is None]
    facts = {key: getattr(study.recruitment, key, None) or FIRST_FACTS[key] for key in missing}
    return study.changed(
        goals=(*study.goals[:goal_index], goal, *study.goals[goal_index + 1 :]),
        priors=study.priors.changed(**priors) if priors else study.priors,
        population=study.population.changed(**facts) if facts else study.population,
    )


def with_question(study: Study, goal_index: int, question: GoalQuestion) -> Study:
    """Goal number `place` now asks this question, with every input that still applies. One past the end adds a goal."""
    if goal_index < len(study.goals):
        goal = asking(study.goals[goal_index], question)
    else:
        model = study.goals[-1]  # the scale is set in one way for the whole study
        keys = {key: getattr(model, key) for key in ("scale_known", "scale_chosen")}
        goal = suggested_goal(question, **(keys if question.target.PARAMETER != "scale" else {}))
    goal = offered_in(goal, study.population)
    stated = study.goals[goal_index].model_fields_set if goal_index < len(study.goals) else set()
    if "attachment" in goal.own_keys() and "attachment" not in stated:
        amount = _round(5 * (study.population.scale or FIRST_FACTS["scale"]))
        goal = revised(goal, attachment=amount, cover=amount)
    try:
        return with_goal(study, goal_index, goal)
    except InputError as error:  # a level that was kept may lie outside the tail now
        levels = {*goal.as_target.keys()} & {str(error.path[-1]), "probability"}
        if not levels:
            raise
        return with_goal(
            study, goal_index, revised(goal, **{key: _suggested_level(study, goal, key) for key in levels})
        )


def _round(suggestion: float) -> float:
    return float(f"{suggestion:.1g}")


def _suggested_level(study: Study, goal: Goal, key: str) -> float | None:
    """One that leaves a tenth of the tail beyond it."""
    share, rate = (fact_in_force(study, goal, fact) or FIRST_FACTS[fact] for fact in ("tail_share", "events_per_year"))
    levels = {"probability": 1 - _round(share / 10), "top": _round(share / 10), "return_period": _round(10 / rate)}
    return tidy(levels[key]) if key in levels else None


def offered_in(goal: Goal, population: Population) -> Goal:
    """The goal, or its nearest loss and method that make sense in this population."""
    offered = methods_for(goal, population)
    if not offered or goal.method in offered.get(goal.loss, ()):
        return goal
    loss = goal.loss if goal.loss in offered else next(iter(offered))
    return revised(goal, loss=loss, method=offered[loss][0])


def fact_in_force(study: Study, goal: Goal, key: str) -> Any:
    return goal.own_facts[key] if key in goal.own_facts else getattr(study.population, key)


def with_fact(study: Study, goal_index: int, key: str, value: Any) -> Study:
    """Changes the fact where that goal takes it from: its own statement, or else the population."""
    if key in LOCAL_FACTS and key in study.goals[goal_index].own_facts:
        return with_goal(study, goal_index, study.goals[goal_index].changed(**{key: value}))
    return with_population(study, **{key: value})


def with_population(study: Study, **facts: Any) -> Study:
    """Another model or kind of values brings first values for what it needs, and moves goals to methods that it has."""
    old = study.population
    if facts.get("values", old.values) != old.values:
        facts = _first_facts_of(facts["values"], old) | facts
    if facts.get("model") == "bounded" and old.upper is None and "upper" not in facts:
        scale = facts.setdefault("scale", FIRST_FACTS["scale"] if old.scale is None else old.scale)
        facts["upper"] = scale + 3 if old.values == "magnitudes" else 1000 * scale
    try:
        population = old.changed(**facts)
    except InputError as error:
        raise InputError(error.message, ("population", *error.path)) from None
    priors = study.priors
    if priors.index is None and not population.is_plain_pareto:
        priors = priors.changed(index=FIRST_PRIORS["index"])
    goals = tuple(offered_in(goal, population) for goal in study.goals)
    return keeping_given(study, population=population, goals=goals, priors=priors)


def _first_facts_of(values: str, old: Population) -> dict[str, Any]:
    """Magnitudes are logarithms, so no amount carries over to them or from them."""
    facts: dict[str, Any] = {"unit": None, "step": _USUAL_BIN if values == "magnitudes" else None}
    if "magnitudes" in (values, old.values):
        facts |= dict.fromkeys(("scale", "cap", "upper", "model"))
    if values == "counts":
        facts |= {"scale": max(round(facts.get("scale", old.scale) or 1), 1), "model": None}
    return facts


def first_pool(design: Design) -> Recruitment:
    """The recruitment with a pool to start from: ten times the size, and with a tail a little apart."""
    how, rate = design.recruitment or Recruitment(), design.population.events_per_year or 1.0
    return how.changed(events_per_year=float(f"{10 * rate:.2g}"), pool_difference=0.05, by="events")


def with_recruitment(study: Study, recruitment: Recruitment | None) -> Study:
    return keeping_given(study, recruitment=recruitment)


def keeping_given(study: Study, **updates: Any) -> Study:
    """Drops a given budget, time or number of invitations that the changed study cannot use."""
    plain = study.changed(given=None, **updates)
    return plain.changed(given=study.given) if study.given and study.given.key in plain.givens else plain

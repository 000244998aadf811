"""What sets designs apart, as rows of a table."""

from collections.abc import Sequence

from planner.base.formatting import capitalised, count, number, percent, stated
from planner.base.inputs import Choice, Flag
from planner.goals.goal import Goal
from planner.goals.questions import question_of
from planner.present.vocabulary import Vocabulary, vocabulary
from planner.present.words.goals import method_label
from planner.present.words.questions import question_label
from planner.sensitivity.variables import (
    goal_variables,
    population_variables,
    recruitment_variables,
    titled,
)
from planner.study.design import Design
from planner.study.recruitment import COST_UNITS, recruitment_in_force


def differences(designs: Sequence[Design]) -> list[tuple[str, ...]]:
    """Each row names an input that is not the same in all, and gives it for each design."""
    numbered = any(len(design.goals) > 1 for design in designs)
    facts = [_facts(design, numbered) for design in designs]
    labels = dict.fromkeys(label for own in facts for label in own)
    rows = [(label, *(own.get(label, "–") for own in facts)) for label in labels]
    return [row for row in rows if len(set(row[1:])) > 1]


def _facts(design: Design, numbered: bool) -> dict[str, str]:
    facts, words = {}, vocabulary(design)
    for parameter in design.parameters:
        # By the law rather than by the keys, so that priors entered in different ways can be compared.
        name = words.unshifted(parameter)
        law, title = design.priors.of(parameter).law, f"{capitalised(name)} prior"
        facts[title] = law.describe() if len(law.parts) == 1 else count(len(law.parts), "expert")
        for place, (weight, part) in enumerate(law.parts if len(law.parts) > 1 else (), 1):
            facts |= {f"{title}: Expert {place}": part.describe(), f"{title}: Weight {place}": percent(weight, 5)}
        facts |= {f"{title}: Mean": number(law.mean, 5), f"{title}: Variance": number(law.variance, 5)}
    for place, goal in enumerate(design.goals, 1):
        title = f"Goal {place}" if numbered else ""
        facts |= {titled(title, label): text for label, text in _goal_facts(goal, words).items()}
    facts |= {variable.label: variable.show(variable.value) for variable in population_variables(design)}
    facts |= {variable.label: variable.show(variable.value) for variable in recruitment_variables(design)}
    for key in ("model", "values"):
        kind = design.population.inputs()[key]
        assert isinstance(kind, Choice)
        facts[kind.label] = kind.options[getattr(design.population, key)]
    if (how := recruitment_in_force(design)) and how.unit_cost:
        facts[how.inputs()["cost_per"].label] = COST_UNITS[how.cost_unit]
    if design.given:
        facts[f"I have: {design.given.inputs()[design.given.key].label}"] = stated(design.given.amount)
    if design.adopted:
        facts["Adopted from the simulation check"] = f"{design.adopted.n:,}"
    return facts


def _goal_facts(goal: Goal, words: Vocabulary) -> dict[str, str]:
    named = {
        "target": question_label(question_of(goal), words),
        "loss": goal.loss_kind.LABEL,
        "method": method_label(goal),
    }
    facts = {}
    for key in goal.keys_in_use():
        kind, value = goal.inputs()[key], getattr(goal, key)
        if key in named:
            facts[kind.label] = named[key]
        elif isinstance(kind, Choice) and key not in question_of(goal).fixes:
            facts[kind.label] = kind.options[value]
        elif isinstance(kind, Flag):
            facts[kind.label] = "yes" if value else "no"
    return facts | {
        variable.label: variable.show(variable.value)
        for variable in goal_variables(goal, words)
        if not variable.is_alias
    }

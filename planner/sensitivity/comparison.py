"""The present study and its scenarios, solved and set side by side."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from planner.base.formatting import capitalised, count, listing, number, percent, stated
from planner.base.inputs import Choice, Flag
from planner.base.progress import Progress, in_stages, no_progress
from planner.base.tabular import Cell, ResultTable, show_cell
from planner.goals.goal import Goal
from planner.goals.questions import question_of
from planner.plan.plan import Plan, make_plan
from planner.present.vocabulary import Vocabulary, vocabulary
from planner.present.words.goals import method_label
from planner.present.words.questions import question_label
from planner.sensitivity.outcomes import Outcome, effort, results_of, word_for
from planner.sensitivity.scenarios import design_of
from planner.sensitivity.variable import Variable
from planner.sensitivity.variables import (
    goal_variables,
    population_variables,
    recruitment_variables,
    titled,
)
from planner.study.design import Design
from planner.study.recruitment import COST_UNITS, recruitment_in_force
from planner.study.study import Study
from planner.study.sweep import RESULTS


@dataclass(frozen=True)
class SolvedScenario:
    name: str
    plan: Plan

    @property
    def n(self) -> Outcome:
        return self.plan.n or word_for(self.plan.solution)


def solve_scenarios(study: Study, progress: Progress = no_progress) -> list[SolvedScenario]:
    """The present study comes first. If a scenario is the same, that one stands for both."""
    present = design_of(study)
    named = [(scenario.name, design_of(scenario)) for scenario in study.scenarios]
    same = next((place for place, (_, design) in enumerate(named) if design == present), None)
    own = "Present study" if same is None else f"{named.pop(same)[0]} (present)"
    named.insert(0, (own, present))
    return [SolvedScenario(name, make_plan(design, share)) for (name, design), share in in_stages(named, progress)]


def scenario_table(entries: Sequence[SolvedScenario]) -> ResultTable:
    """A column for each scenario: what it needs, and then the inputs that differ."""
    offered = [results_of(entry.plan.design) for entry in entries]
    rows: list[tuple[Cell, ...]] = []
    for key in RESULTS:
        # A row for each label, so that costs in two currencies never share one.
        for label in dict.fromkeys(own[key] for own in offered if key in own):
            pairs = zip(entries, offered, strict=True)
            rows.append((label, *(_needs(entry, key) if own.get(key) == label else None for entry, own in pairs)))
    if any(entry.plan.design.given for entry in entries):
        bought = [entry.plan.size if entry.plan.design.given else None for entry in entries]
        rows.append(("Observations from what is given", *bought))
    rows += _differences([entry.plan.design for entry in entries])
    return ResultTable("Scenarios", ("Scenario", *(entry.name for entry in entries)), tuple(rows))


def _needs(entry: SolvedScenario, result: str) -> Outcome:
    return entry.n if entry.plan.n is None else effort(entry.plan.design, entry.plan.n, result)


def scenario_sentence(entries: Sequence[SolvedScenario], most: int = 21) -> str:
    def needs(entry: SolvedScenario) -> str:
        return f"“{entry.name}” {f'is {entry.n}' if isinstance(entry.n, str) else f'needs n = {show_cell(entry.n)}'}"

    rest = " The table has the rest." if len(entries) > most else ""
    return f"{listing([needs(entry) for entry in entries[:most]])}.{rest}"


def _differences(designs: Sequence[Design]) -> list[tuple[str, ...]]:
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
    facts |= _values([*population_variables(design), *recruitment_variables(design)])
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
    return facts | _values(goal_variables(goal, words))


def _values(variables: Iterable[Variable]) -> dict[str, str]:
    return {variable.label: variable.show(variable.value) for variable in variables if not variable.is_alias}

"""The present study and its scenarios, solved and set side by side."""

from collections.abc import Sequence
from dataclasses import dataclass

from planner.base.formatting import listing
from planner.base.progress import Progress, no_progress, stage
from planner.base.tabular import Cell, ResultTable, show_cell
from planner.plan.plan import Plan, make_plan
from planner.sensitivity.differences import differences
from planner.sensitivity.outcomes import Outcome, effort, results_of, word_for
from planner.sensitivity.scenarios import design_of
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
    return [
        SolvedScenario(name, make_plan(design, stage(progress, place / len(named), (place + 1) / len(named))))
        for place, (name, design) in enumerate(named)
    ]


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
    rows += differences([entry.plan.design for entry in entries])
    return ResultTable("Scenarios", ("Scenario", *(entry.name for entry in entries)), tuple(rows))


def _needs(entry: SolvedScenario, result: str) -> Outcome:
    return entry.n if result == "n" or entry.plan.n is None else effort(entry.plan.design, entry.plan.n, result)


def scenario_sentence(entries: Sequence[SolvedScenario], most: int = 21) -> str:
    def needs(entry: SolvedScenario) -> str:
        return f"“{entry.name}” {f'is {entry.n}' if isinstance(entry.n, str) else f'needs n = {show_cell(entry.n)}'}"

    rest = " The table has the rest." if len(entries) > most else ""
    return f"{listing([needs(entry) for entry in entries[:most]])}.{rest}"

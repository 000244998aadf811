"""What a design needs with some of its inputs turned."""

import math
from functools import reduce
from typing import Any

from planner.base.errors import InputError, KeyPath
from planner.base.formatting import listing
from planner.plan.recruiting import collection_for
from planner.risk.problem import Problem
from planner.sensitivity.dial import Setting, turned
from planner.sensitivity.dials import RECRUITMENT
from planner.solver.search import common
from planner.solver.solve import Solution, solve_goal
from planner.study.design import Design
from planner.study.sweep import RESULTS

# Where there is no number, a word says why.
Outcome = int | float | str
INVALID, UNREACHABLE, PAST_LIMIT = "invalid", "unreachable", "past the limit"
Settings = tuple[Setting, ...]


def results_of(design: Design) -> dict[str, str]:
    """The keys of RESULTS that the design has, with their labels."""
    how = design.recruitment
    labels = dict(RESULTS)
    if any(goal.second_size(1) for goal in design.goals):
        labels["n"] += " in the first group"
    if how and how.currency:
        labels["cost"] += f" ({how.currency})"
    keys = ["cost" if key == "budget" else key for key in design.givens]
    return {key: labels[key] for key in keys}


def is_closed_form(design: Design) -> bool:
    """Whether a solve takes microseconds rather than milliseconds."""
    return all(goal.power is not None and not goal.is_sawtooth for goal in design.goals)


def basis(design: Design) -> str:
    """A sentence on what sweeps and rankings leave aside, if the design has any of it."""
    aside = [*(["what is given"] if design.given else []), *(["the adopted size"] if design.adopted else [])]
    return f"These are the sizes that the formulas call for, leaving aside {listing(aside)}." if aside else ""


def word_for(solution: Solution) -> str:
    return PAST_LIMIT if solution.status == "beyond-limit" else UNREACHABLE


def effort(design: Design, n: int, result: str) -> Outcome:
    """The invitations, years or cost that n takes."""
    assert design.recruitment is not None
    amount: float = getattr(collection_for(design, design.recruitment, n), result)
    return amount if math.isfinite(amount) else PAST_LIMIT


class Outcomes:
    """Each part is rebuilt, and each goal solved, once for each setting of the dials that bear on it."""

    def __init__(self, design: Design, result: str) -> None:
        self._design, self._result = design, result
        self._goals = [
            (place, ("goals", place), ("priors", goal.PARAMETER), design.problem(goal).inflation)
            for place, goal in enumerate(design.goals)
        ]
        self._parts: dict[tuple[KeyPath, Settings], Any] = {}
        self._solutions: dict[tuple[int, Settings], Solution] = {}
        self._efforts: dict[tuple[int, Settings], Outcome] = {}
        self.fault = ""  # why the first invalid setting was invalid

    def at(self, settings: Settings) -> Outcome:
        try:
            solutions = [self._solution(settings, *goal) for goal in self._goals]
            self._part(RECRUITMENT, settings)
        except InputError as error:
            self.fault = self.fault or _explained(error, settings)
            return INVALID
        runs = solutions[0].runs if len(solutions) == 1 else reduce(common, (item.runs for item in solutions))
        if not runs:
            words = {word_for(item) for item in solutions if not item.runs}
            return PAST_LIMIT if words == {PAST_LIMIT} else UNREACHABLE
        return runs[0][0] if self._result == "n" else self._effort(runs[0][0], settings)

    def _part(self, path: KeyPath, settings: Settings) -> Any:
        own = tuple([item for item in settings if item[0].part == path])
        if (path, own) not in self._parts:
            part = self._design.value_at(path)
            self._parts[path, own] = turned(part, own) if own else part
        return self._parts[path, own]

    def _solution(self, settings: Settings, place: int, goal: KeyPath, prior: KeyPath, inflation: float) -> Solution:
        key = place, tuple([item for item in settings if item[0].part in (goal, prior)])
        if key not in self._solutions:
            problem = Problem(self._part(goal, settings), self._part(prior, settings).law, inflation)
            self._solutions[key] = solve_goal(problem)
        return self._solutions[key]

    def _effort(self, n: int, settings: Settings) -> Outcome:
        key = n, tuple([item for item in settings if item[0].part[0] != "priors"])
        if key not in self._efforts:
            goals = tuple(self._part(goal[1], settings) for goal in self._goals)
            parts = {"goals": goals, "recruitment": self._part(RECRUITMENT, settings)}  # each already validated
            self._efforts[key] = effort(self._design.model_copy(update=parts), n, self._result)
        return self._efforts[key]


def _explained(error: InputError, settings: Settings) -> str:
    where = listing([f"“{dial.label}” at {dial.show(value)}" for dial, value in settings])
    if not error.path or error.message[:1].isupper():
        return f"With {where}: {error.message}"
    kinds = (dial.kind.label for dial, _ in settings if dial.field == error.path)
    return f"With {where}, “{next(kinds, error.path[0])}” {error.message}"

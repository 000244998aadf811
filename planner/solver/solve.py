"""Every sample size that meets a goal, or the reason that none does."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise
from typing import Literal

from planner.base.progress import Progress, no_progress
from planner.goals.goal import TIE
from planner.risk.problem import Problem
from planner.solver.sawtooth import sawtooth_runs
from planner.solver.search import Margin, Run, common, first_met, merged, met_runs

LARGEST_SIZE = 10**9
Status = Literal["ok", "unreachable", "beyond-limit"]
# A general risk may rise before it falls, mostly at small n.
_PROBES = (0, 1, 3, 7, 15, 40, 100, 300, 1000, 4000, 20_000, 200_000, 10_000_000)
_SETTLING_SIZE = 100


@dataclass(frozen=True)
class Solution:
    status: Status
    runs: tuple[Run, ...]  # every size that meets the goal

    @property
    def n(self) -> int | None:
        """The smallest size that meets the goal."""
        return self.runs[0][0] if self.runs else None

    @property
    def stable_n(self) -> int | None:
        """The smallest size from which every larger one meets it."""
        return self.runs[-1][0] if self.runs and self.runs[-1][1] >= LARGEST_SIZE else None


def solve_goal(problem: Problem, progress: Progress = no_progress) -> Solution:
    if has_infinite_mean(problem):
        return Solution("unreachable", ())
    known: dict[int, float] = {}

    def margin(size: int) -> float:
        if size not in known:
            progress(len(known) / (len(known) + 25))
            known[size] = problem.margin(size)
        return known[size]

    runs = tuple(_textbook_runs(problem, margin))
    if problem.inflation != 1:
        runs = tuple((problem.study_size(a), min(problem.study_size(b + 1) - 1, LARGEST_SIZE)) for a, b in runs)
    if runs:
        return Solution("ok", merged(runs) if len(runs) > 1 else runs)
    return Solution("unreachable" if is_above_ceiling(problem) else "beyond-limit", ())


def joint_solution(solutions: Sequence[Solution]) -> Solution:
    """The sizes that meet every goal at once."""
    if len(solutions) == 1:
        return solutions[0]
    runs = reduce(common, (solution.runs for solution in solutions))
    beyond = {solution.status for solution in solutions} - {"ok"} == {"beyond-limit"}
    return Solution("ok" if runs else "beyond-limit" if beyond else "unreachable", runs)


def _textbook_runs(problem: Problem, margin: Margin) -> list[Run]:
    goal = problem.goal
    least, most = goal.least_size, problem.textbook_size(LARGEST_SIZE)
    if least > most:
        return []
    if goal.is_sawtooth:
        return sawtooth_runs(margin, goal.tooth, least, most)
    if not problem.is_closed_form:
        return _general_runs(problem, margin, least, most)
    first = first_met(margin, least, most)
    return [(first, most)] if first else []


def _general_runs(problem: Problem, margin: Margin, least: int, most: int) -> list[Run]:
    probes = [*(least + step for step in _PROBES if least + step < most), most]
    if not is_above_ceiling(problem):
        for count, (before, size) in enumerate(pairwise(probes), 2):
            if size > _SETTLING_SIZE and margin(size) <= min(margin(before), 0):  # met and falling, for good
                return [*met_runs(margin, probes[:count]), (size, most)]
    return met_runs(margin, probes)


def has_infinite_mean(problem: Problem) -> bool:
    """Whether the criterion is a Bayes risk that is infinite at every n."""
    goal = problem.goal
    return goal.criterion == "mean" and goal.pole < 0 and problem.law.moment(goal.pole) == math.inf


def is_above_ceiling(problem: Problem) -> bool:
    goal = problem.goal
    ceiling = goal.ceiling(problem.law)
    wanted = 1 - goal.max_risk if goal.criterion == "mean" else goal.assurance
    return ceiling is not None and ceiling[0] <= wanted * (1 + TIE)

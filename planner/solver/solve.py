"""Every sample size that meets a goal, or the reason that none does."""

import math
from dataclasses import dataclass
from typing import Literal

from planner.base.progress import Progress, no_progress
from planner.goals.goal import TIE
from planner.risk.problem import Problem
from planner.solver.sawtooth import sawtooth_runs
from planner.solver.search import Margin, Run, crossing, merged, met_runs

LARGEST_SIZE = 10**9
Status = Literal["ok", "unreachable", "beyond-limit"]
# A general risk may rise before it falls, mostly at small n.
_PROBES = (0, 1, 3, 7, 15, 40, 100, 300, 1000, 4000, 20_000, 200_000, 10_000_000)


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
        return Solution("ok", merged(runs))
    return Solution("unreachable" if is_above_ceiling(problem) else "beyond-limit", ())


def _textbook_runs(problem: Problem, margin: Margin) -> list[Run]:
    goal = problem.goal
    least, most = goal.least_size, problem.textbook_size(LARGEST_SIZE)
    if least > most:
        return []
    if goal.is_sawtooth:
        return sawtooth_runs(margin, goal.tooth, least, most)
    if not problem.is_closed_form:
        return met_runs(margin, [*(least + step for step in _PROBES if least + step < most), most])
    if margin(most) > 0:
        return []
    return [(least if margin(least) <= 0 else crossing(margin, least, most), most)]


def has_infinite_mean(problem: Problem) -> bool:
    """Whether the criterion is a Bayes risk that is infinite at every n."""
    goal = problem.goal
    return goal.criterion == "mean" and goal.pole < 0 and problem.law.moment(goal.pole) == math.inf


def is_above_ceiling(problem: Problem) -> bool:
    goal = problem.goal
    ceiling = goal.ceiling(problem.law)
    wanted = 1 - goal.max_risk if goal.criterion == "mean" else goal.assurance
    return ceiling is not None and ceiling[0] <= wanted * (1 + TIE)

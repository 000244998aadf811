"""Every sample size that meets a goal, or the reason that none does."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise
from typing import Literal

from planner.base.progress import Progress, no_progress
from planner.base.rounding import TIE
from planner.risk.problem import Problem
from planner.solver.sawtooth import sawtooth_runs
from planner.solver.search import Run, SizeGap, common, first_met, merged, met_runs

LARGEST_SIZE = 10**9
Status = Literal["ok", "unreachable", "beyond-limit"]
# A general risk may rise before it falls, mostly at small n.
_PROBES = (0, 1, 3, 7, 15, 40, 100, 300, 1000, 4000, 20_000, 200_000, 10_000_000)
_SETTLING_SIZE = 100
_FAR = 1.0  # a size gap: e times too few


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


def solve_goal(problem: Problem, progress: Progress = no_progress, near: int | None = None) -> Solution:
    """`near` is a guess, which can only save time."""
    mean_is_in_doubt = problem.risk.needs_index_above_one and is_above_ceiling(problem)
    if has_infinite_bayes_risk(problem) or problem.lacks_mean or mean_is_in_doubt:
        return Solution("unreachable", ())
    size_gap = problem.size_gap if problem.is_instant else _remembered(problem.size_gap, progress)
    largest = largest_size(problem)
    most = problem.effective_size(largest)
    runs = tuple(_effective_runs(problem, size_gap, most, near and problem.effective_size(near)))
    if most != LARGEST_SIZE:  # a run that lasts as long as there are units to observe has no end
        ends = [LARGEST_SIZE if last == most else problem.study_size(last + 1) - 1 for _, last in runs]
        runs = tuple((problem.study_size(first), end) for (first, _), end in zip(runs, ends, strict=True))
    if runs:
        return Solution("ok", merged(runs) if len(runs) > 1 else runs)
    is_hopeless = is_above_ceiling(problem) or problem.risk.analysis.has_floor or largest < LARGEST_SIZE
    return Solution("unreachable" if is_hopeless else "beyond-limit", ())


def _remembered(size_gap: SizeGap, progress: Progress) -> SizeGap:
    known: dict[int, float] = {}

    def at(size: int) -> float:
        if size not in known:
            progress(len(known) / (len(known) + 25))
            known[size] = size_gap(size)
        return known[size]

    return at


def largest_size(problem: Problem) -> int:
    """No plan asks for more units than exist."""
    return min(problem.risk.population.tail_size or LARGEST_SIZE, LARGEST_SIZE)


def joint_solution(solutions: Sequence[Solution]) -> Solution:
    """The sizes that meet every goal at once."""
    if len(solutions) == 1:
        return solutions[0]
    runs = reduce(common, (solution.runs for solution in solutions))
    unmet = {solution.status for solution in solutions} - {"ok"}
    if runs:
        return Solution("ok", runs)
    return Solution("beyond-limit" if unmet == {"beyond-limit"} else "unreachable", ())


def _effective_runs(problem: Problem, size_gap: SizeGap, most: int, near: int | None) -> list[Run]:
    least, analysis = problem.least_size, problem.risk.analysis
    if least > most:
        return []
    if analysis.IS_SAWTOOTH:
        return sawtooth_runs(size_gap, analysis, least, most)
    # A large-sample law's risk is smooth in n. If it starts far from its limit, it crosses that once.
    crosses_once = not analysis.is_exact and not is_above_ceiling(problem) and size_gap(least) > _FAR
    if not (problem.is_closed_form or crosses_once):
        return _general_runs(problem, size_gap, least, most)
    first = first_met(size_gap, least, most, near)
    return [(first, most)] if first else []


def _general_runs(problem: Problem, size_gap: SizeGap, least: int, most: int) -> list[Run]:
    probes = [*(least + step for step in _PROBES if least + step < most), most]
    if not is_above_ceiling(problem):
        for count, (before, size) in enumerate(pairwise(probes), 2):
            if size > _SETTLING_SIZE and size_gap(size) <= min(size_gap(before), 0):  # met and falling, for good
                return [*met_runs(size_gap, probes[:count]), (size, most)]
    return met_runs(size_gap, probes)


def has_infinite_bayes_risk(problem: Problem) -> bool:
    """Whether the criterion is a Bayes risk that is infinite at every n."""
    pole = problem.risk.loss.pole
    return problem.goal.criterion == "mean" and pole < 0 and problem.law.moment(pole) == math.inf


def is_above_ceiling(problem: Problem) -> bool:
    goal, ceiling = problem.goal, problem.ceiling
    wanted = 1 - goal.max_risk if goal.criterion == "mean" else goal.assurance
    return ceiling is not None and ceiling <= wanted * (1 + TIE)

"""The one pure function from a design to its plan."""

from dataclasses import dataclass
from functools import cached_property

from planner.base.progress import Progress, no_progress, stage
from planner.goals.goal import Goal
from planner.plan.doubt import if_exact
from planner.plan.precision import as_stated_at
from planner.plan.recruiting import Collection, collection_for, second_size, size_bought
from planner.plan.tested import Tested, tested
from planner.plan.today import Today, today
from planner.risk.problem import Problem
from planner.risk.simulated import SimulatedProblem
from planner.solver.solve import Solution, joint_solution, solve_goal
from planner.study.design import Adoption, Design
from planner.study.recruitment import recruitment_in_force


@dataclass(frozen=True)
class GoalPlan:
    design: Design
    place: int
    problem: Problem
    solution: Solution

    @property
    def goal(self) -> Goal:
        return self.problem.goal

    def fit_top_at(self, n: int | None) -> int | None:
        """How many of the largest of n values to fit; 0 for the values alone. None where the law is taken as exact."""
        problem = as_stated_at(self.problem, n) if n and self.may_bend else None
        return problem.fit_top(n) if n and isinstance(problem, SimulatedProblem) else None

    @property
    def may_bend(self) -> bool:
        """Whether it is planned over the shapes that the tail may have."""
        return isinstance(self.problem, SimulatedProblem) and self.design.population.may_bend

    @property
    def fit_top(self) -> int | None:
        return self.fit_top_at(self.solution.n)

    @cached_property
    def _exact(self) -> tuple[Problem | None, int | None]:
        problem = if_exact(self.design, self.problem) if self.may_bend else None
        if problem is None:  # an index is planned as if exact, which holds for the one from this threshold up
            return None, self.solution.n if self.design.population.may_bend else None
        n, pilot = solve_goal(problem).n, self.design.pilot
        # A rejected fit that takes more than the plan describes a heavier tail than the data's, and no price of doubt.
        is_heavier = pilot and pilot.rejected and self.solution.n and (n is None or n > self.solution.n)
        return (None, None) if is_heavier else (problem, n)

    @property
    def if_exact(self) -> Problem | None:
        """The same goal on an exactly Pareto tail, where the plan doubts that."""
        return self._exact[0]

    @property
    def n_if_exact(self) -> int | None:
        return self._exact[1]

    @cached_property
    def today(self) -> Today | None:
        return today(self.design, self.goal) if self.design.pilot else None

    @cached_property
    def tested(self) -> Tested | None:
        """For a test, its result on the pilot's data."""
        return tested(self.design, self.goal)


@dataclass(frozen=True)
class Plan:
    """What `make_plan` gives.

    Attributes
    ----------
    n, size
        The sample size that is needed; and the one that the study will have, which differs if something is given.
    goals
        Each goal's `solution` (`status`, `n`, `stable_n`, `runs`), its `fit_top` and `n_if_exact` if the tail may
        bend, and with a pilot what is known `today` (`estimate`, `low`, `high`, `own`).
    collection
        The `invitations`, `years` and `cost` of `size`, where more must be collected than n.

    Examples
    --------
    >>> make_plan(study).goals[0].solution.status
    'ok'
    """

    design: Design
    goals: tuple[GoalPlan, ...]
    solution: Solution  # the sizes that meet all goals at once

    @property
    def adoption(self) -> Adoption | None:
        """The size adopted from the simulation check, unless the design has moved on or needs more."""
        adopted = self.design.adopted
        if adopted is None or adopted.replaces != self.solution.n or adopted.n < adopted.replaces:
            return None
        return adopted if adopted.basis.startswith(self.design.simulation_basis()) else None

    @property
    def n(self) -> int | None:
        """The sample size that is needed, or None if no size meets every goal."""
        return self.adoption.n if self.adoption else self.solution.n

    @cached_property
    def size(self) -> int | None:
        """The sample size that the study will have: what is given buys, or else what is needed."""
        return size_bought(self.design, self.design.given) if self.design.given else self.n

    def suffices(self, n: int) -> bool:
        is_met = all(item.problem.is_met(n) for item in self.goals)
        return is_met and not (self.adoption and n < self.adoption.n)

    @property
    def second_size(self) -> int:
        """The size of the second group; 0 if there is none."""
        return second_size(self.design, self.size or 0)

    @property
    def binding(self) -> int:
        """The place of the goal that sets the sample size, or of the first that no size meets."""
        n = self.solution.n
        if n is None:
            return next((place for place, item in enumerate(self.goals) if item.solution.n is None), 0)
        return next(place for place, item in enumerate(self.goals) if any(run[0] == n for run in item.solution.runs))

    @cached_property
    def collection(self) -> Collection | None:
        how = recruitment_in_force(self.design)
        return collection_for(self.design, how, self.size) if how and self.size else None


def make_plan(design: Design, progress: Progress = no_progress) -> Plan:
    """Finds every size that meets the goals, and what the smallest takes to collect.

    Parameters
    ----------
    design
        A study, or one of its scenarios.
    progress
        Called with the share done, from 0 to 1.

    Examples
    --------
    >>> make_plan(study).n
    183
    """
    goals, share = [], 1 / len(design.goals)
    for place, goal in enumerate(design.goals):
        problem = design.problem(goal)
        solution = solve_goal(problem, stage(progress, place * share, (place + 1) * share))
        goals.append(GoalPlan(design, place, problem, solution))
    return Plan(design, tuple(goals), joint_solution([item.solution for item in goals]))

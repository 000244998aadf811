"""The whole check of a study, step by step, with each result sent on as it comes."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from planner.base.progress import Progress, no_progress, stage
from planner.check.conditions import Conditions, departures
from planner.check.intervals import FEWEST_COMPARED
from planner.check.outcome import fails, size_for_all
from planner.check.restore import restore
from planner.check.results import Check, Effect, GoalCheck
from planner.check.simulate import Simulated, SimulatedRisk
from planner.check.simulator import Memory, Simulator
from planner.check.source import TooLarge
from planner.check.trial import Trial
from planner.goals.goal import Goal
from planner.plan.plan import make_plan
from planner.solver.solve import LARGEST_SIZE, has_infinite_bayes_risk, largest_size
from planner.study.check_record import ERRORS
from planner.study.check_settings import CheckSettings, takes_departures
from planner.study.study import Study

_SEARCH_WEIGHT = 3  # about how many simulations a search takes, for the progress bar
_USUAL_SIZE = 100  # to simulate a goal that no size meets
_TRIES = 8  # of ever larger sizes that are to serve every goal


def check(study: Study, **settings: Any) -> Check:
    """Simulates the planned study from start to finish. The same study and settings always give the same result.

    Parameters
    ----------
    study : Study
        The study to check, with the departures that its `[check]` table switches on.
    **settings
        Keys of `[check]`, which override the study's: `n`, `seed`, `effort`, `nonresponse=True` and so on.

    Returns
    -------
    Check
        Its `outcome` sums it up, and `proposal` is a larger n that restores every goal, if one is needed and found.
        Each of its `goals` has a `verdict` on the formulas, and the simulated `mean` and `criterion` with their `se`.
        `study.changed(check=result.settings, checked=result.record)` keeps the finding with the study.

    Examples
    --------
    >>> check(study, effort="quick").goals[0].verdict
    'agrees'
    """
    return run_check(study.changed(check=(study.check or CheckSettings()).changed(**settings)) if settings else study)


def run_check(
    study: Study,
    progress: Progress = no_progress,
    send: Callable[[Check], object] = lambda _: None,
    memory: Memory | None = None,
) -> Check:
    plan, settings = make_plan(study, stage(progress, 0, 0.02)), study.check or CheckSettings()
    simulator = Simulator(plan, settings, {} if memory is None else memory)
    effects, goals = (Effect(), *(Effect(*departure) for departure in departures(study, settings).items())), []
    for item in plan.goals:
        problem, own = item.problem, item.solution
        n = settings.n or plan.size or own.n or (LARGEST_SIZE if own.status == "beyond-limit" else _USUAL_SIZE)
        is_allowance = simulator.trial(item.goal, Conditions(), n).is_allowance
        goals.append(GoalCheck(problem, n, problem.distribution(n).mean, problem.summary(n), is_allowance, effects))
    start = Check(plan, settings, tuple(goals), bool(simulator.strata.tail_shares))
    return _CheckRun(start, simulator, send).finish(stage(progress, 0.02, 1))


class _CheckRun:
    def __init__(self, check: Check, simulator: Simulator, send: Callable[[Check], object]) -> None:
        self._check, self._simulator, self._send = check, simulator, send

    def finish(self, progress: Progress) -> Check:
        places, rows = range(len(self._check.goals)), range(1, len(self._check.goals[0].effects))
        searched = [partial(self._restore, place, row) for place in places for row in rows]
        steps: list[tuple[int, Callable[[Progress], None]]] = [
            *((1, partial(self._as_stated, place)) for place in places),
            *((1, partial(self._effect, place, row)) for place in places for row in rows),
            (1, self._intervals),
            *((_SEARCH_WEIGHT, step) for step in searched),
            (1, self._propose),
        ]
        total, done = sum(weight for weight, _ in steps), 0
        for weight, step in steps:
            step(stage(progress, done / total, (done + weight) / total))
            done += weight
        return replace(self._check, is_finished=True)

    def _update(self, **found: Any) -> None:
        self._check = replace(self._check, **found)
        self._send(self._check)

    def _update_goal(self, goal_index: int, item: GoalCheck, row: int, **found: Any) -> None:
        goals, effects = list(self._check.goals), list(item.effects)
        effects[row] = replace(effects[row], **found)
        goals[goal_index] = replace(item, effects=tuple(effects))
        self._update(goals=tuple(goals))

    def _as_stated(self, goal_index: int, progress: Progress) -> None:
        item = self._check.goals[goal_index]

        def show(simulated: Simulated) -> None:
            found = replace(item, simulated=simulated)
            self._update_goal(goal_index, found, 0, mean=found.mean, criterion=found.criterion)

        trial = self._simulator.trial(item.goal, Conditions(), item.n)
        try:
            if trial.is_possible:
                show(self._simulator.as_stated(trial, progress, show))
        except TooLarge as refusal:
            self._update_goal(goal_index, item, 0, largest_n=math.floor(item.n * refusal.fits))

    def _effect(self, goal_index: int, row: int, progress: Progress) -> None:
        item = self._check.goals[goal_index]
        trial = self._simulator.trial(item.goal, item.effects[row].conditions, item.n)
        if not trial.is_possible or has_infinite_bayes_risk(item.problem):
            return
        try:
            mean, criterion = self._simulator.risks(trial, True, progress)
            distortion = None
            if isinstance(trial, Trial) and item.goal.fits_the_model and takes_departures(item.goal):
                distortion = self._simulator.distortion(trial, self._check.confidence, progress)
        except TooLarge as refusal:
            self._update_goal(goal_index, item, row, largest_n=math.floor(item.n * refusal.fits))
            return
        known_mean = mean if math.isfinite(item.planned_mean) else None
        self._update_goal(goal_index, item, row, mean=known_mean, criterion=criterion, distortion=distortion)

    def _intervals(self, progress: Progress) -> None:
        item = self._check.leading
        size = item.problem.effective_size(item.n)
        if size >= FEWEST_COMPARED and self._check.compares_intervals:
            found = self._simulator.intervals(size, item.goal.scale_known, self._check.confidence, progress)
            self._update(intervals=found)

    def _restore(self, goal_index: int, row: int, progress: Progress) -> None:
        """From the formulas' size, whatever size is checked, so that adopting the answer does not move it."""
        plan, item, tried = self._check.plan, self._check.goals[goal_index], 0
        start = plan.solution.n or plan.goals[goal_index].solution.n

        def measure(n: int, careful: bool) -> SimulatedRisk:
            nonlocal tried
            tried += 1
            part = stage(progress, 1 - 0.8 ** (tried - 1), 1 - 0.8**tried)
            return self._criterion(item.goal, item.effects[row].conditions, n, careful, part)

        if start is None:
            return
        try:
            restored, points = restore(measure, start, item.goal.max_risk, largest_size(item.problem))
            self._update_goal(goal_index, item, row, restored=restored, points=points)
        except TooLarge as refusal:
            self._update_goal(goal_index, item, row, largest_n=math.floor(start * refusal.fits))

    def _criterion(
        self, goal: Goal, conditions: Conditions, n: int, careful: bool, progress: Progress
    ) -> SimulatedRisk:
        return self._simulator.risks(self._simulator.trial(goal, conditions, n), careful, progress)[1]

    def _propose(self, progress: Progress) -> None:
        goals, formula_n = self._check.goals, self._check.plan.solution.n
        if formula_n is None:
            return
        if len(goals[0].effects) == 1 and self._formulas_promise_too_much():
            for place in range(len(goals)):
                self._restore(place, 0, stage(progress, place / len(goals), (place + 1) / len(goals)))
        if n := size_for_all([item.record for item in self._check.goals], formula_n):
            self._update(proposal=self._serving_all(n, stage(progress, 1, 1)))

    def _formulas_promise_too_much(self) -> bool:
        """At another size than the formulas', such as an adopted one, passing does not settle that."""
        differing = (item for item in self._check.goals if item.verdict == "differs")
        worse = (item for item in differing if item.criterion and item.criterion.value > item.planned_criterion)
        return any(fails(item.goal, item.record.stated) or item.n != self._check.plan.solution.n for item in worse)

    def _serving_all(self, n: int, progress: Progress) -> int | None:
        """A larger size may fail a sawtooth goal, or one that bias works against, so each is simulated again there."""
        goals, runs = self._check.goals, self._check.plan.solution.runs
        unsure = [item for item in goals if item.problem.risk.analysis.IS_SAWTOOTH or not _is_restored_at(item, n)]
        for _ in range(_TRIES):
            met = next((max(first, n) for first, last in runs if last >= n), None)
            if met is None or met > largest_size(goals[0].problem):
                return None
            risks = (self._criterion(item.goal, item.effects[-1].conditions, met, True, progress) for item in unsure)
            try:
                if all(risk.plus(-ERRORS) <= item.goal.max_risk for item, risk in zip(unsure, risks, strict=True)):
                    return met
            except TooLarge:
                return None
            n = math.ceil(1.04 * met)
        return None


def _is_restored_at(item: GoalCheck, n: int) -> bool:
    restored = item.effects[-1].restored
    return restored is not None and restored.n == n

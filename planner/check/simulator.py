"""Runs one plan's simulations at its effort and seed, and remembers them."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, TypeVar

from planner.analyses.hypotheses.change_test import ChangeTest
from planner.base.progress import Progress
from planner.check.bent import BentTrial, ChangeTrial
from planner.check.collecting import Strata
from planner.check.conditions import Conditions
from planner.check.distortion import Distortion, distortion
from planner.check.intervals import Comparison, compare_intervals
from planner.check.simulate import Budget, Simulated, SimulatedRisk, simulate
from planner.check.source import Source
from planner.check.trial import Trial
from planner.goals.goal import Goal
from planner.pilot.resampling.batches import random_stream
from planner.plan.plan import Plan
from planner.risk.simulated import SimulatedProblem
from planner.study.check_settings import CheckSettings
from planner.study.surveyed import wave_problems

T = TypeVar("T")
# Results by everything that settles them. A caller that keeps one pays only for what a change affects.
Memory = dict[Hashable, Any]

_EXACT = Budget(work=2e8, studies=5e6, extension=4)
_APPROXIMATE = Budget(work=2e8, studies=2e5)  # enough to tell a tenth of a point
_CAREFUL = Budget(work=1e8, studies=2e5)
_ROUGH = _CAREFUL.times(1 / 8)
_MOST_REMEMBERED = 1000


class Simulator:
    def __init__(self, plan: Plan, settings: CheckSettings, memory: Memory) -> None:
        self._design, self._settings, self._memory = plan.design, settings, memory
        self.strata = Strata.of(plan)

    def trial(self, goal: Goal, conditions: Conditions, n: int) -> Trial | BentTrial:
        design, seed = self._design, self._settings.seed
        if isinstance(problem := design.problem(goal), SimulatedProblem):
            return BentTrial(goal, problem.simulation, conditions, n, seed, problem)
        if isinstance(test := problem.risk.analysis, ChangeTest):
            new, last, effect = wave_problems(design, goal, design.priors.of("index"))
            n = test.size_used(n)
            before = BentTrial(last.goal, last.simulation, Conditions(), round(test.last_size(n) / effect), seed, last)
            return ChangeTrial(goal.changed(criterion="mean"), new.simulation, conditions, n, seed, new, before, test)
        return Trial.of(design, goal, conditions, n, self._settings, self.strata)

    def _remembered(self, key: Hashable, work: Callable[[], T]) -> T:
        key = key, self._settings.effort
        if key not in self._memory:
            if len(self._memory) >= _MOST_REMEMBERED:
                del self._memory[next(iter(self._memory))]
            self._memory[key] = work()
        result: T = self._memory[key]
        return result

    def as_stated(self, trial: Trial | BentTrial, progress: Progress, send: Callable[[Simulated], object]) -> Simulated:
        if isinstance(trial, BentTrial):
            return self._remembered(trial, partial(trial.simulate, _APPROXIMATE.times(self._settings.work), progress))
        is_exact = trial.risk.analysis.is_exact and not trial.is_allowance
        budget = (_EXACT if is_exact else _APPROXIMATE).times(self._settings.work)
        share = 0.25 if is_exact else 0.6
        return self._remembered((trial, budget), partial(simulate, trial, budget, progress, send, share))

    def risks(self, trial: Trial | BentTrial, careful: bool, progress: Progress) -> tuple[SimulatedRisk, SimulatedRisk]:
        """The mean, and what the criterion holds against the limit."""
        budget = (_CAREFUL if careful else _ROUGH).times(self._settings.work)

        def work() -> tuple[SimulatedRisk, SimulatedRisk]:
            if isinstance(trial, BentTrial):
                result = trial.simulate(budget, progress)
            else:
                result = simulate(trial, budget, progress, quantile_share=0.6)
            assert result.criterion is not None
            return result.mean, result.criterion

        return self._remembered((trial, trial.affordable(budget.work, budget.studies)), work)

    def distortion(self, trial: Trial, confidence: float, progress: Progress) -> Distortion:
        def work() -> Distortion:
            studies = trial.affordable(_ROUGH.work * self._settings.work, 20_000)
            return distortion(trial, studies, confidence, Source(random_stream(trial.seed, 0), partial(progress, 1.0)))

        return self._remembered((trial, "distortion", confidence), work)

    def intervals(self, n: int, scale_known: bool, confidence: float, progress: Progress) -> Comparison:
        inputs = n, scale_known, confidence, self._settings.seed
        return self._remembered(inputs, partial(compare_intervals, *inputs, self._settings.work, progress))

"""What a check has found so far. None stands for what has not been simulated yet, or cannot be."""

import math
from dataclasses import dataclass, field
from functools import cached_property, partial

from planner.check.conditions import Conditions
from planner.check.distortion import Distortion
from planner.check.intervals import Comparison
from planner.check.outcome import outcome_of
from planner.check.restore import Points
from planner.check.simulate import Simulated, SimulatedRisk
from planner.goals.goal import Goal
from planner.plan.plan import Plan
from planner.risk.problem import Problem
from planner.risk.simulated import SimulatedProblem
from planner.study.check_record import ERRORS, STATED, VERDICTS, CheckRecord, GoalRecord, Restored, Result
from planner.study.check_settings import CheckSettings
from planner.targets.change import Change

_CLEAR_ERRORS = 3.5  # a gap of more standard errors is no accident
_EXACT_SHARE = 0.005  # a smaller share of an exact risk is negligible
APPROXIMATE_CHANCE, APPROXIMATE_SHARE = 0.01, 0.05  # what an approximate chance, or any other such risk, may be off by


@dataclass(frozen=True)
class Effect:
    """What one set of conditions does to one goal."""

    name: str = STATED
    conditions: Conditions = field(default_factory=Conditions)
    mean: SimulatedRisk | None = None
    criterion: SimulatedRisk | None = None  # the mean or quantile that is held against the limit
    distortion: Distortion | None = None
    restored: Restored | None = None
    points: Points = ()  # the criterion at each size that the search tried
    largest_n: int | None = None  # that can be simulated, if a larger one was refused

    @cached_property
    def record(self) -> Result:
        risk, se = map(_kept, self.criterion) if self.criterion else (None, 0.0)
        bias, coverage = map(_kept, self.distortion) if self.distortion else (None, None)
        return Result(
            name=self.name,
            risk=risk,
            se=se or 0.0,
            index_bias=bias,
            coverage=coverage,
            largest_n=self.largest_n,
            restored=self.restored,
        )


def _kept(value: float) -> float:
    """Within what a study file holds, and without digits that are noise."""
    if math.isnan(value) or abs(value) >= 1e99:
        return math.inf
    return 0.0 if abs(value) < 1e-99 else float(f"{value:.6g}")


@dataclass(frozen=True)
class GoalCheck:
    problem: Problem
    n: int
    planned_mean: float
    planned_criterion: float
    is_allowance: bool  # the plan only allows for what is simulated, so doing better than planned is agreement
    effects: tuple[Effect, ...]  # the first is the population as stated, and the last all departures together
    simulated: Simulated | None = None  # as stated

    @property
    def goal(self) -> Goal:
        return self.problem.goal

    @property
    def mean(self) -> SimulatedRisk | None:
        """An average of draws whose expectation is infinite has no standard error."""
        if self.simulated is None:
            return None
        mean = self.simulated.mean
        return mean if math.isfinite(self.planned_mean) else SimulatedRisk(mean.value, math.inf)

    @property
    def criterion(self) -> SimulatedRisk | None:
        return self.simulated.criterion if self.simulated and self.goal.criterion == "quantile" else self.mean

    @cached_property
    def verdict(self) -> str:
        """Whether the formulas are right about the population as stated: one of `VERDICTS`."""
        if self.simulated is None:
            return "not-simulated"
        pairs = [(self.mean, self.planned_mean), (self.criterion, self.planned_criterion)]
        if not self.is_exact:  # only what is promised: an approximation may stray at the far ends of the prior
            pairs = pairs[1:]
        finite = [(found, planned) for found, planned in pairs if found and math.isfinite(planned)]
        if not finite or any(math.isinf(found.value) for found, _ in finite):
            return "inconclusive"
        if all(self._is_close(found, planned) for found, planned in finite):
            return "agrees"
        return "inconclusive" if self._missed_rare_cases(self.simulated) else "differs"

    @property
    def is_exact(self) -> bool:
        return self.problem.risk.analysis.is_exact and not self.is_allowance

    def _is_close(self, found: SimulatedRisk, planned: float) -> bool:
        gap = found.value - planned if self.is_allowance else abs(found.value - planned)
        if self.is_exact:
            return gap <= max(_CLEAR_ERRORS * found.se, _EXACT_SHARE * planned)
        allowed = APPROXIMATE_CHANCE if self.goal.is_chance else APPROXIMATE_SHARE * planned
        return gap <= max(_CLEAR_ERRORS * found.se, allowed + ERRORS * found.se)

    def _missed_rare_cases(self, found: Simulated) -> bool:
        """Whether the gap comes from rare losses, or from a sliver of the prior that no draw fell in."""
        if not self.is_exact:
            return False
        saw_no_loss = any(risk.value == 0 for risk in (found.mean, found.criterion) if risk)
        if saw_no_loss or (found.is_erratic and found.mean.value < self.planned_mean):
            return True
        risk = partial(self.problem.risk, n=self.n)
        at, quantile = found.quantile_values, found.criterion
        if at is not None and quantile is not None and not self._is_close(quantile, float(risk(at).mean())):
            return False
        return self._is_close(found.mean, found.draws.mean(risk(found.draws.values))[0])

    @cached_property
    def record(self) -> GoalRecord:
        return GoalRecord(
            n=self.n,
            planned=_kept(self.planned_criterion),
            verdict=self.verdict,
            studies=self.simulated.studies if self.simulated else 0,
            stated=self.effects[0].record,
            departures=tuple(effect.record for effect in self.effects[1:]),
        )


@dataclass(frozen=True)
class Check:
    plan: Plan
    settings: CheckSettings
    goals: tuple[GoalCheck, ...]
    is_stratified: bool = False
    intervals: Comparison | None = None
    proposal: int | None = None  # a larger size that serves every goal under every departure
    is_finished: bool = False

    @property
    def leading(self) -> GoalCheck:
        """The goal whose size, scale and confidence the intervals are compared at: the binding one, if it suits."""
        ordered = (self.goals[self.plan.binding], *self.goals)
        return next((item for item in ordered if item.problem.risk.analysis.FITS_THE_MODEL), ordered[0])

    @property
    def compares_intervals(self) -> bool:
        """Whether the study fits one index to plain Pareto values, which is what those intervals are for."""
        problem = self.leading.problem
        is_simulated = isinstance(problem, SimulatedProblem) or isinstance(problem.goal.as_target, Change)
        return problem.risk.population.is_plain_pareto and not is_simulated

    @property
    def hardest(self) -> int:
        """The place of the goal that fares worst: the one that needs most, or else the one with the gravest verdict."""

        def gravity(goal_index: int) -> tuple[float, int, bool]:
            item = self.goals[goal_index]
            restored = item.effects[-1].restored
            needed = (restored.n or math.inf) if restored else 0
            return needed, -VERDICTS.index(item.verdict), goal_index == self.plan.binding

        return max(range(len(self.goals)), key=gravity) if self.is_finished else self.plan.binding

    @property
    def confidence(self) -> float:
        goal = self.leading.goal
        return float(self.settings.confidence or (goal.confidence if "confidence" in goal.own_keys() else 0.95))

    @property
    def outcome(self) -> str:
        """What the finished check comes to: one of `OUTCOMES`."""
        return outcome_of(self.plan, [item.record for item in self.goals], self.proposal, self.confidence)

    @cached_property
    def record(self) -> CheckRecord:
        """What the study keeps, as `checked`."""
        return CheckRecord(
            basis=self.plan.design.simulation_basis(),
            outcome=self.outcome,
            formula_n=self.plan.solution.n,
            proposal=self.proposal,
            confidence=self.confidence,
            stratified=self.is_stratified,
            settings=self.settings,
            goals=tuple(item.record for item in self.goals),
        )

"""The check of a simulated plan: its populations with fresh luck, at its very n and k, and at finer ranks."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from planner.analyses.hypotheses.change_test import ChangeTest
from planner.analyses.simulated.ladder import Ladder
from planner.analyses.simulated.top_fit import Studies
from planner.base.arrays import Floats, floats
from planner.base.progress import Progress
from planner.check.conditions import Conditions
from planner.check.prior_draws import Draws
from planner.check.simulate import Budget, Simulated, SimulatedRisk
from planner.goals.goal import Goal
from planner.risk.simulated import SimulatedProblem, Simulation

_RANKS_PER_HALVING, _STUDIES_AT_A_TIME, _RANK_COST, _REPEATS = 16, 4096, 6, 50


@dataclass(frozen=True)
class BentTrial:
    """Everything that settles the result, so it can key a cache."""

    goal: Goal
    simulation: Simulation
    conditions: Conditions
    size: int
    seed: int
    problem: SimulatedProblem = field(compare=False)

    is_allowance = False

    @property
    def is_possible(self) -> bool:
        return self.size >= self.problem.least_size

    def affordable(self, work: float, most: float) -> int:
        """How many studies that much work buys."""
        ranks = Ladder(1, per_halving=_RANKS_PER_HALVING).ranks(self.size).size
        return max(math.floor(min(work / (_RANK_COST * ranks), most)), 4 * _STUDIES_AT_A_TIME)

    def _departed(self, studies: Studies) -> Studies:
        conditions, sample, capped = self.conditions, studies.sample, studies.capped
        if step := conditions.step:
            sample = replace(sample, excesses=np.log1p(np.rint((sample.values - 1) / step) * step))
        if conditions.cap < math.inf:
            capped = sample.passing(math.log(conditions.cap))[0] if conditions.censored else capped
            sample = replace(sample, excesses=np.minimum(sample.excesses, math.log(conditions.cap)))
        return replace(studies, sample=sample, capped=capped)

    def studies(self, batch: int) -> Studies:
        populations = self.simulation.layout[0]
        seed = 1 + batch + 1_000_000 * self.seed  # the plan's own luck has the seed 0
        ladder = Ladder(populations * (_STUDIES_AT_A_TIME // populations), seed, _RANKS_PER_HALVING)
        return self._departed(self.simulation.studies(self.size, populations, ladder, self.conditions.response))

    def losses(self, batch: int) -> Floats:
        """A row for each population."""
        problem, tops = self.problem, floats([self.problem.top_rank(self.size)])
        errors = self.simulation.errors_in(self.studies(batch), tops, self.simulation.layout[0])[0]
        return floats(errors > problem.limit if self.goal.is_chance else errors**2)

    def simulate(self, budget: Budget, progress: Progress) -> Simulated:
        batches, found = self.affordable(budget.work, budget.studies) // _STUDIES_AT_A_TIME, []
        for batch in range(batches):
            progress(batch / batches)
            found.append(self.losses(batch))
        losses, rng = np.hstack(found), np.random.default_rng(self.seed)
        (populations, each), risks = losses.shape, losses.mean(axis=1)
        errors = losses.std(axis=1, ddof=1) / math.sqrt(each)
        mean = criterion = SimulatedRisk(float(risks.mean()), max(math.hypot(*errors) / populations, 1 / losses.size))
        if self.goal.criterion == "quantile":
            again = np.quantile(risks + errors * rng.standard_normal((_REPEATS, populations)), self.goal.assurance, 1)
            criterion = SimulatedRisk(
                float(np.quantile(risks, self.goal.assurance)), max(float(again.std()), 1 / losses.size)
            )
        index = self.simulation.belief.populations(populations).index
        draws = Draws((index.argsort().argsort() + 0.5) / populations, index, np.full(populations, 1 / populations))
        return Simulated(draws, risks, each, mean, False, criterion, is_final=True)


@dataclass(frozen=True)
class ChangeTrial(BentTrial):
    """Both waves are simulated, and their difference is put to the planned test.

    The trial itself is the new wave, which alone departs from the plan.
    """

    last: BentTrial
    test: ChangeTest = field(compare=False)

    def losses(self, batch: int) -> Floats:
        new, last = _errors(self, 2 * batch), _errors(self.last, 2 * batch + 1)
        # A panel's waves err together: the last wave's errors are put in an order that has that correlation.
        shared, rng = self.test.correlation(self.size), np.random.default_rng([self.seed, batch])
        scores = np.sort(rng.standard_normal(new.size))[new.argsort().argsort()]
        order = (shared * scores + math.sqrt(1 - shared**2) * rng.standard_normal(new.size)).argsort().argsort()
        kept = self.test.keeps(self.test.target.change + new - np.sort(last)[order], self.size)
        return floats(kept.reshape(-1, self.simulation.layout[0]).T)


def _errors(wave: BentTrial, batch: int) -> Floats:
    studies = wave.studies(batch)
    row = min(
        int(np.searchsorted(studies.sample.ranks, wave.problem.top_rank(wave.size) + 1)), studies.sample.ranks.size - 1
    )
    estimates = wave.simulation.analysis.analyse(studies, np.array([row]))[0]
    return floats(np.exp(np.minimum(estimates, 300)) - np.exp(np.minimum(studies.log_truth, 200)))

"""The check of a test of a change: both waves are simulated, and their difference is put to the planned test."""

import math
from dataclasses import dataclass, field

import numpy as np

from planner.analyses.hypotheses.change_test import ChangeTest
from planner.base.arrays import Floats, floats
from planner.check.bent import BentTrial


@dataclass(frozen=True)
class ChangeTrial(BentTrial):
    """It is the new wave, which alone departs from the plan."""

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

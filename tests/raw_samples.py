"""Plain Pareto samples, drawn and reduced with no shortcut: the yardstick for every exact risk formula."""

import math

import numpy as np

from planner.analyses.samples import Populations, Samples
from planner.models.pareto import Pareto
from planner.models.recording import Observed
from planner.models.rivals.conditional_test import ConditionalTest
from tests import rival_samples

STUDIES = 40_000


def pareto(rng, index, shape, scale=1.0):
    return scale * (1 - rng.random(shape)) ** (-1 / index)


class RawSamples(Samples):
    def __init__(self, values, scale, scale_known):
        self.logs = np.log(np.sort(values, axis=1))
        self.size = values.shape[1]
        self.degrees_of_freedom = self.size - (not scale_known)
        self.log_scale = np.log(scale) if scale_known else self.logs[:, 0]
        self.log_sum = (self.logs - self.log_scale[:, None]).sum(axis=1)

    def log_neighbours(self, rank):
        return self.logs[:, rank - 1], self.logs[:, min(rank, self.size - 1)]

    def mean(self):
        return np.exp(self.logs).mean(axis=1)


class RawPopulations(Populations):
    @classmethod
    def of(cls, index, scale=1.0, ratio=1.0):
        return cls(Pareto(np.full(STUDIES, index)), np.full(STUDIES, scale), np.full(STUDIES, ratio))

    def draw(self, n, scale_known, second_group=False):
        index = self.law.index / self.ratio if second_group else self.law.index
        rng = np.random.default_rng([n, second_group])
        return RawSamples(pareto(rng, index[:, None], (index.size, n), self.scale[:, None]), self.scale, scale_known)

    def rival_statistics(self, rival, n):
        rng, index = np.random.default_rng(n), self.law.index[:, None]
        if rival.KEY == "lognormal":
            values = rival_samples.lognormal(rng, (index.size, n), rival.top, 1 / index)
        else:
            values = rival_samples.cut_off(rng, (index.size, n), rival.cutoff, index)
        return ConditionalTest.against(rival).statistics(Observed(np.log(values)))


def agrees(losses, risk, slack=0.0):
    """`slack` is what an approximate risk may be off by."""
    is_rare = risk < 1e-3 or risk > 0.999
    return abs(losses.mean() - risk) <= 4.5 * losses.std() / math.sqrt(losses.size) + 5 / losses.size * is_rare + slack

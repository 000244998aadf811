"""The index's interval under any model with one parameter: the estimate ± its standard error from the information."""

import math
from dataclasses import dataclass

import numpy as np

from planner.analyses.analysis import Asymptotic, IntervalMethod
from planner.analyses.exact_index import ExactIndexInterval
from planner.analyses.line_sampling import LineSampler
from planner.analyses.numerics import around, normal_width
from planner.analyses.samples import Populations
from planner.base.arrays import Floats, Reals, floats
from planner.targets.index import Index


@dataclass(frozen=True)
class WaldInterval(Asymptotic[Index], IntervalMethod[Index]):
    """It stands for the method "exact" too: the Gamma interval with this standard error is as long, to order 1/n."""

    TARGET = Index
    METHODS = ExactIndexInterval.METHODS
    length_degree = None

    def suits(self, loss: str) -> bool:
        return len(self.population.tail_model.parameters) == 1

    def _length(self, estimate: Reals, n: int) -> Floats:
        return normal_width(self.confidence) * estimate * self._sampling_law.relative_error(estimate) / math.sqrt(n)

    def _log_lengths(self, index: Floats, unit: Reals, n: int) -> LineSampler:
        law, m = self._sampling_law, self.degrees_of_freedom(n)
        return LineSampler(lambda scores: np.log(self._length(1 / law.xi(index, m, scores[0]), n) / unit), 1)

    def expected_length(self, values: Reals, n: int) -> Floats:
        lines = self._log_lengths(floats(values), values, n)
        return values * lines.mean_of(np.exp(lines.values))

    def chance_longer(self, length: float, values: Floats, n: int) -> Floats:
        return 1 - self._log_lengths(values, length, n).cdf(floats(0.0))

    def breakpoints(self, length: float, n: int) -> Floats:
        indices = np.geomspace(1e-4, 1e4, 801)
        log_lengths = np.maximum.accumulate(np.log(self._length(indices, n)))
        return around(math.exp(np.interp(math.log(length), log_lengths, np.log(indices))), n)

    def lengths(self, populations: Populations, n: int) -> Floats:
        return self._length(populations.draw(n, self.scale_known).fitted.index, n)

"""The z test of the difference between two waves' estimates, of which the earlier is final (Kish 1965, 12.4)."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import special

from planner.analyses.analysis import Test
from planner.analyses.top_fit import FEWEST_FITTED, TopFit
from planner.base.arrays import Floats
from planner.targets.change import Change
from planner.targets.target import Target


class Waves(NamedTuple):
    """Each wave's standard error at any size."""

    new: Callable[[int], float]
    last: Callable[[int], float]
    last_size: int | None  # in tail observations; None if it is as large as the new one


@dataclass(frozen=True)
class ChangeTest(Test[Change]):
    TARGET = Change
    METHODS = {"type-ii": ("ml",)}
    FITS_THE_MODEL = False

    waves: Waves | None = None  # the study supplies them, as they are simulated

    @classmethod
    def takes(cls, target: type[Target]) -> bool:
        return TopFit.takes(target)

    def suits(self, loss: str) -> bool:
        return self.population.model == "pareto" and self.population.values != "magnitudes"

    @property
    def is_exact(self) -> bool:
        return False

    @property
    def is_pivotal(self) -> bool:
        return True

    @property
    def least_size(self) -> int:
        return FEWEST_FITTED

    @property
    def has_floor(self) -> bool:
        return True

    def standard_error(self, n: int) -> float:
        """Of the difference. Where fresh units would only dilute a panel, it is the panel's alone."""
        assert self.waves is not None
        new, last, last_size = self.waves
        earlier = last_size or round(n * self.inflation)

        def at(size: int) -> float:
            collected, errors = size * self.inflation, (new(size), last(earlier))
            shared = min(self.target.overlap * earlier, collected) / math.sqrt(earlier * collected)
            if math.isinf(max(errors)):
                return math.inf
            return math.sqrt(errors[0] ** 2 + errors[1] ** 2 - 2 * self.target.correlation * shared * math.prod(errors))

        panel = round(self.target.overlap * earlier / self.inflation)
        return min(at(n), at(panel)) if last_size and FEWEST_FITTED <= panel < n else at(n)

    @property
    def _critical(self) -> float:
        return -float(special.ndtri(self.target.alpha / (2 if self.target.alternative == "two-sided" else 1)))

    def chance_of_keeping_null(self, values: Floats, n: int) -> Floats:
        score = abs(self.target.change) / self.standard_error(n)
        other_side = special.ndtr(-self._critical - score) if self.target.alternative == "two-sided" else 0.0
        return np.full(np.shape(values), special.ndtr(self._critical - score) - other_side)

    def detectable(self, n: int, power: float) -> float:
        """The smallest change, with the sign of the stated one."""
        return math.copysign(
            (self._critical + float(special.ndtri(power))) * self.standard_error(n), self.target.change
        )

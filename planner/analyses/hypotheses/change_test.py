"""The z test of the difference between two waves' estimates, of which the earlier is final (Kish 1965, 12.4)."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import special

from planner.analyses.analysis import Test
from planner.analyses.simulated.top_fit import FEWEST_FITTED, TopFit
from planner.base.arrays import Floats, Reals, floats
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
    is_exact = False
    is_pivotal = True
    least_size = FEWEST_FITTED
    has_floor = True

    waves: Waves | None = None  # the study supplies them, as they are simulated

    @classmethod
    def takes(cls, target: type[Target]) -> bool:
        return TopFit.takes(target)

    def suits(self, loss: str) -> bool:
        return self.population.family.IS_STRICT and self.population.values != "magnitudes"

    def last_size(self, n: int) -> int:
        """The last wave's size, in tail observations."""
        assert self.waves is not None
        return self.waves.last_size or round(n * self.inflation)

    def correlation(self, n: int) -> float:
        """The correlation between the two waves' estimates."""
        new, last = n * self.inflation, self.last_size(n)
        return self.target.correlation * min(self.target.overlap * last, new) / math.sqrt(last * new)

    def _error_at(self, n: int) -> float:
        assert self.waves is not None
        new, last = self.waves.new(n), self.waves.last(self.last_size(n))
        return math.sqrt(new**2 + last**2 - 2 * self.correlation(n) * new * last) if new + last < 1e100 else math.inf

    def size_used(self, n: int) -> int:
        """Where fresh units would only dilute a panel, the change is measured on the panel alone."""
        panel = round(self.target.overlap * self.last_size(n) / self.inflation)
        is_final = self.waves is not None and self.waves.last_size is not None
        return min(n, panel, key=self._error_at) if is_final and FEWEST_FITTED <= panel < n else n

    def standard_error(self, n: int) -> float:
        """The standard error of the difference."""
        return self._error_at(self.size_used(n))

    @property
    def _critical(self) -> float:
        return -float(special.ndtri(self.target.alpha / (2 if self.target.alternative == "two-sided" else 1)))

    def keeps(self, differences: Floats, n: int) -> np.ndarray:
        """Whether each difference between the waves' estimates leaves the null hypothesis standing."""
        sides = {"two-sided": np.abs(differences), "greater": differences, "less": -differences}
        return ~(sides[self.target.alternative] > self._critical * self.standard_error(n))

    def power(self, changes: Reals, n: int) -> Floats:
        """The power for changes of those sizes, on the side that is tested."""
        scores = changes / self.standard_error(n)
        other_side = special.ndtr(-self._critical - scores) if self.target.alternative == "two-sided" else 0.0
        return floats(special.ndtr(scores - self._critical) + other_side)

    def chance_of_keeping_null(self, values: Floats, n: int) -> Floats:
        return np.full(np.shape(values), 1 - self.power(abs(self.target.change), n))

    def detectable(self, n: int, power: float) -> float:
        """The smallest change, with the sign of the stated one."""
        return math.copysign((self._critical + special.ndtri(power)) * self.standard_error(n), self.target.change)

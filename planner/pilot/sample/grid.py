"""The values that rounded data can take, and the interval that each of them stands for."""

from dataclasses import dataclass

import numpy as np

from planner.base.arrays import Floats, Reals, floats


@dataclass(frozen=True)
class Grid:
    """Amounts are multiples of `step`. Magnitudes m are held as amounts 10^m, and lie whole steps from `origin`."""

    step: float
    magnitudes: bool = False
    origin: float = 0.0
    floor: float = 0.0  # no smaller amount could be recorded, which cuts the lowest interval short

    def _steps(self, values: Reals) -> Floats:
        return floats(((np.log10(values) if self.magnitudes else floats(values)) - self.origin) / self.step)

    def _values(self, steps: Floats) -> Floats:
        positions = self.origin + steps * self.step
        return floats(10.0**positions if self.magnitudes else positions)

    def nearest(self, values: Floats) -> Floats:
        """An amount that would be rounded to nothing stays as it is. Halves go up, so all steps are as wide."""
        rounded = self._values(np.floor(self._steps(values) + 0.5 + 1e-4))
        return np.where(rounded > 0, rounded, values)

    def at_or_above(self, values: Reals) -> Floats:
        steps = np.ceil(self._steps(values) - 1e-6)
        return self._values(steps if self.magnitudes else np.maximum(steps, 1.0))

    def following(self, values: Floats) -> Floats:
        return self._values(self._steps(values) + 1)

    def interval(self, values: Reals) -> tuple[Floats, Floats]:
        """The ends of the interval of amounts that are recorded as these values."""
        steps = self._steps(values)
        low, high = self._values(steps - 0.5), self._values(steps + 0.5)
        return np.where(low > 0, np.maximum(low, self.floor), values), np.where(low > 0, high, values)

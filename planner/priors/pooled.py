"""The law of a weighted pool of experts' priors: the linear opinion pool (Stone 1961)."""

import math
from dataclasses import dataclass

import numpy as np

from planner.base.arrays import Floats, Reals, find_root, floats
from planner.base.formatting import percent
from planner.priors.law import Law


@dataclass(frozen=True)
class MixtureLaw(Law):
    weighted: tuple[tuple[float, Law], ...]

    @property
    def parts(self) -> tuple[tuple[float, Law], ...]:
        return self.weighted

    def pdf(self, x: Reals) -> Floats:
        return floats(sum(weight * part.pdf(x) for weight, part in self.parts))

    def cdf(self, x: Reals) -> Floats:
        return floats(sum(weight * part.cdf(x) for weight, part in self.parts))

    def quantile(self, probability: float) -> float:
        """It lies among those of the parts. On a flat stretch, the left end."""
        of_parts = [part.quantile(probability) for _, part in self.parts]
        low, high = min(of_parts), max(of_parts)
        level = probability * (1 - 1e-14)
        if low == high or self.cdf(low) >= level:
            return low
        log_low, log_high = math.log(max(low, 1e-300)), math.log(min(high, 1e300))
        at_high = max(float(self.cdf(min(high, 1e300))) - level, 1e-300)

        def surplus(log_value: float) -> float:
            return float(self.cdf(math.exp(log_value))) - level if log_value < log_high else at_high

        return math.exp(find_root(surplus, log_low, log_high))

    def moment(self, power: int) -> float:
        return sum(weight * part.moment(power) for weight, part in self.parts)

    def peak(self, power: int) -> float:
        atoms = [(weight, part.mean) for weight, part in self.parts if part.is_fixed]
        if atoms:
            return max(atoms)[1]
        peaks = [part.peak(power) for _, part in self.parts]
        # A part may have several peaks, so the pool's need not lie between their highest ones.
        ends = [*peaks, self.quantile(0.01), self.quantile(0.99)]
        grid = np.clip(
            np.union1d(peaks, np.linspace([min(peaks), min(ends)], [max(peaks), max(ends)], 400)), 1e-100, 1e100
        )
        for _ in range(4):
            best = int(np.argmax(np.log(np.maximum(self.pdf(grid), 1e-300)) + (1 - power) * np.log(grid)))
            found = float(grid[best])
            grid = np.union1d([found], np.linspace(grid[max(best - 1, 0)], grid[min(best + 1, grid.size - 1)], 100))
        return found if found > 1e-100 else 0.0

    def describe(self) -> str:
        return " + ".join(f"{percent(weight)} {part.describe()}" for weight, part in self.parts)

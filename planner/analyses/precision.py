"""How near the truth an estimate must be."""

from dataclasses import dataclass

import numpy as np

from planner.base.arrays import Floats, Reals, floats


@dataclass(frozen=True)
class Precision:
    """± a share of the truth, or ± an amount. A column of widths asks about several at once."""

    width: Reals
    is_absolute: bool = False
    is_factor: bool = False  # within a factor of 1 + width, either way

    def log_bounds(self, log_truth: Reals) -> tuple[Floats, Floats]:
        """The least and the greatest acceptable ln(estimate / truth)."""
        if self.is_factor:
            return -np.log1p(floats(self.width)), np.log1p(floats(self.width))
        share = self.width * np.exp(-np.clip(log_truth, -300, 300)) if self.is_absolute else floats(self.width)
        too_wide = share >= 1  # no positive estimate is too low
        return np.where(too_wide, -700.0, np.log1p(-np.where(too_wide, 0.0, share))), np.log1p(share)

    def truth_for(self, bound: float, is_upper: bool) -> float:
        """The truth whose upper or lower bound this is."""
        if self.is_factor:
            return bound / (1 + float(self.width)) if is_upper else bound * (1 + float(self.width))
        width = float(self.width) if is_upper else -float(self.width)
        return bound - width if self.is_absolute else bound / max(1 + width, 1e-100)

    def errors(self, log_estimates: Floats, log_truth: Floats) -> Floats:
        """The least width that each estimate meets."""
        log_ratios = np.minimum(log_estimates - log_truth, 100.0)
        errors = np.abs(np.expm1(np.minimum(np.abs(log_ratios), 100.0) if self.is_factor else log_ratios))
        return floats(errors * np.exp(np.minimum(log_truth, 100.0)) if self.is_absolute else errors)

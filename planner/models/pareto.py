"""Pareto's law: P(X > x) = (scale/x)^index, so that the excess is exponential."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from planner.base.arrays import Floats, Reals, floats
from planner.models.law import log_integral
from planner.models.model import TailModel
from planner.models.recording import EXACT, Observed, Recording


@dataclass(frozen=True)
class Pareto(TailModel):
    KEY, LABEL, IS_STRICT = "pareto", "Pareto", True

    def cum_hazard(self, log_excess: Reals) -> Floats:
        return np.asarray(log_excess * self.index)

    def log_excess_at(self, hazard: Reals) -> Floats:
        return np.asarray(hazard / self.index)

    def log_mean_beyond(self, hazard: Reals) -> Floats:
        log_mean = -np.log1p(-1 / np.maximum(self.index, 1 + 1e-15))
        return floats(hazard / self.index + np.where(floats(self.index) > 1, log_mean, np.inf))

    def log_layer_mean(self, start: Reals, end: Reals) -> Floats:
        return floats((1 - self.index) * start + log_integral(1 - self.index, end - start))

    def gini(self) -> Floats:
        """1 at an index of at most 1, where the mean is infinite."""
        return floats(1 / (2 * np.maximum(self.index, 1.0) - 1))

    def sample(self, rng: np.random.Generator, size: int) -> Floats:
        """Excesses, by inversion."""
        return self.log_excess_at(rng.standard_exponential(size))

    def log_density(self, log_excess: Floats) -> Floats:
        return floats(np.log(self.index) - self.index * log_excess)

    def fit(self, data: Observed) -> Self:
        exact = _exact_total(data)
        return super().fit(data) if exact is None else self.at(exact / np.maximum(data.total(data.low), 1e-300))

    def observed_information(self, data: Observed) -> Floats | None:
        exact = _exact_total(data)
        return None if exact is None else floats(exact / self.index**2)[..., None]

    def information(self, recording: Recording = EXACT) -> Floats:
        if recording.step or recording.log_step:
            return super().information(recording)
        uncapped_share = -np.expm1(-self.index * recording.cap)
        return floats(uncapped_share / np.square(self.index))[..., None, None]


def _exact_total(data: Observed) -> Floats | None:
    """The weight of the uncensored values. None if some are intervals, for which there are no formulas."""
    if data.high is None:
        return data.total(np.ones_like(data.low))
    is_exact = data.high == data.low
    return data.total(floats(is_exact)) if (is_exact | np.isinf(data.high)).all() else None

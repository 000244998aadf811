"""A quantile, or value at risk."""

from dataclasses import dataclass

import numpy as np

from planner.base.arrays import Floats, floats
from planner.base.errors import InputError
from planner.models.population import Population
from planner.targets.level import MEANINGS, TailLevel
from planner.targets.target import Tail


@dataclass(frozen=True)
class Quantile(TailLevel):
    KEY = "quantile"
    IS_LOG_LINEAR = True
    FIELDS = ("wealth", "claims", "science")
    LOSSES = ("miss", "log-squared", "type-ii")
    VARIANTS = tuple({"meaning": meaning} for meaning in MEANINGS)

    def reaches_body(self, population: Population) -> bool:
        return self.meaning == "population" and 1 - self.probability > (population.tail_share or 1.0) * (1 - 1e-9)

    def check(self, population: Population) -> None:
        tail = Tail.of(population, population.tail_model)
        if not self.reaches_body(population):
            super().check(population)
        elif tail.body is None:
            cause = "is missing, and a quantile below the tail needs it. State it, or ask for a higher quantile."
            raise InputError(cause, ("population", "mean_below"))
        elif tail.body.value_at(tail.place_in_body(1 - self.probability)) < 1e-9:
            raise InputError("falls among the zeros and debts. Ask for a higher quantile.", ("probability",))

    def log_value(self, tail: Tail) -> Floats:
        hazard = self.hazard(tail)
        if not (self.meaning == "population" and tail.body and np.any(hazard < 0)):
            return floats(np.log(tail.scale) + tail.law.log_excess_at(hazard))
        in_body = np.log(np.maximum(tail.body.value_at(tail.place_in_body(1 - self.probability)), 1e-300))
        return floats(
            np.log(tail.scale) + np.where(hazard < 0, in_body, tail.law.log_excess_at(np.maximum(hazard, 0.0)))
        )

    def xi_at(self, log_value: Floats, tail: Tail) -> Floats:
        return floats((log_value - np.log(tail.scale)) / self.hazard(tail))

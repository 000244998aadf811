"""The share of the total that the largest few hold, within the tail or in the whole population."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from scipy import special

from planner.base.arrays import Floats, Reals, floats
from planner.base.errors import InputError
from planner.base.inputs import Choice, Share
from planner.models.population import Population
from planner.targets.target import Invertible, Tail

MEANINGS = {"tail": "A top share of the tail", "population": "A top share of the whole population"}


@dataclass(frozen=True)
class TopShare(Invertible):
    """It is 1 where the mean is infinite."""

    KEY = "top-share"
    FIELDS = ("wealth",)
    LOSSES = ("miss", "squared", "type-ii")
    VARIANTS = tuple({"meaning": meaning} for meaning in MEANINGS)
    UNIT = "share"
    FIRST_LIMITS = {"squared": 0.0025}

    meaning: Annotated[str, Choice("Share of", "Whose total the share is taken of.", MEANINGS)] = "tail"
    top: Annotated[float, Share("Top group", "The largest part, whose share of the total you want.")] = 0.01

    def facts(self) -> tuple[str, ...]:
        return ("tail_share", "mean_below") if self.meaning == "population" else ()

    @property
    def needs_mean(self) -> bool:
        return True

    @property
    def is_census_figure(self) -> bool:
        return True

    def check(self, population: Population) -> None:
        tail = Tail.of(population, population.tail_model)
        if population.tail_size and self.part_of_tail(tail) * population.tail_size < 1 - 1e-9:
            raise InputError("holds less than one unit of the population. Widen it.", ("top",))

    def reaches_body(self, population: Population) -> bool:
        return self.meaning == "population" and self.top > (population.tail_share or 1.0) * (1 - 1e-9)

    def require_within(self, tail: Tail) -> None:
        if self.part_of_tail(tail) > 1 - 1e-9:
            raise InputError("must be smaller than the tail share, so that the top group lies in the tail.", ("top",))

    def part_of_tail(self, tail: Tail) -> Reals:
        return self.top / tail.tail_share if self.meaning == "population" else self.top

    def hazard(self, tail: Tail) -> Floats:
        return floats(-np.log(self.part_of_tail(tail)))

    def _body(self, tail: Tail) -> Reals:
        """What the rest of the population holds for each member of the tail, in units of the scale."""
        return (1 / tail.tail_share - 1) * tail.mean_below if self.meaning == "population" else 0.0

    def log_value(self, tail: Tail) -> Floats:
        hazard, log_mean = -np.log(self.part_of_tail(tail)), tail.law.log_mean_beyond(0.0)
        has_mean = np.isfinite(log_mean)
        log_mean = np.where(has_mean, log_mean, 0.0)
        log_total = log_mean + np.log1p(np.maximum(self._body(tail) * np.exp(-log_mean), -0.999))
        log_top = tail.law.log_mean_beyond(np.maximum(hazard, 0.0)) - np.maximum(hazard, 0.0)
        if tail.body and np.any(hazard < 0):
            of_body = (1 / tail.tail_share - 1) * tail.body.total_above(tail.place_in_body(self.top))
            log_top = log_top + np.log1p(np.maximum(of_body * np.exp(-log_mean), -0.999))
        return np.where(has_mean, np.minimum(log_top - log_total, 0.0), 0.0)

    def xi_at(self, log_value: Floats, tail: Tail) -> Floats:
        hazard, body = -np.log(self.part_of_tail(tail)), float(self._body(tail))
        if body < 1e-9:
            return floats(1 + log_value / hazard)
        # With w = (hazard/body)·(1 + body·(1 − ξ)) the equation is w + ln w = constant: Wright's omega.
        ratio = hazard / body
        return floats(1 - (special.wrightomega(ratio + np.log(ratio) - log_value) - ratio) / hazard)

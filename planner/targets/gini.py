"""The Gini index, of the tail or of the whole population."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from scipy import special

from planner.base.arrays import Floats, floats
from planner.base.inputs import Choice
from planner.models.population import Population
from planner.targets.target import Invertible, Tail

MEANINGS = {"tail": "The Gini index of the tail", "population": "The Gini index of the whole population"}


@dataclass(frozen=True)
class Gini(Invertible):
    KEY = PRIOR_TERMS = "gini"
    FIELDS = ("wealth",)
    LOSSES = ("miss", "squared", "type-ii")
    VARIANTS = tuple({"meaning": meaning} for meaning in MEANINGS)
    UNIT = "fraction"
    FIRST_LIMITS = {"squared": 0.0025}

    meaning: Annotated[str, Choice("Gini index of", "Whose inequality is measured.", MEANINGS)] = "tail"

    def facts(self) -> tuple[str, ...]:
        return ("tail_share", "mean_below") if self.meaning == "population" else ()

    def reaches_body(self, population: Population) -> bool:
        return self.meaning == "population"

    @property
    def needs_mean(self) -> bool:
        return True

    @property
    def is_census_figure(self) -> bool:
        return True

    def log_value(self, tail: Tail) -> Floats:
        gini = tail.law.gini()
        if self.meaning == "population" and tail.body:
            # It is 1 − E[the smaller of two values]/E[one value]. Both sums are over the tail's mean.
            share, rest, per_mean = tail.tail_share, 1 - tail.tail_share, np.exp(-tail.law.log_mean_beyond(0.0))
            with_body = (2 * share * tail.mean_below + rest * tail.body.mean_of_smaller()) * rest * per_mean
            gini = 1 - (share**2 * (1 - gini) + with_body) / np.maximum(
                share + rest * tail.mean_below * per_mean, 1e-12
            )
        return floats(np.log(np.maximum(gini, 1e-300)))

    def xi_at(self, log_value: Floats, tail: Tail) -> Floats:
        return floats(2 * special.expit(log_value))  # 2g/(1 + g)

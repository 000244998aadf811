"""The ways in which real data may depart from the population that a study states."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy import special

from planner.base.arrays import Floats, Reals, floats
from planner.models.generalized import Generalized
from planner.models.model import TailModel
from planner.models.rivals.laws import Lognormal
from planner.study.check_record import TOGETHER
from planner.study.check_settings import CheckSettings, switches_on
from planner.study.design import Design

_TOP = 0.01  # the share of the tail above the unit whose response is stated


@dataclass(frozen=True)
class LognormalTail(TailModel):
    """It has no index of its own, so 1/E[excess] stands for one. It continues below the scale, at negative hazards."""

    rival: Lognormal = field(kw_only=True)

    @property
    def _sigma(self) -> Reals:
        return 1 / (self.index * self.rival.mean_score)

    def _normal_score(self, hazard: Reals) -> Floats:
        return floats(-special.ndtri_exp(np.minimum(math.log(self.rival.top) - hazard, -1e-300)))

    def cum_hazard(self, excess: Reals) -> Floats:
        return floats(math.log(self.rival.top) - special.log_ndtr(-self.rival.start - excess / self._sigma))

    def log_excess_at(self, hazard: Reals) -> Floats:
        return floats(self._sigma * (self._normal_score(hazard) - self.rival.start))

    def log_mean_beyond(self, hazard: Reals) -> Floats:
        sigma = self._sigma
        log_part = sigma * (sigma / 2 - self.rival.start) + special.log_ndtr(sigma - self._normal_score(hazard))
        return floats(log_part + hazard - math.log(self.rival.top))


@dataclass(frozen=True)
class Conditions:
    """The defaults are the population as stated. The step and the cap are in units of the scale."""

    lomax_shift: float = 0.0
    lognormal_top: float = 0.0
    step: float = 0.0
    cap: float = math.inf
    censored: bool = False
    top_response: float = 1.0
    tail_share: float | None = None  # of the values searched, if each study chooses its scale

    @property
    def response(self) -> float:
        """The tail's, over that at the scale. It falls as a power of the share above, so hazards shrink by as much."""
        return 1 / (1 + math.log(self.top_response) / math.log(_TOP))

    def true_law(self, model: TailModel, index: Floats) -> TailModel:
        if self.lognormal_top:
            return LognormalTail(index, rival=Lognormal(self.lognormal_top))
        return Generalized(index, index / (1 + self.lomax_shift)) if self.lomax_shift else model.at(index)


def departures(design: Design, settings: CheckSettings) -> dict[str, Conditions]:
    """Each one alone and then, if there are several, all together. So the last is always the whole of them."""
    shape = "lomax_shift" if settings.tail == "lomax" else "lognormal_top"
    changes: dict[str, dict[str, Any]] = {
        "scale_choice": {"tail_share": settings.tail_share},
        "near_pareto": {shape: getattr(settings, shape)},
        "rounding": {"step": settings.rounding_step},
        "capping": {"cap": settings.cap, "censored": settings.censored},
        "nonresponse": {"top_response": settings.top_response},
    }
    found = {switch: changes[switch] for switch in switches_on(design, settings)}
    if len(found) > 1:
        found[TOGETHER] = {key: value for change in found.values() for key, value in change.items()}
    return {name: Conditions(**change) for name, change in found.items()}

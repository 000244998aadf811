"""The ways in which real data may depart from the population that a study states."""

import math
from dataclasses import dataclass
from typing import Any

from planner.base.arrays import Floats
from planner.check.lognormal import LognormalTail
from planner.models.generalized import Generalized
from planner.models.model import TailModel
from planner.models.rivals import Lognormal
from planner.study.check_record import TOGETHER
from planner.study.check_settings import CheckSettings, switches_on
from planner.study.design import Design

_TOP = 0.01  # the share of the tail above the unit whose response is stated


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

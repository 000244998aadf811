"""The expected yearly cost of an excess-of-loss layer: the rate of claims times what one puts into the layer."""

import math
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from planner.base.arrays import Floats, floats
from planner.base.errors import InputError
from planner.base.formatting import stated
from planner.base.inputs import Number
from planner.models.population import Population
from planner.targets.target import Quantity, Tail


@dataclass(frozen=True, eq=False)
class _Cover(Number):
    def check(self, value: object) -> Any:
        return None if value is None or value == math.inf else super().check(value)


@dataclass(frozen=True)
class Layer(Quantity):
    KEY = "layer"
    IS_A_PRICE = True
    FIELDS = ("claims",)
    UNIT = "amount"
    OPTIONAL_KEYS = ("cover",)
    FIRST_TOLERANCE = 0.25

    cover: Annotated[
        float | None, _Cover("Cover", "The most that the layer pays for one claim. Left empty, it is unlimited.")
    ] = None
    attachment: Annotated[float, Number("In excess of", "The part of each claim above this falls to the layer.")] = 50.0

    def facts(self) -> tuple[str, ...]:
        return ("scale", "events_per_year")

    @property
    def needs_mean(self) -> bool:
        return self.cover is None

    @property
    def span(self) -> tuple[float, float]:
        return self.attachment, self.attachment + (self.cover or math.inf)

    def check(self, population: Population) -> None:
        scale = population.scale or 0.0
        if self.attachment < scale * (1 - 1e-12):
            mend = "Raise it, or lower the start of the tail."
            raise InputError(f"must be at least {stated(scale)}, where the tail starts. {mend}", ("attachment",))
        if population.tail_model.IS_BOUNDED and self.attachment >= (population.upper or math.inf):
            raise InputError("must be below the upper bound, or no claim reaches the layer.", ("attachment",))
        if self.cover is not None and self.cover < 1e-9 * self.attachment:
            raise InputError("must be at least a billionth of the attachment.", ("cover",))

    def log_value(self, tail: Tail) -> Floats:
        start = np.maximum(np.log(self.attachment / tail.scale), 0.0)
        end = start + (math.inf if self.cover is None else math.log1p(self.cover / self.attachment))
        return floats(np.log(tail.events_per_year * tail.scale) + tail.law.log_layer_mean(start, end))

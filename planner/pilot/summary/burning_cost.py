"""What the tail's claims put into each of a stack of round layers. It gives any layer's burning cost without rows."""

import math
from itertools import pairwise
from typing import Annotated, Self

import numpy as np
from pydantic import model_validator

from planner.base.arrays import Floats, floats
from planner.base.errors import InputError
from planner.base.inputs import Number
from planner.base.rounding import to_digits
from planner.base.schema import Items, Model
from planner.pilot.sample.observed_tail import ObservedTail

_ROUND = (1, 1.25, 1.5, 2, 2.5, 3, 4, 5, 6, 7.5)
_MOST_DECADES = 12
_FEWEST_IN_LAYER = 2.5  # one or two claims could be worked out from their layer's mean, so they keep two digits


class Experience(Model):
    amounts: Items[Annotated[float, Number("Amount", "Where a layer starts or ends, from the scale up.")]]
    means: Items[Annotated[float, Number("Mean", "What one tail claim put into the layer, on average.", closed="[")]]

    @model_validator(mode="after")
    def _stacked(self) -> Self:
        if len(self.amounts) != len(self.means) + 1 or any(low >= high for low, high in pairwise(self.amounts)):
            raise InputError("must rise, and be one more than the means. Fit the data again.", ("amounts",))
        return self

    def _paid_below(self, amounts: Floats) -> Floats:
        return floats(np.interp(amounts, self.amounts, np.cumsum((0.0, *self.means))))

    def layer_mean(self, attachment: float, cover: float = math.inf) -> float:
        """What one tail claim puts into the layer, on average. Between round amounts it is interpolated."""
        return np.diff(self._paid_below(floats([attachment, attachment + cover]))).item()

    def pooled(self, other: "Experience", share: float) -> "Experience":
        """The experience of both sets of claims, where `other` has that share of them."""
        amounts = np.union1d(self.amounts, other.amounts)
        return _rounded(amounts, np.diff((1 - share) * self._paid_below(amounts) + share * other._paid_below(amounts)))


def experience_of(tail: ObservedTail) -> Experience:
    """Capped claims count as they were recorded."""
    rows = tail.pooled
    values = tail.scale * np.exp(rows.middles)
    first = math.floor(math.log10(tail.scale))
    rungs = [float(f"{factor}e{first + power}") for power in range(_MOST_DECADES) for factor in _ROUND]
    amounts = floats([tail.scale, *(rung for rung in rungs if rung > tail.scale)])
    amounts = amounts[: np.searchsorted(amounts, values.max()) + 1]
    layers = np.searchsorted(amounts, values)
    lone = np.bincount(layers, rows.weights if tail.is_simple else None)[layers] < _FEWEST_IN_LAYER
    values[lone] = [max(to_digits(value, 2), tail.scale) for value in values[lone]]
    paid_below = floats([rows.weights @ np.minimum(values, amount) for amount in amounts]) / tail.n
    return _rounded(amounts, np.diff(paid_below))


def _rounded(amounts: Floats, means: Floats) -> Experience:
    return Experience.parse({"amounts": amounts.tolist(), "means": [to_digits(max(mean, 0)) for mean in means]})

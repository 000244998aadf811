"""The index in the user's own terms: the exponent, a Gini index or a top share."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from planner.base.arrays import Floats, Reals, floats
from planner.base.formatting import number, percent, stated_percent
from planner.base.inputs import Number

TERMS = {
    "index": "The index",
    "exponent": "The exponent (index + 1)",
    "gini": "A Gini index",
    "top-share": "A top share",
}


def gini(index: Reals) -> Floats:
    """1 at an index of at most 1, where the mean is infinite."""
    return floats(1 / (2 * np.maximum(index, 1.0) - 1))


def top_share(index: Reals, top: float) -> Floats:
    """The share of the total that the largest `top` of the tail hold; 1 at an index of at most 1."""
    return floats(np.exp(math.log(top) * (1 - 1 / np.maximum(index, 1.0))))


@dataclass(frozen=True)
class Terms:
    range: Number  # labelled with the quantity's name
    from_index: Callable[[float], float]
    to_index: Callable[[float], float]
    falls: bool = False  # as the index rises; these are also the terms that are not linear in it

    def show(self, value: float, digits: int = 3) -> str:
        return percent(value, digits) if self.range.percent else number(value, digits)

    def level(self, probability: float) -> float:
        """The index's quantile level that matches this level of the quantity, and the reverse."""
        return 1 - probability if self.falls else probability


def terms_named(name: str, top: float) -> Terms:
    if name == "exponent":
        return Terms(Number("the exponent", "", low=1), lambda index: index + 1, lambda value: value - 1)
    if name == "gini":
        limits = Number("the Gini index", "", high=1)
        return Terms(limits, lambda index: float(gini(index)), lambda value: (1 + 1 / value) / 2, falls=True)
    if name == "top-share":
        return Terms(
            Number(f"the share held by the top {stated_percent(top)}", "", low=top, high=1, percent=True),
            lambda index: float(top_share(index, top)),
            lambda value: math.log(top) / math.log(top / value),
            falls=True,
        )
    return _PLAIN


_PLAIN = Terms(Number("the value", ""), float, float)

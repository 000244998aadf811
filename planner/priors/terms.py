"""The index in the user's own terms: the exponent, ξ, a Gini index or a top share."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache

from planner.base.arrays import Floats, floats
from planner.base.formatting import number, percent, stated_percent
from planner.base.inputs import Number
from planner.models.law import TailLaw
from planner.models.pareto import Pareto
from planner.targets.gini import Gini
from planner.targets.target import Invertible, Tail
from planner.targets.top_share import TopShare

TERMS = {
    "index": "The index",
    "exponent": "The exponent (index + 1)",
    "xi": "The shape ξ (1/index)",
    "gini": "A Gini index",
    "top-share": "A top share",
}


@dataclass(frozen=True)
class Terms:
    range: Number  # labelled with the quantity's name
    from_index: Callable[[float], float]
    to_index: Callable[[float], float]
    falls: bool = False  # as the index rises; these are also the terms that are not linear in it
    needs_mean: bool = False  # they cannot tell apart indices of at most 1
    log_value: Callable[[TailLaw], Floats] | None = None  # under any law, if the index alone does not settle it

    def show(self, value: float, digits: int = 3) -> str:
        return percent(value, digits) if self.range.percent else number(value, digits)

    def level(self, probability: float) -> float:
        """The index's quantile level that matches this level of the quantity, and the reverse."""
        return 1 - probability if self.falls else probability


@lru_cache(maxsize=64)
def terms_named(name: str, top: float, tail_share: float | None = None, mean_below: float = 0.0) -> Terms:
    """With a tail share, a top share is of the whole population. Both it and a Gini index are strict Pareto's."""
    if name == "exponent":
        return Terms(Number("the exponent", "", low=1), lambda index: index + 1, lambda value: value - 1)
    if name == "xi":
        return Terms(Number("ξ", ""), lambda index: 1 / max(index, 1e-99), lambda value: 1 / value, falls=True)
    if name == "gini":
        return _of_target(Gini(), Tail(Pareto()), "the Gini index")
    if name != "top-share":
        return _PLAIN
    target = TopShare("tail" if tail_share is None else "population", top)
    tail = Tail(Pareto(), tail_share=tail_share or 1.0, mean_below=mean_below)
    if tail_share is not None:
        target.require_within(tail)
    return _of_target(target, tail, f"the share held by the top {stated_percent(top)}")


def _of_target(target: Invertible, tail: Tail, label: str) -> Terms:
    def log_value(law: TailLaw) -> Floats:
        return target.log_value(replace(tail, law=law))

    def from_index(index: float) -> float:
        return math.exp(log_value(Pareto(max(index, 1e-99))))

    def to_index(value: float) -> float:
        return 1 / max(float(target.xi_at(floats(math.log(value)), tail)), 1e-99)

    limits = Number(label, "", low=round(from_index(1e99), 12), high=1, percent=target.UNIT == "share")
    return Terms(limits, from_index, to_index, falls=True, needs_mean=True, log_value=log_value)


_PLAIN = Terms(Number("the value", ""), float, float)

"""Estimating the share of the total that the largest few hold, within the tail or in the whole population."""

import math
from typing import Annotated

import numpy as np
from scipy import special

from planner.base.arrays import Floats, floats
from planner.base.errors import InputError
from planner.base.formatting import stated_percent
from planner.base.inputs import Choice, Share
from planner.goals.goal import Formula, Question, TargetName
from planner.goals.inequality import TOPIC, InequalityGoal
from planner.goals.tail_level import TailShare
from planner.goals.world import World
from planner.priors.law import Law
from planner.priors.terms import top_share

_MEANINGS = {"tail": "A top share of the tail", "population": "A top share of the whole population"}


class TopShareGoal(InequalityGoal):
    QUESTIONS = tuple(Question(TOPIC, label, {"meaning": meaning}) for meaning, label in _MEANINGS.items())

    target: TargetName = "top-share"
    meaning: Annotated[str, Choice("Share of", "Whose total the share is taken of.", _MEANINGS)] = "tail"
    top: Annotated[float, Share("Top group", "The largest part, whose share of the total you want.")] = 0.01
    tail_share: TailShare = 0.05
    mean_below: Annotated[
        float,
        Share(
            "Mean below the scale",
            "The mean of the values below the scale, as a share of the scale: 20% for 200,000 below 1,000,000.",
            "[]",
        ),
    ] = 0.2

    def own_keys(self) -> tuple[str, ...]:
        population = ("tail_share", "mean_below") if self.meaning == "population" else ()
        return ("meaning", "top", *population, *super().own_keys())

    def complete(self) -> None:
        if self._top_of_tail > 1 - 1e-9:
            raise InputError("must be smaller than the tail share, so that the top group lies in the tail.", ("top",))

    @property
    def _top_of_tail(self) -> float:
        return self.top / self.tail_share if self.meaning == "population" else self.top

    @property
    def _body(self) -> float:
        """What the rest of the population holds for each member of the tail, in units of the scale."""
        return (1 / self.tail_share - 1) * self.mean_below if self.meaning == "population" else 0.0

    def inequality(self, index: Floats) -> Floats:
        return top_share(index, self._top_of_tail) / (1 + self._body * (1 - 1 / np.maximum(index, 1.0)))

    def inverse_index_at(self, inequality: Floats) -> Floats:
        depth, body = -math.log(self._top_of_tail), self._body
        if body < 1e-9:
            return floats(1 + np.log(inequality) / depth)
        # With w = (depth/body)·(1 + body·(1 − 1/θ)) the equation is w + ln w = constant: Wright's omega.
        ratio = depth / body
        return floats(1 - (special.wrightomega(ratio + math.log(ratio) - np.log(inequality)) - ratio) / depth)

    def truth_in(self, world: World) -> Floats:
        return world.top_share(self._top_of_tail) / (1 + self._body * world.scale_over_mean())

    def subject(self) -> str:
        whole = "the whole population" if self.meaning == "population" else "the tail"
        return f"the share held by the top {stated_percent(self.top)} of {whole}"

    def remarks(self, law: Law) -> tuple[str, ...]:
        if self.meaning == "tail":
            return super().remarks(law)
        known = (
            f"The tail share ({stated_percent(self.tail_share)}) and the mean below the scale "
            f"({stated_percent(self.mean_below)} of the scale) are taken as known."
        )
        return (known, *super().remarks(law))

    def definition(self) -> Formula:
        if self.meaning == "tail":
            return Formula(r"q^{1 - 1/\theta}", "q is the top group; ")
        return Formula(
            r"\frac{s (q/s)^{1 - 1/\theta}}{s + (1 - s) \mu (1 - 1/\theta)}",
            "q is the top group, s the tail share, and μ the mean below the scale over the scale; ",
        )

"""That an amount or a share has changed since the last wave of a survey."""

from dataclasses import dataclass, field
from typing import Annotated

from planner.base.errors import InputError
from planner.base.inputs import Choice, Count, Number, Share
from planner.models.population import Population
from planner.targets.gini import Gini
from planner.targets.hypotheses import Hypothesis
from planner.targets.target import Quantity

_SIDES = {"two-sided": "It has changed", "greater": "It has risen", "less": "It has fallen"}


@dataclass(frozen=True)
class Change(Hypothesis):
    """It is no question of its own: a goal on a quantity becomes one by the loss "type-ii", and gains these keys."""

    KEY = "change"
    OPTIONAL_KEYS = ("overlap", "correlation", "second_n")

    change: Annotated[
        float, Number("Change", "The change to detect, in the target's own units. A fall is negative.", low=-1e100)
    ] = 0.05
    alternative: Annotated[str, Choice("To show that", "The alternative hypothesis.", _SIDES)] = "two-sided"
    overlap: Annotated[
        float, Share("Interviewed again", "The share of the last wave that is in the new one.", "[]")
    ] = 0.0
    correlation: Annotated[
        float,
        Number("Correlation between waves", "Of one unit's pull on the estimate, then and now.", 0, 0.99, "[]"),
    ] = 0.5
    second_n: Annotated[
        int | None,
        Count(
            "Last wave's tail", "How many it had above the threshold. If empty, the pilot's, or as the new wave.", 10
        ),
    ] = None
    of: Quantity = field(default_factory=Gini)

    def keys(self) -> tuple[str, ...]:
        panel = ("correlation",) if self.overlap else ()
        return (*self.of.keys(), "change", "alternative", "alpha", "overlap", *panel, "second_n")

    def facts(self) -> tuple[str, ...]:
        return self.of.facts()

    def check(self, population: Population) -> None:
        self.of.check(population)
        if self.change == 0 or (self.of.UNIT != "amount" and abs(self.change) >= 1):
            raise InputError("must be a change that can happen. In a study file, 0.03 is 3 points.", ("change",))
        if self.alternative == ("less" if self.change > 0 else "greater"):
            raise InputError("is on the other side than the change. Turn one of them round.", ("alternative",))

"""Hypotheses about the index of one group, or of two."""

from dataclasses import dataclass
from typing import Annotated

from planner.base.errors import InputError
from planner.base.inputs import Choice, Count, Number, Text
from planner.base.rounding import rounded_up
from planner.models.population import Population
from planner.targets.target import Target

_SIDES = {"less": "Below that value", "greater": "Above that value", "two-sided": "Different from it"}
_GROUP_SIDES = {
    "less": "Below the second's",
    "greater": "Above the second's",
    "two-sided": "Different",
    "equivalent": "Equivalent to the second's",
}


@dataclass(frozen=True)
class Hypothesis(Target):
    LOSSES = ("type-ii",)
    # A search stops where the tail only looks straight, and a test takes the bend that is left for an effect.
    SCALE_MAY_BE_CHOSEN = False

    alpha: Annotated[
        float,
        Number("Significance level α", "The chance of rejecting a true null hypothesis.", 1e-12, 1, percent=True),
    ] = 0.05

    def boundaries(self) -> tuple[float, ...]:
        """The parameter's values at which the power is α at every size."""
        return ()

    def alternative_ranges(self) -> tuple[tuple[float, float], ...]:
        """The open ranges of the parameter in which the power grows with the size."""
        return ((0.0, float("inf")),)


@dataclass(frozen=True)
class PointHypothesis(Hypothesis):
    """That the parameter equals one value."""

    alternative: str = "two-sided"

    def rejection_chances(self) -> tuple[float, float]:
        """Under the null hypothesis: of rejecting it for too low an estimate, and for too high a one."""
        return {"less": (self.alpha, 0), "greater": (0, self.alpha)}.get(self.alternative, (self.alpha / 2,) * 2)

    def alternative_ranges(self) -> tuple[tuple[float, float], ...]:
        (null,) = self.boundaries()
        below, above = (0.0, null), (null, float("inf"))
        return {"less": (below,), "greater": (above,)}.get(self.alternative, (below, above))


@dataclass(frozen=True)
class IndexTest(PointHypothesis):
    KEY = "index-test"
    FIELDS = ("wealth", "claims", "science")

    alternative: Annotated[str, Choice("To show it is", "The alternative hypothesis.", _SIDES)] = "two-sided"
    null: Annotated[
        float,
        Number(
            "Test against θ₀",
            "The index under the null hypothesis. Up to 2 the variance is infinite, and up to 1 the mean.",
        ),
    ] = 2.0

    def keys(self) -> tuple[str, ...]:
        return ("null", "alternative", "alpha")

    def boundaries(self) -> tuple[float, ...]:
        return (self.null,)


@dataclass(frozen=True)
class TwoGroupTest(PointHypothesis):
    """The parameter is the first group's index over the second's, and n is the first group's size."""

    KEY = "two-group-test"
    FIELDS = ("wealth", "claims", "science")
    PARAMETER = "ratio"
    HAS_TWO_GROUPS = True
    OPTIONAL_KEYS = ("allocation", "second_n", "first_name", "second_name")

    alternative: Annotated[
        str,
        Choice("First group's index is", "The alternative hypothesis. A lower index is a heavier tail.", _GROUP_SIDES),
    ] = "two-sided"
    within: Annotated[
        float,
        Number("Within a factor of", "Equivalent indices have a ratio between 1 over this, and this.", 1 + 1e-6, 1e4),
    ] = 1.2
    allocation: Annotated[
        float, Number("Group sizes n₂/n₁", "The second group's size over the first's.", 1e-3, 1e3, "[]")
    ] = 1.0
    second_n: Annotated[
        int | None,
        Count("Second group already has", "Its tail observations as they were collected, if it is finished.", 2),
    ] = None
    first_name: Annotated[str, Text("First group's name", "Says which group is which in the answer.", 40)] = ""
    second_name: Annotated[str, Text("Second group's name", "Says which group is which in the answer.", 40)] = ""

    @property
    def is_equivalence(self) -> bool:
        return self.alternative == "equivalent"

    @property
    def equivalence_factor(self) -> float | None:
        return self.within if self.is_equivalence else None

    def keys(self) -> tuple[str, ...]:
        within = ("within",) if self.is_equivalence else ()
        allocation = () if self.second_n else ("allocation",)
        return ("alternative", *within, "alpha", *allocation, "second_n", "first_name", "second_name")

    def check(self, population: Population) -> None:
        if self.is_equivalence and self.alpha >= 0.5:
            raise InputError("must be below 50% for a test of equivalence.", ("alpha",))

    def boundaries(self) -> tuple[float, ...]:
        return (1 / self.within, self.within) if self.is_equivalence else (1.0,)

    def alternative_ranges(self) -> tuple[tuple[float, float], ...]:
        return ((1 / self.within, self.within),) if self.is_equivalence else super().alternative_ranges()

    def second_size(self, n: int) -> int:
        return 0 if self.second_n else rounded_up(self.allocation * n)

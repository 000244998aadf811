"""Each field's own words. A field changes words and offers, never a number."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from planner.base.formatting import capitalised, number, stated

if TYPE_CHECKING:  # `fit` has a vocabulary too, and need not load the plan's layers
    from planner.study.design import Design


def heading_word(word: str) -> str:
    """A symbol keeps its case at the start of a label."""
    return word if word.startswith(("x_min", "b-value", "ξ")) else capitalised(word)


@dataclass(frozen=True)
class Vocabulary:
    key: str = "general"
    scale: str = "scale"
    index: str = "Pareto index"
    index_shift: int = 0  # what the field quotes is the index plus this
    item: str = "tail observation"  # one value at or above the scale
    member: str = "observation"  # one unit of the population, in the tail or not
    respondent: str = "respondent"
    unit: str = ""  # of amounts
    tail: str = "the tail"
    labels: Mapping[str, str] = field(default_factory=dict, compare=False)  # of inputs, by key, where they differ

    @property
    def is_technical(self) -> bool:
        """Whether its users expect the words loss, risk and limit in their statistical sense."""
        return self.key == "general"

    @property
    def the_index(self) -> str:
        return self.index if self.index == "alpha" else f"the {self.index}"

    @property
    def the_scale(self) -> str:
        return self.scale if self.scale == "x_min" else f"the {self.scale}"

    @property
    def scale_heading(self) -> str:
        return heading_word(self.scale)

    @property
    def index_heading(self) -> str:
        return heading_word(self.parameter("index"))

    @property
    def indices(self) -> str:
        return self.index.replace("index", "indice") + "s"

    def show_index(self, index: float, digits: int = 3) -> str:
        return number(index + self.index_shift, digits)

    def show_amount(self, amount: float, digits: int | None = 3) -> str:
        """Without `digits`, as it was typed."""
        return f"{stated(amount) if digits is None else number(amount, digits)} {self.unit}".strip()

    def parameter(self, name: str) -> str:
        """What a prior is about, without an article."""
        index = "index" if self.is_technical else self.index
        return {"index": index, "scale": self.scale, "ratio": "ratio", "analysis": "benchmark"}[name]

    def unshifted(self, name: str) -> str:
        """What a prior's law is of. That is the index, even where the field quotes the exponent."""
        return f"{self.parameter(name)} less 1" if name == "index" and self.index_shift else self.parameter(name)


GENERAL = Vocabulary()
_BY_FIELD = {
    "general": GENERAL,
    "wealth": Vocabulary(
        "wealth",
        "threshold",
        item="tail household",
        member="household",
        respondent="interview",
        labels={
            "scale": "Threshold",
            "tail_share": "Share above the threshold",
            "mean_below": "Mean below the threshold",
            "tail_size": "Households above it",
        },
    ),
    "claims": Vocabulary(
        "claims",
        "threshold",
        "alpha",
        item="large claim",
        member="claim",
        labels={
            "scale": "Threshold",
            "events_per_year": "Large claims a year",
            "cap": "Policy limit",
            "held": "Claims in hand",
            "local_index": "Alpha at the threshold",
        },
    ),
    "science": Vocabulary("science", "x_min", "exponent", 1, labels={"scale": "x_min"}),
}
_OF_MAGNITUDES = {"scale": "Completeness magnitude", "step": "Bin width", "events_per_year": "Events a year"}


def vocabulary(design: "Design") -> Vocabulary:
    words = _BY_FIELD[design.field]
    if design.population.values == "magnitudes":
        scale = "completeness magnitude"
        return replace(
            words, scale=scale, index="b-value", index_shift=0, item="event", member="event", labels=_OF_MAGNITUDES
        )
    words = replace(words, unit=design.population.unit) if design.population.unit else words
    if design.field in ("wealth", "claims") and design.population.scale is not None:
        return replace(words, tail=f"{words.member}s above {words.show_amount(design.population.scale, 4)}")
    return words

"""Each field's own words. A field changes words and offers, never a number."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, TypeVar

from planner.base.arrays import Floats
from planner.base.formatting import capitalised, number, stated
from planner.present.fields import TRAITS, FieldTraits

if TYPE_CHECKING:  # `fit` has a vocabulary too, and need not load the plan's layers
    from planner.study.design import Design

R = TypeVar("R", float, Floats)


def heading_word(word: str) -> str:
    """A symbol keeps its case at the start of a label."""
    return word if word.startswith(("x_min", "b-value", "ξ")) else capitalised(word)


@dataclass(frozen=True)
class Vocabulary(FieldTraits):
    """A field's record, with what one study adds to its words."""

    unit: str = ""  # of amounts
    tail: str = "the tail"
    value: str = "value"  # what is recorded of each member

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

    def quoted(self, value: R, parameter: str = "index") -> R:
        """A parameter's value, or an array of them, as the field quotes it."""
        return value + int(self.quotes_exponent and parameter == "index")

    def unquoted(self, value: float) -> float:
        return value - self.quoted(0)

    def show_index(self, index: float, digits: int = 3) -> str:
        return number(self.quoted(index), digits)

    def show_amount(self, amount: float, digits: int | None = 3) -> str:
        """An amount with its unit; without `digits`, as it was typed."""
        return f"{stated(amount) if digits is None else number(amount, digits)} {self.unit}".strip()

    def parameter(self, name: str) -> str:
        """What a prior is about, without an article."""
        index = "index" if self.is_technical else self.index
        return {"index": index, "scale": self.scale, "ratio": "ratio", "analysis": "benchmark"}[name]

    def unshifted(self, name: str) -> str:
        """What a prior's law is of. That is the index, even where the field quotes the exponent."""
        return f"{self.parameter(name)} less 1" if name == "index" and self.quotes_exponent else self.parameter(name)


_BY_FIELD = {key: Vocabulary(**vars(traits)) for key, traits in TRAITS.items()}
GENERAL = _BY_FIELD["general"]
OWN_RATES = {"tail_share": "Tail share in the sample", "events_per_year": "Yearly rate in the pool"}
_OF_MAGNITUDES = {"scale": "Completeness magnitude", "step": "Bin width", "events_per_year": "Events a year"}
_OF_COUNTS: dict[str, dict[str, Any]] = {
    "": {"value": "count"},
    "degrees": {"value": "degree", "item": "tail node", "member": "node"},
    "words": {"value": "word count", "item": "tail word", "member": "distinct word"},
}


def of_magnitudes(words: Vocabulary) -> Vocabulary:
    terms = tuple("index" if key == "exponent" and words.quotes_exponent else key for key in words.terms)
    words = replace(words, scale="completeness magnitude", index="b-value", quotes_exponent=False, terms=terms, unit="")
    return replace(words, value="magnitude", item="event", member="event", labels={**words.labels, **_OF_MAGNITUDES})


def vocabulary(design: "Design") -> Vocabulary:
    words = _BY_FIELD[design.field]
    if design.population.values == "magnitudes":
        return of_magnitudes(words)
    if design.population.values == "counts":
        words = replace(words, **_OF_COUNTS[design.population.counted])
    words = replace(words, unit=design.population.unit) if design.population.unit else words
    if words.has_money and design.population.scale is not None:
        return replace(words, tail=f"{words.member}s above {words.show_amount(design.population.scale, 4)}")
    return words

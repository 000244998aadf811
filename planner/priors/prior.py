"""What every prior family declares."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Annotated, Any, ClassVar, Self

from pydantic import model_validator

from planner.base.errors import InputError
from planner.base.formatting import listing, stated, stated_percent
from planner.base.inputs import Choice, Name, Number, Share, Text
from planner.base.schema import Model
from planner.models.population import MeanBelow, Population, TailShare
from planner.priors.law import Law
from planner.priors.terms import TERMS, Terms, terms_named
from planner.priors.truncated import cut_off

_FACTS = ("tail_share", "mean_below")
SHARES_OF = {"tail": "The tail", "population": "The whole population"}
FamilyName = Annotated[str, Name("Family", "The shape of your belief. Choose a fixed value if you have no doubt.")]


@dataclass(frozen=True)
class WayOfEntry:
    """One way of entering a prior: the keys that it takes."""

    label: str
    keys: tuple[str, ...]
    terms: tuple[str, ...] = tuple(TERMS)  # the terms in which it makes sense


class Prior(Model):
    """A prior as the user gave it. Exactly the keys of one of the family's WAYS are set."""

    LABEL: ClassVar[str]
    WAYS: ClassVar[Mapping[str, WayOfEntry]]
    IN_TERMS: ClassVar[tuple[str, ...]] = ()  # the keys whose values are in the chosen terms

    family: FamilyName
    terms: Annotated[str, Choice("About", "State your belief in the quantity that you know best.", TERMS)] = "index"
    top: Annotated[float, Share("Top group", "The largest part, whose share you have in mind.")] = 0.2
    meaning: Annotated[str, Choice("Share of", "Whose total the top share is taken of.", SHARES_OF)] = "tail"
    # The population's, for a share of the whole. The study fills them in, and they are not saved twice.
    tail_share: TailShare = None
    mean_below: MeanBelow = None
    above: Annotated[
        float | None, Number("Cut off below", "Values up to this are ruled out. Above 1, an index gives a finite mean.")
    ] = None
    name: Annotated[str, Text("Expert", "Whose opinion this is, for the legend and the report.", 60)] = ""
    weight: Annotated[float, Number("Weight", "How much this opinion counts. Weights are scaled to sum to 1.")] = 1.0

    @abstractmethod
    def build_law(self) -> Law:
        """Raises InputError if no law of the family fits what was given."""

    @classmethod
    @abstractmethod
    def keys_for(cls, law: Law, way: str, terms: Terms) -> dict[str, Any]:
        """The keys of `way` that give `law`, or the family's nearest to it."""

    @abstractmethod
    def belief(self) -> str:
        """What the user said, as a phrase: "mean 1.9 and variance 0.6"."""

    @cached_property
    def law(self) -> Law:
        law = self.build_law()
        if self.above is None:
            return law
        if law.cdf(self.above) > 1 - 1e-6:
            raise InputError("leaves next to none of the prior. Lower it, or revise the prior.", ("above",))
        return cut_off(law, self.above)

    @property
    def way(self) -> str:
        return _way_given(type(self), frozenset(self.model_fields_set))

    @property
    def quantity(self) -> Terms:
        return self.in_terms(self.terms)

    def in_terms(self, terms: str) -> Terms:
        """A top share is that of this prior's top group, and of its whole."""
        if self.meaning == "population" and self.tail_share is not None:
            return terms_named(terms, self.top, self.tail_share, self.mean_below or 0.0)
        return terms_named(terms, self.top)

    def within(self, population: Population) -> Self:
        """The prior with the facts that a top share of the whole population needs."""
        if self.meaning != "population" or self.terms != "top-share":
            return self if self.tail_share is None else self.changed(**dict.fromkeys(_FACTS))
        facts = {key: getattr(population, key) for key in _FACTS}
        for key, fact in facts.items():
            if fact is None:
                raise InputError(f'is "population", which needs {key} under [population]. Add it there.', ("meaning",))
        return self if all(getattr(self, key) == fact for key, fact in facts.items()) else self.changed(**facts)

    def to_document(self) -> dict[str, Any]:
        return {key: value for key, value in super().to_document().items() if key not in _FACTS}

    @model_validator(mode="after")
    def _has_a_law(self) -> Self:
        way = self.WAYS[self.way]
        if self.terms not in way.terms:
            raise InputError(f"cannot go with {listing(way.keys)}. Give quantiles or an interval.", ("terms",))
        _ = self.law  # building it raises if no law fits
        return self

    def keys_in_use(self) -> tuple[str, ...]:
        about = {"index": (), "top-share": ("terms", "top")}.get(self.terms, ("terms",))
        return ("family", *about, *self.WAYS[self.way].keys)

    def as_index(self, value: float, key: str) -> float:
        """A value in the user's terms as a value of the parameter."""
        if self.terms == "index" and value > 0:
            return value
        quantity = self.quantity
        if not quantity.range.admits(value):
            raise InputError(f"{quantity.range.label} must be {quantity.range.describe_range()}.", (key,))
        return quantity.to_index(value)

    def show(self, value: float) -> str:
        return stated_percent(value) if self.quantity.range.percent else stated(value)

    def misfit(self) -> str:
        """A sentence, where the family could not meet what was stated."""
        return ""

    def restated(self, kind: type["Prior"] | None = None, way: str | None = None, terms: str | None = None) -> "Prior":
        """The same belief in another family, way of entry or terms. What is not named stays, where it can."""
        kind = kind or type(self)
        if way is not None and terms is None and self.terms not in kind.WAYS[way].terms:
            terms = "index"
        terms = terms or self.terms
        suited = [name for name, entry in kind.WAYS.items() if terms in entry.terms] or [*kind.WAYS]
        way = way or (self.way if self.way in suited else suited[0])
        terms = terms if terms in kind.WAYS[way].terms else "index"
        keys = kind.keys_for(self.build_law(), way, self.in_terms(terms))
        facts = _FACTS if terms == "top-share" else ()
        kept = {key: getattr(self, key) for key in ("top", "meaning", *facts, "above", "name", "weight")}
        return kind.parse({"terms": terms, **kept, **keys})


@lru_cache(maxsize=256)
def _way_given(kind: type[Prior], stated: frozenset[str]) -> str:
    ways = {name: set(way.keys) for name, way in kind.WAYS.items()}
    given = stated & set().union(*ways.values())
    name = max(ways, key=lambda name: (ways[name] == given, len(given & ways[name])))
    if given == ways[name]:
        return name
    keys = kind.WAYS[name].keys
    mend = f"Give this prior by one of: {'; '.join(listing(way.keys) for way in kind.WAYS.values())}."
    if missing := [key for key in keys if key not in given]:
        raise InputError(f"is missing. {mend}", (missing[0],))
    raise InputError(f"cannot go with {listing(keys)}. {mend}", (min(given - ways[name]),))


def tidy(value: float) -> float:
    """Drops the rounding noise of a conversion, so that 0.6 comes back as 0.6."""
    return float(f"{value:.11g}")


def central_values(law: Law, coverage: float, terms: Terms) -> tuple[float, float]:
    """The ends of the central interval, in the given terms and in rising order."""
    low, high = sorted(tidy(terms.from_index(law.quantile((1 + side * coverage) / 2))) for side in (-1, 1))
    return low, high

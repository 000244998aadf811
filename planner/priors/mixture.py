"""A weighted pool of several experts' priors."""

from typing import Annotated, Any, Self

from pydantic import PlainValidator

from planner.base.errors import InputError
from planner.base.formatting import count
from planner.base.schema import Items, parse_one_of
from planner.models.population import Population
from planner.priors.families import SINGLE_FAMILIES
from planner.priors.gamma import Gamma
from planner.priors.law import Law
from planner.priors.pooled import MixtureLaw
from planner.priors.prior import FamilyName, Prior, WayOfEntry
from planner.priors.terms import Terms, terms_named

MOST_EXPERTS = 20


class Mixture(Prior):
    LABEL = "Several experts"
    WAYS = {"parts": WayOfEntry("Several experts", ("parts",), ("index",))}

    family: FamilyName = "mixture"
    parts: Items[Annotated[Prior, PlainValidator(lambda data: parse_one_of(SINGLE_FAMILIES, "family", data))]]

    def build_law(self) -> Law:
        if not 1 <= len(self.parts) <= MOST_EXPERTS:
            raise InputError(f"must hold 1 to {MOST_EXPERTS} priors, not {len(self.parts)}.", ("parts",))
        total = sum(part.weight for part in self.parts)
        return MixtureLaw(tuple((part.weight / total, part.law) for part in self.parts))

    def within(self, population: Population) -> Self:
        parts = tuple(part.within(population) for part in self.parts)
        return self if parts == self.parts else self.changed(parts=parts)

    def names(self) -> list[str]:
        return [part.name or f"Expert {place}" for place, part in enumerate(self.parts, 1)]

    def belief(self) -> str:
        return f"a weighted pool of {count(len(self.parts), 'expert opinion')}"

    @classmethod
    def keys_for(cls, law: Law, way: str, terms: Terms) -> dict[str, Any]:
        return {"parts": [Gamma.parse(Gamma.keys_for(law, "variance", terms_named("index", 0)))]}


FAMILIES: dict[str, type[Prior]] = {**SINGLE_FAMILIES, "mixture": Mixture}
AnyPrior = Annotated[Prior, PlainValidator(lambda data: parse_one_of(FAMILIES, "family", data))]


def in_family(prior: Prior, family: str) -> Prior:
    """The nearest belief in another family. A pool starts with the present prior as its one expert."""
    if family == "mixture":
        return prior if isinstance(prior, Mixture) else Mixture.parse({"parts": [prior]})
    if isinstance(prior, Mixture) and len(prior.parts) == 1:
        prior = prior.parts[0].changed(name=None, weight=None)
    return prior if prior.family == family else prior.restated(FAMILIES[family])

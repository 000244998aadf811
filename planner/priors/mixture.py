"""A weighted pool of several experts' priors."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from pydantic import PlainValidator

from planner.base.arrays import Floats, Reals, floats
from planner.base.errors import InputError
from planner.base.formatting import count, percent
from planner.base.schema import Items, parse_one_of
from planner.priors.families import SINGLE_FAMILIES
from planner.priors.gamma import Gamma
from planner.priors.law import Law, pooled_quantile
from planner.priors.prior import FamilyName, Prior, Way
from planner.priors.terms import Terms, terms_named

MOST_EXPERTS = 20


@dataclass(frozen=True)
class MixtureLaw(Law):
    weighted: tuple[tuple[float, Law], ...]

    @property
    def parts(self) -> tuple[tuple[float, Law], ...]:
        return self.weighted

    def pdf(self, x: Reals) -> Floats:
        return floats(sum(weight * part.pdf(x) for weight, part in self.parts))

    def cdf(self, x: Reals) -> Floats:
        return floats(sum(weight * part.cdf(x) for weight, part in self.parts))

    def quantile(self, probability: float) -> float:
        of_parts = [part.quantile(probability) for _, part in self.parts]
        return pooled_quantile(lambda x: float(self.cdf(x)), of_parts, probability)

    def moment(self, power: int) -> float:
        return sum(weight * part.moment(power) for weight, part in self.parts)

    def peak(self, power: int) -> float:
        atoms = [(weight, part.mean) for weight, part in self.parts if part.is_fixed]
        if atoms:
            return max(atoms)[1]
        peaks = [part.peak(power) for _, part in self.parts]
        grid = np.clip(np.union1d(peaks, np.linspace(min(peaks), max(peaks), 400)), 1e-100, 1e100)
        for _ in range(4):
            best = int(np.argmax(np.log(np.maximum(self.pdf(grid), 1e-300)) + (1 - power) * np.log(grid)))
            found = float(grid[best])
            grid = np.union1d([found], np.linspace(grid[max(best - 1, 0)], grid[min(best + 1, grid.size - 1)], 100))
        return found if found > 1e-100 else 0.0

    def sample(self, rng: np.random.Generator, size: int) -> Floats:
        counts = rng.multinomial(size, [weight for weight, _ in self.parts])
        drawn = [part.sample(rng, int(amount)) for (_, part), amount in zip(self.parts, counts, strict=True)]
        return rng.permutation(np.concatenate(drawn))

    def describe(self) -> str:
        return " + ".join(f"{percent(weight)} {part.describe()}" for weight, part in self.parts)


class Mixture(Prior):
    LABEL = "Several experts"
    WAYS = {"parts": Way("Each expert's prior", ("parts",), ("index",))}

    family: FamilyName = "mixture"
    parts: Items[Annotated[Prior, PlainValidator(lambda data: parse_one_of(SINGLE_FAMILIES, "family", data))]]

    def build_law(self) -> Law:
        if not 1 <= len(self.parts) <= MOST_EXPERTS:
            raise InputError(f"must hold 1 to {MOST_EXPERTS} priors, not {len(self.parts)}.", ("parts",))
        total = sum(part.weight for part in self.parts)
        return MixtureLaw(tuple((part.weight / total, part.law) for part in self.parts))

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

"""Whether the tail is a power law at all, or one of the laws that are mistaken for it."""

import math
from dataclasses import dataclass
from typing import Annotated

from scipy import special

from planner.base.errors import InputError
from planner.base.inputs import Choice, Flag, Number, Share
from planner.models.population import Population
from planner.models.rivals.laws import CutOff, Lognormal, Rival
from planner.models.rivals.recorded_law import RecordedLaw
from planner.targets.hypotheses import Hypothesis

_RIVALS = {Lognormal.KEY: "A lognormal", CutOff.KEY: "A power law with a cut-off"}


@dataclass(frozen=True)
class RivalHypothesis(Hypothesis):
    """The null hypothesis is the power law, and the truth is the rival.

    The rival is stated against the scale, by `top` or `cutoff`, unless any of its own parameters is.
    """

    KEY = "rival-test"
    ASSUMES_THE_LAW = False
    FIELDS = ("science",)
    OPTIONAL_KEYS = ("as_fitted",)
    VARIANTS = tuple({"rival": key} for key in _RIVALS)

    rival: Annotated[str, Choice("Against", "The law that the tail may really follow.", _RIVALS)] = Lognormal.KEY
    top: Annotated[
        float,
        Share(
            "The tail is its top",
            "The share of the lognormal that lies in the tail. The smaller it is, the more it looks like a power law.",
            "[]",
            1e-9,
            0.99,
        ),
    ] = 0.1
    mu: Annotated[float | None, Number("μ", "The mean of ln x in the whole lognormal.", low=-1e100)] = None
    sigma: Annotated[float | None, Number("σ", "The standard deviation of ln x in the whole lognormal.", 1e-3, 100)] = (
        None
    )
    cutoff: Annotated[
        float,
        Number(
            "Cut-off, times the scale",
            "The density is multiplied by exp(−x/(this × scale)). The further out it is, the harder it is to see.",
            1,
            1e9,
            "[]",
        ),
    ] = 30.0
    cutoff_at: Annotated[
        float | None, Number("Cut-off at", "The density is multiplied by exp(−x/this), so this is 1/λ.")
    ] = None
    as_fitted: Annotated[
        bool,
        Flag(
            "The prior is of the fitted index",
            "A fit that ignores the cut-off, as a pilot's does, finds a steeper law than the one before the cut-off.",
        ),
    ] = False

    @property
    def by_own_parameters(self) -> bool:
        return (self.mu, self.sigma) != (None, None) if self.rival == Lognormal.KEY else self.cutoff_at is not None

    def keys(self) -> tuple[str, ...]:
        if self.rival == Lognormal.KEY:
            return ("rival", *(("mu", "sigma") if self.by_own_parameters else ("top",)), "alpha")
        return ("rival", "cutoff_at" if self.by_own_parameters else "cutoff", "as_fitted", "alpha")

    def facts(self) -> tuple[str, ...]:
        return ("scale",) if self.by_own_parameters else ()

    def check(self, population: Population) -> None:
        if not self.by_own_parameters:
            return
        if population.values == "magnitudes":
            raise InputError("is about amounts or counts. For magnitudes, give top or cutoff.", (self.keys()[1],))
        law = self.law(population)
        if isinstance(law, Lognormal) and not 1e-100 < law.top < 1 - 1e-6:
            where = "nearly all" if law.top > 0.5 else "next to none"
            raise InputError(
                f"puts {where} of the lognormal in the tail. Check μ, σ and where the tail starts.", ("mu",)
            )
        if isinstance(law, CutOff) and not 1 <= law.cutoff <= 1e9:
            raise InputError("must be from 1 to 1e9 times the value where the tail starts.", ("cutoff_at",))

    def law(self, population: Population) -> Rival:
        recorded, scale = RecordedLaw.of(population), population.scale or 1.0
        if self.rival != Lognormal.KEY:
            return CutOff(self.cutoff_at / scale if self.cutoff_at else self.cutoff, self.as_fitted, recorded=recorded)
        if self.mu is None or self.sigma is None:
            return Lognormal(self.top, recorded=recorded)
        return Lognormal(float(special.ndtr((self.mu - math.log(scale)) / self.sigma)), self.sigma, recorded=recorded)

    def own_parameters(self, population: Population, index: float) -> dict[str, float]:
        """The same rival by those keys, to three digits, where a power-law fit finds that index."""
        law, scale = self.law(population), population.scale or 1.0
        if isinstance(law, Lognormal):
            sigma = 1 / float(law.steepness(index))
            return {"mu": round(math.log(scale) - law.start * sigma, 2) + 0.0, "sigma": float(f"{sigma:.3g}")}
        assert isinstance(law, CutOff)
        return {"cutoff_at": float(f"{law.cutoff * scale:.3g}")}

"""Whether the tail is a power law at all, or one of the laws that are mistaken for it."""

from dataclasses import dataclass
from typing import Annotated

from planner.base.inputs import Choice, Flag, Number, Share
from planner.models.rivals import CutOff, Lognormal, Rival
from planner.targets.hypotheses import Hypothesis

_RIVALS = {Lognormal.KEY: "A lognormal", CutOff.KEY: "A power law with a cut-off"}


@dataclass(frozen=True)
class RivalHypothesis(Hypothesis):
    """The null hypothesis is Pareto's law, and the truth is the rival."""

    KEY = "rival-test"
    FIELDS = ("science",)
    SCALE_MAY_BE_CHOSEN = False  # a search climbs until any tail looks Pareto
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
    as_fitted: Annotated[
        bool,
        Flag(
            "The prior is of the fitted index",
            "A fit that ignores the cut-off, as a pilot's does, finds a steeper law than the one before the cut-off.",
        ),
    ] = False

    def keys(self) -> tuple[str, ...]:
        return ("rival", *(("top",) if self.rival == Lognormal.KEY else ("cutoff", "as_fitted")), "alpha")

    @property
    def law(self) -> Rival:
        return Lognormal(self.top) if self.rival == Lognormal.KEY else CutOff(self.cutoff, self.as_fitted)

"""Does a lognormal tail, an exponential cut-off or an upper bound fit the pilot clearly better than Pareto?"""

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from planner.models.conditional_test import LEAST_VALUES, ConditionalTest
from planner.models.counts import Counts
from planner.models.pareto import Pareto
from planner.models.recorded_law import RecordedLaw
from planner.models.rivals import CutOff, Lognormal
from planner.pilot.bounded import Bound, find_bound
from planner.pilot.observed_tail import ObservedTail, limit_law
from planner.pilot.rival_likelihood import Bent, RivalLikelihood

LEVEL = 0.05
_CLEAR_BOUND_GAIN = 6.0


@dataclass(frozen=True)
class Rival:
    gain: float  # in log-likelihood, over the Pareto tail
    p_value: float
    top: float | None = None  # the tail is this top share of the best lognormal; None if Pareto is best
    cutoff: float | None = None  # the best cut-off, as a multiple of the scale; None likewise

    @property
    def fits_better(self) -> bool:
        return self.p_value < LEVEL


@dataclass(frozen=True)
class Rivals:
    lognormal: Rival
    cut_off: Rival
    bound: Bound | None
    n: int  # the number of plain, independent observations that the pilot is worth
    index: float
    law: RecordedLaw

    @property
    def best(self) -> str:
        """The rival that fits clearly better than Pareto, and best: "bound", "lognormal", "cut-off", or ""."""
        if self.bound is not None:
            return "bound"
        rivals = {"lognormal": self.lognormal, "cut-off": self.cut_off}
        return max((name for name in rivals if rivals[name].fits_better), key=lambda n: rivals[n].gain, default="")

    @property
    def best_p_value(self) -> float:
        rival = {"bound": self.bound, "lognormal": self.lognormal, "cut-off": self.cut_off}.get(self.best)
        return rival.p_value if rival else 1.0


def fit_rivals(tail: ObservedTail, magnitudes: bool = False) -> Rivals:
    effect, law = _design_effect(tail), _recorded_law(tail)

    def against(kind: type[Lognormal | CutOff]) -> tuple[Bent, Bent, float, float]:
        pareto, best = RivalLikelihood(tail, kind.penalty).maximum()
        gain = (best.log_likelihood - pareto.log_likelihood) / effect
        return pareto, best, gain, _p_value(tail, ConditionalTest(kind, law), effect)

    pareto, best, gain, p_value = against(Lognormal)
    top = float(special.ndtr(-best.slope / math.sqrt(2 * best.bend))) if best.bend else 0.0
    lognormal = Rival(gain, p_value, top=top if top > 1e-90 else None)
    _, best, gain, p_value = against(CutOff)
    cut_off = Rival(gain, p_value, cutoff=1 / best.bend if best.bend > 1e-90 else None)

    bound = find_bound(tail, magnitudes)
    # A bound put at the largest value gains about 1 more by chance than a smooth rival does.
    if bound is not None and bound.gain / effect < max(lognormal.gain + 1, cut_off.gain + 1, _CLEAR_BOUND_GAIN):
        bound = None
    return Rivals(lognormal, cut_off, bound, max(round(tail.n / effect), 1), pareto.slope, law)


def _recorded_law(tail: ObservedTail) -> RecordedLaw:
    rows = tail.pooled
    caps, passed = limit_law(rows.data.low, rows.censored, rows.weights)
    limits = (
        (cap, share) for cap, share in zip(caps.tolist(), -np.diff(passed, prepend=1.0), strict=True) if share > 0
    )
    return RecordedLaw(Counts(start=tail.scale) if tail.counts else Pareto(), tail.rounding, tuple(limits))


def _p_value(tail: ObservedTail, test: ConditionalTest, effect: float) -> float:
    """An exact value that set the scale says nothing of the shape."""
    data, weights = tail.pooled.data, tail.pooled.weights.copy()
    if not (tail.counts or tail.is_rounded) and data.low.min() == 0:
        weights[data.low.argmin()] -= min(weights[data.low.argmin()], 1.0)
    n = weights.sum() / effect
    return test.p_value(replace(data, weights=weights), n).item() if n >= LEAST_VALUES else 1.0


def _design_effect(tail: ObservedTail) -> float:
    """Rao and Scott's: of the score for a bend, once the index has been fitted."""
    if tail.is_simple:
        return 1.0
    rows = tail.pooled
    hazards = rows.middles * (rows.weights @ ~rows.censored) / (rows.weights @ rows.middles)
    scores = np.square(hazards * (hazards - 2) - 2 * (hazards - 1) * ~rows.censored)
    return float(rows.squares @ scores / (rows.weights @ scores))

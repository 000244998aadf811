"""Does a lognormal tail, an exponential cut-off or an upper bound fit the pilot better than Pareto?"""

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from planner.base.arrays import floats
from planner.base.rounding import roundest
from planner.models.bounded import Bounded
from planner.models.counts import Counts
from planner.models.pareto import Pareto
from planner.models.rivals.conditional_test import LEAST_VALUES, ConditionalTest
from planner.models.rivals.laws import CutOff, Lognormal
from planner.models.rivals.recorded_law import RecordedLaw
from planner.pilot.inference.ks_test import fit_p_value
from planner.pilot.inference.rival_likelihood import RivalLikelihood
from planner.pilot.inference.verdicts import DOUBTFUL_BELOW, REJECTED_BELOW
from planner.pilot.sample.observed_tail import ObservedTail, limit_law

_CLEAR_BELOW = 0.001  # the test's p-values run small, as they use the index that the bound gives
_TOP_ROWS = 10  # whose weights say how densely the top was sampled
_MOST_CAPS = 200
_CLEAR_BOUND_GAIN = 6.0


@dataclass(frozen=True)
class Bound:
    upper: float  # the roundest amount that the largest value suggests, in the data's units
    index: float  # of the law with that bound
    p_value: float  # the chance that a tail with no bound stops so soon
    gain: float  # in log-likelihood, over the tail with no bound


def find_bound(tail: ObservedTail, magnitudes: bool = False) -> Bound | None:
    """The test of Aban, Meerschaert and Panorska (2006). None unless it is clear and the bounded law fits."""
    rows = tail.pooled
    end = float(rows.high.max())
    if tail.counts or not 1e-6 < end < math.inf or tail.n < _TOP_ROWS:
        return None
    index = floats(Bounded(upper=end).fit(rows.data).index).item()
    top = np.argsort(rows.low)[-_TOP_ROWS:]
    size = tail.n * float(rows.weights[top].sum() / rows.squares[top].sum())
    p_value = (-math.expm1(-index * end)) ** size
    if index < 1e-3 or p_value >= _CLEAR_BELOW:
        return None
    # The bound lies beyond the largest value by an exponential gap. Five mean gaps hold it 99% of the time.
    gap = math.expm1(index * end) / (index * size)
    ends = tail.scale * math.exp(end), tail.scale * math.exp(end + 5 * gap)
    upper = roundest(*map(math.log10, ends)) if magnitudes else roundest(*ends)
    model = Bounded(upper=math.log((10**upper if magnitudes else upper) / tail.scale))
    model = model.at(floats(model.fit(rows.data).index).item())
    if fit_p_value(tail, model) < REJECTED_BELOW:
        return None
    gain = Bounded(index, end).log_likelihood(rows.data) - Pareto(tail.index).log_likelihood(rows.data)
    return Bound(upper, float(model.index), p_value, gain.item())


@dataclass(frozen=True)
class RivalFit:
    gain: float  # in log-likelihood, over the Pareto tail
    p_value: float
    top: float | None = None  # the tail is this top share of the best lognormal; None if Pareto is best
    cutoff: float | None = None  # the best cut-off, as a multiple of the scale; None likewise


@dataclass(frozen=True)
class Rivals:
    lognormal: RivalFit
    cut_off: RivalFit
    bound: Bound | None
    n: int  # the number of plain, independent observations that the pilot is worth
    index: float
    law: RecordedLaw

    @property
    def best(self) -> str:
        """Of the rivals that cast doubt on the power law, the likeliest: "bound", "lognormal", "cut-off", or ""."""
        if self.bound is not None:
            return "bound"
        gains = {"lognormal": self.lognormal.gain, "cut-off": self.cut_off.gain}
        return max((name for name in gains if self.p_values[name] < DOUBTFUL_BELOW), key=gains.__getitem__, default="")

    @property
    def p_values(self) -> dict[str, float]:
        named = {"lognormal": self.lognormal.p_value, "cut-off": self.cut_off.p_value}
        return named | ({"bound": self.bound.p_value} if self.bound else {})


def fit_rivals(tail: ObservedTail, magnitudes: bool = False) -> Rivals:
    effect, (lognormal_p, cut_off_p) = _design_effect(tail), rival_p_values(tail)
    best = RivalLikelihood(tail, Lognormal.penalty).maximum()
    top = float(special.ndtr(-best.slope / math.sqrt(2 * best.bend))) if best.bend else 0.0
    lognormal = RivalFit(best.gain / effect, lognormal_p, top=top if top > 1e-90 else None)
    best = RivalLikelihood(tail, CutOff.penalty).maximum()
    cut_off = RivalFit(best.gain / effect, cut_off_p, cutoff=1 / best.bend if best.bend > 1e-90 else None)

    bound = find_bound(tail, magnitudes)
    # A bound put at the largest value gains about 1 more by chance than a smooth rival does.
    if bound is not None and bound.gain / effect < max(lognormal.gain + 1, cut_off.gain + 1, _CLEAR_BOUND_GAIN):
        bound = None
    return Rivals(lognormal, cut_off, bound, max(round(tail.n / effect), 1), tail.index, _recorded_law(tail))


def rival_p_values(tail: ObservedTail) -> list[float]:
    """Against a lognormal and against a cut-off. An exact value that set the scale says nothing of the shape."""
    data, weights, law = tail.pooled.data, tail.pooled.weights.copy(), _recorded_law(tail)
    if not (tail.counts or tail.is_rounded) and data.low.min() == 0:
        weights[data.low.argmin()] -= min(weights[data.low.argmin()], 1.0)
    n, data = weights.sum() / _design_effect(tail), replace(data, weights=weights)
    tests = ConditionalTest(Lognormal, law), ConditionalTest(CutOff, law)
    return [max(test.p_value(data, n).item(), 1e-99) if n >= LEAST_VALUES else 1.0 for test in tests]


def _recorded_law(tail: ObservedTail) -> RecordedLaw:
    rows = tail.pooled
    caps, passed = limit_law(rows.data.low, rows.censored, rows.weights)
    shares = -np.diff(passed, prepend=1.0)
    if caps.size > _MOST_CAPS:  # neighbours stand at their mean
        groups = (caps / caps[-1] * _MOST_CAPS).astype(int)
        shares, totals = floats(np.bincount(groups, shares)), np.bincount(groups, shares * caps)
        caps = totals / np.maximum(shares, 1e-300)
    limits = zip(caps[shares > 0].tolist(), shares[shares > 0].tolist(), strict=True)
    return RecordedLaw(Counts(start=tail.scale) if tail.counts else Pareto(), tail.rounding, tuple(limits))


def _design_effect(tail: ObservedTail) -> float:
    """Rao and Scott's: of the score for a bend, once the index has been fitted."""
    if tail.is_simple:
        return 1.0
    rows = tail.pooled
    hazards = rows.middles * (rows.weights @ ~rows.censored) / (rows.weights @ rows.middles)
    scores = np.square(hazards * (hazards - 2) - 2 * (hazards - 1) * ~rows.censored)
    return float(rows.squares @ scores / (rows.weights @ scores))

"""The evidence that a tail has an upper bound."""

import math
from dataclasses import dataclass

import numpy as np

from planner.base.arrays import floats
from planner.models.bounded import Bounded
from planner.models.pareto import Pareto
from planner.pilot.fit_test import fit_p_value
from planner.pilot.observed_tail import ObservedTail
from planner.pilot.round_numbers import roundest
from planner.pilot.verdicts import REJECTED_BELOW

_CLEAR_BELOW = 0.001  # the test's p-values run small, as they use the index that the bound gives
_TOP_ROWS = 10  # whose weights say how densely the top was sampled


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
    gain = Bounded(index, end).log_likelihood(rows.data) - Pareto().fit(rows.data).log_likelihood(rows.data)
    return Bound(upper, float(model.index), p_value, gain.item())

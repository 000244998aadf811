"""The populations that a design prior allows when the tail may bend: its shapes, scaled to the stated prior."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from planner.base.arrays import Floats
from planner.models.bending.shapes import KNOTS, NO_EVIDENCE, Evidence, Shapes, plausible_shapes, stratified_levels
from planner.models.pareto import Pareto
from planner.priors.law import Law, quantiles
from planner.priors.terms import Terms

_HALVINGS_OF_SEARCH, _REACH = 7, 1.5  # in the log of the factor that matches a share


@dataclass(frozen=True)
class Belief:
    """The prior is on the index that a Pareto fit from the scale finds, or on what its `terms` name."""

    prior: Law
    terms: Terms | None = None
    evidence: Evidence = NO_EVIDENCE
    fitted: Law | None = None  # what the evidence alone says of that index
    is_exact: bool = False

    def populations(self, size: int) -> Shapes:
        return _populations(self, size)


@lru_cache(maxsize=64)
def _populations(belief: Belief, size: int) -> Shapes:
    if belief.is_exact:
        indices = np.clip(quantiles(belief.prior, stratified_levels(size, 4)), 1e-3, 1e4)
        return Shapes(KNOTS, np.tile(1 / indices, (KNOTS.size, 1)))
    shapes = plausible_shapes(belief.evidence, size)
    levels = (shapes.index.argsort().argsort() + 0.5) / size if belief.fitted else stratified_levels(size, 4)
    wanted = np.clip(quantiles(belief.prior, levels), 1e-3, 1e4)
    if belief.terms and belief.terms.log_value:
        return _matched(shapes.times(shapes.index / wanted), belief.terms, wanted)
    # The shapes know the pilot already, so a prior moves them only as far as it departs from the pilot's own.
    return shapes.times((quantiles(belief.fitted, levels) if belief.fitted else shapes.index) / wanted)


def _matched(shapes: Shapes, terms: Terms, indices: Floats) -> Shapes:
    """Scaled so that each has the top share or Gini index of Pareto's law with its index. By bisection."""
    assert terms.log_value is not None
    wanted = terms.log_value(Pareto(indices))
    ends, gaps = np.outer([-_REACH, _REACH], np.ones(indices.size)), np.outer([-1.0, 1.0], np.ones(indices.size))
    for _ in range(_HALVINGS_OF_SEARCH):
        middle = ends.mean(axis=0)
        gap = terms.log_value(shapes.times(np.exp(middle))) - wanted
        side = (gap > 0).astype(np.intp), np.arange(indices.size)
        ends[side], gaps[side] = middle, gap
    logs = ends[0] + (ends[1] - ends[0]) * gaps[0] / (gaps[0] - gaps[1])
    return shapes.times(np.where(indices > 1, np.exp(logs), 1.0))

"""The list of analyses. Of those that offer a method, the first that suits the population is used: exact ones lead."""

from functools import cache
from typing import Any

from planner.analyses.analysis import Analysis
from planner.analyses.exact_index import ExactIndex, ExactIndexInterval
from planner.analyses.exact_plug_in import ExactPlugIn
from planner.analyses.hypotheses.change_test import ChangeTest
from planner.analyses.hypotheses.one_group import ChiSquaredTest, FittedIndexTest
from planner.analyses.hypotheses.rival_test import ConditionalRivalTest
from planner.analyses.hypotheses.two_groups import FTest, TwoGroupWaldTest
from planner.analyses.plug_in import IndexPlugIn, PlugIn
from planner.analyses.sample_quantile import SampleQuantile
from planner.analyses.scale import ScaleEstimator, ScaleInterval
from planner.analyses.wald_interval import WaldInterval
from planner.targets.catalogue import TARGETS

AnyAnalysis = Analysis[Any]
ANALYSES: tuple[type[AnyAnalysis], ...] = (
    ExactIndex,
    ExactIndexInterval,
    ScaleEstimator,
    ScaleInterval,
    ExactPlugIn,
    SampleQuantile,
    ChiSquaredTest,
    FTest,
    ConditionalRivalTest,
    IndexPlugIn,
    PlugIn,
    WaldInterval,
    FittedIndexTest,
    TwoGroupWaldTest,
    ChangeTest,
)


@cache
def analyses_for(key: str) -> dict[str, dict[str, list[type[AnyAnalysis]]]]:
    """The analyses that can serve this target in some population, by loss and then by method."""
    target = TARGETS[key]
    found: dict[str, dict[str, list[type[AnyAnalysis]]]] = {loss: {} for loss in target.LOSSES}
    for kind in ANALYSES:
        if not kind.takes(target):
            continue
        for loss in target.LOSSES:
            for method in kind.METHODS.get(loss, ()):
                found[loss].setdefault(method, []).append(kind)
    return found

"""A reinsurer's study."""

from planner.study.study import Study
from tests.pilot.tails import SCALE

_MISS = {"loss": "miss", "method": "ml", "tolerance": 0.25, "max_risk": 0.1, "criterion": "mean", "scale_known": True}
LAYER = {"target": "layer", "attachment": 50, "cover": 50, **_MISS}
ONE_IN_200 = {"target": "quantile", "meaning": "return-period", "return_period": 200, **_MISS}
TOP_WEALTH = {"target": "quantile", "meaning": "population", "probability": 0.999, **_MISS}


def treaty(*goals, prior=None, **parts):
    return Study.parse(
        {
            "field": "claims",
            "population": {"scale": SCALE, "events_per_year": 10},
            "priors": {"index": prior or {"family": "gamma", "mean": 1.6, "variance": 0.16}},
            "goals": goals,
        }
        | parts
    )

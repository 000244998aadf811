"""Every question, loss, method and side that the catalogue offers, so that a new goal is tested unasked.

Those that have no formula, and are simulated as surveys, are in tests/analyses/test_surveys.py.
"""

from itertools import product

import pytest

from planner.analyses.catalogue import analyses_for
from planner.goals.goal import goal_class
from planner.goals.questions import all_questions, revised, suggested_goal
from tests.studies import study_of

# Levels near enough for a small sample to say something.
_MODEST = {
    "probability": 0.96,
    "return_period": 2.0,
    "index": 5.0,
    "max_length": 1.3,
    "attachment": 20.0,
    "cover": 30.0,
}
POPULATION = {"scale": 10.0, "tail_share": 0.5, "mean_below": 0.2, "events_per_year": 8.0}
BENCHMARK = {"family": "gamma", "shape": 12.0, "rate": 6.0}


def all_goals():
    for question in all_questions().values():
        kind = goal_class(question.target.KEY)
        modest = {key: value for key, value in _MODEST.items() if key in kind.model_fields}
        for loss, methods in analyses_for(question.target.KEY).items():
            for method in methods:
                goal = suggested_goal(question, loss=loss, method=method, criterion="quantile", **modest)
                if goal.quantity and (loss == "type-ii" or question.key == "gini population"):
                    continue
                options = {"scale_known": (False, True), "rate_known": (True,), "allocation": (1.7,)}
                if "alternative" in goal.own_keys():
                    options["alternative"] = tuple(kind.inputs()["alternative"].options)
                options = {key: values for key, values in options.items() if key in goal.own_keys()}
                for values in product(*options.values()):
                    keys = dict(zip(options, values, strict=True))
                    yield revised(goal, **keys, **({"within": 3.0} if "equivalent" in values else {}))


def study_with(goal, population=POPULATION, **rest):
    """A study that has all that any goal needs."""
    return study_of(goal, population=population, analysis=BENCHMARK, **rest)


def name_of(goal):
    keys = ("target", "meaning", "rival", "loss", "method", "alternative", "scale_known")
    return "-".join(str(getattr(goal, key)) for key in keys if key in goal.keys_in_use())


every_goal = pytest.mark.parametrize("goal", list(all_goals()), ids=name_of)

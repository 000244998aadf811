"""Every question, loss, method and side that the catalogue offers, so that a new goal is tested unasked."""

from itertools import product

import pytest

from planner.goals.catalogue import QUESTIONS

# Levels near enough for a small sample to say something.
_MODEST = {
    "probability": 0.96,
    "tail_share": 0.5,
    "return_period": 2.0,
    "events_per_year": 8.0,
    "index": 5.0,
    "max_length": 1.3,
}


def all_goals():
    for kind, question in QUESTIONS:
        first = kind.suggested(question, **{key: value for key, value in _MODEST.items() if key in kind.model_fields})
        for loss, methods in kind.METHODS.items():
            for method in methods:
                modest = {key: value for key, value in _MODEST.items() if key in kind.model_fields}
                goal = first.revised(loss=loss, method=method, **modest)
                options = {
                    "scale_known": (False, True),
                    "alternative": ("less", "greater", "two-sided"),
                    "allocation": (1.7,),
                }
                options = {key: values for key, values in options.items() if key in goal.own_keys()}
                for values in product(*options.values()):
                    yield goal.revised(**dict(zip(options, values, strict=True)))


def name_of(goal):
    keys = ("target", "meaning", "loss", "method", "alternative", "scale_known")
    return "-".join(str(getattr(goal, key)) for key in keys if key in goal.keys_in_use())


every_goal = pytest.mark.parametrize("goal", list(all_goals()), ids=name_of)

"""Every study that a user starts from: the examples, the start page's, and those with a pilot."""

from functools import cache

import numpy as np

from planner.api import fit, with_pilot
from planner.forms.start import first_study
from planner.goals.questions import all_questions
from planner.study.examples import example_names, load_example

PILOTED = ("wealth", "claims", "science")
STARTING = (*example_names(), *PILOTED)


@cache
def starting_study(name):
    """An example, or by its name a field's first study with an automatic fit as its prior."""
    if name not in PILOTED:
        return load_example(name)
    rng = np.random.default_rng(3)
    values = np.append(rng.uniform(2, 10, 900), 10 * (1 + rng.pareto(1.6, 600)))
    study = first_study(name, all_questions()["layer"] if name == "claims" else None)
    result = fit(values, resamples=20, whole_population=name == "wealth")
    return with_pilot(study, result, {"events_per_year": 120} if name == "claims" else {})

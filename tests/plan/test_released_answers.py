"""Release 0.1.0's answers for every goal and prior that it had: n, the n from which all work, and the risk at n = 60.

It took rates as known. Left out are Gini and top-share goals under priors that allow an index of at most 1, which it
counted as a success.
"""

import json
from pathlib import Path

import pytest

from planner.api import Study, make_plan

RECORD = json.loads(Path(__file__).with_name("released-answers.json").read_text("utf-8"))


@pytest.mark.parametrize("record", RECORD["goals"], ids=lambda record: "-".join(map(str, record["goal"].values()))[:70])
def test_the_answers_are_the_same(record):
    parameter = {"scale": "scale", "two-group-test": "ratio"}.get(record["goal"]["target"], "index")
    for name, (n, stable_n, risk) in record["answers"].items():
        family, criterion = name.split()
        goal = record["goal"] | {"criterion": criterion, "rate_known": True}
        plan = make_plan(Study.parse({"format": 1, "priors": {parameter: RECORD["priors"][family]}, "goals": [goal]}))
        assert (plan.n or plan.solution.status, plan.solution.stable_n) == (n, stable_n), name
        assert plan.goals[0].problem.summary(60) == pytest.approx(risk, rel=2e-5, abs=1e-9), name

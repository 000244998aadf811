"""A network scientist's job, from an edge list to the paragraph of a preregistration."""

import numpy as np
import pytest

from planner.forms.start import first_study
from planner.plan.plan import make_plan
from planner.report.justification import justification
from planner.study.report_settings import ReportSettings
from tests.window.analyst import Analyst, csv


def preferential_attachment(nodes):
    rng, ends = np.random.default_rng(0), [0, 1, 1, 2, 2, 0]
    for new in range(3, nodes):
        for old in {ends[place] for place in rng.integers(len(ends), size=2)}:
            ends += [new, old]
    return csv("source,target", ends[::2], ends[1::2])


def test_one_study_plans_the_exponent_and_the_lognormal_test_from_an_edge_list(open_window, tmp_path):
    user = Analyst(open_window(first_study("science")), tmp_path)
    user.open(preferential_attachment(2000), "links.csv")
    user.do("Both")
    p_value = user.result.rivals.lognormal.p_value
    user.do("Make it the prior")
    user.do("Add a goal")
    user.choose("Question", "A power law against a lognormal")
    user.choose("Rival given by", "Its μ and σ")
    user.type("μ", "-1")
    user.type("σ", "1.5")
    user.settle()
    assert "nodes in all" in user.results.headline.text() and "tail nodes in hand" in user.texts()
    plan = make_plan(user.study)
    assert plan.goals[1].tested.p_value == pytest.approx(p_value, rel=1e-3)
    (paragraph,) = justification(plan, ReportSettings())
    for words in ("Degrees from", "tail nodes", "μ = -1 and σ = 1.5", "Malevergne", "Skovgaard", "Clauset"):
        assert words in paragraph
    assert "observation" not in paragraph

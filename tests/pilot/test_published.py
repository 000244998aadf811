"""A published table of thresholds as the prior."""

import numpy as np
import pytest
from scipy import stats

from planner.api import InputError, fit, make_plan, with_pilot
from planner.table.questions import Question
from tests.analyses.test_surveys import WITHIN
from tests.studies import study_of

ABOVE = np.array([0.9, 0.75, 0.5, 0.25, 0.1, 0.05, 0.01, 0.001, 0.0001])
LAW = stats.lognorm(1.3, scale=1e5)


def table(tmp_path, heading, cells, above=ABOVE):
    rows = (f"{threshold:.0f},{cell}" for threshold, cell in zip(LAW.isf(above), cells, strict=True))
    (path := tmp_path / "table.csv").write_text("\n".join([f"threshold,{heading}", *rows]))
    return path


@pytest.mark.parametrize(
    ("heading", "cells"),
    [("share", ABOVE), ("top", [f"{100 * share:g}%" for share in ABOVE]), ("percentile", (100 - 100 * ABOVE).round(2))],
)
def test_it_is_asked_about_and_then_describes_the_population(tmp_path, heading, cells):
    path = table(tmp_path, heading, cells)
    with pytest.raises(Question) as asked:
        fit(path, column="threshold")
    result = fit(path, **asked.value.answers[0].changes)
    study = with_pilot(
        study_of(WITHIN | {"target": "gini", "margin": 0.02}, population={"tail_share": 1, "mean_below": 0}), result
    )
    assert (study.population.scale, study.population.tail_share) == (round(LAW.isf(0.1)), pytest.approx(0.1))
    today = make_plan(study).goals[0].today
    assert today.estimate == pytest.approx(2 * stats.norm.cdf(1.3 / 2**0.5) - 1, abs=0.015) and today.own is None


def test_a_sample_of_the_true_law_keeps_the_tables_promise(tmp_path):
    goal = WITHIN | {"target": "top-share", "top": 0.05, "margin": 0.03}
    study = study_of(goal, population={"tail_share": 1, "mean_below": 0})
    plan = make_plan(with_pilot(study, fit(table(tmp_path, "share", ABOVE), shares="share")))
    size = round(10 * plan.n)
    values = np.sort(LAW.rvs((400, size), random_state=0))
    errors = values[:, -round(0.05 * size) :].sum(axis=1) / values.sum(axis=1) - stats.norm.cdf(1.3 - 1.645)
    assert 0.85 < np.mean(np.abs(errors) < 0.03) < 0.98


def test_a_table_of_the_top_says_nothing_of_the_body(tmp_path):
    summary = fit(table(tmp_path, "share", ABOVE[4:], ABOVE[4:]), shares="share").summary
    assert (summary.tail_share, summary.mean_below, summary.survey) == (0.1, None, None)


@pytest.mark.parametrize(
    ("cells", "message"), [([0.5, 0.1, 0.2, 0.01], "out of order"), ([500, 50, 5, 1], "over 100%")]
)
def test_other_columns_are_refused(tmp_path, cells, message):
    with pytest.raises(InputError, match=message):
        fit(table(tmp_path, "share", cells, ABOVE[:4]), column="threshold", shares="share")


def test_its_prior_is_as_sure_as_one_of_its_bands(tmp_path):
    result = fit(table(tmp_path, "share", ABOVE), shares="share")
    assert result.prior.variance**0.5 == pytest.approx(0.02 * result.index)
    assert result.summary.high - result.summary.low == pytest.approx(2 * 1.96 * 0.02 * result.index, rel=0.01)

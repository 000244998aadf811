from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from planner.cli.fit_json import result_data
from planner.pilot import goodness
from planner.pilot.goodness import goodness_of_fit
from planner.present.pilot.findings import pilot_findings
from planner.present.pilot.sentences import verdict
from planner.present.pilot.thresholds import thresholds_table
from tests.pilot.samples import KINDS, draw_fit, fit_of, pareto, result_of, said


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("scale", [2.0, "auto"])
def test_p_values_are_about_uniform_for_a_true_pareto_tail(kind, scale):
    rng = np.random.default_rng(0)
    fits, resamples = 30, 19
    found = [goodness_of_fit(draw_fit(kind, rng, 100, scale), resamples, seed).p_value for seed in range(fits)]
    leaning = 0.1 if scale == "auto" else 0  # a resampled body is no longer Pareto, which errs on the safe side
    assert np.mean(found) == pytest.approx(0.5 + 0.5 / (resamples + 1) + leaning, abs=0.8 / np.sqrt(fits))


def test_the_p_value_agrees_with_scipys_at_a_given_scale():
    values = pareto(np.random.default_rng(1), 60)
    theirs = stats.goodness_of_fit(
        stats.expon, np.log(values), known_params={"loc": 0}, statistic="ks", n_mc_samples=4000, rng=0
    )
    assert goodness_of_fit(fit_of(values, 1.0), 4000).p_value == pytest.approx(theirs.pvalue, abs=0.035)


@pytest.mark.parametrize("kind", ["plain", "weighted", "capped", "flagged"])
def test_p_values_are_about_uniform_for_samples_large_enough_to_be_tested_in_cells(kind):
    rng = np.random.default_rng(1)
    found = [goodness_of_fit(draw_fit(kind, rng, 2500), 19, seed).p_value for seed in range(36)]
    assert np.mean(found) == pytest.approx(0.525, abs=0.11)


@pytest.mark.parametrize("scale", [1.0, "auto"])
def test_cells_give_the_p_value_that_rows_give(scale, monkeypatch):
    fit = fit_of(pareto(np.random.default_rng(5), 3000), scale)
    in_cells = goodness_of_fit(fit, 800).p_value
    monkeypatch.setattr("planner.pilot.observations._MOST_ROWS_ONE_BY_ONE", 10**6)
    assert in_cells == pytest.approx(goodness_of_fit(fit, 800).p_value, abs=0.1)


@pytest.mark.parametrize("size", [1000, 5000])
@pytest.mark.parametrize("whole", [False, True])
def test_a_lognormal_sample_is_found_out(whole, size):
    values = np.random.default_rng(2).lognormal(2, 0.6, size)
    result = result_of(np.ceil(values) if whole else values, 6.0, resamples=120, counts=whole)
    assert "not Pareto" in verdict(result)
    assert (pilot_findings(result)[0].kind, pilot_findings(result)[0].severity) == ("verdict", "problem")
    assert result.summary.rejected and result.summary.rival in ("lognormal", "cut-off")


def test_a_borderline_fit_is_a_warning_only_if_a_rival_fits_better_too():
    passed = result_of(pareto(np.random.default_rng(4), 200), 1.0, resamples=40, full=True)
    alone = replace(passed, p_value=0.05, goodness=replace(passed.goodness, p_value=0.05))
    rivals = replace(passed.rivals, lognormal=replace(passed.rivals.lognormal, p_value=0.03))
    assert not any(finding.severity != "note" for finding in pilot_findings(alone) if finding.kind != "few-resamples")
    assert "is borderline" in verdict(alone) and verdict(alone) == result_data(alone, [], [])["goodness"]["verdict"]
    assert "rival" not in said(replace(passed, rivals=rivals))
    assert "fits clearly better" in said(replace(alone, rivals=rivals))["verdict"]
    assert thresholds_table([replace(passed.thresholds[0], p_value=0.05)]).rows[0][2] == "Borderline"


def test_the_mend_for_a_misfit_gives_a_fit_that_passes():
    rng = np.random.default_rng(3)
    values = np.append(rng.uniform(1, 3, 1000), 3 * pareto(rng, 600))
    mend = pilot_findings(result_of(values, 1.0, resamples=0))[0].mends[0].settings
    assert 2.5 <= mend["scale"] <= 5
    assert result_of(values, resamples=0, **mend).p_value > 0.1


def test_ties_that_are_taken_as_exact_are_named_as_a_cause_of_misfit():
    values = np.round(pareto(np.random.default_rng(3), 3000), 1)
    result = result_of(values, 1.0, counts=False, resamples=120)
    assert "rounding" in said(result)["ties"]
    assert (
        next(finding for finding in pilot_findings(result) if finding.kind == "ties").mends[0].settings["step"] == 0.1
    )


def test_the_test_stops_early_only_when_its_verdict_is_clear():
    def settled(as_far, drawn):
        return goodness._is_settled(np.array([np.ones(drawn), np.arange(drawn) < as_far]))

    assert settled(200, 400) and settled(0, 600) and settled(40, 1000)
    assert not (settled(40, 400) or settled(0, 400) or settled(6, 1000))

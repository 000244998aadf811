from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from planner.cli.fit_json import result_data
from planner.pilot.resampling import goodness_of_fit as goodness
from planner.pilot.resampling.goodness_of_fit import goodness_of_fit
from planner.pilot.summarising import summary_of
from planner.present.pilot.findings import pilot_findings
from tests.pilot.samples import KINDS, draw_fit, fit_of, pareto, result_of, said


def assert_spread_evenly(p_values):
    """A uniform law has a standard deviation of 0.29, which 30 values give to within about 0.03."""
    assert np.std(p_values) == pytest.approx(0.28, abs=0.08)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("scale", [2.0, "auto"])
def test_p_values_are_about_uniform_for_a_true_pareto_tail(kind, scale):
    rng = np.random.default_rng(0)
    fits, resamples = 30, 19
    found = [goodness_of_fit(draw_fit(kind, rng, 100, scale), resamples, seed).p_value for seed in range(fits)]
    leaning = 0.1 if scale == "auto" else 0  # a resampled body is no longer Pareto, which errs on the safe side
    assert np.mean(found) == pytest.approx(0.5 + 0.5 / (resamples + 1) + leaning, abs=0.8 / np.sqrt(fits))
    assert_spread_evenly(found)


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
    assert_spread_evenly(found)


@pytest.mark.parametrize("scale", [1.0, "auto"])
def test_cells_give_the_p_value_that_rows_give(scale, monkeypatch):
    fit = fit_of(pareto(np.random.default_rng(5), 3000), scale)
    in_cells = goodness_of_fit(fit, 800).p_value
    monkeypatch.setattr("planner.pilot.sample.observations._MOST_ROWS_ONE_BY_ONE", 10**6)
    assert in_cells == pytest.approx(goodness_of_fit(fit, 800).p_value, abs=0.1)


@pytest.mark.parametrize("size", [1000, 5000])
@pytest.mark.parametrize("whole", [False, True])
def test_a_lognormal_sample_is_found_out(whole, size):
    values = np.random.default_rng(2).lognormal(2, 0.6, size)
    result = result_of(np.ceil(values) if whole else values, 6.0, resamples=120, counts=whole)
    assert "not Pareto" in next(found.text for found in pilot_findings(result) if found.kind == "verdict")
    assert (pilot_findings(result)[0].kind, pilot_findings(result)[0].severity) == ("verdict", "problem")
    assert result.summary.rejected and result.summary.rival in ("lognormal", "cut-off")


@pytest.mark.parametrize(
    ("fit_p", "rival_p", "wanted", "severity"),
    [
        (0.06, 0.06, "consistent", "good"),
        (0.9, 0.039, "doubtful", "caution"),
        (0.019, 0.9, "doubtful", "caution"),
        (0.9, 0.009, "rejected", "problem"),
    ],
)
def test_the_least_p_value_gives_the_one_verdict(fit_p, rival_p, wanted, severity):
    passed = result_of(pareto(np.random.default_rng(4), 200), 1.0, resamples=0)
    rivals = replace(passed.rivals, lognormal=replace(passed.rivals.lognormal, p_value=rival_p))
    result = replace(passed, p_value=fit_p, rivals=rivals)
    (found,) = (finding for finding in pilot_findings(result) if "p = " in finding.text)
    assert (result_data(result, [], [])["verdict"], found.severity) == (wanted, severity)
    assert f"goodness of fit, p = {fit_p}; against a lognormal, p = {rival_p}" in found.text
    assert summary_of(result).p_values == pytest.approx(result.p_values, rel=1e-3)


def test_the_table_of_thresholds_repeats_the_fits_own_verdict():
    result = result_of(np.random.default_rng(4).lognormal(0, 2, 400), "auto", resamples=100, full=True)
    (row,) = (row for row in result.thresholds if (row.threshold, row.model) == (result.scale, "pareto"))
    assert (row.p_value, row.verdict) == (pytest.approx(min(result.p_values.values()), rel=1e-3), result.verdict)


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

    assert settled(200, 400) and settled(0, 600) and settled(25, 1000)
    assert not (settled(20, 400) or settled(0, 400) or settled(6, 1000))

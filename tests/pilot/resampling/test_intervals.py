import math
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from planner.base.progress import Cancelled
from planner.pilot.inference.index_intervals import exact_limits, percentile_limits
from planner.pilot.resampling.bootstrap import bootstrap
from planner.pilot.resampling.goodness_of_fit import goodness_of_fit
from planner.pilot.resampling.intervals import headline, index_intervals, scale_interval
from tests.pilot.samples import INDEX, KINDS, draw_fit, fit_of, pareto, result_of, said, smooth_coverage


def coverage(intervals, truth=INDEX):
    return np.mean([low <= truth <= high for low, high in intervals])


def test_the_notebooks_estimate_has_its_standard_error_and_intervals():
    logs = np.linspace(0.1, 1.9, 30) / (0.8934158 * math.sqrt(30))
    fit = fit_of(2 * np.exp(logs), 2.0)
    assert fit.se == pytest.approx(0.8934158)
    assert index_intervals(fit)["wald"] == pytest.approx((3.142377, 6.644503))
    assert index_intervals(fit)["exact"] == pytest.approx((3.30158333, 6.79353605))


@pytest.mark.parametrize("kind", ["plain", "weighted", "capped"])
def test_the_bootstrap_agrees_with_scipys(kind):
    fit = draw_fit(kind, np.random.default_rng(0), 37)
    weights = fit.tail.row_weights()
    columns = (weights * fit.tail.exact(), weights * np.log(fit.tail.values / 2))

    def estimate(exact, logs, axis):
        return exact.sum(axis) / logs.sum(axis)

    ours = bootstrap(fit, 50_000)
    for name, method in (("bootstrap-percentile", "percentile"), ("bca", "BCa")):
        theirs = stats.bootstrap(columns, estimate, paired=True, n_resamples=50_000, method=method, rng=1)
        assert index_intervals(fit, ours)[name] == pytest.approx(tuple(theirs.confidence_interval), rel=0.015)
    assert ours.se == pytest.approx(theirs.standard_error, rel=0.02)


@pytest.mark.parametrize("kind", KINDS)
def test_the_headline_interval_covers_at_a_given_scale(kind):
    rng = np.random.default_rng(1)
    intervals = [headline(draw_fit(kind, rng, 120)).interval for _ in range(120)]
    assert 0.92 <= smooth_coverage(np.log(intervals), math.log(INDEX)) <= 0.98


@pytest.mark.parametrize("kind", KINDS)
def test_the_bootstrap_and_asymptotic_standard_errors_agree_at_a_given_scale(kind):
    fit = draw_fit(kind, np.random.default_rng(2), 1500)
    assert bootstrap(fit, 1000).se == pytest.approx(fit.se, rel=0.1)


@pytest.mark.parametrize("kind", ["plain", "weighted", "capped", "counts"])
def test_the_headline_interval_covers_at_an_automatic_scale(kind):
    rng = np.random.default_rng(3)
    fits = [draw_fit(kind, rng, 80, "auto") for _ in range(40)]
    assert coverage(headline(fit, bootstrap(fit, 200)).interval for fit in fits) >= 0.91


def test_the_exact_intervals_are_exact_when_the_scale_is_the_minimum():
    fits = [fit_of(values, "min") for values in 2 * pareto(np.random.default_rng(4), (1500, 4))]
    assert coverage(headline(fit).interval for fit in fits) == pytest.approx(0.95, abs=0.015)
    assert coverage((scale_interval(fit) for fit in fits), truth=2) == pytest.approx(0.95, abs=0.015)


def test_only_an_automatic_scale_is_chosen_again():
    values = pareto(np.random.default_rng(5), 300)
    assert bootstrap(fit_of(values, "min"), 50).scales is None
    fit = fit_of(values)
    assert np.unique(bootstrap(fit, 50).scales).size > 5
    assert headline(fit).ignores_scale_choice
    assert "too narrow" in said(result_of(values, resamples=0))["scale-choice-ignored"]


def test_resamples_without_an_estimate_are_counted():
    result = result_of([1.5, 1.5, 1.5, 1.5, 4.5], 1.5, resamples=4000)
    fit, resampled = result.fit, result.resampled
    assert resampled.failed / 4000 == pytest.approx(0.8**5, abs=0.02)
    assert math.isfinite(resampled.se)
    assert index_intervals(fit, resampled)["bootstrap-percentile"].high == math.inf
    assert f"{resampled.failed:,} of 4,000 resamples" in said(result)["failed-resamples"]


@pytest.mark.parametrize("scale", [2.0, "auto"])
@pytest.mark.parametrize("work", [lambda *given: bootstrap(*given).se, lambda *given: goodness_of_fit(*given).p_value])
def test_slow_work_is_seeded_reports_progress_and_can_be_cancelled(work, scale):
    fit, shares = draw_fit("plain", np.random.default_rng(6), 1024, scale), []
    assert work(fit, 1600, 1, shares.append) == work(fit, 1600, 1) != work(fit, 1600, 2)
    assert len(shares) > 3
    assert shares == sorted(shares)

    def cancel(share):
        raise Cancelled

    with pytest.raises(Cancelled):
        work(fit, 500, 1, cancel)


def test_resampling_stops_once_the_interval_is_settled_unless_a_number_is_asked_for():
    fit = fit_of(pareto(np.random.default_rng(7), 3000))
    short, long = bootstrap(fit), bootstrap(fit, 2000)
    assert 400 <= short.resamples < long.resamples == 2000
    low, high = np.quantile(long.indices, [0.025, 0.975])
    assert np.quantile(short.indices, [0.025, 0.975]) == pytest.approx([low, high], abs=0.1 * (high - low))
    assert bootstrap(fit_of(fit.rows.values[::30])).resamples == 2000


@pytest.mark.parametrize("size", [600, 3000])
def test_a_seed_gives_the_same_result_on_any_number_of_cores(size, monkeypatch):
    fit, found = fit_of(pareto(np.random.default_rng(8), size)), []
    for cores in (1, 5):
        monkeypatch.setattr("planner.pilot.resampling.batches.cores", lambda cores=cores: cores)
        found.append((bootstrap(fit, seed=3).indices.tolist(), goodness_of_fit(fit, seed=3)))
    assert found[0] == found[1]


@pytest.mark.parametrize("kind", ["plain", "weighted", "flagged"])
def test_resampling_in_cells_gives_the_interval_that_rows_give(kind, monkeypatch):
    fit = draw_fit(kind, np.random.default_rng(9), 2500, "auto")
    in_cells = np.quantile(bootstrap(fit, 500).indices, [0.1, 0.5, 0.9])
    monkeypatch.setattr("planner.pilot.sample.observations._MOST_ROWS_ONE_BY_ONE", 10**6)
    by_rows = np.quantile(bootstrap(fit, 500).indices, [0.1, 0.5, 0.9])
    assert in_cells == pytest.approx(by_rows, abs=0.15 * np.ptp(by_rows))


def test_one_wild_resample_does_not_widen_the_headline():
    fit = fit_of(pareto(np.random.default_rng(10), 300))
    tame = bootstrap(fit, 1000)
    wild = replace(tame, parameters=np.append(tame.indices, 1e4)[None])
    low, high = headline(fit, wild).interval
    assert wild.se > 100
    assert headline(fit, wild).se == pytest.approx((high - low) / 3.92, rel=1e-3)
    assert headline(fit, wild).se == pytest.approx(headline(fit, tame).se, rel=0.02)


def test_the_shared_limits_take_arrays_of_studies():
    log_sums, freedom = np.array([[10.0, 20], [30, 40]]), np.array([[9, 19], [9, 50]])
    expected = [stats.gamma.ppf(level, freedom) / log_sums for level in (0.05, 0.95)]
    assert np.array(exact_limits(log_sums, freedom, 0.9)) == pytest.approx(np.array(expected))
    resampled = np.random.default_rng(0).random((3, 250))
    expected = np.quantile(resampled, [0.05, 0.95], axis=1, method="weibull")
    assert np.array(percentile_limits(resampled, 0.9)) == pytest.approx(expected)

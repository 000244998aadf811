import math

import numpy as np
import pytest
from scipy import stats

from planner.base.progress import Cancelled
from planner.pilot.batches import how_many
from planner.pilot.bootstrap import bootstrap
from planner.pilot.goodness import goodness_of_fit
from planner.pilot.intervals import headline, index_intervals, scale_interval
from planner.pilot.resampled_sums import resampled_sums
from planner.pilot.sentences import notes
from tests.pilot.samples import INDEX, KINDS, draw_fit, fit_of, pareto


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


@pytest.mark.parametrize("rows", [1, 7, 256, 1024 + 77])
def test_resampled_sums_draw_every_row_equally_and_as_many_as_there_are(rows):
    marked = [np.ones(rows), *(1.0 * (np.arange(rows) == row) for row in (0, rows // 2, rows - 1))]
    sums = resampled_sums(marked, 4000, np.random.default_rng(0))
    assert (sums[0] == rows).all()
    assert sums[1:].mean(axis=1) == pytest.approx([1] * 3, abs=0.06)
    assert sums[1:].var(axis=1) == pytest.approx([1 - 1 / rows] * 3, abs=0.1)


@pytest.mark.parametrize("kind", KINDS)
def test_the_headline_interval_covers_at_a_given_scale(kind):
    rng = np.random.default_rng(1)
    assert 0.92 <= coverage(headline(draw_fit(kind, rng, 120)).interval for _ in range(300)) <= 0.98


@pytest.mark.parametrize("kind", KINDS)
def test_the_bootstrap_and_asymptotic_standard_errors_agree_at_a_given_scale(kind):
    fit = draw_fit(kind, np.random.default_rng(2), 1500)
    assert bootstrap(fit, 1000).se == pytest.approx(fit.se, rel=0.1)


@pytest.mark.parametrize("kind", ["plain", "weighted", "capped", "counts"])
def test_the_headline_interval_covers_at_an_automatic_scale(kind):
    rng = np.random.default_rng(3)
    fits = [draw_fit(kind, rng, 80, "auto") for _ in range(80)]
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
    assert "too narrow" in " ".join(notes(fit))


def test_resamples_without_an_estimate_are_counted():
    fit = fit_of([1.5, 1.5, 1.5, 1.5, 4.5], 1.5)
    resampled = bootstrap(fit, 4000)
    assert resampled.failed / 4000 == pytest.approx(0.8**5, abs=0.02)
    assert math.isfinite(resampled.se)
    assert index_intervals(fit, resampled)["bootstrap-percentile"].high == math.inf
    assert f"{resampled.failed:,} of 4,000 resamples" in " ".join(notes(fit, resampled))


@pytest.mark.parametrize("scale", [2.0, "auto"])
@pytest.mark.parametrize("work", [lambda *given: bootstrap(*given).se, lambda *given: goodness_of_fit(*given).p_value])
def test_slow_work_is_seeded_reports_progress_and_can_be_cancelled(work, scale):
    fit, shares = draw_fit("plain", np.random.default_rng(6), 1024, scale), []
    assert work(fit, 500, 1, shares.append) == work(fit, 500, 1) != work(fit, 500, 2)
    assert len(shares) > 3
    assert shares == sorted(shares)

    def cancel(share):
        raise Cancelled

    with pytest.raises(Cancelled):
        work(fit, 500, 1, cancel)


def test_only_the_default_number_of_resamples_shrinks():
    assert [how_many(None, 2000), how_many(None, 5e6), how_many(1000, 5e6)] == [2000, 40, 1000]

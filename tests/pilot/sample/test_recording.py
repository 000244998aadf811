"""Rounded amounts, magnitudes, frequencies and clusters."""

import numpy as np
import pytest
from scipy import optimize

from planner.base.errors import InputError
from planner.pilot.resampling.bootstrap import bootstrap
from planner.pilot.resampling.goodness_of_fit import goodness_of_fit
from planner.pilot.resampling.intervals import headline, index_intervals
from planner.table.questions import Question
from tests.pilot.samples import INDEX, fit_of, pareto, result_of, said, zipf


def interval_index(values, start):
    low, high = np.maximum(values - 0.5, start) / start, (values + 0.5) / start
    found = optimize.minimize_scalar(
        lambda index: -np.log(low**-index - high**-index).sum(), bounds=(0.1, 9), options={"xatol": 1e-9}
    )
    return found.x


@pytest.mark.parametrize(("start", "scale", "tail_start"), [(2, 5, 4.5), (4.5, 5, 4.5), (5, 5, 5), (0.5, 1, 0.5)])
def test_rounded_amounts_get_the_interval_likelihoods_index(start, scale, tail_start):
    values = np.rint(start * pareto(np.random.default_rng(0), 4000))
    fit = fit_of(1000 * values, 1000 * scale)
    assert (fit.step, fit.start) == (1000, 1000 * tail_start)
    assert fit.index == pytest.approx(interval_index(values[values >= scale], tail_start), rel=1e-5)
    assert fit.index == pytest.approx(INDEX, abs=3 * fit.se)


@pytest.mark.parametrize("scale", ["auto", 5])
def test_no_result_of_rounded_amounts_depends_on_the_unit(scale):
    values = np.rint(2 * pareto(np.random.default_rng(1), 3000))
    found = []
    for unit in (10, 1, 0.001, 1000, 7.46):
        result = result_of(values * unit, scale if scale == "auto" else scale * unit, resamples=50)
        found.append((result.n, result.scale / unit, result.index, *result.interval, result.p_value))
    assert found[1:] == [pytest.approx(found[0])] * 4


def test_single_precision_and_a_few_finer_entries_do_not_hide_the_rounding():
    values = pareto(np.random.default_rng(2), 2000)
    rounded = np.round(values, 1)
    assert fit_of(rounded.astype(np.float32), 1.0).step == 0.1
    assert fit_of(np.where(np.arange(2000) % 10, rounded, values), 1.0).index == fit_of(rounded, 1.0).index


def test_fine_rounding_is_taken_as_exact():
    values = np.round(1000 * pareto(np.random.default_rng(3), 2000))
    fit = fit_of(values, 1000.0)
    assert (fit.step, fit.index) == (None, pytest.approx(1 / np.log(values / 1000).mean()))


@pytest.mark.parametrize("magnitudes", [False, True])
@pytest.mark.parametrize("scale", ["min", "auto"])
def test_ties_neither_drive_the_search_nor_fail_the_test(magnitudes, scale):
    rng, fits = np.random.default_rng(4), []
    for _ in range(50):
        values = pareto(rng, 2000)
        recorded = np.round(0.95 + np.log10(values), 1) if magnitudes else 10 * np.rint(2.5 * values)
        fits.append(fit_of(recorded, scale, magnitudes=magnitudes))
    assert np.median([fit.n for fit in fits]) == 2000
    assert np.mean([goodness_of_fit(fit, 39, seed).p_value <= 0.1 for seed, fit in enumerate(fits)]) <= 0.2
    assert np.mean([low < INDEX < high for low, high in (headline(fit).interval for fit in fits)]) >= 0.86


def test_the_lowest_interval_is_asked_about_where_the_data_cannot_tell():
    values = 1000.0 * np.repeat([5, 6, 7, 8, 9, 10, 12, 15, 20, 40], [11, 12, 8, 6, 4, 4, 5, 4, 4, 4])
    with pytest.raises(Question, match="rounded to 1,000") as asked:
        fit_of(values, 5000.0, cap="none")
    whole, half = (fit_of(values, 5000.0, cap="none", **answer.changes) for answer in asked.value.answers)
    assert (whole.index, half.index) == pytest.approx([interval_index(values / 1000, at) for at in (4.5, 5)], rel=1e-5)
    assert fit_of(values, 4500.0, cap="none").index == whole.index
    assert fit_of(values, 6000.0, cap="none").start == 5500


def test_small_whole_numbers_are_asked_about_only_where_it_matters_and_nothing_tells():
    values = zipf(np.random.default_rng(5), 20_000, 2)
    with pytest.raises(Question, match="Are they counts") as asked:
        fit_of(values, 2.0)
    assert [fit_of(values, 2.0, **answer.changes).kind for answer in asked.value.answers] == ["counts", "amounts"]
    assert fit_of(values, 2.0, column="Citations").counts
    assert fit_of(np.append(values, 1), 2.0).counts
    assert not fit_of(values, 2.0, column="claim_amount").counts


@pytest.mark.parametrize("law", ["counts", "amounts"])
def test_whole_numbers_from_1_are_asked_about_unless_they_clearly_follow_the_law_of_counts(law):
    rng = np.random.default_rng(12)
    values = zipf(rng, 20_000, 1) if law == "counts" else np.rint(0.5 * pareto(rng, 20_000))
    for size in (300,) if law == "counts" else (300, 20_000):
        with pytest.raises(Question, match="Are they counts"):
            fit_of(values[:size], 1.0)
    assert fit_of(values, 1.0, step=1.0).index == pytest.approx(fit_of(1000 * values, 1000.0).index)
    assert law == "amounts" or fit_of(values, 1.0).counts


def test_a_bound_on_magnitudes_is_a_round_magnitude():
    values = np.round(1.95 + np.log10(pareto(np.random.default_rng(13), 5000, 1.0)), 1)
    result = result_of(values[values < 3.95], 2.0, magnitudes=True, resamples=0)
    assert result.rivals.bound.upper == pytest.approx(4, abs=0.051)
    assert result.rivals.bound.upper in (3.95, 4)


@pytest.mark.parametrize(("step", "centre"), [(0.1, 2.0), (0.1, -0.55), (0.25, 0.0), (0.01, 4.5)])
def test_binned_magnitudes_give_the_b_value(step, centre):
    bins = np.floor(np.log10(pareto(np.random.default_rng(6), 3000, 1.1)) / step) - 2
    values = np.round(centre + step * bins, 2)
    fit, tail = fit_of(values, centre, magnitudes=True), values[bins >= 0]
    assert (fit.scale, fit.step, fit.n) == (centre, step, tail.size)
    assert fit.index == pytest.approx(np.log10(1 + step / (tail.mean() - centre)) / step)
    assert fit_of(values, centre - step / 3, magnitudes=True).index == fit.index


def test_magnitudes_that_are_not_binned_give_akis_b_value():
    values = np.log10(pareto(np.random.default_rng(7), 500, 1.1)) - 1
    result = result_of(values, -1.0, magnitudes=True, resamples=0)
    assert result.index == pytest.approx(np.log10(np.e) / (values.mean() + 1))
    assert (result.summary.scale, result.summary.kind, result.summary.step) == (-1, "magnitudes", None)


@pytest.mark.parametrize("scale", [2.0, "auto"])
@pytest.mark.parametrize(
    "settings", [{"counts": True}, {"counts": False}, {"step": 1.0}, {"cap": 9.0, "column": "degree"}]
)
def test_a_frequency_table_is_fitted_as_its_rows_would_be(scale, settings):
    values = zipf(np.random.default_rng(8), 1500, 1)
    distinct, times = np.unique(values, return_counts=True)
    rows, table = fit_of(values, scale, **settings), fit_of(distinct, scale, frequencies=times, **settings)
    assert (table.n, table.capped, table.index, table.se, table.ks) == pytest.approx(
        (rows.n, rows.capped, rows.index, rows.se, rows.ks)
    )
    one, other = (index_intervals(fit, bootstrap(fit, 500))["bca"] for fit in (rows, table))
    assert one == pytest.approx(other, abs=0.2 * np.ptp(one))


def test_a_frequency_table_may_stand_for_billions():
    rng, counts = np.random.default_rng(9), np.arange(1.0, 10**6)
    times = rng.multinomial(3 * 10**9, counts**-3 / (counts**-3).sum())
    result = result_of(counts[times > 0], 1.0, frequencies=times[times > 0], resamples=100, full=True)
    assert (result.n, result.index) == (3 * 10**9, pytest.approx(2, abs=2e-4))
    assert result.resampled.se == pytest.approx(result.se, rel=0.25)
    assert result.p_value > 0.01 and result.summary.profile[-1].n < 50


def implicates(rng, households):
    values = pareto(rng, households).repeat(5) ** np.exp(rng.normal(0, 0.05, 5 * households))
    return values, {"clusters": np.arange(values.size) // 5, "weights": rng.uniform(1, 3, households).repeat(5)}


def test_the_standard_error_of_clusters_is_the_jackknifes():
    values, columns = implicates(np.random.default_rng(10), 30)
    weights, others = columns["weights"], [columns["clusters"] != left for left in range(30)]
    left_out = [weights[kept].sum() / (weights[kept] @ np.log(values[kept])) for kept in others]
    assert fit_of(values, 1.0, **columns).se == pytest.approx(np.sqrt(29 * np.var(left_out)))


def test_implicates_count_once_in_the_interval_the_bootstrap_the_test_and_the_prior():
    rng = np.random.default_rng(11)
    fits = [fit_of(values, 1.0, **columns) for values, columns in (implicates(rng, 60) for _ in range(150))]
    assert 0.91 <= np.mean([low < INDEX < high for low, high in (headline(fit).interval for fit in fits)]) <= 0.99
    assert np.mean([goodness_of_fit(fit, 39).p_value <= 0.1 for fit in fits[:60]]) <= 0.2
    values, columns = implicates(rng, 600)
    result, once = result_of(values, 1.0, **columns), fit_of(values[::5], 1.0, weights=columns["weights"][::5])
    assert [result.resampled.se, result.prior.variance**0.5] == pytest.approx([once.se] * 2, rel=0.08)
    assert result.summary.design_effect == pytest.approx(once.design_effect, rel=0.08)
    assert "5 for each of 600 units" in said(result)["design-effect"]


def test_one_cluster_gives_no_standard_error():
    with pytest.raises(InputError, match="one cluster"):
        fit_of([1.5, 2.5, 4.5], 2.0, clusters=np.array([0, 1, 1]))

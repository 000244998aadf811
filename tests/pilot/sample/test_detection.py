import numpy as np
import pytest

from planner.pilot.sample.detection import is_pile_at_maximum, piles_below_maximum
from planner.table.questions import Question
from planner.table.sample import Groups
from tests.pilot.samples import INDEX, fit_of, pareto, result_of, said, zipf


def pile_at_maximum(values):
    distinct, ties = np.unique(values, return_counts=True)
    return ties[-1] * is_pile_at_maximum(distinct, ties)


def to_digits(values, digits):
    unit = 10 ** (np.floor(np.log10(values)) + 1 - digits)
    return np.round(values / unit) * unit


ROUNDINGS = {
    "whole": lambda values, rng: np.round(values),
    "tenths": lambda values, rng: np.round(values, 1),
    "one digit": lambda values, rng: to_digits(values, 1),
    "two digits": lambda values, rng: to_digits(values, 2),
    "heaped": lambda values, rng: np.where(rng.random(values.size) < 0.4, to_digits(values, 1), values),
    "doubled rows": lambda values, rng: values.repeat(2),
}


@pytest.mark.parametrize("rounding", ROUNDINGS)
def test_rounding_is_seldom_taken_for_a_cap(rounding):
    rng = np.random.default_rng(0)
    samples = [pareto(rng, size, index) for size in (20, 300) for index in (0.8, 2, 5) for _ in range(50)]
    assert sum(pile_at_maximum(np.sort(ROUNDINGS[rounding](values, rng))) > 0 for values in samples) <= 3


@pytest.mark.parametrize("rounding", ["whole", "tenths", "two digits", "heaped"])
@pytest.mark.parametrize("cap", [5.0, 10.0])
def test_a_cap_is_found_in_rounded_data(rounding, cap):
    rng = np.random.default_rng(1)
    samples = [np.sort(np.minimum(ROUNDINGS[rounding](pareto(rng, 1000), rng), cap)) for _ in range(20)]
    assert sum(pile_at_maximum(values) == (values == cap).sum() for values in samples) >= 19


def test_a_pile_is_fitted_as_capped_and_the_result_says_so():
    values = np.minimum(pareto(np.random.default_rng(2), 400), 12.0)
    fit = fit_of(values, 1.0)
    assert fit.index == fit_of(values, 1.0, censored=values == 12).index
    assert "pile up at 12" in said(result_of(values, 1.0, quick=True))["pile"]
    assert [*said(result_of(values, 1.0, cap="none", quick=True))] == ["verdict"]


def limited(rng, size, limits):
    values, limits = pareto(rng, size), rng.choice(limits, size)
    return np.minimum(values, limits), values >= limits


def test_piles_below_a_pile_at_the_maximum_are_limits_too():
    values, capped = limited(np.random.default_rng(9), 1000, [2.4, 6.0, 12.0])
    assert fit_of(values, 1.0).index == fit_of(values, 1.0, censored=capped).index


def test_piles_with_no_limit_at_the_top_are_asked_about():
    values, capped = limited(np.random.default_rng(10), 1000, [2.4, 6.0, np.inf])
    with pytest.raises(Question, match=r"exactly 2\.4 or 6") as asked:
        fit_of(values, 1.0)
    are_caps, are_exact = (fit_of(values, 1.0, **answer.changes) for answer in asked.value.answers)
    assert (are_caps.capped, are_exact.capped, fit_of(values, 7.0).capped) == (capped.sum(), 0, 0)


@pytest.mark.parametrize("rounding", ["whole", "tenths", "one digit", "two digits", "doubled rows"])
def test_rounding_is_seldom_taken_for_limits(rounding):
    rng = np.random.default_rng(11)
    samples = [ROUNDINGS[rounding](pareto(rng, size), rng) for size in (50, 500, 5000) for _ in range(30)]
    assert sum(piles_below_maximum(np.unique(values, return_counts=True)[1]).any() for values in samples) <= 2


def test_a_liking_for_round_numbers_is_seldom_taken_for_limits():
    rng = np.random.default_rng(12)
    samples = [ROUNDINGS["heaped"](pareto(rng, size), rng) for size in (30, 100, 300, 3000) for _ in range(30)]
    assert sum(piles_below_maximum(np.unique(values, return_counts=True)[1]).any() for values in samples) <= 12


def test_each_group_may_have_its_own_cap():
    codes = np.arange(600) % 2
    limits = np.array([4.0, 9.0])[codes]
    values = np.minimum(pareto(np.random.default_rng(3), 600), limits)
    assert fit_of(values, 1.0, groups=Groups(("a", "b"), codes)).capped == (values == limits).sum()


@pytest.mark.parametrize("scale", ["auto", "min", 5.0])
@pytest.mark.parametrize(("heading", "kind"), [("in_degree", "counts"), ("", "rounded"), ("Paid (kEUR)", "rounded")])
def test_small_whole_numbers_are_never_taken_as_exact_and_the_result_says_how_they_were(scale, heading, kind):
    values = zipf(np.random.default_rng(4), 3000, 5)
    result = result_of(values, scale, column=heading, quick=True)
    assert result.index == pytest.approx(INDEX, rel=0.06)
    assert kind in said(result)[kind]
    assert fit_of(values, 5.0, counts=False).index > 1.1 * INDEX


def test_a_large_sample_of_counts_is_not_pushed_past_the_limit_by_its_ties():
    values = np.random.default_rng(5).zipf(1.7, 100_000)
    assert fit_of(values, counts=False).scale >= 50
    assert fit_of(values).counts


def test_other_whole_numbers_are_not_counts():
    rng = np.random.default_rng(6)
    town_sizes = np.append(rng.integers(1, 500, 300), np.round(500 * pareto(rng, 300)))
    assert not fit_of(town_sizes).counts
    assert not fit_of(10 * np.round(pareto(rng, 300))).counts
    assert not fit_of(np.round(pareto(rng, 300), 1)).counts


def test_capped_counts_do_not_put_the_scale_just_under_the_cap():
    rng = np.random.default_rng(0)
    fits = [fit_of(np.minimum(rng.zipf(2.5, 2000), 10.0), counts=True) for _ in range(30)]
    assert max(fit.scale for fit in fits) <= 5
    assert [fit.index for fit in fits] == pytest.approx([1.5] * 30, abs=0.3)


def test_flags_that_may_be_the_wrong_way_round_are_pointed_out():
    values = pareto(np.random.default_rng(7), 200)
    assert "not the exact ones" in said(result_of(values, 1.0, censored=values < 5, quick=True))["mostly-capped"]
    assert "mostly-capped" not in said(result_of(values, 1.0, censored=values > 5, quick=True))


def test_counts_stay_counts_under_a_cap_between_whole_numbers():
    values = zipf(np.random.default_rng(8), 900, 1)
    assert fit_of(values, 1.0, cap=10.5).index == fit_of(values, 1.0, cap=11.0).index


@pytest.mark.parametrize("scale", [4.5, "auto"])
@pytest.mark.parametrize("strays", [(), (4.63, 4.63, 5.12)])
def test_the_rounding_is_that_of_the_tail_whatever_smaller_or_stray_values_have(scale, strays):
    rng = np.random.default_rng(3)
    large = np.round(4.45 + rng.exponential(1 / (1.1 * np.log(10)), 1500), 1)
    magnitudes = np.concatenate([np.round(rng.uniform(0.5, 4.4, 4000), 2), large, strays])
    fit = fit_of(magnitudes, magnitudes=True, scale=scale)
    assert (fit.step, fit.scale) == (0.1, pytest.approx(4.6, abs=0.11))
    tail = large[large > fit.scale - 0.05]
    assert fit.index == pytest.approx(np.log10(1 + 0.1 / (tail.mean() - fit.scale)) / 0.1, rel=0.003)
    assert fit.estimate.p_value > 0.05


def test_tallied_degrees_and_a_table_of_them_raise_no_question():
    degrees = np.concatenate(([1, 1], np.rint(3 * pareto(np.random.default_rng(0), 4000)), [10] * 400))
    sizes, times = np.unique(degrees, return_counts=True)
    tallied, listed = fit_of(degrees, 2, tallied=True), fit_of(sizes, 2, frequencies=times, column="k")
    assert (tallied.counts, listed.counts, listed.index) == (True, True, pytest.approx(tallied.index))


@pytest.mark.parametrize("share", [0.0, 0.2, 0.6, 0.9])
def test_a_tail_of_tenths_and_hundredths_is_binned_to_tenths(share):
    rng = np.random.default_rng(4)
    true = 4 + rng.exponential(1 / (1.1 * np.log(10)), 20_000)
    fit = fit_of(np.where(rng.random(true.size) < share, true.round(1), true.round(2)), magnitudes=True, scale=4.5)
    assert fit.step == (0.1 if share else 0.01) and fit.index == pytest.approx(1.1, abs=2.5 * fit.se)
    assert fit.estimate.p_value > 0.01

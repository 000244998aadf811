import numpy as np
import pytest

from planner.pilot.detection import pile_at_maximum
from planner.pilot.sentences import handling
from planner.table.sample import Groups
from tests.pilot.samples import INDEX, fit_of, pareto, zipf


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
    assert "pile up at the maximum, 12" in handling(fit)[0]
    assert handling(fit_of(values, 1.0, cap="none")) == []


def test_each_group_may_have_its_own_cap():
    codes = np.arange(600) % 2
    limits = np.array([4.0, 9.0])[codes]
    values = np.minimum(pareto(np.random.default_rng(3), 600), limits)
    assert fit_of(values, 1.0, groups=Groups(("a", "b"), codes)).capped == (values == limits).sum()


@pytest.mark.parametrize("scale", ["auto", "min", 5.0])
def test_small_whole_numbers_are_counts_and_the_result_says_so(scale):
    values = zipf(np.random.default_rng(4), 3000, 5)
    fit = fit_of(values, scale)
    assert fit.index == pytest.approx(INDEX, rel=0.06)
    assert "fitted as counts" in handling(fit)[0]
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
    fits = [fit_of(np.minimum(rng.zipf(2.5, 2000), 10.0)) for _ in range(30)]
    assert max(fit.scale for fit in fits) <= 5
    assert [fit.index for fit in fits] == pytest.approx([1.5] * 30, abs=0.3)


def test_flags_that_may_be_the_wrong_way_round_are_pointed_out():
    values = pareto(np.random.default_rng(7), 200)
    assert "not the exact ones" in handling(fit_of(values, 1.0, censored=values < 5))[0]
    assert "not the exact ones" not in handling(fit_of(values, 1.0, censored=values > 5))[0]


def test_counts_stay_counts_under_a_cap_between_whole_numbers():
    values = zipf(np.random.default_rng(8), 900, 1)
    assert fit_of(values, 1.0, cap=10.5).index == fit_of(values, 1.0, cap=11.0).index

import mpmath
import numpy as np
import pytest
from scipy import special

from planner.models.zeta import CountQuantiles, count_factor, excess_moments, normaliser


@pytest.mark.parametrize("index", [0.02, 0.7, 2.0, 9.0, 30.0])
@pytest.mark.parametrize("start", [1, 5, 49, 10**6])
def test_sums_agree_with_mpmath(index, start):
    with mpmath.workdps(260 if index > 5 else 30):
        zeta, first, second = (mpmath.zeta(mpmath.mpf(index) + 1, start, order) for order in range(3))
        scaled = zeta * mpmath.mpf(start) ** index
        mean, variance = -first / zeta - mpmath.log(start), second / zeta - (first / zeta) ** 2
    assert normaliser(index, start) == pytest.approx(float(scaled), rel=1e-9)
    assert excess_moments(index, start) == pytest.approx((float(mean), float(variance)), rel=1e-8)


def test_counts_cost_precision_only_when_they_start_low():
    assert count_factor(2.0, 1) == pytest.approx(1.4512, abs=1e-3)
    assert count_factor(2.0, 1000) == pytest.approx(1, abs=1e-5)


def test_quantiles_invert_the_law_in_the_table_and_beyond():
    counts = np.array([3.0, 4, 10, 1002, 1003, 1004, 50_000])
    at, above = (special.zeta(1.8, counts + step) / special.zeta(1.8, 3) for step in (0, 1))
    for share in (0.01, 0.99):
        assert np.array_equal(CountQuantiles(0.8, 3.0)(above + share * (at - above)), counts)

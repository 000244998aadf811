import numpy as np
import pytest
from scipy.optimize import isotonic_regression

from planner.check.focus import _monotone_misfit


@pytest.mark.parametrize("rises", [True, False])
def test_the_monotone_misfit_is_that_of_isotonic_regression(rises):
    rng = np.random.default_rng(0)
    values, weights = np.linspace(0, 3, 500) + rng.normal(size=500), rng.random(500)
    fitted = isotonic_regression(values, weights=weights, increasing=rises).x
    assert _monotone_misfit(values, weights, rises) == pytest.approx(weights @ (values - fitted) ** 2)

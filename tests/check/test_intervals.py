import math

import numpy as np
import pytest
from scipy import stats

from planner.check.intervals import bootstrap_limits, compare_intervals, formula_limits
from planner.check.source import Source
from planner.pilot.pipeline import run_pilot, simulate_sample
from planner.pilot.resampling.bootstrap import bootstrap
from planner.pilot.resampling.intervals import index_intervals
from planner.pilot.settings import PilotSettings


@pytest.mark.parametrize("known", [True, False])
def test_limits_are_those_that_a_pilot_fit_gives(known):
    sample = simulate_sample(2, 1, 60)
    fit = run_pilot(PilotSettings(scale=1.0 if known else "min"), data=sample, quick=True).fit
    excess = np.log(sample.values / fit.scale)[None]
    ours = formula_limits(excess.sum(axis=1), 60, known, 0.95)
    ours |= bootstrap_limits(excess, 0.95, Source(np.random.default_rng(0)))
    theirs = index_intervals(fit, bootstrap(fit, 20_000))
    for method, limits in ours.items():
        assert np.ravel(limits) == pytest.approx(theirs[method], rel=0.03 if "bootstrap" in method else 1e-9)


def test_lengths_and_coverages_at_a_small_size():
    exact, wald, normal, percentile = compare_intervals(12, True, 0.9, seed=0, work=0.4).methods
    pivot, reach = stats.gamma(12), stats.norm.ppf(0.95) / math.sqrt(12)
    for found, expected in (
        (exact.coverage, 0.9),
        (exact.length, (pivot.ppf(0.95) - pivot.ppf(0.05)) / 11),
        (wald.coverage, pivot.cdf(12 * (1 + reach)) - pivot.cdf(12 * (1 - reach))),
        (wald.length, 2 * reach * 12 / 11),
    ):
        assert found.value == pytest.approx(expected, abs=3.5 * found.se)
    assert percentile.coverage.value < 0.86 < normal.coverage.value


def test_a_huge_study_leaves_out_the_bootstrap():
    methods = compare_intervals(10**9, False, 0.95, seed=0).methods
    assert [row.method for row in methods] == ["exact", "wald"]
    assert [row.coverage.value for row in methods] == pytest.approx([0.95, 0.95], abs=0.008)

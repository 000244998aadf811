import numpy as np
import pytest
from scipy import stats

from planner.base.errors import InputError
from planner.pilot.time.claim_rate import bring_to_latest_year, yearly_rate
from planner.present.pilot.dated import rate_sentences, yearly_counts_figure, yearly_counts_table
from tests.claims.tails import SCALE, pareto

# Yearly counts of the Danish fire losses from 10 (Rytgaard), and of the Norwegian from 1,000 (Beirlant et al. 1996).
DANISH = (11, 7, 9, 6, 7, 11, 8, 10, 14, 15, 11)
NORWEGIAN = (41, 49, 48, 65, 102, 109, 142, 165, 158, 195, 194, 188, 288, 306, 319, 446, 486, 417, 374, 354, 335)


def rate_of(counts, **options):
    return yearly_rate(np.repeat(2000 + np.arange(len(counts)), counts), (2000, 1999 + len(counts)), **options)


def test_steady_counts_give_the_average_and_rest_on_every_claim():
    rate = rate_of(DANISH)
    assert (rate.events_per_year, rate.rate_basis, rate.held, rate.trend) == (109 / 11, 109, 109, None)
    assert rate_sentences(rate) == ["The tail has 109 events in 11 years (2000 to 2010): 9.91 a year."]
    assert yearly_counts_table(rate).rows[-1] == ("2010", 11)


def test_empty_years_frequencies_and_a_stated_period_count():
    assert yearly_rate(np.array([2001, 2002]), (2000, 2004), np.array([3, 2])).events_per_year == 1
    partial = rate_of((10, 40, 41, 39, 40, 10), span=4.5)
    assert (partial.events_per_year, partial.rate_basis, partial.last_year_short) == (40, 180, False)
    assert rate_of((40, 41, 39, 40, 10)).last_year_short
    with pytest.raises(InputError, match="more than 4 years"):
        rate_of((10, 40, 41, 39, 40, 10), span=3)


def test_trending_counts_give_a_current_rate_on_a_smaller_basis():
    rate = rate_of(NORWEGIAN)
    assert 300 < rate.events_per_year < 400 and rate.average < 230 and rate.rate_basis < sum(NORWEGIAN[-3:])
    assert "current rate" in rate_sentences(rate)[1] and "Current" in yearly_counts_figure(rate).marks[-1].label


@pytest.mark.parametrize("counts", [(0, 0, 0, 0, 0, 30), (30, 0, 0, 0, 0, 0, 0, 0), (900, 300, 90, 9, *[0] * 7), (1,)])
def test_lopsided_counts_still_give_a_rate(counts):
    rate = rate_of(counts)
    assert 0 < rate.events_per_year <= max(counts) and 1 <= rate.rate_basis <= rate.held


@pytest.mark.parametrize(("growth", "scatter"), [(0, 0), (0, 0.3), (0.08, 0), (0.08, 0.1), (-0.08, 0)])
def test_the_basis_covers_next_years_true_rate(growth, scatter):
    rng, means = np.random.default_rng(0), 40 * np.exp(growth * np.arange(16))
    rates = [rate_of(rng.poisson(means[:-1] * rng.lognormal(-(scatter**2) / 2, scatter, 15))) for _ in range(300)]
    places = np.array([stats.gamma.cdf(means[-1] * r.rate_basis / r.events_per_year, r.rate_basis) for r in rates])
    assert np.mean(np.abs(places - 0.5) < 0.45) > 0.8
    trending = np.mean([rate.trend is not None for rate in rates])
    assert trending > 0.95 if growth else trending < 0.04


def test_inflation_raises_a_fixed_reporting_threshold():
    years = np.repeat(np.arange(2010, 2021), 200)
    values = pareto(np.random.default_rng(1), years.size)
    indexed = bring_to_latest_year(values, years, 0.05)
    assert indexed.values[[0, -1]] == pytest.approx(values[[0, -1]] * [1.05**10, 1])
    assert indexed.complete_from == pytest.approx(SCALE * 1.05**10, rel=0.002)
    indexed.require_complete(16.3)
    with pytest.raises(InputError, match=r"at least 16\.3"):
        indexed.require_complete(12)
    with pytest.raises(InputError, match=r"0\.03 for 3%"):
        bring_to_latest_year(values, years, 3)


def test_a_threshold_that_was_raised_faster_than_prices_is_found():
    years = np.repeat(np.arange(2010, 2016), 100)
    values = pareto(np.random.default_rng(2), years.size) * np.where(years > 2013, 3, 1)
    assert bring_to_latest_year(values, years, 0.02).complete_from == pytest.approx(30.6, rel=0.02)

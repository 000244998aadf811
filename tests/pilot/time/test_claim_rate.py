import json

import numpy as np
import pytest
from scipy import optimize, stats

from planner.base.errors import InputError
from planner.cli.main import main
from planner.pilot.scripting import fit
from planner.pilot.time.claim_rate import yearly_rate
from planner.pilot.time.inflation import bring_to_latest_year
from planner.pilot.years import YearlyCounts, read_years
from planner.present.pilot.claim_rate import rate_sentences, yearly_counts_figure, years_table_of
from planner.table.questions import Question
from tests.pilot.tails import SCALE, pareto

# Yearly counts of the Danish fire losses from 10 (Rytgaard), and of the Norwegian from 1,000 (Beirlant et al. 1996).
DANISH = (11, 7, 9, 6, 7, 11, 8, 10, 14, 15, 11)
NORWEGIAN = (41, 49, 48, 65, 102, 109, 142, 165, 158, 195, 194, 188, 288, 306, 319, 446, 486, 417, 374, 354, 335)


# The same from 2,000 in the money of 1992, at 7% a year.
INFLATED = (97, 95, 86, 103, 144, 150, 179, 202, 181, 205, 181, 165, 242, 237, 214, 281, 293, 230, 165, 160, 142)


def rate_of(counts, basis="auto"):
    return yearly_rate(YearlyCounts(covers=f"2000 to {1999 + len(counts)}", counts=counts), basis)


def fitted(counts, **settings):
    years = np.repeat(2000 + np.arange(len(counts)), counts)
    return fit(pareto(np.random.default_rng(0), years.size), dates=years, scale=SCALE, resamples=0, **settings)


def test_steady_counts_give_the_average_with_some_doubt_about_drift():
    rate = rate_of(DANISH)
    assert (rate.events_per_year, rate.held, rate.trend) == (109 / 11, 109, None) and 20 < rate.rate_basis < 60
    assert rate_sentences(rate) == [
        "The tail has 109 events in 11 years (2000 to 2010).",
        "The rate is 9.91 a year, by the average of all years.",
    ]


def test_the_user_chooses_the_basis():
    times = np.arange(-10, 1)
    line = optimize.minimize(lambda p: -stats.poisson.logpmf(DANISH, np.exp(p[0] + p[1] * times)).sum(), [2, 0]).x
    assert rate_of(DANISH, "trend").events_per_year == pytest.approx(np.exp(line[0]), rel=0.002)
    recent = fitted(DANISH, rate_from="recent")
    assert recent.summary.events_per_year == pytest.approx(40 / 3)
    assert yearly_counts_figure(recent.rate).marks[-1].label == "Rate used: 13.3"


def test_the_rate_stays_among_the_recent_counts_and_each_figure_has_its_name():
    risen, turned = rate_of(NORWEGIAN), rate_of(INFLATED)
    assert 335 < risen.events_per_year < 486 and "rose by about 10%" in rate_sentences(risen)[-1]
    assert 142 < turned.events_per_year < 230 and turned.trend is None
    assert turned.yearly.variance_over_mean == pytest.approx(np.var(INFLATED, ddof=1) / np.mean(INFLATED))
    assert "variance is 19 times their mean" in yearly_counts_figure(turned).caption


@pytest.mark.parametrize(
    "counts", [(0, 0, 0, 0, 0, 30), (30, 0, 0, 0, 0, 0, 0, 0), (900, 300, 90, 9, *[0] * 700), (1,)]
)
def test_lopsided_counts_still_give_a_rate(counts):
    rate = rate_of(counts)
    assert 0 < rate.events_per_year <= max(counts) and 1 <= rate.rate_basis <= rate.held


def test_exposure_and_late_reports_give_the_rate_of_the_tables_last_year(tmp_path, capsys):
    table = tmp_path / "years.csv"
    table.write_text("Year;Exposure;Reported %\n2000;100;100\n2001;125;80\n2002;150;40\n2003;200;\n")
    result = fitted((20, 22, 10), years=str(table), inflation=0.0)
    assert result.rate.events_per_year == pytest.approx(52 / (100 + 100 + 60) * 200)
    shown, first = years_table_of(result), pareto(np.random.default_rng(0), 52)[:20]
    assert shown.columns[-2:] == ("Events as if in 2003", "Their total as if in 2003")
    assert shown.rows[0][-2:] == pytest.approx((40, 2 * first.sum()), rel=1e-3)

    claims = tmp_path / "claims.csv"
    claims.write_text("year,paid\n2000,9\n2000,20\n2001,12\n2002,30\n")
    options = ["--dates", "year", "--scale", "12", "--inflation", "0.1", "--resamples", "0", "--json"]
    assert main(["fit", str(claims), "--years", str(table), *options]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert printed["index"] == pytest.approx(3 / np.log(20 * 12 * 30 * 1.1**6 / 12**3))


def test_a_listed_year_without_rows_is_covered_only_if_chance_explains_that():
    years = [{"year": year, "exposure": 1} for year in range(1998, 2005)]
    assert fitted((2, 1, 2), years=years).rate.yearly.covers == "1998 to 2003"
    assert fitted((20, 21, 22), years=years).rate.yearly.covers == "2000 to 2002"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("year,exposure\n2000,5\n2002,6", "no exposure for 2001"),
        ("year,exposure\n2000,5\n2001,many\n2002,6", "row 3.*exposure must be a number"),
        ("year,reported\n2001,0\n2002,1", "nothing reported for 2001"),
        ("year,exposure\n2000,5\n2000,6", "2000 twice"),
        ("date,paid\n2000,5\n2001,6", "No table of years"),
    ],
)
def test_a_faulty_table_of_years_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        fitted((9, 9, 9), years=read_years(text))


def test_a_last_year_that_looks_under_reported_is_a_question():
    with pytest.raises(Question, match="2004 has 10 in the tail, where the years before suggest 40") as caught:
        fitted((40, 41, 39, 40, 10))
    late, whole = (fitted((40, 41, 39, 40, 10), **answer.changes).rate for answer in caught.value.answers)
    assert (late.events_per_year, whole.rates["average"]) == pytest.approx((40, 34))
    assert caught.value.answers[0].options == "--years FILE"
    assert fitted((10, 40, 41, 39, 40, 10), period=4.5).rate.events_per_year == pytest.approx(40, rel=0.002)
    assert fitted((40, 41, 39, 40, 10), period="2000 to 2004-03").rate.events_per_year == pytest.approx(40, rel=0.002)
    with pytest.raises(InputError, match="dates need more"):
        fitted((10, 40, 41, 39, 40, 10), period=3)
    with pytest.raises(InputError, match="rows for 2000"):
        fitted((10, 10, 10), period="2001 to 2002")


def test_inflation_raises_a_fixed_reporting_threshold():
    years = np.repeat(np.arange(2010, 2021), 200)
    values = pareto(np.random.default_rng(1), years.size)
    indexed = bring_to_latest_year(values, years, 0.05, 2020)
    assert indexed.values[[0, -1]] == pytest.approx(values[[0, -1]] * [1.05**10, 1])
    assert indexed.complete_from == pytest.approx(SCALE * 1.05**10, rel=0.002)
    indexed.require_complete(16.3)
    with pytest.raises(InputError, match=r"at least 16\.3"):
        indexed.require_complete(12)


def test_a_threshold_that_was_raised_faster_than_prices_is_found():
    years = np.repeat(np.arange(2010, 2016), 100)
    values = pareto(np.random.default_rng(2), years.size) * np.where(years > 2013, 3, 1)
    assert bring_to_latest_year(values, years, 0.02, 2015).complete_from == pytest.approx(30.6, rel=0.02)

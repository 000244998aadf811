import numpy as np
import pytest

from planner.pilot.scripting import fit
from planner.table.questions import Question

PAID = np.round(1000 * (1 + np.random.default_rng(2).pareto(1.5, 600)), 2)
YEARS = np.repeat(np.arange(2015, 2021), 100)
DATES = [f"{year}-06-30" for year in YEARS]
FIRE = (YEARS > 2015) & (YEARS < 2020) & (np.arange(600) % 10 == 0)
QUICK = {"scale": 1000, "resamples": 0}


@pytest.fixture
def rate_of(saved):
    def rate(dates=DATES, **settings):
        rows = zip(dates, YEARS, np.where(FIRE, "Fire", "Motor"), PAID, strict=True)
        text = "\n".join(["date,booked,line,paid", *(",".join(map(str, row)) for row in rows)])
        return fit(saved(text.encode()), column="paid", dates="date", **QUICK, **settings).rate

    return rate


def asked(work, *data, **settings):
    with pytest.raises(Question) as caught:
        work(*data, **settings)
    return caught.value


@pytest.mark.parametrize(
    ("where", "held", "years"),
    [
        (["line=Fire"], 40, 6),
        (["line=Fire", "date!=2020"], 40, 5),
        (["date=2016"], 100, 1),
        (["booked=2019", "booked=2020", "line=Fire"], 10, 2),
    ],
)
def test_only_a_filter_on_time_shortens_the_period(rate_of, where, held, years):
    rate = rate_of(where=where, plain="reporting")
    assert (rate.held, rate.years) == (held, years)


@pytest.mark.parametrize("false", [["1900-01-01"], ["2012-03-01"], ["2051-01-01"], ["1970-01-01"] * 60, [""] * 60])
def test_rows_with_no_true_date_are_asked_about(rate_of, false):
    dates = np.array(DATES)
    dates[::10][: len(false)] = false
    question = asked(rate_of, dates)
    assert (question.kind, question.rows[0], len(question.rows)) == ("dates", 2, len(false))
    spread, omitted = (rate_of(dates, **answer.changes) for answer in question.answers[:2])
    assert (spread.events_per_year, spread.held) == (100, 600)
    assert (omitted.held, omitted.years) == (600 - len(false), 6)


def test_an_early_date_may_be_right(rate_of):
    assert rate_of(["2012-03-01", *DATES[1:]], plain="dates").years == 9


def test_a_placeholder_in_another_line_does_not_stretch_the_period(rate_of):
    assert rate_of(["1900-01-01", *DATES[1:]], where="line=Fire", plain="reporting").years == 6


def test_years_that_are_filtered_out_blank_or_said_to_be_missing_are_not_covered(rate_of):
    missing = np.isin(YEARS, (2017, 2018))
    question = asked(fit, PAID[~missing], dates=YEARS[~missing], **QUICK)
    assert question.answers[0].options == '--period "2015 to 2016, 2019 to 2020"'
    for rate in (
        rate_of(where=["date!=2017", "date!=2018"]),
        fit(np.where(missing, np.nan, PAID), dates=YEARS, **QUICK).rate,
        fit(PAID[~missing], dates=YEARS[~missing], **question.answers[0].changes, **QUICK).rate,
        fit(PAID[~missing], dates=YEARS[~missing], period=4, **QUICK).rate,
    ):
        assert (rate.events_per_year, rate.yearly.covers) == (100, "2015 to 2016, 2019 to 2020")


def days_from(first, last, size=600, seed=0):
    first, last = np.datetime64(first), np.datetime64(last)
    return np.sort(
        first + np.random.default_rng(seed).integers(0, (last - first).astype(int) + 1, size).astype("m8[D]")
    )


@pytest.mark.parametrize(
    ("first", "last", "unit", "covers"),
    [
        ("2021-07-01", "2023-06-30", "D", "2021-07 to 2023-06"),
        ("2021-07-01", "2023-06-30", "M", "2021-07 to 2023-06"),
        ("2015-01-01", "2020-12-31", "M", "2015 to 2020"),
        ("2019-01-01", "2023-08-31", "D", "2019-01 to 2023-08"),
        ("2024-03-10", "2024-03-16", "D", "2024-03-10 to 2024-03-16"),
    ],
)
def test_the_time_covered_is_taken_from_the_dates(rate_of, first, last, unit, covers):
    rate = rate_of(days_from(first, last).astype(f"M8[{unit}]").astype(str))
    days = (np.datetime64(last) - np.datetime64(first)).astype(int) + 1
    assert rate.yearly.covers == covers and rate.rates["average"] == pytest.approx(600 * 365.25 / days, rel=0.005)


def test_a_season_with_no_events_is_covered(rate_of):
    storms = np.concatenate([days_from(f"{year}-08-01", f"{year}-10-31", 100, year) for year in range(2015, 2021)])
    assert rate_of(storms.astype(str)).yearly.covers == "2015 to 2020"


def test_rare_events_raise_no_question():
    for seed in range(20):
        years = np.random.default_rng(seed).integers(1900, 2020, 25)
        assert fit(PAID[:25], dates=years, **QUICK).rate.years == np.ptp(years) + 1


def test_a_script_is_asked_the_same():
    years, coded = np.append(1900, YEARS[1:]), np.append(PAID, [99999999] * 3)
    assert asked(fit, PAID, dates=years, **QUICK).rows == (1,)
    assert fit(PAID, dates=years, undated="spread", **QUICK).rate.events_per_year == 100
    assert asked(fit, PAID, dates=np.where(YEARS > 2017, YEARS + 2, YEARS), **QUICK).kind == "gap"
    assert fit(coded, **asked(fit, coded, **QUICK).answers[0].changes, **QUICK).n == 600

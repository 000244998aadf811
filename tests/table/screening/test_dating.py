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
    rate = rate_of(where=where)
    assert (rate.held, rate.years) == (held, years)


@pytest.mark.parametrize("false", [["1900-01-01"], ["2012-03-01"], ["2051-01-01"], ["1970-01-01"] * 60, [""] * 60])
def test_rows_with_no_true_date_are_asked_about(rate_of, false):
    dates = np.array(DATES)
    dates[::10][: len(false)] = false
    question = asked(rate_of, dates)
    assert (question.kind, question.rows[0], len(question.rows)) == ("dates", 2, len(false))
    spread, omitted = (rate_of(dates, **answer.changes) for answer in question.answers[:2])
    assert (spread.events_per_year, spread.rate_basis) == (100, 600)
    assert (omitted.held, omitted.years) == (600 - len(false), 6)


def test_an_early_date_may_be_right(rate_of):
    assert rate_of(["2012-03-01", *DATES[1:]], plain="dates").years == 9


def test_a_placeholder_in_another_line_does_not_stretch_the_period(rate_of):
    assert rate_of(["1900-01-01", *DATES[1:]], where="line=Fire").years == 6


def test_years_that_are_not_covered_leave_no_mark_on_the_rate(rate_of):
    question = asked(rate_of, where=["date!=2017", "date!=2018"])
    assert [answer.options for answer in question.answers] == ["--period 4", "--period 6"]
    rate = rate_of(where=["date!=2017", "date!=2018"], period=4)
    assert (rate.events_per_year, rate.rate_basis, rate.gaps) == (100, 400, (2017, 2018))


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

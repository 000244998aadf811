import numpy as np
import pytest
from scipy.signal import lfilter

from planner.pilot.scripting import fit
from planner.table.questions import Question

rng = np.random.default_rng(7)
DAYS = np.datetime64("2001-01-01") + np.arange(1461).astype("m8[D]")
FLOWS = np.round(
    1 + lfilter([1], [1, -0.7], 100 * rng.pareto(2, 1461) * (rng.random(1461) < 0.05)) + rng.random(1461), 7
)
PRICES = np.round(100 * np.exp(np.cumsum(0.01 * rng.standard_t(3, (2, 1461)), axis=1)), 4)
QUICK = {"resamples": 0, "counts": False, "cap": "none"}


@pytest.fixture
def file_of(saved):
    def save(order=slice(None), **columns):
        lines = np.array([",".join(map(str, row)) for row in zip(*columns.values(), strict=True)])
        return saved("\n".join([",".join(columns), *lines[order]]).encode())

    return save


def asked(data, **settings):
    with pytest.raises(Question) as caught:
        fit(data, **QUICK, **settings)
    return caught.value


def run_peaks(values, scale, gap):
    peaks, last = [], -np.inf
    for day in np.flatnonzero(values >= scale):
        peaks += [values[day] if day - last > gap else max(peaks.pop(), values[day])]
        last = day
    return sorted(peaks)


@pytest.mark.parametrize("order", [slice(None), slice(None, None, -1), np.argsort(FLOWS)])
def test_daily_flows_are_asked_about_in_any_order_and_give_their_peaks(file_of, order):
    path = file_of(order, date=DAYS, flow=FLOWS)
    answer = asked(path, scale=20).answers[0]
    assert answer.options == "--dates date --peaks 7"
    result = fit(path, scale=20, **answer.changes, **QUICK)
    assert result.fit.tail.values.tolist() == run_peaks(FLOWS, 20, 7)
    assert result.rate.years == 4


def test_without_dates_each_row_is_a_day_and_an_automatic_scale_takes_local_peaks():
    assert asked(FLOWS).answers[0].options == "--peaks 7"
    local = [value for day, value in enumerate(FLOWS) if value == FLOWS[max(day - 3, 0) : day + 4].max()]
    assert fit(FLOWS, peaks=3, **QUICK).fit.rows.values.tolist() == sorted(local)


def test_the_prices_of_two_firms_give_each_its_own_returns(file_of):
    order = np.argsort(np.tile(DAYS, 2), kind="stable")[::-1]
    path = file_of(order, day=np.tile(DAYS, 2), firm=np.repeat(["A", "B"], 1461), close=PRICES.ravel())
    answer = asked(path).answers[1]
    assert answer.options == "--dates day --clusters firm --returns --losses"
    assert asked(path, returns=True).answers[0].options == "--clusters firm"
    falls = -np.diff(np.log(PRICES)).ravel()
    result = fit(path, scale=0.02, clusters="firm", returns=True, losses=True, **QUICK)
    assert result.fit.tail.values == pytest.approx(np.sort(falls[falls >= 0.02]))
    assert result.fit.rows.clusters is None


def test_rows_in_file_order_are_a_series_only_if_the_table_runs_through_time(file_of):
    hourly = file_of(YY=[2020] * 1461, DD=np.arange(1461) // 24, hh=np.arange(1461) % 24, flow=FLOWS)
    assert asked(hourly, column="flow").answers[0].options == "--peaks 7"
    towns = file_of(town=[f"t{at}x" for at in range(1461)], people=FLOWS)
    assert fit(towns, **QUICK).fit.rows.total == 1461


def test_independent_values_raise_no_question_in_any_order(sample_of):
    draws = np.random.default_rng(1)
    for size in [30, 60, 150, 400] * 4:
        days = np.sort(draws.choice(DAYS, size))
        values = np.round((1 + draws.pareto(2, size)) * np.linspace(5, 10, size), draws.integers(3))
        lines = np.array(
            [f"{day},{draws.integers(size // 3)},{value}" for day, value in zip(days, values, strict=True)]
        )
        for order in (slice(None), np.argsort(values), np.lexsort((-values, days.astype("M8[Y]")))):
            assert sample_of("\n".join(["date,branch,paid", *lines[order]]), "paid").values.size == size

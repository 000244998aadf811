import numpy as np
import pytest

from planner.base.errors import InputError
from planner.table.period import Period, decimal_years


def test_periods_combine_as_their_sets_of_days_do_and_survive_writing():
    rng, days = np.random.default_rng(0), np.arange("2019-01-01", "2024-01-01", dtype="M8[D]")

    def drawn():
        ends = np.sort(rng.choice(days.size, 4, replace=False)).reshape(2, 2)
        text = ", ".join(f"{days[first]} to {days[last]}" for first, last in ends)
        return Period.parse(text), {day for first, last in ends for day in range(first, last + 1)}

    for _ in range(20):
        (one, own), (other, others) = drawn(), drawn()
        for period, expected in ((one | other, own | others), (one & other, own & others), (one - other, own - others)):
            inside = np.searchsorted(np.ravel(period.spans), decimal_years(days) + 1e-3) % 2
            assert {*np.flatnonzero(inside).tolist()} == expected
            assert not period or Period.parse(str(period)) == period


@pytest.mark.parametrize("text", ["2021-7/2023-6", "2021-07-01 – 2023-06-30", "2022, 2021-07 to 2021, 2023 to 2023-06"])
def test_a_period_may_be_written_in_several_ways(text):
    period = Period.parse(text)
    assert str(period) == "2021-07 to 2023-06" and period.shares == pytest.approx([184 / 365, 1, 181 / 365])


@pytest.mark.parametrize("text", ["", "July", "2023 to 2021", "2021-13", "2021-02-30"])
def test_anything_else_is_refused(text):
    with pytest.raises(InputError, match="such as 2021-07 to 2023-06"):
        Period.parse(text)

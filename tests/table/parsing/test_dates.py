import pytest

from planner.table.parsing.dates import dates_of

DAYS = ["2019-03-04", "2020-11-25"]
WRITTEN = {
    "2019-03-04|2020-11-25T23:10:00Z": (DAYS, "day"),
    "2019-03-04-06|2020-11-25 18": (DAYS, "day"),
    "20190304|20201125": (DAYS, "day"),
    "2019030406|2020112518": (DAYS, "day"),
    "04/03/2019|25/11/2020 7:05": (DAYS, "day"),
    "3/4/19|11/25/20": (DAYS, "day"),
    "4. März 2019|November 25th, 2020": (DAYS, "day"),
    "04MAR2019:00:00:00|25-Nov-20": (DAYS, "day"),
    "2019.171|2020.9": (DAYS, "day"),
    "43528|44160": (DAYS, "day"),
    "1551700000|1606300000000": (DAYS, "day"),
    "04.03.2019|05.11.2020": (["2019-03-04", "2020-11-05"], "day"),
    "04/03/2019|05/11/2020": (["2019-01-01", "2020-01-01"], "year"),
    "2001-02|2001-03": (["2001-02-01", "2001-03-01"], "month"),
    "2019-02-28|2020-11-30": (["2019-02-01", "2020-11-01"], "month"),
    "2019Q2|2020-Q4": (["2019-04-01", "2020-10-01"], "quarter"),
    "2001/02|FY2020/21": (["2001-01-01", "2020-01-01"], "year"),
    "2019-12-31|2020-12-31": (["2019-01-01", "2020-01-01"], "year"),
}


@pytest.mark.parametrize("cells", WRITTEN)
def test_dates_are_read_as_finely_as_they_can_be_told(sample_of, cells):
    sample = sample_of("x;when\n5;{}\n9;{}\n".format(*cells.split("|")), "x", dates="when")
    assert (sample.days.astype(str).tolist(), dates_of(cells.split("|")).resolution) == WRITTEN[cells]

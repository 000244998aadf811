"""The time that new data add to a study's, and its table of years at a later date."""

from planner.pilot.time.claim_rate import SURPRISING, time_covered
from planner.pilot.time.yearly_counts import YearlyCounts
from planner.pilot.time.years import Year, Years
from planner.table.period import Period
from planner.table.sample import Sample


def time_added(sample: Sample, known: Period, stated: float | str | None) -> Period:
    """Claims reported late add none. Time between the old data and the new may have had no claims, or be missing."""
    assert sample.period is not None
    if not (own := sample.period - known) and not isinstance(stated, str):
        return own
    between = (known | own).whole - (known and known.whole) - (own and own.whole)
    is_short = between.years < 1 and sample.values.size * between.years < SURPRISING * sample.period.years
    gaps = sample.gaps if is_short else sample.gaps | between
    return time_covered(own | between, gaps - known, stated) - known


def aged(years: Years, old: YearlyCounts | None, period: Period, is_restated: bool) -> Years:
    """Shares reported that are still the old ones move on with time, for each year whose claims come anew."""

    def shares(table: Years) -> dict[int, float]:
        return {row.year: row.reported for row in table if row.reported}

    if old is None or not (before := shares(old.years)) or shares(years) != before:
        return years
    last, rows = old.period.calendar_years[-1], {row.year: row for row in years}
    later = period.calendar_years[-1] - last
    for year in period.calendar_years:
        if (is_restated or year > last) and (year in rows or year - later in before):
            rows[year] = rows.get(year, Year(year=year)).changed(reported=before.get(year - later))
    return tuple(rows[year] for year in sorted(rows))

"""New observations for a study: reading them as its earlier ones were read, and making sure that they are new."""

import hashlib
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import special

from planner.base.errors import InputError
from planner.base.formatting import count, stated
from planner.base.progress import Progress, no_progress, stage
from planner.models.population import Population
from planner.models.recording import Observed
from planner.pilot.pipeline import Data
from planner.pilot.sample.observations import Observations
from planner.pilot.sample.observed_tail import ObservedTail
from planner.pilot.sample.prepare import Pilot, prepare
from planner.pilot.settings import PilotSettings
from planner.pilot.summary.pilot_summary import PilotSummary
from planner.pilot.summary.survey import Shares, is_of_population, shares_of
from planner.pilot.time.claim_rate import SURPRISING, time_covered
from planner.pilot.years import Year, YearlyCounts, Years
from planner.table.period import NO_TIME, Period, decimal_years
from planner.table.questions import Question, plain_answer
from planner.table.reading import read_pasted, read_tables
from planner.table.sample import Mask, Sample
from planner.table.selection import take_sample


class CountedTwice(InputError):
    """The new data seem to hold observations that the study has already. Either of two answers overrules that."""


class ShareInDoubt(InputError):
    """The study states a tail share, and it is not known whether the new rows can bring it up to date."""


def read_sample(data: Data, settings: PilotSettings, progress: Progress = no_progress) -> Sample:
    if isinstance(data, Sample):
        return data
    reading = stage(progress, 0, 0.5)
    table = read_pasted(data, settings, reading) if isinstance(data, str) else read_tables(data, settings, reading)
    return take_sample(table, settings, stage(progress, 0.5, 1))


@dataclass(frozen=True, eq=False)
class NewData:
    sample: Sample  # as written
    pilot: Pilot  # in the money of the year that is planned for, with caps flagged, and with the period of all data
    years: Years  # the table, brought up to date
    is_in_old_time: Mask  # for each row of the sample

    @classmethod
    def read(
        cls, data: Data, settings: PilotSettings, old: YearlyCounts | None, replaces: bool, progress: Progress
    ) -> "NewData":
        known = old.period if old else NO_TIME
        try:
            sample = read_sample(data, settings, progress)
        except Question as question:
            if question.kind != "dates":
                raise
            # A lone claim of a known year was reported late, and its date is no slip.
            sample = read_sample(data, plain_answer("dates").apply(settings), progress)
            if not _within(sample, known)[np.isin(sample.rows, question.rows)].all():
                raise
        years, is_in_old_time, covers = settings.years, _within(sample, known), None
        if sample.period is not None:
            if replaces:
                period = time_covered(sample.period, sample.gaps - known, settings.period)
            else:
                period = known | time_added(sample, known, settings.period)
            years, covers = aged(years, old, period, replaces or bool(is_in_old_time.any())), str(period)
        return cls(sample, prepare(sample, settings.changed(period=covers, years=years)), years, is_in_old_time)

    @property
    def checksum(self) -> str:
        """The same for the same values and years, in any order and any kind of file."""
        parts = (self.sample.values, self.sample.years)
        return hashlib.sha256(b"".join(np.sort(part).tobytes() for part in parts if part is not None)).hexdigest()[:12]

    def rows_in_tail(self, population: Population) -> tuple[Observations, float]:
        """The rows in the tail, and where it starts as they are held. A magnitude's scale is a bin's centre."""
        assert population.scale is not None
        is_binned = population.values == "magnitudes"
        start = self.pilot.stored(population.scale - (population.step or 0.0) / 2 * is_binned)
        return self.pilot.rows.tail(start * (1 - 1e-12)), start

    def tail(self, population: Population) -> ObservedTail:
        rows, start = self.rows_in_tail(population)
        if population.values == "counts" and (rows.values % 1).any():
            raise InputError("The study is of counts, and these values are not all whole. Check the column.")
        upper = population.upper if population.family.IS_BOUNDED else None
        if upper is not None and rows.size and (largest := self.pilot.shown(rows.values[-1])) > upper:
            raise InputError(f"The value {stated(largest)} is above the upper bound, {stated(upper)}. Raise the bound.")
        low, high = population.recording.bin_of(np.maximum(np.log(rows.values / start), 0.0))
        data = Observed(low, np.where(rows.exact(), high, np.inf), rows.weights)
        return ObservedTail(data, start, rows.frequencies, rows.clusters, population.values == "counts")

    def shares(self, population: Population, settings: PilotSettings) -> Shares | None:
        rows, start = self.pilot.everyone, self.rows_in_tail(population)[1]
        is_whole = not self.pilot.magnitudes and is_of_population(rows, start * (1 - 1e-12), settings.whole_population)
        return shares_of(rows, start * (1 - 1e-12), start) if is_whole else None

    def refuse_overlap(self, known: Period) -> None:
        """Amounts are revalued from year to year, so only the dates can tell an old claim from a new one."""
        if self.is_in_old_time.any():
            rows = f"{np.count_nonzero(self.is_in_old_time):,} of these {count(self.is_in_old_time.size, 'row')}"
            raise CountedTwice(f"The study's data cover {known} already, and that time has {rows}.")

    def refuse_repeats_of(self, old: Sample, scale: float) -> None:
        """More of the new tail's values must not match an old one than ties among the old ones explain."""
        earlier, later = (part.values[part.values >= scale] for part in (old, self.sample))
        kinds, times = np.unique(earlier, return_counts=True)
        matched = int(np.isin(later, kinds).sum())
        # By Good and Turing, a fresh row matches as often as an old row has a twin. That is never taken as 0.
        chance = min((times[times > 1].sum() + 0.1) / max(earlier.size, 1), 1.0)
        if matched and special.bdtrc(matched - 1, later.size, chance) < 0.001:
            raise CountedTwice(f"{matched:,} of the {later.size:,} values in the tail are in the study's data already.")

    def refuse_likely_repeats_of(self, pilot: PilotSummary, n: int) -> None:
        """Undated values may be the old ones revalued if they are as many, and the largest is much the same."""
        if n >= pilot.n and pilot.largest and np.isclose(self.sample.values, pilot.largest, rtol=0.15).any():
            raise CountedTwice("These data are as many as the study's, and one is near its largest value.")


def _within(sample: Sample, period: Period) -> Mask:
    """Which rows are dated in it. A row with only a year or a month is, if that starts in it."""
    if sample.days is None or sample.years is None:
        return np.zeros(sample.values.size, np.bool_)
    days = np.where(np.isnat(sample.days), (sample.years - 1970).astype("M8[Y]"), sample.days)
    return np.equal(np.searchsorted(np.ravel(period.spans), decimal_years(days) + 1e-3) % 2, 1)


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


class Restatement(NamedTuple):
    """What data that replace the study's make of the time that it covered."""

    covers: str
    n_before: int
    n: int
    growth: float | None  # of the tail values' total


def restatement(old: PilotSummary | None, n_before: int, new: NewData, scale: float) -> Restatement | None:
    sample, indexed = new.sample, new.pilot.indexed
    if old is None or old.yearly is None or sample.years is None or sample.magnitudes:
        return None
    values = sample.values * ((1 + indexed.inflation) ** (indexed.year - sample.years) if indexed else 1)
    times = (new.is_in_old_time & (values >= scale)) * (1 if sample.frequencies is None else sample.frequencies)
    total = old.experience and n_before == old.n and old.n * (old.scale + old.experience.layer_mean(old.scale))
    return Restatement(
        old.yearly.covers, n_before, int(times.sum()), float(times @ values) / total - 1 if total else None
    )

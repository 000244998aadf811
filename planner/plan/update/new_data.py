"""New observations for a study: reading them as its earlier ones were read, and making sure that they are new."""

import hashlib
from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from planner.base.arrays import floats
from planner.base.errors import InputError
from planner.base.formatting import stated
from planner.base.progress import Progress, no_progress, stage
from planner.models.population import Population
from planner.models.recording import Observed
from planner.pilot.observations import Observations
from planner.pilot.observed_tail import ObservedTail
from planner.pilot.pipeline import Data
from planner.pilot.prepare import Pilot, prepare
from planner.pilot.round_numbers import to_digits
from planner.pilot.settings import PilotSettings
from planner.pilot.summary import PilotSummary
from planner.pilot.survey import Shares, is_of_population, shares_of
from planner.table.questions import Question, plain_answer
from planner.table.reading import read_pasted, read_tables
from planner.table.sample import Sample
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
    pilot: Pilot  # in the latest year's money, with caps flagged

    @classmethod
    def read(cls, data: Data, settings: PilotSettings, known: set[int], progress: Progress) -> "NewData":
        """`known` are the earlier data's years. Amounts are in the last one's money, unless the new ones are later."""
        try:
            sample = read_sample(data, settings, progress)
        except Question as question:
            if question.kind != "dates":
                raise
            # A lone claim of a known year was reported late, and its date is no slip.
            sample = read_sample(data, plain_answer("dates").apply(settings), progress)
            if sample.years is None or not known.issuperset(sample.years[np.isin(sample.rows, question.rows)].tolist()):
                raise
        period = sample.period and (sample.period[0], max({sample.period[1], *known}))
        return cls(sample, prepare(replace(sample, period=period), settings))

    @property
    def checksum(self) -> str:
        """The same for the same values and years, in any order and any kind of file."""
        parts = (self.sample.values, self.sample.years)
        return hashlib.sha256(b"".join(np.sort(part).tobytes() for part in parts if part is not None)).hexdigest()[:12]

    def _rows(self, population: Population) -> tuple[Observations, float]:
        """Those in the tail, and where it starts as they are held. A magnitude's scale is a bin's centre."""
        assert population.scale is not None
        is_binned = population.values == "magnitudes"
        start = self.pilot.stored(population.scale - (population.step or 0.0) / 2 * is_binned)
        return self.pilot.rows.tail(start * (1 - 1e-12)), start

    def tail(self, population: Population) -> ObservedTail:
        rows, start = self._rows(population)
        if population.values == "counts" and (rows.values % 1).any():
            raise InputError("The study is of counts, and these values are not all whole. Check the column.")
        upper = population.upper if population.model == "bounded" else None
        if upper is not None and rows.size and (largest := self.pilot.shown(rows.values[-1])) > upper:
            raise InputError(f"The value {stated(largest)} is above the upper bound, {stated(upper)}. Raise the bound.")
        low, high = population.recording.bin_of(np.maximum(np.log(rows.values / start), 0.0))
        data = Observed(low, np.where(rows.exact(), high, np.inf), rows.weights)
        return ObservedTail(data, start, rows.frequencies, rows.clusters, population.values == "counts")

    def shares(self, population: Population, settings: PilotSettings) -> Shares | None:
        rows, start = self.pilot.everyone, self._rows(population)[1]
        is_whole = not self.pilot.magnitudes and is_of_population(rows, start * (1 - 1e-12), settings.whole_population)
        return shares_of(rows, start * (1 - 1e-12), start) if is_whole else None

    def refuse_repeats_of(self, old: Sample, scale: float) -> None:
        """More of the new tail's rows must not match an old row than ties among the old ones explain."""
        dated = old.years is not None and self.sample.years is not None
        earlier, later = (
            (part.values + 1j * floats(part.years if dated else 0))[part.values >= scale] for part in (old, self.sample)
        )
        kinds, times = np.unique(earlier, return_counts=True)
        matched = int(np.isin(later, kinds).sum())
        # By Good and Turing, a fresh row matches as often as an old row has a twin. That is never taken as 0.
        chance = min((times[times > 1].sum() + 0.1) / max(earlier.size, 1), 1.0)
        if matched and special.bdtrc(matched - 1, later.size, chance) < 0.001:
            raise CountedTwice(f"{matched:,} of the {later.size:,} values in the tail are in the study's data already.")

    def refuse_likely_repeats_of(self, pilot: PilotSummary, n: int) -> None:
        """Without the old rows there are only their years to go by, or their number and their largest value."""
        period = self.sample.period
        if period and pilot.last_year is not None:
            if shared := pilot.calendar_years.intersection(range(period[0], period[1] + 1)):
                years = f"{min(shared)} is in both"
                raise CountedTwice(f"The study's data run to {pilot.last_year} and these from {period[0]}: {years}.")
        elif n >= pilot.n and pilot.largest is not None:
            near = self.sample.values[np.abs(self.sample.values - pilot.largest) <= 0.05 * abs(pilot.largest)]
            if any(to_digits(value, 2) == pilot.largest for value in near[:1000].tolist()):
                raise CountedTwice("These data are as many as the study's and hold its largest value too.")

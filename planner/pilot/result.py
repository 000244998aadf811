"""All that has been found out about a pilot."""

from dataclasses import dataclass
from functools import cached_property

from planner.pilot.fit import PilotFit
from planner.pilot.history import History
from planner.pilot.inference.estimate import GammaMoments
from planner.pilot.inference.rivals import Rivals
from planner.pilot.inference.verdicts import Verdict, verdict_of
from planner.pilot.published import Published
from planner.pilot.resampling.bootstrap import Bootstrap
from planner.pilot.resampling.goodness_of_fit import Goodness
from planner.pilot.resampling.intervals import Headline, Interval, headline
from planner.pilot.settings import PilotSettings
from planner.pilot.summary.pilot_summary import PilotSummary, ProfilePoint, ThresholdFit, fits_of
from planner.pilot.summary.survey import is_of_population
from planner.pilot.time.claim_rate import YearlyRate
from planner.table.sample import LeftOutRows, Note

# On true Pareto tails, choosing the scale multiplies the standard error by more than this in about 3% of pilots.
_UNSTABLE = 2.5


@dataclass(frozen=True, eq=False)
class PilotResult:
    """A part is None if it does not apply, or if its stage has not run yet."""

    settings: PilotSettings
    unfitted: LeftOutRows
    notes: tuple[Note, ...]  # what the reader assumed
    fit: PilotFit
    published: Published | None = None  # the table, if the fit is of values that stand in for one
    rate: YearlyRate | None = None
    history: History | None = None
    history_problem: str = ""  # why the groups gave none
    resampled: Bootstrap | None = None
    goodness: Goodness | None = None
    p_value: float | None = None  # of the model's goodness of fit
    rivals: Rivals | None = None
    profile: tuple[ProfilePoint, ...] = ()
    latest: "PilotResult | None" = None  # of the latest group alone, if the summary is of that
    prior: GammaMoments | None = None
    summary: PilotSummary | None = None
    prior_problem: str = ""  # why the finished fit gave none

    @cached_property
    def is_of_population(self) -> bool:
        """Whether the rows are a sample of the whole population, and not of its tail alone."""
        pilot = self.fit.pilot
        is_said_to_be = self.settings.whole_population or pilot.tallied
        return not pilot.magnitudes and is_of_population(pilot.everyone, self.fit.lowest, is_said_to_be)

    @cached_property
    def left_out(self) -> LeftOutRows:
        """A population's zeros and debts are not, as its body counts them."""
        counted = self.fit.pilot.everyone.rows if self.unfitted else None
        return self.unfitted.without(counted) if counted is not None and self.is_of_population else self.unfitted

    @cached_property
    def thresholds(self) -> tuple[ThresholdFit, ...]:
        return fits_of(self.profile, self.rate.events_per_year if self.rate else None)

    @property
    def scale(self) -> float:
        return self.fit.scale

    @property
    def n(self) -> int:
        return self.fit.n

    @property
    def index(self) -> float:
        """The tail index; NaN for a tail that is not heavy."""
        return self.fit.index

    @cached_property
    def headline(self) -> Headline:
        """The standard error and the interval to quote for the index."""
        return self.headline_at(self.fit.options.confidence)

    def headline_at(self, confidence: float) -> Headline:
        table = self.published
        return table.headline(self.index, confidence) if table else headline(self.fit, self.resampled, confidence)

    @property
    def se(self) -> float:
        return self.headline.se

    @property
    def interval(self) -> Interval:
        return self.headline.interval

    @property
    def p_values(self) -> dict[str, float]:
        """Of the test of "fit", and against each rival. Empty until the fit has been tested."""
        return {} if self.p_value is None else {"fit": self.p_value} | (self.rivals.p_values if self.rivals else {})

    @property
    def verdict(self) -> Verdict | None:
        return verdict_of(min(self.p_values.values())) if self.p_values else None

    @property
    def unstable_scale(self) -> bool:
        return self.resampled is not None and self.se > _UNSTABLE * self.fit.se

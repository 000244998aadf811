"""All that has been found out about a pilot."""

import math
from dataclasses import dataclass
from functools import cached_property

from planner.models.bounded import Bounded
from planner.models.model import TailModel
from planner.pilot.bootstrap import Bootstrap
from planner.pilot.bounded import BoundedFit
from planner.pilot.fit import PilotFit
from planner.pilot.gamma_moments import GammaMoments
from planner.pilot.generalized import GeneralizedBootstrap, GeneralizedFit
from planner.pilot.goodness import Goodness
from planner.pilot.history import History
from planner.pilot.intervals import Headline, Interval, headline
from planner.pilot.rivals import Rivals
from planner.pilot.settings import PilotSettings
from planner.pilot.summary import PilotSummary, ProfilePoint, fits_of
from planner.pilot.threshold_fit import ThresholdFit
from planner.pilot.time.claim_rate import YearlyRate
from planner.pilot.verdicts import REJECTED_BELOW, Verdict, verdict_of
from planner.table.sample import LeftOutRows, Note

# On true Pareto tails, choosing the scale multiplies the standard error by more than this in about 3% of pilots.
_UNSTABLE = 2.5


@dataclass(frozen=True, eq=False)
class PilotResult:
    """A part is None if it does not apply, or if its stage has not run yet."""

    settings: PilotSettings
    left_out: LeftOutRows
    notes: tuple[Note, ...]  # what the reader assumed
    fit: PilotFit  # strict Pareto's, whatever the model
    generalized: GeneralizedFit | None = None
    bounded: BoundedFit | None = None
    rate: YearlyRate | None = None
    history: History | None = None
    history_problem: str = ""  # why the groups gave none
    resampled: Bootstrap | None = None
    resampled_generalized: GeneralizedBootstrap | None = None
    goodness: Goodness | None = None
    p_value: float | None = None  # of the model's goodness of fit
    rivals: Rivals | None = None
    profile: tuple[ProfilePoint, ...] = ()
    latest: "PilotResult | None" = None  # of the latest group alone, if the summary is of that
    prior: GammaMoments | None = None
    summary: PilotSummary | None = None
    prior_problem: str = ""  # why the finished fit gave none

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
        """NaN for a generalized fit whose tail is not heavy."""
        if self.generalized:
            return 1 / self.generalized.xi if self.generalized.heavy else math.nan
        return (self.bounded or self.fit).index

    @property
    def law(self) -> TailModel:
        if self.bounded:
            return Bounded(self.bounded.index, math.log(self.bounded.upper / self.bounded.scale))
        return self.generalized.model if self.generalized else self.fit.law

    @cached_property
    def headline(self) -> Headline:
        """The standard error and the interval to quote for the index."""
        if self.generalized:
            low, high = (1 / xi if xi > 0 else math.inf for xi in self.generalized.xi_interval[::-1])
            return Headline("wald", self.generalized.xi_se * self.index**2, Interval(low, high), False)
        if self.bounded:
            return Headline("wald", self.bounded.se, Interval(*self.bounded.interval), False)
        return headline(self.fit, self.resampled)

    @property
    def se(self) -> float:
        return self.headline.se

    @property
    def interval(self) -> Interval:
        return self.headline.interval

    @property
    def verdict(self) -> Verdict | None:
        return None if self.p_value is None else verdict_of(self.p_value, bool(self.rivals and self.rivals.best))

    @property
    def rival(self) -> str:
        """The best rival if it is worth a warning: its own evidence is strong, or the test of fit backs it."""
        if self.rivals is None:
            return ""
        is_backed = self.verdict in ("doubtful", "rejected")
        return self.rivals.best if is_backed or self.rivals.best_p_value < REJECTED_BELOW else ""

    @property
    def unstable_scale(self) -> bool:
        return self.resampled is not None and self.se > _UNSTABLE * self.fit.se

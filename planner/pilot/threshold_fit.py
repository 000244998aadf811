"""One model's fit from one threshold up, as a row of the table that a pilot's profile gives."""

from dataclasses import dataclass

from planner.pilot.verdicts import Verdict, verdict_of


@dataclass(frozen=True)
class ThresholdFit:
    threshold: float  # in the data's units, as σ is
    model: str
    n: int
    share: float  # this tail's weight over that of the tail at the pilot's scale
    xi: float  # 1 over the index; the tail is heavy if it is above 0
    xi_se: float
    sigma: float | None  # of a generalized Pareto fit
    p_value: float  # the least of its tests'
    events_per_year: float | None = None

    @property
    def index(self) -> float | None:
        """The tail index; None for a tail that is not heavy."""
        return 1 / self.xi if self.xi > 0 else None

    @property
    def se(self) -> float | None:
        return self.xi_se / self.xi**2 if self.xi > 0 else None

    @property
    def local_index(self) -> float | None:
        return None if self.sigma is None else self.threshold / self.sigma

    @property
    def verdict(self) -> Verdict:
        return verdict_of(self.p_value)

"""What a revaluation has done to the years that a study covered."""

from typing import NamedTuple

from planner.pilot.summary.pilot_summary import PilotSummary
from planner.plan.update.new_data import NewData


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

"""A study's yearly rate and tail share: finding them, pooling them with new counts, and writing them back."""

import math
from typing import Any

from scipy import special

from planner.pilot.summary.pilot_summary import PilotSummary
from planner.study.study import Study

_SURPRISING = 0.01  # a p-value


def rate_in(pilot: PilotSummary | None) -> tuple[float, int] | None:
    return (pilot.events_per_year, pilot.rate_basis) if pilot and pilot.events_per_year and pilot.rate_basis else None


def is_surprising(count: int, expected: float) -> bool:
    return bool(min(special.pdtr(count, expected), special.pdtrc(count - 1, expected)) < _SURPRISING / 2)


def pooled_rate(rate: float, basis: int, count: int, span: float) -> tuple[float, int]:
    return (basis + count) / (basis / rate + span), basis + count


def stated_rate(study: Study) -> float | None:
    rates = (part.events_per_year for part in (study.population, *study.goals, study.recruitment) if part)
    return next((rate for rate in rates if rate), None)


def set_fact(document: dict[str, Any], key: str, before: float | None, value: float) -> None:
    """Rates and shares that a goal or the recruitment state for themselves keep their ratios to the population's."""
    for part in (*document["goals"], document["recruitment"]):
        if before and part.get(key):
            part[key] = min(part[key] * value / before, math.inf if key == "events_per_year" else 1.0)
    document["population"][key] = value

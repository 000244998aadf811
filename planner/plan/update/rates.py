"""A study's yearly rate and tail share: finding them, pooling them with new counts, and writing them back."""

import math
from typing import Any

from scipy import special

from planner.pilot.summary.pilot_summary import PilotSummary
from planner.pilot.years import Years
from planner.study.study import Study

_SURPRISING = 0.01  # a p-value


def rate_in(pilot: PilotSummary | None, share: float = 1.0) -> tuple[float, int] | None:
    """The yearly rate of that share of the pilot's tail, and its basis."""
    if not (pilot and pilot.events_per_year and pilot.rate_basis):
        return None
    worth = share * dispersion_in(pilot) / dispersion_in(pilot, share)
    return share * pilot.events_per_year, max(round(worth * pilot.rate_basis), 1)


def dispersion_in(pilot: PilotSummary, share: float = 1.0) -> float:
    """What all claims of a year share adds the same relative error to the rate from any threshold."""
    return 1 + ((pilot.dispersion or 1.0) - 1) * share


def at_exposure(study: Study, years: Years) -> Study:
    """The study's rates at the exposure that a later table of years plans for."""
    pilot, rate = study.pilot, stated_rate(study)
    if not (pilot and pilot.yearly and rate) or years == pilot.yearly.years:
        return study
    growth = float(pilot.yearly.weights.sum() / pilot.yearly.changed(years=years, counts=()).weights.sum())
    document = {"recruitment": {}} | study.to_document()
    set_fact(document, "events_per_year", rate, growth * rate)
    pilot = pilot.changed(events_per_year=pilot.events_per_year and growth * pilot.events_per_year)
    return Study.parse(document | {"pilot": pilot})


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

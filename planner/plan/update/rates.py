"""A study's yearly rate and tail share: finding them, pooling them with new counts, and writing them back."""

import math
from typing import Any

from scipy import special

from planner.base.formatting import percent
from planner.pilot.settings import PilotSettings
from planner.pilot.summarising import share_fields
from planner.pilot.summary.fitted_law import is_fitted_as
from planner.pilot.summary.pilot_summary import PilotSummary
from planner.pilot.summary.survey import Shares
from planner.pilot.years import Years
from planner.plan.update.new_data import NewData, ShareInDoubt
from planner.study.recruitment import Recruitment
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
    document: dict[str, Any] = {"recruitment": {}} | study.to_document()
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


def new_shares(study: Study, new: NewData, settings: PilotSettings) -> Shares | None:
    """A list of tail values alone says nothing of their share."""
    if study.population.tail_share is None:
        return None
    n = new.tail(study.population).n
    rows, shares = new.pilot.rows, new.shares(study.population, settings)
    is_told = settings.whole_population or new.pilot.magnitudes
    if shares is None and not is_told and rows.total > 2 * n:
        raise ShareInDoubt(
            f"The study puts {percent(study.population.tail_share)} of the population in the tail, and these data "
            f"have {n:,} of {rows.total:,} values there. Are they a sample of the whole population?"
        )
    return shares


def pooled_shares(study: Study, new: Shares | None) -> Shares | None:
    """As with a rate, a share with no basis is exact, and stays unless the new data contradict it."""
    share = study.population.tail_share
    if new is None or share is None:
        return None
    how = study.recruitment
    if how and how.rate_basis and (how.states_survey or not stated_rate(study)):
        return Shares(share, study.population.mean_below or new.mean_below, how.rate_basis / share).pooled(new)
    return new if new.tail_share and is_surprising(new.basis, share * new.size) else None


def with_shares(study: Study, shares: Shares) -> Study:
    fields = share_fields(shares)
    document, how = study.to_document(), study.recruitment or Recruitment()
    document.setdefault("recruitment", {})
    for key in ("tail_share", "mean_below"):
        set_fact(document, key, getattr(study.population, key), fields[key])
    if not how.strata and (how.states_survey or not stated_rate(study)):
        document["recruitment"]["rate_basis"] = shares.basis
    pilot = study.pilot
    if pilot and pilot.tail_share and not pilot.events_per_year and is_fitted_as(pilot, study.population):
        pilot = pilot.changed(**fields)
    return Study.parse(document | {"pilot": pilot, "data": study.data})

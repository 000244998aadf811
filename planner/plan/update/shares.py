"""The tail's share of the population, and the mean below it, after a new sample."""

from planner.base.formatting import percent
from planner.pilot.settings import PilotSettings
from planner.pilot.summarising import share_fields
from planner.pilot.summary.fitted_law import (
    is_fitted_as,
)
from planner.pilot.summary.survey import Shares
from planner.plan.update.new_data import NewData, ShareInDoubt
from planner.plan.update.rates import is_surprising, set_fact, stated_rate
from planner.study.recruitment import Recruitment
from planner.study.study import Study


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

"""How the observations will be collected, and what is already given."""

import math
from typing import TYPE_CHECKING, Annotated, Self

from pydantic import model_validator

from planner.base.errors import InputError
from planner.base.formatting import listing
from planner.base.inputs import Choice, Count, Number, Share, Text
from planner.base.schema import Items, Model
from planner.models.pool import Pool
from planner.models.population import EventsPerYear
from planner.pilot.summary.survey_summary import MOST_STRATA, FramePart

if TYPE_CHECKING:
    from planner.study.design import Design

COST_UNITS = {"invitation": "Invitation", "respondent": "Respondent", "observation": "Tail observation", "year": "Year"}
POOLS = {"none": "None", "past": "Buy its past years", "joined": "Join it from now on"}
WAYS = {"survey": "Inviting units", "events": "Waiting for events"}
DESIGNS = {"pilot": "As the pilot was", "strata": "By strata", "random": "At random"}
ResponseRate = Annotated[
    float | None, Share("Response rate", "The share of those invited who give a usable answer.", "]")
]
UnitCost = Annotated[float | None, Number("Cost of one unit", "Leave it empty to plan without costs.")]


class Stratum(FramePart):
    """A part of the sampling frame. Its response rate and cost default to the recruitment's."""

    response_rate: ResponseRate = None
    unit_cost: UnitCost = None


class Recruitment(Model):
    by: Annotated[
        str | None, Choice("Collected by", "Which of the population's facts turn observations into effort.", WAYS)
    ] = None
    tail_share: Annotated[float | None, Share("Tail share", "The share of respondents at or above the scale.", "]")] = (
        None
    )
    response_rate: ResponseRate = None
    events_per_year: EventsPerYear = None
    rate_basis: Annotated[
        int | None,
        Count(
            "Evidence on the rate",
            "How many tail observations the rate or tail share was estimated from. Left empty, it is taken as exact.",
        ),
    ] = None
    design: Annotated[str | None, Choice("Sampled", "How those who are invited are drawn.", DESIGNS)] = None
    strata: Items[Stratum] = ()
    design_effect: Annotated[
        float | None,
        Number(
            "Design effect",
            "How many times more observations weighting and clustering call for than a simple random sample, apart "
            "from the strata's own weights. Left empty, it is 1.",
            high=1e6,
        ),
    ] = None
    held: Annotated[int, Count("Already held", "Tail observations that you have and will use in the study.", 0)] = 0
    assurance: Annotated[
        float, Share("Chance of collecting enough", "The chance of ending with enough tail observations.")
    ] = 0.9
    unit_cost: UnitCost = None
    cost_per: Annotated[str | None, Choice("The unit is one", "What the cost is paid for.", COST_UNITS)] = None
    currency: Annotated[str, Text("Currency", "Shown beside costs, such as EUR.", 12)] = ""
    horizon: Annotated[
        float, Number("Years you can wait", "If the goal takes longer, the answer says what is within reach.", high=1e4)
    ] = 10.0

    # A market pool, whose own yearly rate is `events_per_year`.
    pool: Annotated[
        str, Choice("Market pool", "Other insurers' claims tell of the tail, and not of your frequency.", POOLS)
    ] = "joined"
    pool_years: Annotated[float, Number("Past years bought", "Of the pool's claims.", high=1e3)] = 10.0
    pool_price: Annotated[float | None, Number("Price of a year", "Of the pool's claims.", is_amount=True)] = None
    pool_difference: Annotated[
        float, Share("Its tail differs by", "The standard deviation of the index there, as a share of yours.", "[")
    ] = 0.0

    @property
    def states_survey(self) -> bool:
        return bool(self.tail_share or self.response_rate or self.strata)

    @property
    def invites(self) -> bool:
        return self.by == "survey" if self.by else self.events_per_year is None or self.states_survey

    @property
    def has_costs(self) -> bool:
        return bool(self.unit_cost or any(stratum.unit_cost for stratum in self.strata))

    @property
    def cost_units(self) -> tuple[str, ...]:
        """The units of cost that this way of collecting has; the first is the default."""
        invited = ("invitation", "respondent") if self.invites else ()
        return (*invited, *(("year",) if self.events_per_year else ()), "observation")

    @property
    def cost_unit(self) -> str:
        return self.cost_per or self.cost_units[0]

    @model_validator(mode="before")
    @classmethod
    def _few_enough_strata(cls, data: object) -> object:
        strata = data.get("strata") if isinstance(data, dict) else None
        if isinstance(strata, list | tuple) and len(strata) > MOST_STRATA:
            raise InputError(f"can be at most {MOST_STRATA}, not {len(strata):,}. Merge similar ones.", ("strata",))
        return data

    @model_validator(mode="after")
    def _strata_are_usable(self) -> Self:
        if not self.strata or self.by == "events":
            return self
        if not any(stratum.tail_share for stratum in self.strata):
            raise InputError("hold no tail units. Give at least one a tail share above 0.", ("strata",))
        if self.rate_basis:
            raise InputError("applies to one rate or tail share, not to strata. Remove it.", ("rate_basis",))
        for place, stratum in enumerate(self.strata):
            if self.has_costs and not (stratum.unit_cost or self.unit_cost):
                raise InputError("is missing. Give every stratum a cost, or none.", ("strata", place, "unit_cost"))
        return self


def sampled_as(design: "Design") -> str:
    """The key of `DESIGNS` that is in force: the stated one if it can be, or else the first that the study has."""
    how, survey = design.recruitment or Recruitment(), design.pilot and design.pilot.survey
    has = {"strata": how.strata and how.by != "events", "pilot": survey and survey.effective, "random": True}
    return how.design if how.design and has[how.design] else next(key for key in has if has[key])


def recruitment_in_force(design: "Design") -> Recruitment | None:
    """The recruitment with the population's facts filled in, or None if n is all there is to collect.

    Without `by`, a recruitment that states facts of one way alone takes none of the other way's from the population.
    """
    how, population = design.recruitment, design.population
    if how is None:
        if not (population.tail_share or population.events_per_year or design.design_effect != 1):
            return None
        how = Recruitment()
    if how.held and not design.held:
        how = how.model_copy(update={"held": 0})
    if sampled_as(design) == "pilot":  # which says how much of its sample lies in the tail, and what that is worth
        survey, halvings = design.pilot and design.pilot.survey, design.halvings
        assert survey and halvings
        share = min(halvings.n / survey.households, 1.0) if survey.body else how.tail_share
        how = how.model_copy(update={"strata": (), "design_effect": None, "tail_share": share, "rate_basis": None})
    surveys = how.by == "survey" if how.by else how.states_survey or not how.events_per_year
    waits = how.by == "events" if how.by else not how.strata and bool(how.events_per_year or not how.states_survey)
    joined = how.events_per_year if how.pool == "joined" else None
    facts: dict[str, object] = {
        "tail_share": (how.tail_share or population.tail_share) if surveys and not how.strata else None,
        "events_per_year": (joined or population.events_per_year or how.events_per_year) if waits else None,
    }
    if not surveys:
        facts |= {"response_rate": None, "strata": ()}
    how = how.model_copy(update=facts)
    if how.cost_unit not in how.cost_units:
        units = listing(how.cost_units, "or")
        raise InputError(f"must be {units} for this way of collecting.", ("recruitment", "cost_per"))
    return how


def pool_in_use(design: "Design") -> str:
    """A key of `POOLS`. There is a pool only where claims are waited for, and it and the user each have a rate."""
    how = design.recruitment
    has_rates = how is not None and how.events_per_year and design.population.events_per_year
    return how.pool if how and has_rates and not how.invites else "none"


def pool_of(design: "Design") -> Pool | None:
    how, own, use = design.recruitment, design.population.events_per_year, pool_in_use(design)
    if use == "none" or not (how and how.events_per_year and own) or how.events_per_year <= own:
        return None
    bought = math.floor(min(how.pool_years * (how.events_per_year - own), 1e9)) if use == "past" else 0
    share = max(own / how.events_per_year, 1e-6) if use == "joined" else 1.0
    return Pool(held=design.held, bought=bought, own_share=share, difference=how.pool_difference)


class Given(Model):
    """The reverse question: what does this much buy? Exactly one key is set."""

    n: Annotated[int | None, Count("Observations n", "The tail observations that the study will have.")] = None
    invitations: Annotated[int | None, Count("Invitations", "How many you can invite.", high=10**15)] = None
    years: Annotated[float | None, Number("Years", "How long you can collect for.")] = None
    budget: Annotated[float | None, Number("Budget", "What you can spend, in the currency of the unit cost.")] = None

    @model_validator(mode="after")
    def _one_key(self) -> Self:
        if len(self.model_fields_set) != 1:
            raise InputError("must have exactly one of n, invitations, years and budget.")
        return self

    @property
    def key(self) -> str:
        return next(iter(self.model_fields_set))

    @property
    def amount(self) -> float:
        return float(getattr(self, self.key))

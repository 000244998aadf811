"""How the observations will be collected, and what is already given."""

from typing import Annotated, Self

from pydantic import model_validator

from planner.base.errors import InputError
from planner.base.formatting import listing
from planner.base.inputs import Choice, Count, Number, Share, Text
from planner.base.schema import Model

COST_UNITS = {"invitation": "Invitation", "respondent": "Respondent", "observation": "Tail observation", "year": "Year"}


class Recruitment(Model):
    tail_share: Annotated[float | None, Share("Tail share", "The share of respondents at or above the scale.", "]")] = (
        None
    )
    response_rate: Annotated[
        float | None, Share("Response rate", "The share of those invited who give a usable answer.", "]")
    ] = None
    events_per_year: Annotated[
        float | None, Number("Tail events a year", "The average number of events a year at or above the scale.")
    ] = None
    design_effect: Annotated[
        float | None,
        Number(
            "Design effect",
            "How many times more observations weighting and clustering call for than a simple random sample. "
            "Left empty, it is 1, or the weighted pilot's.",
            high=1e6,
        ),
    ] = None
    held: Annotated[int, Count("Already held", "Tail observations that you have and will use in the study.", 0)] = 0
    assurance: Annotated[float, Share("Chance of enough", "The chance of ending with enough tail observations.")] = 0.9
    unit_cost: Annotated[float | None, Number("Cost of one unit", "Leave it empty to plan without costs.")] = None
    cost_per: Annotated[str | None, Choice("The unit is one", "What the cost is paid for.", COST_UNITS)] = None
    currency: Annotated[str, Text("Currency", "Shown beside costs, such as EUR.", 12)] = ""

    @property
    def invites(self) -> bool:
        return self.events_per_year is None or self.tail_share is not None or self.response_rate is not None

    @property
    def cost_units(self) -> tuple[str, ...]:
        """Those that this way of collecting has; the first is the default."""
        invited = ("invitation", "respondent") if self.invites else ()
        return (*invited, *(("year",) if self.events_per_year else ()), "observation")

    @property
    def cost_unit(self) -> str:
        return self.cost_per or self.cost_units[0]

    @model_validator(mode="after")
    def _unit_exists(self) -> Self:
        if self.cost_unit not in self.cost_units:
            raise InputError(f"must be {listing(self.cost_units, 'or')} for this way of collecting.", ("cost_per",))
        return self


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

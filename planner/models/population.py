"""The facts about the population, each stated once, and the tail model that they describe."""

import math
from functools import cached_property
from typing import Annotated, Self

import numpy as np
from pydantic import model_validator

from planner.base.errors import InputError
from planner.base.formatting import stated
from planner.base.inputs import Choice, Count, Number, Share, Text
from planner.base.schema import Model
from planner.models.body import Body
from planner.models.catalogue import MODEL_LABELS, MODELS
from planner.models.counts import Counts
from planner.models.model import TailModel
from planner.models.pareto import Pareto
from planner.models.pool import Pool
from planner.models.recording import Recording

VALUES = {"amounts": "Amounts", "counts": "Counts", "magnitudes": "Magnitudes"}
COUNTED = {"": "Of anything", "degrees": "Degrees of nodes", "words": "Frequencies of words"}
SHAPES = {"bending": "May bend, as real tails do", "exact": "Is exactly the stated law"}

EventsPerYear = Annotated[
    float | None, Number("Tail events a year", "The average number of events a year at or above the scale.")
]
TailShare = Annotated[
    float | None, Share("Tail share", "The share of the whole population at or above the scale.", "]")
]
MeanBelow = Annotated[
    float | None,
    Share(
        "Mean below the scale",
        "The mean of the values below the scale, as a share of the scale: 20% for 200,000 below 1,000,000.",
        "[]",
    ),
]
# A goal, or the recruitment, may state one of these for itself alone.
LOCAL_FACTS = ("events_per_year", "tail_share", "mean_below")
_WIDEST_BIN, _LARGEST_MAGNITUDE = 5, 50


def _amount(label: str, help: str) -> Number:
    return Number(label, help, low=-1e100)  # a magnitude may be negative


class Population(Model):
    scale: Annotated[float | None, _amount("Scale", "Where the tail starts, in the data's units.")] = None
    unit: Annotated[str, Text("Unit", "Shown beside amounts, such as EUR million.", 40)] = ""
    events_per_year: EventsPerYear = None
    dispersion: Annotated[
        float,
        Number(
            "Rate's variance factor",
            "How many times the variance of a Poisson count the estimated rate has. For independent years that is the "
            "counts' variance over their mean. Drift and dependent years raise it.",
            1,
            1e9,
            "[]",
        ),
    ] = 1.0
    tail_share: TailShare = None
    mean_below: MeanBelow = None
    tail_size: Annotated[
        int | None,
        Count(
            "Units in the tail",
            "How many units of the real population lie at or above the scale. Left empty, the population is endless.",
            low=10,
            high=10**12,
        ),
    ] = None
    known_top: Annotated[
        int | None,
        Count(
            "Known from a list", "So many of the largest units are known, as from a rich list, and need no sampling."
        ),
    ] = None
    shape: Annotated[
        str | None,
        Choice("The tail", "Whether the plan doubts the tail's law too. Left empty, it does after a pilot.", SHAPES),
    ] = None
    model: Annotated[
        str, Choice("Tail model", "The law that the tail follows, and that the study will fit.", MODEL_LABELS)
    ] = "pareto"
    local_index: Annotated[
        float | None,
        Number(
            "Scale over σ",
            "How steeply the tail starts. Left empty, it equals the index, as for strict Pareto.",
            1e-4,
            1e4,
        ),
    ] = None
    upper: Annotated[float | None, _amount("Upper bound", "No value can be larger than this.")] = None
    values: Annotated[
        str, Choice("The values are", "Counts are whole numbers, and magnitudes are base-10 logarithms.", VALUES)
    ] = "amounts"
    counted: Annotated[str, Choice("What is counted", "Sets the words, never a number.", COUNTED)] = ""
    step: Annotated[
        float | None, Number("Rounded to", "The step that amounts are rounded to, or the width of a magnitude bin.")
    ] = None
    cap: Annotated[
        float | None, _amount("Capped at", "Larger values are only known to reach this: a policy limit, or top-coding.")
    ] = None
    pool: Pool | None = None  # never stated: a design works it out from its recruitment

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.values != "magnitudes" and self.scale is not None and self.scale <= 0:
            raise InputError(f"must be above 0, not {stated(self.scale)}.", ("scale",))
        if self.values == "counts":
            if self.scale is None or self.scale != math.floor(self.scale):
                raise InputError("must be a whole number for counts: the smallest count in the tail.", ("scale",))
            if self.model != "pareto":
                raise InputError('must be "pareto" for counts. Treat them as amounts for another model.', ("model",))
        if self.values == "magnitudes":
            for key in ("scale", "upper", "cap", "step"):
                if abs(getattr(self, key) or 0) > (_WIDEST_BIN if key == "step" else _LARGEST_MAGNITUDE):
                    raise InputError("is too large for magnitudes, which are base-10 logarithms.", (key,))
        if self.known_top and self.known_top > (self.tail_size or 0) / 2:
            mend = "must be at most half of them" if self.tail_size else "needs their number, which is missing"
            raise InputError(f"is counted among the units in the tail, and {mend}.", ("known_top",))
        _ = self.tail_model, self.recording  # building them raises if a fact is missing
        return self

    def poisson_size(self, events: float) -> float:
        """So many Poisson events take as variable a time as these do. Under one event that says nothing more."""
        return max(events / self.dispersion, 1.0)

    def rate_size(self, n: int) -> float:
        """So many Poisson events say as much of the rate as a study's n do. A pool's say nothing of it."""
        return self.poisson_size(self.pool.own(n) if self.pool else n)

    def log_excess_of(self, key: str) -> float:
        """One of the population's amounts as ln(amount/scale)."""
        amount: float = getattr(self, key)
        if self.scale is None:
            raise InputError(f"is missing, and {key} needs it. Say where the tail starts.", ("scale",))
        if amount <= self.scale + 1e-6 * abs(self.scale):
            raise InputError(f"must be above the start of the tail, {stated(self.scale)}.", (key,))
        if self.values == "magnitudes":
            return math.log(10) * (amount - self.scale + (self.step or 0.0) / 2)  # the scale is a bin's centre
        return math.log(amount / self.scale)

    @property
    def family(self) -> type[TailModel]:
        return MODELS[self.model]

    @property
    def may_bend(self) -> bool:
        """Any other model than Pareto's is a claim to know the shape."""
        return self.shape == "bending" and self.model == "pareto"

    @cached_property
    def tail_model(self) -> TailModel:
        return Counts(start=self.scale or 1.0) if self.values == "counts" else MODELS[self.model].of(self)

    @cached_property
    def body(self) -> Body | None:
        return None if self.mean_below is None else Body.of_mean(self.mean_below)

    @cached_property
    def recording(self) -> Recording:
        cap = math.inf if self.cap is None else self.log_excess_of("cap")
        if self.step is None or self.values == "counts":
            return Recording(cap)
        if self.values == "magnitudes":
            return Recording(cap, log_step=math.log(10) * self.step)
        if self.scale is None:
            raise InputError("is missing, and step needs it. Say where the tail starts.", ("scale",))
        return Recording(cap, step=self.step / self.scale)

    @property
    def is_discrete(self) -> bool:
        """Whether the values are counts or rounded. The smallest count, or the lowest bin, is then the scale itself."""
        return self.values == "counts" or self.step is not None

    @cached_property
    def is_plain_pareto(self) -> bool:
        """Whether this is the paper's model, in which the formulas are exact."""
        return type(self.tail_model) is Pareto and self.recording.is_exact

    @cached_property
    def has_infinite_mean_up_to_one(self) -> bool:
        """Whether an index of at most 1 makes the mean infinite, as it does in any tail without a bound."""
        return not np.isfinite(self.tail_model.at(1.0).log_mean_beyond(0.0))

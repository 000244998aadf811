"""What the user may say about how a pilot is fitted."""

from dataclasses import dataclass
from typing import Annotated, Literal, Self

from pydantic import model_validator

from planner.base.errors import InputError
from planner.base.formatting import listing
from planner.base.inputs import Choice, Count, Flag, Input, Number, Share, shown
from planner.base.schema import Model
from planner.models.catalogue import MODEL_LABELS, MODELS
from planner.models.model import TailModel
from planner.pilot.years import RATE_BASES, Years
from planner.table.period import TimeCovered

ScaleOption = float | Literal["min", "auto"]
CapOption = float | Literal["none", "auto", "piles"]

SCALE = Number("Scale η", "Where the Pareto tail starts.")
CAP = Number("Cap", "A limit at which larger values were cut off.")
CONFIDENCE = Share("Confidence", "How often an interval should hold the true index.")
RESAMPLES = Count(
    "Resamples", "More are steadier, and slower. 0 skips the bootstrap and the test of fit.", low=0, high=10**6
)
SEED = Count("Seed", "The same seed gives the same random draws.", low=0, high=2**53)
TRUST = Share("Trust in the pilot", "The share of the data's information that the prior keeps.", "]")
LOWEST = {"auto": "Detected", "whole": "A whole step wide", "half": "Half a step wide"}
RATE_SOURCES = {"auto": "Automatic", **RATE_BASES}
PRIOR_SOURCES = {
    "random-effects": "All the groups, allowing for their scatter",
    "latest": "The latest group, with the variance of all",
    "pooled": "All rows together",
}


@dataclass(frozen=True, eq=False)
class NumberOrRule(Input):
    """A number in the data's units, or the name of a rule that finds it. A magnitude may be negative."""

    rules: tuple[str, ...] = ()

    def check(self, value: object) -> float | str:
        if not isinstance(value, str):
            return Number(self.label, self.help, low=-1e100).check(value)
        if value.strip().lower() not in self.rules:
            choices = listing([*self.rules, "a number such as 1500 or 2.5e6"], "or")
            raise InputError(f"must be {choices}, not {shown(value)}.")
        return value.strip().lower()


class FitOptions(Model):
    scale: Annotated[ScaleOption, NumberOrRule(SCALE.label, SCALE.help, ("min", "auto"))] = "auto"
    cap: Annotated[CapOption, NumberOrRule(CAP.label, CAP.help, ("none", "auto", "piles"))] = "auto"
    counts: Annotated[
        bool | None, Flag("Counts", "True fits the discrete power law, and false takes the values as exact.")
    ] = None
    step: Annotated[
        float | None, Number("Rounded to", "The rounding step, or the width of a magnitude bin. Empty detects it.")
    ] = None
    lowest: Annotated[
        str, Choice("Lowest interval", "It is half as wide if amounts were selected before they were rounded.", LOWEST)
    ] = "auto"
    model: Annotated[str, Choice("Tail model", "The law that is fitted.", MODEL_LABELS)] = "pareto"
    upper: Annotated[float | None, Number("Upper bound", "No value can be larger than this.", low=-1e100)] = None
    inflation: Annotated[
        float | None,
        Share("Inflation a year", "Brings dated amounts to the latest year: 0.03 is 3%.", low=-0.5, high=1),
    ] = None
    period: Annotated[
        float | str | None,
        TimeCovered("Time covered", "Such as 2021-07 to 2023-06, or a number of years. Empty takes it from the dates."),
    ] = None
    years: Years = ()
    rate_from: Annotated[
        str, Choice("Rate from", "Automatic is the average, unless the counts have clearly moved away.", RATE_SOURCES)
    ] = "auto"
    whole_population: Annotated[
        bool, Flag("Sample of the whole population", "Then the data give the tail's share. Survey weights imply it.")
    ] = False
    confidence: Annotated[float, CONFIDENCE] = 0.95
    resamples: Annotated[int | None, RESAMPLES] = None
    seed: Annotated[int, SEED] = 0
    prior_from: Annotated[str, Choice("Prior from", "How groups give the prior.", PRIOR_SOURCES)] = "random-effects"
    trust: Annotated[float, TRUST] = 1.0

    @model_validator(mode="after")
    def _consistent_fit(self) -> Self:
        if self.resamples == 1:
            raise InputError("must be 0 or at least 2, and does well at 2,000.", ("resamples",))
        if self.counts and self.step is not None:
            raise InputError("is for rounded amounts, and counts are exact. Choose one of the two.", ("step",))
        if self.counts and not self.is_strict:
            raise InputError('must be "pareto" for counts. Fit them as amounts for another model.', ("model",))
        return self

    @property
    def is_strict(self) -> bool:
        return self.family.IS_STRICT

    @property
    def family(self) -> type[TailModel]:
        return MODELS[self.model]

    @property
    def fit_key(self) -> tuple[object, ...]:
        """What the quick fit of given rows depends on."""
        return self.scale, self.counts, self.step, self.lowest, self.model, self.upper, self.confidence

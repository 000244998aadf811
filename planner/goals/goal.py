"""A goal as a study states it: flat keys, which choose a target, an analysis and a loss."""

import math
from collections.abc import Mapping
from dataclasses import MISSING, fields
from functools import cache, cached_property
from typing import Annotated, Any, ClassVar, Self, get_type_hints

from pydantic import PlainValidator, create_model, model_validator

from planner.analyses.catalogue import AnyAnalysis, analyses_for
from planner.base.errors import InputError
from planner.base.inputs import Choice, Flag, Name, Number, Share, quoted_options, shown
from planner.base.schema import Model, key_of
from planner.goals.losses import LOSSES, Loss
from planner.models.population import LOCAL_FACTS, EventsPerYear, MeanBelow, TailShare
from planner.targets.catalogue import TARGETS
from planner.targets.change import Change
from planner.targets.target import Quantity, Target

CRITERIA = {"quantile": "With a stated assurance", "mean": "On average (Bayes risk)"}


class Goal(Model):
    """The keys that every goal has. `goal_class` adds a target's own."""

    TARGET: ClassVar[type[Target]]
    TARGET_KEYS: ClassVar[tuple[str, ...]]

    target: Annotated[str, Name("Question", "What the study is meant to find out.")]
    method: Annotated[str, Name("Method", "The estimator, interval or test that the analysis will use.")]
    loss: Annotated[str, Name("Judged by", "How the result's precision is measured.")]
    scale_known: Annotated[
        bool,
        Flag(
            "The scale η is known",
            "Tick this if the value at which the tail starts is fixed in advance, such as a reporting threshold. "
            "Otherwise the sample minimum estimates it.",
        ),
    ] = False
    scale_chosen: Annotated[
        bool,
        Flag(
            "The scale will be chosen from the data",
            "Searching for where the tail starts costs about half of what the observations tell.",
        ),
    ] = False
    rate_known: Annotated[
        bool,
        Flag(
            "The rate or tail share is known",
            "Tick this only if it comes from a register or far more data. Otherwise the study estimates it too.",
        ),
    ] = False
    events_per_year: EventsPerYear = None
    tail_share: TailShare = None
    mean_below: MeanBelow = None
    tolerance: Annotated[
        float | None,
        Share("Within ±", "How far the estimate may be from the truth, as a share of the truth.", low=1e-6),
    ] = None
    margin: Annotated[
        float | None, Number("Within ±", "How far the estimate may be from the truth, in the target's own units.")
    ] = None
    confidence: Annotated[float, Share("Confidence", "The confidence level of the interval.", low=0.01)] = 0.95
    max_length: Annotated[
        float | None, Number("No longer than", "The longest acceptable interval, from end to end.")
    ] = None
    max_risk: Annotated[float, Number("Limit", "The precision that the study must reach.")]
    criterion: Annotated[
        str,
        Choice(
            "The limit must hold",
            "The precision depends on the unknown parameter. Require it with a stated prior probability, "
            "or only on average over the prior.",
            CRITERIA,
        ),
    ] = "quantile"
    assurance: Annotated[
        float, Share("Assurance", "The prior probability that the limit holds.", "[]", 1e-6, 1 - 1e-6)
    ] = 0.9

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        offered = analyses_for(self.TARGET.KEY)
        if self.loss not in offered:
            raise InputError(f"must be {quoted_options(offered)} here, not {shown(self.loss)}.", ("loss",))
        if self.method not in offered[self.loss]:
            options = quoted_options(offered[self.loss])
            raise InputError(f'must be {options} for the loss "{self.loss}", not {shown(self.method)}.', ("method",))
        if self.tolerance is not None and self.margin is not None:
            mend = "Keep tolerance for ± a share of the true value, or margin for ± an amount."
            raise InputError(f"cannot go with tolerance. {mend}", ("margin",))
        for key in (*self.as_target.keys(), *self.loss_keys()):
            if key not in self.model_fields_set and key not in (
                *self.TARGET.OPTIONAL_KEYS,
                *self.as_target.OPTIONAL_KEYS,
                "confidence",
            ):
                raise InputError(f"is missing, and this goal needs it. {self.inputs()[key].help}", (key,))
        if self.is_chance and not 1e-9 <= self.max_risk <= 1 - 1e-6:
            raise InputError("must leave a chance of failure from 1e-9 to 0.999999.", ("max_risk",))
        if self.scale_chosen and not self.TARGET.SCALE_MAY_BE_CHOSEN:
            raise InputError("cannot be true for this question. Fix the scale in advance.", ("scale_chosen",))
        if self.scale_known and self.scale_chosen:
            raise InputError("cannot be true when scale_known is. Remove one of them.", ("scale_chosen",))
        return self

    @cached_property
    def as_target(self) -> Target:
        target = self.TARGET(**{key: getattr(self, key) for key in self.TARGET_KEYS})
        if self.is_test and isinstance(target, Quantity):
            return Change(of=target, **{key: getattr(self, key) for key in CHANGE_FIELDS})
        return target

    @property
    def quantity(self) -> Quantity | None:
        """The one that it estimates, or whose change it tests."""
        target = self.as_target
        return target.of if isinstance(target, Change) else target if isinstance(target, Quantity) else None

    def as_estimate(self) -> Self:
        """A test of a change rests on the error that each wave's estimate stays within, 9 times in 10."""
        if not isinstance(self.as_target, Change):
            return self
        return self.changed(loss="miss", tolerance=None, margin=0.01, max_risk=0.1, criterion="mean")

    @property
    def analyses(self) -> list[type[AnyAnalysis]]:
        """The analyses that offer its method, the most exact first."""
        return analyses_for(self.TARGET.KEY)[self.loss][self.method]

    @property
    def parameter(self) -> str:
        """The prior that its risk depends on."""
        return self.TARGET.PARAMETER

    @property
    def loss_kind(self) -> type[Loss[Any]]:
        return LOSSES[self.loss]

    def loss_label(self, loss: str) -> str:
        """The label of any loss that its target offers."""
        return "Change since last wave" if self.quantity and LOSSES[loss].IS_TEST else LOSSES[loss].LABEL

    @property
    def is_chance(self) -> bool:
        return self.loss_kind.IS_CHANCE

    @property
    def has_margin(self) -> bool:
        return self.loss_kind.HAS_MARGIN

    @property
    def is_test(self) -> bool:
        return self.loss_kind.IS_TEST

    @property
    def worst_risk(self) -> float:
        return 1.0 if self.is_chance else math.inf

    @property
    def fits_the_model(self) -> bool:
        return self.analyses[0].FITS_THE_MODEL

    @property
    def own_facts(self) -> Mapping[str, float]:
        """The facts that it states for itself, in place of the population's."""
        return {key: getattr(self, key) for key in LOCAL_FACTS if getattr(self, key) is not None}

    def second_size(self, n: int) -> int:
        return self.as_target.second_size(n)

    def loss_keys(self) -> tuple[str, ...]:
        idle = "tolerance" if self.margin is not None else "margin"
        return tuple(key for key in self.loss_kind.KEYS if key != idle)

    def own_keys(self) -> tuple[str, ...]:
        """The keys that this target, method and loss read, in the form's order."""
        facts = [key for key in self.as_target.facts() if key in LOCAL_FACTS]
        return (
            *self.as_target.keys(),
            *(key for key in facts if key in self.own_facts),
            *(("rate_known",) if facts else ()),
            *(("scale_known",) if self.fits_the_model else ()),
            *(("scale_chosen",) if self.fits_the_model and self.TARGET.SCALE_MAY_BE_CHOSEN else ()),
            *self.loss_keys(),
        )

    def keys_in_use(self) -> tuple[str, ...]:
        own = [key for key in self.own_keys() if getattr(self, key) not in (None, "")]
        assurance = ("assurance",) if self.criterion == "quantile" else ()
        return ("target", "loss", "method", *own, "max_risk", "criterion", *assurance)


@cache
def goal_class(key: str) -> type[Goal]:
    """Built when it is first needed, which spares start-up."""
    target = TARGETS[key]
    own: dict[str, Any] = own_fields(target)
    of_change: dict[str, Any] = CHANGE_FIELDS if issubclass(target, Quantity) and "type-ii" in target.LOSSES else {}
    kind = create_model(f"{target.__name__}Goal", __base__=Goal, **own, **of_change)
    kind.TARGET, kind.TARGET_KEYS = target, tuple(own)
    return kind


def own_fields(target: type[Target]) -> dict[str, tuple[Any, Any]]:
    """A target's keys, each with its declaration and its first suggestion."""
    hints = get_type_hints(target, include_extras=True)
    return {item.name: (hints[item.name], item.default) for item in fields(target) if item.default is not MISSING}


CHANGE_FIELDS = own_fields(Change)


def parse_goal(data: object) -> Goal:
    kind = goal_class(key_of(TARGETS, "target", data))
    return data if isinstance(data, kind) else kind.parse(data)


AnyGoal = Annotated[Goal, PlainValidator(parse_goal)]

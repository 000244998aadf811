"""What a study keeps of its simulation check, so that the finding stays beside the answer and in the report."""

import math
from dataclasses import dataclass
from typing import Annotated

from planner.base.inputs import Choice, Count, Flag, Number, Share, Text
from planner.base.schema import Items, Model
from planner.study.check_settings import SWITCHES, CheckSettings

ERRORS = 1.96  # standard errors to each side of a 95% Monte Carlo range
STATED, TOGETHER = "stated", "together"  # the names of no departure, and of all at once
VERDICTS = ("differs", "inconclusive", "not-simulated", "agrees")  # the gravest first
OUTCOMES = (
    *VERDICTS,
    "bias",  # no size is enough
    "beyond",  # no size that was simulated is clearly enough
    "cancels",  # the departures are bearable only because their errors cancel
    "needs-more",
    "misleads",  # the goal is met, but by intervals or tests that are too often wrong
    "holds",
)


@dataclass(frozen=True, eq=False)
class _Risk(Number):
    def check(self, value: object) -> float:
        return math.inf if value == math.inf else super().check(value)


def _one_of(label: str, *keys: str) -> Choice:
    return Choice(label, "Written by the check.", {key: key for key in keys})


_RISK = _Risk("Risk", "What the criterion holds against the limit.", -1e100)
_SIZE = Count("Size", "A sample size.", 0)


class Restored(Model):
    """The size at which a risk meets its limit again, with its 95% Monte Carlo range."""

    status: Annotated[str, _one_of("Status", "ok", "bias", "beyond")]
    n: Annotated[int | None, _SIZE] = None
    low: Annotated[int | None, _SIZE] = None
    high: Annotated[int | None, _SIZE] = None  # None if no size was clearly enough
    largest_tried: Annotated[int, _SIZE]


class Result(Model):
    """The result of one goal under one set of conditions. None stands for what was not simulated."""

    name: Annotated[str, _one_of("Conditions", STATED, *SWITCHES, TOGETHER)]
    risk: Annotated[float | None, _RISK] = None
    se: Annotated[float, _RISK] = 0.0
    index_bias: Annotated[float | None, _Risk("Bias", "Of the median estimate, as a share.", -1e100)] = None
    coverage: Annotated[float | None, Share("Coverage", "Of the index's interval.", "[]")] = None
    largest_n: Annotated[int | None, _SIZE] = None  # that can be simulated, if a larger one was refused
    restored: Restored | None = None


class GoalRecord(Model):
    n: Annotated[int, _SIZE]
    planned: Annotated[float, _RISK]
    verdict: Annotated[str, _one_of("Verdict", *VERDICTS)]
    studies: Annotated[int, Count("Studies", "Simulated under the stated model.", 0, 10**15)] = 0
    stated: Result
    departures: Items[Result] = ()

    @property
    def deciding(self) -> Result:
        """The result under all the departures together."""
        return self.departures[-1] if self.departures else self.stated


class CheckRecord(Model):
    basis: Annotated[str, Text("Basis", "Checksums of what the simulation rested on.", 40)]
    outcome: Annotated[str, _one_of("Outcome", *OUTCOMES)]
    formula_n: Annotated[int | None, _SIZE] = None  # what the formulas gave, if any size met every goal
    proposal: Annotated[int | None, _SIZE] = None  # a larger size that serves every goal under every departure
    confidence: Annotated[float, Share("Confidence", "Of the intervals whose coverage was found.")] = 0.95
    stratified: Annotated[bool, Flag("Stratified", "Whether the strata were simulated.")] = False
    settings: CheckSettings = CheckSettings()
    goals: Items[GoalRecord]

"""What the user may say about how a pilot is fitted."""

from dataclasses import dataclass
from typing import Literal

from planner.base.errors import InputError
from planner.base.inputs import Count, Input, Number, Share

ScaleOption = float | Literal["min", "auto"]
CapOption = float | Literal["none", "auto"]

SCALE = Number("Scale η", "Where the Pareto tail starts.")
CAP = Number("Cap", "A limit at which larger values were cut off.")
CONFIDENCE = Share("Confidence", "How often an interval should hold the true index.")
RESAMPLES = Count("Resamples", "More give steadier bootstrap results, and take longer.", low=0, high=10**6)
SEED = Count("Seed", "The same seed gives the same random draws.", low=0, high=2**53)


def checked(declared: Input, value: object) -> float:
    try:
        return float(declared.check(value))
    except InputError as error:
        raise InputError(f"{declared.label} {error.message}") from None


@dataclass(frozen=True)
class FitOptions:
    scale: ScaleOption = "auto"
    counts: bool | None = None  # None decides from the data
    cap: CapOption = "auto"  # "auto" looks for a pile at the maximum, unless the sample flags its capped values
    confidence: float = 0.95

    def __post_init__(self) -> None:
        if self.scale not in ("min", "auto"):
            checked(SCALE, self.scale)
        if self.cap not in ("none", "auto"):
            checked(CAP, self.cap)
        checked(CONFIDENCE, self.confidence)

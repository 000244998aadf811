"""The sweeps that the Sensitivity tab saves with a study."""

from typing import Annotated, Self

from pydantic import model_validator

from planner.base.errors import InputError
from planner.base.inputs import Choice, Count, Flag, Number, Text
from planner.base.schema import Model

MOST_STEPS = 100
RESULTS = {"n": "Observations n", "invitations": "Invitations", "years": "Years", "cost": "Cost"}


class Span(Model):
    """One input's range. The study need not hold that input: a sweep lapses, rather than making a study invalid."""

    input: Annotated[str, Text("Input", "What is varied, named by what it is rather than by its place.", 300)]
    label: Annotated[str, Text("Label", "What the input was called, to name it once it is gone.", 300)] = ""
    low: Annotated[float, Number("From", "The smallest value to try.", closed="[")]
    high: Annotated[float, Number("To", "The largest value to try.")]
    steps: Annotated[int, Count("Steps", f"How many values to try, from 2 to {MOST_STEPS}.", 2, MOST_STEPS)] = 11
    log: Annotated[
        bool, Flag("Step by equal ratios", "Use a logarithmic scale, which suits a range of several powers of ten.")
    ] = False

    @model_validator(mode="after")
    def _rises(self) -> Self:
        if self.high <= self.low * (1 + 1e-6):
            raise InputError("must be clearly above the start of the range.", ("high",))
        if self.log and self.low == 0:
            raise InputError("must be above 0 to step by equal ratios.", ("low",))
        return self


class Sweep(Model):
    first: Span
    second: Span | None = None
    result: Annotated[str, Choice("Show", "What to work out at each step.", RESULTS)] = "n"

    @property
    def spans(self) -> tuple[Span, ...]:
        return (self.first, self.second) if self.second else (self.first,)

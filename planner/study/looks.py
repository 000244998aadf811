"""Where a study stood each time that new data were added to it."""

from typing import Annotated

from planner.base.inputs import Count, Number, Text
from planner.base.schema import Model, checksum
from planner.goals.goal import Goal
from planner.models.population import EventsPerYear

_MOST = 10**15


class Look(Model):
    """The figures are those of the goal that set the sample size. The first look is the plan before any update."""

    date: Annotated[str, Text("Date", "When the data were added.", 40)] = ""
    added: Annotated[int | None, Count("Added", "New tail observations.", 0, _MOST)] = None
    held: Annotated[int, Count("Held", "Tail observations in hand.", 0, _MOST)] = 0
    index: Annotated[float | None, Number("Index θ", "The prior's mean.")] = None
    index_sd: Annotated[float | None, Number("Its spread", "The prior's standard deviation.", closed="[")] = None
    events_per_year: EventsPerYear = None
    goal: Annotated[str, Text("Goal", "A checksum of it, which shows whether two looks can be compared.", 40)] = ""
    estimate: Annotated[float | None, Number("Estimate", "Of the target, from the data so far.", closed="[")] = None
    precision: Annotated[float | None, Number("Precision", "The tightest that the held observations meet.")] = None
    factor: Annotated[float | None, Number("Factor", "The same as a factor, where it is too wide for ±.")] = None
    n: Annotated[int | None, Count("Needed", "The sample size.", high=_MOST)] = None
    missing: Annotated[int | None, Count("Still needed", "Tail observations.", 0, _MOST)] = None
    years: Annotated[float | None, Number("Years", "To collect those.", closed="[")] = None
    checksum: Annotated[str, Text("Checksum", "Of the values added, so that they are not added again.", 40)] = ""


def goal_mark(goal: Goal) -> str:
    """A goal's own rate moves with each update, and the goal is still the same one."""
    return checksum(goal.changed(events_per_year=None))

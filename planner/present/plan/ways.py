"""The table "Ways to get there": the study as it could be run, each way with what it takes, gives and assumes."""

import math
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from planner.base.errors import InputError
from planner.base.formatting import capitalised
from planner.base.progress import Progress, in_stages, no_progress
from planner.base.tabular import Cell, ResultTable, table_of
from planner.plan.horizon import horizon_of, size_at_horizon
from planner.plan.plan import Plan, make_plan
from planner.plan.precision import detectable, reached
from planner.plan.recruiting import Collection, collection_at
from planner.present.plan.offers import Way, offered_ways
from planner.present.vocabulary import vocabulary
from planner.present.words.collection import duration, with_currency
from planner.present.words.goals import measure, plus_or_minus
from planner.present.words.headline import sizes_within_reach
from planner.present.words.requirement import A_FACTOR, briefly, detectable_phrase, reached_widths
from planner.solver.solve import largest_size
from planner.targets.change import Change

WAYS = "Ways to get there"


@dataclass(frozen=True)
class Route:
    """A way with its plan. A figure is None where it does not apply, or where no size meets the goal."""

    way: Way
    plan: Plan
    place: int  # of the goal
    is_taken: bool

    @cached_property
    def collection(self) -> Collection | None:
        """A study that waits meets each goal in its own time."""
        design, n = self.plan.design, self.plan.goals[self.place].solution.n
        if horizon_of(design) and self.place != self.plan.binding:
            return collection_at(design, n) if n else None
        return self.plan.collection

    @property
    def size(self) -> int | None:
        """What is still to be collected: a survey's respondents, or else tail observations."""
        collection = self.collection
        if collection is None or collection.shortage:
            return None if collection else self.plan.size
        total = _finite(collection.respondents if self.is_survey else collection.missing)
        return None if total is None else round(total)

    @property
    def is_survey(self) -> bool:
        collection = self.collection
        return collection is not None and collection.how.states_survey and collection.years is None

    @property
    def cost(self) -> float | None:
        return _finite(self.collection.cost if self.collection else None)

    @property
    def years(self) -> float | None:
        given, collection = self.plan.design.given, self.collection
        return given.years if given and given.years else _finite(collection.years if collection else None)

    @property
    def judged_size(self) -> int | None:
        """The study's n; for one that waits, the n that it has at its horizon."""
        return size_at_horizon(self.plan.design) if horizon_of(self.plan.design) else self.plan.size

    @property
    def precision(self) -> float | None:
        """The margin or tolerance that it reaches; for any other loss, the risk."""
        item, size = self.plan.goals[self.place], self.judged_size
        if not size or (self.plan.collection and self.plan.collection.shortage):
            return None
        if self.plan.design.given or size != item.solution.n:
            return reached(item.problem, size)
        return (item.goal.margin or item.goal.tolerance) if item.goal.has_margin else item.goal.max_risk

    def fields(self) -> dict[str, Any]:
        """The row as JSON fields."""
        figures = {key: getattr(self, key) for key in ("size", "cost", "years", "precision")}
        return {
            "name": self.way.name,
            "taken": self.is_taken,
            "n": self.plan.size,
            **figures,
            "assumes": self.way.assumes,
        }


def _finite(amount: float | None) -> float | None:
    return amount if amount is not None and math.isfinite(amount) else None


def ways(plan: Plan, goal_index: int = 0, progress: Progress = no_progress) -> tuple[Route, ...]:
    """The ways to reach a goal, each solved. There are none where the study has only one.

    Parameters
    ----------
    plan
        As from `make_plan`.
    goal_index
        Of the goal, from 0.
    progress
        Called with the share done, from 0 to 1.

    Examples
    --------
    >>> [route.way.name for route in ways(make_plan(study))]
    []
    """
    found = []
    for way, share in in_stages(offered_ways(plan, goal_index), progress):
        with suppress(InputError):  # it cannot serve this study
            design = way.change(plan.design)
            is_taken = design == plan.design
            found.append(Route(way, plan if is_taken else make_plan(design, share), goal_index, is_taken))
    return tuple(found) if len(found) > 1 else ()


def ways_table(routes: tuple[Route, ...]) -> ResultTable | None:
    if not routes:
        return None
    first = routes[0]
    words, goal, collection = vocabulary(first.plan.design), first.plan.goals[first.place].goal, first.plan.collection
    counted = words.respondent if any(route.is_survey for route in routes) else words.item
    more, horizon = "more " if collection and collection.how.held else "", horizon_of(first.plan.design)
    judged = [
        (route.plan.goals[route.place].problem, route.judged_size if goal.has_margin else None) for route in routes
    ]
    # Today's margin has a say in the form, as it does in the headline.
    today = [(judged[0][0], sizes_within_reach(first.plan.design)["today"])] if horizon else []
    widths = reached_widths(judged + today, words)

    def result(route: Route, width: str) -> str:
        precision, size, problem = route.precision, route.judged_size, route.plan.goals[route.place].problem
        if width.startswith(A_FACTOR) or (width and precision is None):
            return briefly(width)
        if precision is None or not size:
            best = detectable(problem, largest_size(problem)) if isinstance(goal.as_target, Change) else ()
            return f"only {detectable_phrase(problem, best, words, None)}" if best else "out of reach"
        if not goal.has_margin:
            return goal.loss_kind.show(precision)
        is_as_asked = precision == (goal.margin or goal.tolerance)
        return plus_or_minus(goal, words) if is_as_asked else width

    def time(route: Route) -> Cell:
        if route.years is None:
            return "never" if horizon else None
        return duration(route.years) if route.years else "now"

    margin = f"Margin in {duration(horizon)}" if horizon else "Margin"
    columns: dict[str, list[Cell]] = {
        "Way": [route.way.name for route in routes],
        capitalised(f"{more}{counted}s"): [None if horizon else route.size for route in routes],
        with_currency("Cost", collection.how) if collection else "Cost": [route.cost for route in routes],
        "Time to the goal" if horizon else "Time": [*map(time, routes)],
        margin if goal.has_margin else capitalised(measure(goal, words)): [*map(result, routes, widths)],
        "What it assumes": [route.way.assumes for route in routes],
    }
    return table_of(WAYS, columns)

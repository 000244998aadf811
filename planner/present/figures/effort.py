"""The horizontal axis of a plot against size: invitations, years, cost or n, whichever the study counts in."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from planner.base.arrays import Floats, floats
from planner.base.figure import Axis, Rule, round_end
from planner.base.formatting import capitalised, number
from planner.plan.plan import Plan
from planner.plan.recruiting import Collection, collection_at
from planner.present.figures.comparison import focus_size
from planner.present.vocabulary import GENERAL, vocabulary
from planner.present.words.collection import approached, money
from planner.solver.solve import LARGEST_SIZE


def effort_of(collection: Collection | None, key: str) -> float:
    amount = getattr(collection, "cost" if key == "budget" else key, None)
    return math.nan if amount is None else float(amount)


def natural_effort(plan: Plan) -> str:
    """A key of `Given`."""
    collection = plan.collection
    if collection and collection.how.states_survey and collection.invitations is not None:
        return "invitations"
    return "years" if collection and collection.years is not None else "n"


def effort_name(plan: Plan, key: str) -> str:
    collection, words = plan.collection, vocabulary(plan.design)
    if key == "n" or collection is None:
        noun = (
            "Observations n" if words.is_technical and words.item == GENERAL.item else f"{capitalised(words.item)}s n"
        )
        return f"{noun} in the first group" if plan.second_size else noun
    if key == "budget":
        return f"Cost ({collection.how.currency})" if collection.how.currency else "Cost"
    noun = key if key == "years" else f"{approached(collection.how, words)}s"
    if collection.how.held:
        return f"More {noun}"
    return f"{capitalised(noun)} in all" if noun == f"{words.member}s" else capitalised(noun)


@dataclass(frozen=True, eq=False)
class EffortAxis:
    """It is worked out at a few sizes, between which it is as good as linear in n."""

    plan: Plan
    key: str  # of `Given`
    n: int
    sizes: Floats
    amounts: Floats

    @classmethod
    def around(cls, plan: Plan, goal_index: int, in_observations: bool = False) -> Self:
        item, n, given = plan.goals[goal_index], focus_size(plan, goal_index), plan.design.given
        needed, key = item.solution.n or n, given.key if given else natural_effort(plan)
        least = item.problem.study_size(item.problem.least_size)
        reach = 4 if item.solution.n else 100
        if key != "n" and plan.collection and not in_observations and 0 < effort_of(plan.collection, key) < math.inf:
            held = math.floor(plan.collection.how.held / plan.design.design_effect)
            near, far = max(min(n, needed) - held, (n - held) / 10, 1), max(n, needed) - held
            ends = min(max(held + math.ceil(near / 6), least), n), min(held + reach * max(far, 1), LARGEST_SIZE)
            sizes = floats(sorted({*ends, n, *(size for size in (n // 2, 2 * n) if ends[0] < size < ends[1])}))
            amounts = floats([effort_of(collection_at(plan.design, int(size)), key) for size in sizes])
            usable = np.isfinite(amounts) & (amounts > 0)
            if usable.any() and np.ptp(amounts[usable]) > 0:
                return cls(plan, key, n, sizes[usable], amounts[usable])
        low = max(min(max(min(n, needed) // 6, least), n), 1)
        high = min(max(n, needed, low) * reach, LARGEST_SIZE)
        sizes = floats([int(round_end(min(low, high // 4), upwards=False)), math.ceil(round_end(high))])
        return cls(plan, "n", n, sizes, sizes)

    @property
    def size_range(self) -> tuple[int, int]:
        return int(self.sizes[0]), int(self.sizes[-1])

    @property
    def noun(self) -> str:
        """It follows "against"."""
        if self.key == "invitations":
            return effort_name(self.plan, self.key).lower().removeprefix("more ")
        return "cost" if self.key == "budget" else self.key

    def at(self, sizes: Floats) -> Floats:
        return floats(np.interp(sizes, self.sizes, self.amounts))

    def evenly_spaced(self, count: int) -> Floats:
        """Sizes, at even steps along the axis."""
        return floats(np.interp(np.geomspace(self.amounts[0], self.amounts[-1], count), self.amounts, self.sizes))

    def axis(self) -> Axis:
        label, how = effort_name(self.plan, self.key), self.plan.collection.how if self.plan.collection else None
        paid_for = {"invitations": "invitation", "years": "year"}.get(self.key)
        if how and how.unit_cost and not how.strata and how.cost_unit == paid_for:
            label = f"{label}, at {money(how, how.unit_cost)} each"
        return Axis(label, float(self.amounts[0]), float(self.amounts[-1]), log=True)

    def rule(self) -> Rule:
        """A line at the planned size, with its cost. Dragging it gives the study that much."""
        amount, collection = float(self.at(floats([self.n]))[0]), self.plan.collection
        label = f"n = {self.n:,}" if self.key == "n" else number(amount) + " years" * (self.key == "years")
        if collection and math.isfinite(cost := effort_of(collection, "budget")):
            label = money(collection.how, cost) if self.key == "budget" else f"costs {money(collection.how, cost)}"
        return Rule(amount, True, label, handle=self.key)

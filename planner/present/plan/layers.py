"""A programme of several layers as one table: each one's price, its interval, and what its goal takes."""

import math
from dataclasses import replace

from planner.base.formatting import percent, stated_percent, with_article
from planner.base.tabular import Cell, ResultTable, table_of
from planner.plan.expected import expected
from planner.plan.plan import GoalPlan, Plan
from planner.plan.recruiting import collection_at
from planner.plan.today import CONFIDENCE
from planner.present.vocabulary import Vocabulary, vocabulary
from planner.present.words.collection import duration
from planner.present.words.doubt import assumes_the_law
from planner.present.words.goals import plus_or_minus
from planner.present.words.headline import sizes_within_reach
from planner.present.words.requirement import briefly, reached_widths
from planner.present.words.targets import layer_name, show_value
from planner.targets.layer import Layer


def layers_table(plan: Plan) -> ResultTable | None:
    """Each layer's price and needs. None unless the goals are margins on several layers."""
    words, goals = vocabulary(plan.design), plan.design.goals
    if len(goals) < 2 or not all(goal.TARGET.IS_A_PRICE and goal.has_margin for goal in goals):
        return None
    sizes = sizes_within_reach(plan.design)
    widths = iter(reached_widths([(item.problem, size) for item in plan.goals for size in sizes.values()], words))
    rows = [
        _row(item, {f"Margin {when}": briefly(next(widths)) or None for when in sizes}, replace(words, unit=""))
        for item in plan.goals
    ]
    if len(chances := {row["Chance"] for row in rows}) == 1:
        rows = [row | {"Chance": None} for row in rows]
    title = f"Each layer's expected yearly cost{f' in {words.unit}' if words.unit else ''}, and its margin"
    title += f" with {with_article(str(*chances))} chance" if len(chances) == 1 else ""
    if any(assumes_the_law(item.problem, words) for item in plan.goals):
        title += f", if the tail is exactly {plan.design.population.family.name()}"
    return table_of(title, {key: [row.get(key) for row in rows] for key in max(rows, key=len)})


def _row(item: GoalPlan, margins: dict[str, Cell], words: Vocabulary) -> dict[str, Cell]:
    layer, now = item.goal.as_target, item.today
    assert isinstance(layer, Layer)

    def shown(value: float | None) -> Cell:
        return None if value is None else show_value(layer, value, words) if math.isfinite(value) else "no limit"

    row: dict[str, Cell] = {"Layer": layer_name(layer)}
    if now is not None:
        row |= {
            "Cost": shown(now.estimate),
            f"{stated_percent(CONFIDENCE)} interval": f"{shown(now.low)} to {shown(now.high)}",
        }
        row["Burning cost"] = shown(now.own)
    elif (prior := expected(item.problem)) is not None:
        row |= {"Cost": shown(prior.value), "Likely": f"{shown(prior.low)} to {shown(prior.high)}"}
    row |= margins
    collection = collection_at(item.design, item.solution.n) if item.solution.n else None
    years = collection.years if collection else None
    wait = f"n = {item.solution.n:,}" if item.solution.n else "never"
    if years is not None:
        wait = duration(years) if years else "no wait"
    return row | {"Goal": plus_or_minus(item.goal, words), "Chance": percent(1 - item.goal.max_risk), "It takes": wait}

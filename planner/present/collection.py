"""The chain from tail observations to invitations, years and cost, in words and as a table."""

import math

from planner.base.formatting import count, number, stated, stated_percent, with_article
from planner.base.tabular import Cell, ResultTable
from planner.plan.plan import Plan
from planner.plan.recruiting import Effort


def _money(plan: Plan, amount: float) -> str:
    how = plan.design.recruitment
    shown = f"{amount:,.2f}".removesuffix(".00") if 1 <= amount < 1e4 else number(amount)
    return f"{shown} {how.currency if how else ''}".strip()


def _steps(plan: Plan, effort: Effort) -> list[tuple[str, Cell, str]]:
    """Each row is what is counted, how many, and why."""
    how, effect = plan.design.recruitment, plan.design.design_effect
    assert how is not None
    sure = f"for {with_article(stated_percent(how.assurance))} chance of enough"
    steps: list[tuple[str, Cell, str]] = [("Effective tail observations", effort.n, "the sample size n")]
    if effect != 1:
        source = "" if how.design_effect else ", from the pilot's weights"
        steps.append(("Tail observations needed", effort.needed, f"design effect {number(effect, 4)}{source}"))
    if effort.missing != effort.needed:
        steps.append(("Tail observations to collect", effort.missing, f"{how.held:,} already held"))
    if effort.invitations is not None:
        share, response = how.tail_share or 1.0, how.response_rate or 1.0
        if share < 1:
            steps.append(
                ("Respondents, on average", _whole(effort.missing / share), f"tail share {stated_percent(share)}")
            )
        if response < 1:
            average = _whole(effort.missing / share / response)
            steps.append(("Invitations, on average", average, f"response rate {stated_percent(response)}"))
        steps.append(("Invitations to send", effort.invitations, sure))
    if effort.years is not None and how.events_per_year:
        rate = f"{stated(how.events_per_year)} tail events a year"
        steps += [
            ("Years, on average", effort.missing / how.events_per_year, rate),
            ("Years to allow", effort.years, sure),
        ]
    return steps


def _whole(amount: float) -> int | float:
    return round(amount) if amount < 1e15 else amount


def collection_table(plan: Plan) -> ResultTable | None:
    collection, how = plan.collection, plan.design.recruitment
    if collection is None or how is None:
        return None
    rows: list[tuple[Cell, ...]] = []
    for place, effort in enumerate(collection.groups, 1):
        group = f" (group {place})" if len(collection.groups) > 1 else ""
        rows += [(f"{what}{group}", amount, why) for what, amount, why in _steps(plan, effort)]
    if collection.cost is not None and how.unit_cost is not None:
        unit = "tail observation" if how.cost_unit == "observation" else how.cost_unit
        total = f"Total cost ({how.currency})" if how.currency else "Total cost"
        rows.append((total, collection.cost, f"{_money(plan, how.unit_cost)} per {unit}"))
    return ResultTable("Recruitment", ("What is counted", "Number", "Because of"), tuple(rows))


def collection_sentence(plan: Plan) -> str:
    collection, how = plan.collection, plan.design.recruitment
    if collection is None or how is None:
        return ""
    if not any(group.missing for group in collection.groups):
        return f"The {how.held:,} tail observations already held are enough."
    actions, two = [], len(collection.groups) > 1
    if collection.invitations is not None:
        if math.isinf(collection.invitations):
            return "That would take more than 10¹⁵ invitations. Check the tail share and the response rate."
        actions.append(f"{count(int(collection.invitations), 'invitation')}{' in all' if two else ''}")
    if collection.years is not None:
        actions.append(f"{number(collection.years)} years")
    cost = "" if collection.cost is None else f", and costs {_money(plan, collection.cost)}"
    sure = with_article(stated_percent(how.assurance))
    chance = f"{sure} chance of ending with enough{' in each group' if two else ''}"
    return f"That takes {' or '.join(actions)}, for {chance}{cost}."

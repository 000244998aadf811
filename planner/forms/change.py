"""Step 1 for a change since the last wave."""

import math
from dataclasses import replace
from typing import Any

from planner.base.inputs import Choice, Number
from planner.forms.items import Item, Values
from planner.goals.goal import Goal
from planner.goals.questions import revised
from planner.plan.expected import expected
from planner.present.vocabulary import Vocabulary
from planner.priors.prior import tidy
from planner.study.study import Study
from planner.study.surveyed import last_wave
from planner.targets.change import Change

_SIDES = {"two-sided": "A change", "greater": "A rise", "less": "A fall"}
_FIRST_CHANGE = 0.2  # of an amount


def _per_unit(target: Change) -> int:
    return 100 if target.of.UNIT == "share" else 1


def change_items(study: Study, target: Change, items: dict[str, Item], words: Vocabulary) -> list[Item]:
    """The size is typed without its sign, which the side gives."""
    side = Choice(
        "To detect", "A change either way takes a two-sided test, and a rise or a fall a one-sided one.", _SIDES
    )
    is_amount, points = target.of.UNIT == "amount", "in points" if _per_unit(target) > 1 else "in its own units"
    most = 1e100 if is_amount else _per_unit(target)
    size = Number("Change to detect", f"The smallest change that matters, {points}.", high=most, is_amount=is_amount)
    caption = "by (points)" if _per_unit(target) > 1 else "by"
    pair = [
        Item("side", side, target.alternative, states=("alternative", "change")),
        Item("size", size, tidy(abs(target.change) * _per_unit(target)), states=("change",)).joined(caption),
    ]
    blank = f"{had:,} {words.item}s" if (had := last_wave(study)) else "as many as the new"
    last = replace(items.pop("second_n"), blank=blank).rare(bool(had))
    panel = [items.pop("overlap"), *([items.pop("correlation").joined("correlation")] if target.overlap else [])]
    alpha = items.pop("alpha").rare(not words.is_technical, 0.05)
    return [*(item for key, item in items.items() if key not in ("change", "alternative")), *pair, last, *panel, alpha]


def change_keys(goal: Goal, values: Values) -> dict[str, Any]:
    target = goal.as_target
    assert isinstance(target, Change)
    side = values.get("side", target.alternative)
    size = tidy(values["size"] / _per_unit(target)) if "size" in values else target.change
    return {"alternative": side, "change": math.copysign(size, {"less": -1, "greater": 1}.get(side, target.change))}


def with_first_change(study: Study, goal: Goal) -> Goal:
    """An amount's starts as a part of what is expected."""
    if not isinstance(target := goal.as_target, Change) or target.of.UNIT != "amount" or target.change != Change.change:
        return goal
    value = expected(study.problem(revised(goal, loss="miss")))
    return revised(goal, change=float(f"{_FIRST_CHANGE * value.value:.1g}")) if value and value.value < 1e99 else goal

"""The rival of a power law: taken from the pilot, or stated against the scale or by its own parameters."""

import math
from typing import Any

from planner.forms.items import Item, choice, item_of
from planner.goals.goal import Goal
from planner.models.rivals.laws import CutOff, Lognormal
from planner.present.vocabulary import Vocabulary
from planner.study.from_pilot import pilots_rival, relative_rival
from planner.study.study import Study
from planner.targets.rival import RivalHypothesis

_HELP = "How you state the law that the test must tell from a power law."


def rival_items(study: Study, goal: Goal, items: dict[str, Item], words: Vocabulary) -> list[Item]:
    """A rival test's items, from the items of the target's own keys."""
    is_lognormal, way = "cutoff" not in items and "cutoff_at" not in items, _way(study, goal)
    ways = {"relative": "Its share in the tail" if is_lognormal else f"A multiple of {words.the_scale}"}
    if study.population.scale is not None and study.population.values != "magnitudes":
        ways["own"] = "Its μ and σ" if is_lognormal else "The value where it cuts off"
    if pilots_rival(study.pilot, goal):
        ways["pilot"] = f"The best fit to the {words.pilot}"
    if "sigma" in items:
        items["sigma"] = items["sigma"].joined("σ")
    if "cutoff" in items:
        items["cutoff"] = item_of(goal, "cutoff", words, label=f"Cut-off, times {words.the_scale}")
    if "as_fitted" in items:
        label = f"The prior is {words.the_index} that a plain fit finds"
        items["as_fitted"] = item_of(goal, "as_fitted", words, label=label).rare(default=study.pilot is not None)
    stated = [item for key, item in items.items() if way != "pilot" or key not in ("top", "cutoff")]
    return [*choice("rival_way", "Rival given by", _HELP, ways, way), *stated]


def _way(study: Study, goal: Goal) -> str:
    if not {"top", "cutoff"} & {*goal.own_keys()}:
        return "own"
    fitted = pilots_rival(study.pilot, goal).items()
    return (
        "pilot" if any(math.isclose(getattr(goal, key), value, rel_tol=0.006) for key, value in fitted) else "relative"
    )


def rival_keys(study: Study, goal: Goal, way: str) -> dict[str, Any]:
    """The goal's keys for another way of stating the rival. The law stays, unless the pilot's is taken or left."""
    target, cleared = goal.as_target, dict.fromkeys(("top", "mu", "sigma", "cutoff", "cutoff_at"))
    assert isinstance(target, RivalHypothesis)
    law = target.law(study.population)
    if way == "own":
        return cleared | target.own_parameters(study.population, study.priors.of("index").law.quantile(0.5))
    if way == "pilot":
        return cleared | pilots_rival(study.pilot, goal) | ({"as_fitted": True} if isinstance(law, CutOff) else {})
    if not target.by_own_parameters:
        return cleared
    return cleared | relative_rival(goal, law.top if isinstance(law, Lognormal) else getattr(law, "cutoff", None))

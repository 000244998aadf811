"""What the data say today, in words and a table."""

import math

from planner.base.formatting import capitalised, count, stated_percent
from planner.base.tabular import Cell, ResultTable, table_of
from planner.plan.tested import tested
from planner.plan.today import CONFIDENCE, Today, today
from planner.present.pilot.verdict import shown_p
from planner.present.vocabulary import Vocabulary, vocabulary
from planner.present.words.survey import population_size
from planner.present.words.targets import claim, show_value, target_name
from planner.study.design import Design
from planner.targets.hypotheses import Hypothesis
from planner.targets.level import TailLevel
from planner.targets.rival import RivalHypothesis


def _shown(now: Today, value: float, words: Vocabulary) -> str:
    return show_value(now.target, value, words) if math.isfinite(value) else "no limit"


def shown_by_test(target: Hypothesis, p_value: float, words: Vocabulary) -> str:
    """It follows "show" or "do not show"."""
    if isinstance(target, RivalHypothesis):
        return f"that a {target.rival} fits better than a pure power law ({shown_p(p_value)})"
    return f"that {claim(target, words)} ({shown_p(p_value)})"


def tested_sentence(design: Design, goal_index: int) -> str:
    """A test's result on the pilot's data, if they give one."""
    goal, words = design.goals[goal_index], vocabulary(design)
    found, target = tested(design, goal), goal.as_target
    if found is None or not isinstance(target, Hypothesis):
        return ""
    hint = f", though they also chose {words.the_scale}" * (found.scale_was_chosen and found.rejects)
    return (
        f"The {count(found.n, words.item)} in hand {'already show' if found.rejects else 'do not show'} "
        f"{shown_by_test(target, found.p_value, words)}{hint}. The plan tests new ones alone."
    )


def estimate_sentences(design: Design, now: Today, name: str = "it") -> list[str]:
    """The estimate with its interval, and then the data's own figure to hold it against."""
    words, pilot = vocabulary(design), design.pilot
    assert pilot is not None
    data = "The table's rows" if pilot.published else f"The {count(now.n, words.item)} so far"
    if pilot.survey and pilot.survey.body and not pilot.published:  # the estimate rests on the body too
        among = f" from {size}" if (size := population_size(design)) else ""
        data = f"The {count(pilot.survey.households, words.member)} sampled{among}"
    if design.recruitment and design.recruitment.held:
        data += " and the benchmark" * any(
            goal.method == "bayes" and goal.quantity == now.target for goal in design.goals
        )
    if math.isinf(now.estimate):
        return [f"{data} give {name} no finite value, since the fitted tail has no mean."]
    low, high = _shown(now, now.low, words), _shown(now, now.high, words)
    interval = (
        f"{low.removesuffix(f' {words.unit}')} to {high}"
        if math.isfinite(now.high)
        else f"from {low} up, with no limit"
    )
    if now.target.IS_THE_INDEX and pilot.scale_rule == "auto" and now.high == pilot.high:
        interval += f", with the doubt about {words.the_scale}"  # which a study from a fixed one does not have
    found = [f"{data} put {name} at {_shown(now, now.estimate, words)} ({stated_percent(CONFIDENCE)}: {interval})."]
    if now.own is not None and now.target.IS_A_PRICE:
        how = f", as if in {pilot.yearly.year}" if pilot.yearly and pilot.yearly.is_adjusted else ""
        how += ", with capped claims as paid" if pilot.capped else ""
        found.append(f"The burning cost is about {_shown(now, now.own, words)} a year{how}.")
    elif now.own is not None and _shown(now, now.own, words) != _shown(now, now.estimate, words):
        found.append(f"The values alone give {_shown(now, now.own, words)}.")
    return found


def today_sentences(design: Design, goal_index: int) -> list[str]:
    """For one goal, where no answer stands beside them. Empty if the pilot says nothing of it."""
    now, words, pilot = today(design, design.goals[goal_index]), vocabulary(design), design.pilot
    if now is None or pilot is None:
        return [*filter(None, [tested_sentence(design, goal_index)])]
    found = estimate_sentences(design, now, target_name(now.target, words))
    if now.target.UNIT == "amount" and pilot.largest is not None:
        found.append(f"The largest {words.member} is about {words.show_amount(pilot.largest)}.")
    if isinstance(now.target, TailLevel) and now.target.meaning == "return-period":
        found.append(f"This is the size of a single {words.event}, not a year's total.")
    return found


def today_table(design: Design) -> ResultTable | None:
    words = vocabulary(design)
    found = list({now.target: now for goal in design.goals if (now := today(design, goal))}.values())
    if len(found) < 2:  # a sentence says it
        return None
    own = "Burning cost" if all(now.target.IS_A_PRICE for now in found) else "Values alone"
    columns: dict[str, list[Cell]] = {
        "Target": [capitalised(target_name(now.target, words).removeprefix("the ")) for now in found],
        "Estimate": [_shown(now, now.estimate, words) for now in found],
        f"{stated_percent(CONFIDENCE)} from": [_shown(now, now.low, words) for now in found],
        "To": [_shown(now, now.high, words) for now in found],
        own: [None if now.own is None else _shown(now, now.own, words) for now in found],
    }
    return table_of(f"What the data say today, with {stated_percent(CONFIDENCE)} intervals", columns)

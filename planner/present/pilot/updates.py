"""A study's updates as a table, and the latest in words."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from planner.base.formatting import capitalised, count, number, percent
from planner.base.tabular import Cell, ResultTable, table_of
from planner.goals.goal import Goal
from planner.present.vocabulary import Vocabulary, vocabulary
from planner.present.words.goals import plus_or_minus
from planner.present.words.requirement import factor_phrase
from planner.present.words.targets import show_value, target_name
from planner.study.looks import Look, goal_mark
from planner.study.study import Study
from planner.targets.target import Quantity

if TYPE_CHECKING:
    from planner.plan.update.renewal import Renewal


def _goal_of(study: Study, look: Look) -> Goal | None:
    """None if the goal has been changed since, so that its figures can no longer be named."""
    return next((goal for goal in study.goals if goal_mark(goal) == look.goal), None)


def _precision(goal: Goal | None, look: Look, words: Vocabulary) -> str | None:
    if goal and look.factor:
        return factor_phrase(look.factor)
    if goal is None or look.precision is None:
        return None
    if goal.has_margin:
        return plus_or_minus(goal, words, look.precision, 2)
    is_power = not isinstance(goal.as_target, Quantity)
    return f"{percent(1 - look.precision)} power" if is_power else number(look.precision)


def _estimate(goal: Goal | None, look: Look, words: Vocabulary) -> str | None:
    target = goal.as_target if goal else None
    return show_value(target, look.estimate, words) if isinstance(target, Quantity) and look.estimate else None


def looks_table(study: Study) -> ResultTable | None:
    looks, words = study.looks, vocabulary(study)
    if not looks:
        return None
    columns: dict[str, list[Cell]] = {
        "Look": [look.date or "First plan" for look in looks],
        "Added": [look.added for look in looks],
        "In hand": [look.held for look in looks],
        words.index_heading: [look.index and words.quoted(look.index) for look in looks],
        "A year": [look.events_per_year for look in looks],
        "Estimate": [_estimate(_goal_of(study, look), look, words) for look in looks],
        "Precision": [_precision(_goal_of(study, look), look, words) for look in looks],
        "Needed n": [look.n for look in looks],
        "Still to collect": [look.missing for look in looks],
        "Years": [look.years for look in looks],
    }
    return table_of("Updates", columns)


def renewal_sentences(renewal: "Renewal") -> list[str]:
    """The new estimate, what was added, what else it changed, the precision now, and what is still needed."""
    study, before = renewal.study, renewal.before
    now, words = study.looks[-1], vocabulary(study)
    goal = _goal_of(study, now)
    found = [*_moved_estimate(goal, before, now, words)]
    stays = f" {capitalised(words.the_scale)} stays at {words.show_amount(study.population.scale or 0, None)}."
    if again := renewal.restatement:
        total = "" if again.growth is None else f", and their total is {_up_or_down(again.growth)}"
        found.append(f"The {count(again.n_before, words.item)} of {again.covers} are now {again.n:,}{total}.")
    found.append(f"Added {count(now.added or 0, words.item)}, which makes {now.held:,} in hand.{stays}")
    if before.index and now.index and now.index != before.index:
        found.append(f"The prior for {words.the_index} {_move(words.show_index, before.index, now.index)}.")
        if _is_surprising(before, now):
            found.append("That is further than chance explains, so the tail may have changed.")
    if renewal.rate_updated and now.events_per_year:
        earlier = f", and was {number(before.events_per_year)}" if before.events_per_year else ""
        found.append(f"The rate is {number(now.events_per_year)} a year{earlier}.")
    elif now.events_per_year and study.data and not study.data.dates:
        found.append("The rate stays as it was. Dates, or the period covered, let the data test it.")
    if (share := study.population.tail_share) and share < 1:
        was = f"and was {percent(renewal.earlier_share)}" if renewal.earlier_share else "as before"
        found.append(f"The tail is {percent(share)} of the population, {was}.")
    if precision := _precision(goal, now, words):
        then = _precision(goal, before, words) if before.goal == now.goal else None
        found.append(f"What is in hand reaches {precision}{f', against {then} before' if then else ''}.")
    found.append(_still_needed(before, now, words))
    if study.pilot and not renewal.refitted:
        found.append("The earlier rows could not be read with these, so the tests of fit leave out the new ones.")
    return found


def _up_or_down(growth: float) -> str:
    """The study keeps the old total only to about half a percent."""
    return "much the same" if abs(growth) < 0.005 else f"{abs(growth):.0%} {'higher' if growth > 0 else 'lower'}"


def _moved_estimate(goal: Goal | None, before: Look, now: Look, words: Vocabulary) -> Iterator[str]:
    """Of the goal's target, unless that is the index, which has its own sentence."""
    target = goal.as_target if goal else None
    if isinstance(target, Quantity) and not target.IS_THE_INDEX and now.estimate:

        def show(value: float, digits: int) -> str:
            return show_value(target, value, words, digits)

        old = before.estimate if before.goal == now.goal else None
        change = _move(show, old, now.estimate) if old else f"is now {show(now.estimate, 3)}"
        yield f"{capitalised(target_name(target, words))} {change}."


def _move(show: Callable[[float, int], str], old: float, new: float) -> str:
    """With enough digits to tell the two apart."""
    for digits in (3, 4, 5):
        if show(old, digits) != show(new, digits):
            return f"moved from {show(old, digits)} to {show(new, digits)}"
    return f"stays at {show(new, 3)}"


def _is_surprising(before: Look, now: Look) -> bool:
    """Before the data come, the prior's mean is expected to move by the variance that they remove."""
    removed = (before.index_sd or 0.0) ** 2 - (now.index_sd or 0.0) ** 2
    return removed > 0 and ((now.index or 0.0) - (before.index or 0.0)) ** 2 > 9 * removed


def _still_needed(before: Look, now: Look, words: Vocabulary) -> str:
    if now.missing is None:
        return "No sample size meets the goal now."
    if now.missing == 0:
        return "That is enough for the goal."
    earlier = "" if before.missing is None else f" The last plan asked for {before.missing:,}{_or_years(before)}."
    return f"It takes {count(now.missing, f'more {words.item}')}{_or_years(now)}.{earlier}"


def _or_years(look: Look) -> str:
    return f", or {number(look.years)} years" if look.years else ""

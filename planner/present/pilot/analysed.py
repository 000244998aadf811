"""The result of a study's planned analysis, in words."""

from planner.base.formatting import count, percent, with_article
from planner.plan.analysed import Analysed
from planner.present.vocabulary import vocabulary
from planner.present.words.goals import subject
from planner.present.words.requirement import reached_width
from planner.present.words.targets import show_value


def analysed_sentence(found: Analysed) -> str:
    """It is empty for a test."""
    item, words = found.planned, vocabulary(found.planned.design)
    goal, values = item.goal, count(found.n, words.item)
    if found.estimate is None or goal.quantity is None:
        return ""
    how = f"the fit to all {values}"
    if found.fit_top is not None and found.fit_top < found.n:
        how = f"a fit to the largest {found.fit_top:,} of {values}" if found.fit_top else f"the {values} alone"
    said = f"As planned, by {how}, {subject(goal, words)} is {show_value(goal.quantity, found.estimate, words)}."
    width = reached_width(item.problem, found.size, words) if goal.has_margin else ""
    chance = with_article(percent(1 - goal.max_risk, 9))
    return f"{said} A study of this size has {chance} chance of being within {width}." if width else said

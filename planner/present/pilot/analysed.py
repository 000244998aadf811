"""The result of a study's planned analysis, in words."""

from planner.base.formatting import count, percent, with_article
from planner.plan.analysed import Analysed
from planner.present.pilot.today import shown_by_test
from planner.present.vocabulary import vocabulary
from planner.present.words.goals import subject
from planner.present.words.requirement import reached_width
from planner.present.words.targets import show_value
from planner.targets.hypotheses import Hypothesis


def analysed_sentence(found: Analysed) -> str:
    item, words = found.planned, vocabulary(found.planned.design)
    goal, values = item.goal, count(found.n, words.item)
    if found.p_value is not None and isinstance(test := goal.as_target, Hypothesis):
        verb = "show" if found.p_value < test.alpha else "do not show"
        return f"By the planned test, the {values} {verb} {shown_by_test(test, found.p_value, words)}."
    if found.estimate is None or goal.quantity is None:
        return f"These data alone give no result for {subject(goal, words)}."
    how = f"the fit to all {values}"
    if found.fit_top is not None and found.fit_top < found.n:
        how = f"a fit to the largest {found.fit_top:,} of {values}" if found.fit_top else f"the {values} alone"
    said = f"As planned, by {how}, {subject(goal, words)} is {show_value(goal.quantity, found.estimate, words)}."
    width = reached_width(item.problem, found.size, words) if goal.has_margin else ""
    chance = with_article(percent(1 - goal.max_risk, 9))
    return f"{said} A study of this size has {chance} chance of being within {width}." if width else said

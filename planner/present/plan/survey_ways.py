"""The designs that a survey can choose between."""

from collections.abc import Iterator
from functools import partial

from planner.analyses.simulated.top_fit import TopFit
from planner.base.formatting import number
from planner.plan.plan import Plan
from planner.present.plan.way import Way
from planner.present.vocabulary import vocabulary
from planner.study.design import Design
from planner.study.recruitment import Recruitment, recruitment_in_force, sampled_as
from planner.targets.change import Change

_LONGEST_LIST, _LISTED_SHARE = 500, 0.005  # of the tail, in a first suggestion


def survey_ways(plan: Plan, goal_index: int) -> Iterator[Way]:
    design, words, how = plan.design, vocabulary(plan.design), recruitment_in_force(plan.design)
    if how is None or not how.states_survey:
        return
    population, has_strata = design.population, bool(design.recruitment and design.recruitment.strata)
    if design.pilot and design.pilot.survey and design.pilot.survey.effective:
        yield Way("As the last wave", "The same oversampling and clusters", partial(_sampled, "pilot"))
    if has_strata:
        yield Way("By strata", "The frame gives each unit's stratum", partial(_sampled, "strata"))
    yield Way("At random", "Everyone is as likely to be invited", partial(_sampled, "random"))
    if not (words.has_samples and population.family.IS_STRICT and TopFit.takes(design.goals[goal_index].TARGET)):
        return
    if isinstance(target := design.goals[goal_index].as_target, Change):
        name, overlap = ("With a fresh sample", 0.0) if target.overlap else ("With half interviewed again", 0.5)
        assumes = f"A correlation of {number(target.correlation)} between waves" if overlap else "Independent waves"
        yield Way(name, assumes, lambda study: study.with_value(("goals", goal_index, "overlap"), overlap))
    elif population.known_top:
        yield Way("Without the list", "The sample must find the largest", partial(_listing, None))
    elif listed := min(int((population.tail_size or 0) * _LISTED_SHARE), _LONGEST_LIST):
        yield Way(f"With a list of the top {listed:,}", "The list is complete and right", partial(_listing, listed))


def _sampled(name: str, design: Design) -> Design:
    if sampled_as(design) == name:
        return design
    return design.changed(recruitment=(design.recruitment or Recruitment()).changed(design=name))


def _listing(listed: int | None, design: Design) -> Design:
    return design.with_value(("population", "known_top"), listed)

"""The designs that a survey can choose between."""

from collections.abc import Iterator
from functools import partial

from planner.plan.plan import Plan
from planner.present.way import Way
from planner.study.design import Design
from planner.study.recruitment import recruitment_in_force


def survey_ways(plan: Plan, place: int) -> Iterator[Way]:
    how = recruitment_in_force(plan.design)
    if how is None or not how.strata:
        return
    yield Way("By strata", "The frame says which stratum each unit is in", partial(_sampled, "strata"))
    yield Way("At random", "Every unit is as likely to be invited", partial(_sampled, "random"))


def _sampled(name: str, design: Design) -> Design:
    assert design.recruitment is not None
    is_taken = (design.recruitment.design or "strata") == name
    return design if is_taken else design.with_value(("recruitment", "design"), name)

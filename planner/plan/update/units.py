"""The question whether new values are in the study's unit."""

import math

from planner.base.formatting import number, stated
from planner.pilot.time.claim_rate import SURPRISING
from planner.plan.update.merging import worth_of
from planner.plan.update.new_data import NewData
from planner.plan.update.rates import is_surprising, stated_rate
from planner.study.study import Study
from planner.table.questions import Question, plain_answer

_IMPOSSIBLE = 12.0  # values expected, where none came


def ask_about_units(study: Study, new: NewData, years: float | None) -> None:
    """Values in other units, or reported from a higher threshold, would pass for a much changed tail."""
    if doubt := _doubt(study, new, (stated_rate(study) or 0.0) * (years or 0.0)):
        text = f"{doubt} Are they in the study's unit, and reported from the same threshold? If not, mend the file."
        raise Question("units", text, [plain_answer("units", "Yes, use them as they are")])


def _doubt(study: Study, new: NewData, expected: float) -> str:
    population, prior, old, rows = study.population, study.priors.index, study.pilot, new.pilot.rows
    tail, scale, spread = new.tail(population), stated(population.scale or 0.0), population.dispersion
    if not tail.n:
        is_surprise = max(expected, rows.total * old.n / old.values if old else 0) > SURPRISING
        is_far, largest = rows.values[-1] < tail.scale / (2 if is_surprise else 10), new.pilot.shown(rows.values[-1])
        return f"No new value comes near the scale, {scale}: the largest is {number(largest)}." if is_far else ""
    if prior is not None and not tail.counts:
        lowest = population.tail_model.at(prior.law.quantile(0.01)).cum_hazard(tail.data.low.min())
        if tail.n * worth_of(tail) * lowest > _IMPOSSIBLE:
            return f"The new values start well above the scale, {scale}, so part of the tail is missing."
    if old and tail.n > 4 * expected > 0 and is_surprising(math.ceil(tail.n / spread), 2 * expected / spread):
        return f"{tail.n:,} values reach the scale, {scale}, where about {number(expected, 2)} were expected."
    return ""

"""Running the analysis that a study planned, once its data are in."""

import math
from dataclasses import dataclass, replace

import numpy as np

from planner.analyses.simulated.top_fit import TopFit
from planner.base.arrays import floats
from planner.base.errors import InputError
from planner.base.rounding import rounded_down
from planner.models.bending.spliced import Ranked, Spliced
from planner.pilot.pipeline import refitted
from planner.pilot.result import PilotResult
from planner.pilot.sample.observations import Observations
from planner.plan.plan import GoalPlan, make_plan
from planner.plan.tested import against_baseline, tested
from planner.plan.today import today
from planner.study.from_pilot import facts_to_ask, with_pilot
from planner.study.study import Study

_MOST_VALUES = 10**7


@dataclass(frozen=True)
class Analysed:
    planned: GoalPlan
    n: int  # tail observations
    size: int  # what they are worth, as the plan counts n
    fit_top: int | None  # as in the plan
    estimate: float | None  # None for a test
    p_value: float | None  # of a test


def analyse(study: Study, result: PilotResult) -> tuple[Analysed, ...]:
    """Each goal's estimate or p-value from the study's own data, by the analysis planned for so many values.

    The data give the rate, the tail share and the mean below where they can; otherwise the study's are taken.

    Parameters
    ----------
    study
        As it was planned. Its scale and model are used, whatever the fit's were.
    result
        Of `fit`, on the data.

    Examples
    --------
    >>> round(analyse(study, fit([12, 15, 19, 26, 40, 95], scale=10))[0].estimate, 2)
    1.03
    """
    population = study.population
    scale = result.fit.start if population.scale is None else population.scale
    if result.summary is None or (result.summary.scale, result.summary.model) != (scale, population.model):
        upper = population.upper if population.family.IS_BOUNDED else None
        result = refitted(
            result, result.settings.changed(scale=scale, model=population.model, upper=upper, resamples=0)
        )
    taken = with_pilot(study, result, facts_to_ask(study, result))
    assert result.summary is not None
    n, found = result.summary.n, []
    for item, goal in zip(make_plan(study).goals, taken.goals, strict=True):
        size, target = rounded_down(n / study.design_effect), goal.quantity
        fit_top, now = item.fit_top_at(size), today(taken, goal)
        estimate = now.estimate if now else None
        if target and target.PARAMETER == "index" and not item.problem.risk.analysis.FITS_THE_MODEL:
            facts = item.problem.risk.population if goal.rate_known else taken.risk_function(goal).population
            law = _spliced(result.fit.tail, result.fit.lowest, round((fit_top or 0) * result.fit.n / n))
            estimate = math.exp(min(TopFit(target, facts, "ml").log_values(law).item(), 700))
        test = tested(taken, goal)
        p_value = test.p_value if test else against_baseline(study, item.goal, result.summary)
        found.append(Analysed(item, n, size, fit_top, estimate, p_value))
    return tuple(found)


def _spliced(tail: Observations, lowest: float, fit_top: int) -> Spliced:
    """Values that tie because they were rounded, or are counts, are spread evenly over their interval."""
    if tail.total > _MOST_VALUES:
        raise InputError(f"The analysis takes at most {_MOST_VALUES:,} tail values. Use a random sample of them.")
    tail = replace(tail.part(np.repeat(np.arange(tail.size), tail.row_frequencies().astype(np.intp))), frequencies=None)
    values, step = tail.values, 1.0 if tail.counts else tail.grid.step if tail.grid else 0.0
    first, after = (np.searchsorted(values, values, side) for side in ("left", "right"))
    values = values + step * tail.exact() * ((np.arange(values.size) - first + 0.5) / (after - first) - 0.5)
    excesses = np.log(np.maximum(values / (tail.start_of(lowest) - 0.5 * tail.counts), 1.0))
    weights = floats(tail.row_weights()[::-1] / tail.row_weights().mean())
    sample = Ranked(
        np.arange(1.0, values.size + 2), np.append(excesses[::-1], 0.0)[:, None], np.append(weights, 1).cumsum()
    )
    return Spliced(
        sample, np.array([min(fit_top, values.size)]), float((weights * ~tail.exact()[::-1])[:fit_top].sum())
    )

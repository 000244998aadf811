"""A renewal: new data are added to a study, and the study keeps a look at where it then stands."""

import datetime
import io
import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from planner.base.errors import InputError
from planner.base.progress import Progress, no_progress, stage
from planner.base.rounding import rounded_down
from planner.pilot.scripting import Paths, paths_in
from planner.pilot.years import with_years_read
from planner.plan.plan import Plan, make_plan
from planner.plan.precision import as_stated_at, is_factor, reached
from planner.plan.recruiting import collection_for
from planner.plan.today import today
from planner.plan.update.updating import Addition, with_new_data
from planner.study.looks import Look, goal_mark
from planner.study.recruitment import Recruitment, recruitment_in_force
from planner.study.study import Study


@dataclass(frozen=True)
class Renewal(Addition):
    """Its study has the new look last."""

    plan: Plan
    before: Look  # the study as it was just before


def update(
    study: Study,
    data: Paths | io.StringIO,
    changes: Mapping[str, Any] | None = None,
    *,
    all_new: bool = False,
    replace: bool = False,
    keep_share: bool = False,
    folder: Path | None = None,
    date: datetime.date | None = None,
    progress: Progress = no_progress,
) -> Renewal:
    """Adds new observations to a study, whether or not its earlier data are at hand.

    Parameters
    ----------
    study
        It is not changed.
    data
        A file's path, a list of paths, or text in an `io.StringIO`. They are read as the study's earlier data were.
    changes
        To that reading, named as the options of `fit`. `period` is the time that the new data cover.
    all_new, replace
        Data that overlap the earlier ones in time, or seem to repeat them, are refused. These say that they are all
        new, or that they hold everything so far, in which case their fit replaces the prior.
    keep_share
        Leaves the tail's share as it is. The change `whole_population` says that the data bring it up to date.
    folder
        The study's, where its earlier data may be.
    date
        Of the look; by default today.

    Returns
    -------
    Renewal
        Its `study` is the updated study, and its `plan` that study's plan.

    Examples
    --------
    >>> import io
    >>> fitted = with_pilot(study, fit([12, 15, 19, 26, 40, 95], scale=10))
    >>> update(fitted, io.StringIO("11 17 33 58")).study.looks[-1].added
    4
    """
    new = data.getvalue() if isinstance(data, io.StringIO) else paths_in(data)
    if new == ():
        raise InputError("must be a file's path, or a list of paths.", ("data",))
    answers = {"all_new": all_new, "replace": replace, "keep_share": keep_share}
    added = with_new_data(
        study, new, with_years_read(changes or {}), **answers, folder=folder, progress=stage(progress, 0, 0.7)
    )
    before = look_at(make_plan(study, stage(progress, 0.7, 0.85)))
    plan = make_plan(added.study, stage(progress, 0.85, 1))
    day = (date or datetime.date.today()).isoformat()
    look = look_at(plan).changed(date=day, added=max(added.added, 0), checksum=added.checksum)
    renewed = added.study.changed(looks=(*(study.looks or (before,)), look))
    found: dict[str, Any] = vars(added) | {"study": renewed}
    return Renewal(**found, plan=plan, before=before)


def look_at(plan: Plan) -> Look:
    design, item = plan.design, plan.goals[plan.binding]
    how = recruitment_in_force(design) or Recruitment()
    worth, prior, now = rounded_down(how.held / design.design_effect), design.priors.index, today(design, item.goal)
    effort = collection_for(design, how, plan.n).groups[0] if plan.n else None
    stated_at = as_stated_at(item.problem, worth)
    width = reached(stated_at, worth) if worth and is_factor(stated_at) else None
    figures = {
        "index": prior.law.mean if prior else None,
        "index_sd": math.sqrt(prior.law.variance) if prior else None,
        "events_per_year": design.population.events_per_year or how.events_per_year,
        "estimate": now.estimate if now else None,
        "precision": reached(item.problem, worth) if worth else None,
        "factor": width and 1 + width,
        "years": effort.years if effort else None,
    }
    rounded = {key: float(f"{value:.5g}") for key, value in figures.items() if value is not None and value < 1e99}
    goal = goal_mark(item.goal)
    return Look.parse(
        rounded
        | {"held": (design.recruitment or how).held, "goal": goal, "n": plan.n, "missing": effort and effort.missing}
    )

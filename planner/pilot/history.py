"""One estimate for each year or group, whose scatter says how far the next one may fall from the latest."""

from dataclasses import dataclass, replace

import numpy as np

from planner.base.errors import InputError
from planner.base.progress import Progress, no_progress, stage
from planner.pilot.fit import PilotFit, fit_prepared
from planner.pilot.intervals import Interval, exact_interval
from planner.pilot.observations import Observations, Places


@dataclass(frozen=True)
class GroupFit:
    name: str
    scale: float
    n: int
    index: float
    interval: Interval  # as if the group's scale had been fixed in advance


@dataclass(frozen=True, eq=False)
class History:
    groups: tuple[GroupFit, ...]
    skipped: tuple[tuple[str, str], ...]  # each group that could not be fitted, and why
    latest_fit: PilotFit

    @property
    def latest(self) -> float:
        return self.groups[-1].index

    @property
    def variance(self) -> float:
        return float(np.var([group.index for group in self.groups], ddof=1))


def fit_history(fit: PilotFit, progress: Progress = no_progress) -> History:
    """Each group by the same rule for the scale, and as the same kind of data, as `fit` of all of them together."""
    members = fit.pilot.groups
    options = replace(fit.options, counts=fit.counts)
    groups, skipped, latest = [], [], fit
    for place, (name, places) in enumerate(members):
        if places.size < 2:
            skipped.append((name, "It has fewer than 2 values."))
            continue
        pilot = replace(fit.pilot, rows=_rows_at(fit.rows, places), groups=())
        try:
            latest = fit_prepared(pilot, options, stage(progress, place / len(members), (place + 1) / len(members)))
        except InputError as error:
            skipped.append((name, error.message))
        else:
            groups.append(GroupFit(name, latest.scale, latest.n, latest.index, exact_interval(latest)))
    if len(groups) < 2:
        why = f' Group "{skipped[0][0]}": {skipped[0][1]}' if skipped else ""
        raise InputError(
            f"A history needs at least 2 groups that can be fitted, and there {'is 1' if groups else 'are none'}. "
            f"Choose another group column, or none.{why}"
        )
    return History(tuple(groups), tuple(skipped), latest)


def _rows_at(rows: Observations, places: Places) -> Observations:
    weights = None if rows.weights is None else rows.weights[places]
    return Observations(rows.values[places], weights, None if rows.censored is None else rows.censored[places])

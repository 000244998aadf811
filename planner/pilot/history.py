"""One estimate for each year or group, and the prior that they give for the next one."""

import math
import re
from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from planner.base.arrays import floats
from planner.base.errors import InputError
from planner.base.progress import Progress, no_progress
from planner.pilot.fit import PilotFit, fit_part
from planner.pilot.inference.estimate import GammaMoments
from planner.pilot.random_effects import predict_next
from planner.pilot.resampling.intervals import Interval, exact_interval
from planner.pilot.summary.pilot_summary import SCALE_CHOICE_FACTOR

# The prior's central 80% is the prediction's central 83%, because the log of a thin group's estimate is not normal.
_PRIOR_SHARE, _PREDICTED_SHARE = 0.8, 0.83
_YEAR_IN_NAME = re.compile(r"(?<!\d)(1[89]|20)\d\d(\d\d){0,2}(?!\d)")
_TIME_IN_HEADING = re.compile(r"year|\byr\b|wave|period|quarter|month|date|jahr|ann[ée]e|a[ñn]o\b|anno", re.IGNORECASE)


@dataclass(frozen=True)
class GroupFit:
    name: str
    scale: float
    n: int
    index: float
    interval: Interval  # as if the group's scale had been fixed in advance
    log_index: float  # an unbiased estimate of ln(index)
    log_variance: float


@dataclass(frozen=True, eq=False)
class History:
    groups: tuple[GroupFit, ...]
    skipped: tuple[tuple[str, str], ...]  # each group that could not be fitted, and why
    latest_fit: PilotFit
    are_times: bool  # if not, the last group is only the last in the file

    @property
    def latest(self) -> float:
        return self.groups[-1].index

    @property
    def variance(self) -> float:
        return float(np.var([group.index for group in self.groups], ddof=1))

    def prior(self, rule: str = "random-effects", trust: float = 1.0) -> GammaMoments:
        return (self._papers_prior() if rule == "latest" else self._predicted_prior()).trusted(trust)

    def _predicted_prior(self) -> GammaMoments:
        estimates, variances = floats([(group.log_index, group.log_variance) for group in self.groups]).T
        prediction = predict_next(estimates, variances, self.are_times)
        low, high = (math.exp(prediction.quantile((1 + side * _PREDICTED_SHARE) / 2)) for side in (-1, 1))
        return GammaMoments.between(low, high, _PRIOR_SHARE)

    def _papers_prior(self) -> GammaMoments:
        """The rule of De Santis, Gubbiotti and Perone Pacifico (2024)."""
        if not self.are_times:
            raise InputError("These groups are not times, so none is the latest. Use the random-effects rule.")
        if self.variance <= (1e-12 * self.latest) ** 2:
            raise InputError("Every group gives the same estimate, so they show no variance. Take all rows together.")
        return GammaMoments(self.latest, self.variance)


def fit_history(fit: PilotFit, progress: Progress = no_progress, column: str = "") -> History:
    """Each group by the same rule for the scale, and as the same kind of data, as `fit` of all of them together.

    `column` is the groups' heading, which tells the years 72 to 92 from the regions 72 to 92.
    """
    members = fit.pilot.groups
    groups, skipped, latest = [], [], fit
    for place, (name, places) in enumerate(members):
        if places.size < 2:
            skipped.append((name, "It has fewer than 2 values."))
            continue
        progress(place / len(members))
        try:
            latest = fit_part(fit, places)
        except InputError as error:
            skipped.append((name, error.message))
        else:
            groups.append(_group_fit(name, latest))
    if len(groups) < 2:
        why = f' Group "{skipped[0][0]}": {skipped[0][1]}' if skipped else ""
        raise InputError(
            f"A history needs at least 2 groups that can be fitted, and there {'is 1' if groups else 'are none'}. "
            f"Choose another group column, or none.{why}"
        )
    if everyone := fit.pilot.unfitted:
        latest = replace(latest, pilot=replace(latest.pilot, unfitted=everyone.of_group(groups[-1].name)))
    return History(tuple(groups), tuple(skipped), latest, _are_times([group.name for group in groups], column))


def _group_fit(name: str, fit: PilotFit) -> GroupFit:
    """The estimate is the index × shape/G with G ~ Gamma, whose log has a digamma mean and a trigamma variance."""
    shape = (fit.index / fit.se) ** 2
    freedom = shape if fit.scale_rule == "given" or fit.counts else max(shape - 1, shape / 2)
    log_index = math.log(fit.index / shape) + float(special.digamma(freedom))
    variance = float(special.polygamma(1, freedom)) * (SCALE_CHOICE_FACTOR if fit.scale_rule == "auto" else 1)
    return GroupFit(name, fit.scale, fit.n, fit.index, exact_interval(fit), log_index, variance)


def _are_times(names: list[str], column: str) -> bool:
    if _TIME_IN_HEADING.search(column):
        return all(any(letter.isdigit() for letter in name) for name in names)
    return all(_YEAR_IN_NAME.search(name) for name in names)

"""The quick fit of a pilot by any tail model: its scale and its law, with no resampling."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from planner.base.arrays import Floats, floats
from planner.base.errors import InputError
from planner.base.formatting import count, stated
from planner.base.progress import Progress, no_progress
from planner.models.model import TailModel
from planner.models.zeta import count_factor, count_survival
from planner.pilot.inference.law_fit import LawFit, fit_law
from planner.pilot.options import FitOptions
from planner.pilot.sample.detection import COARSE_BELOW, all_whole
from planner.pilot.sample.observations import Observations
from planner.pilot.sample.prepare import Pilot
from planner.pilot.sample.tally import Places
from planner.pilot.summary.survey import rows_per_household
from planner.pilot.threshold.other_models import CHOSEN_SCALE_WIDENING, check_model, family_of
from planner.pilot.threshold.search import fit_from_first, no_tick
from planner.pilot.threshold.tail_choice import choose_tail, scale_of

_WIDEST_RELATIVE_ERROR = 5


@dataclass(frozen=True, eq=False)
class PilotFit:
    pilot: Pilot  # its rows are read as the fit took them
    options: FitOptions
    lowest: float  # the scale as `rows` hold it
    estimate: LawFit
    ks: float  # the Kolmogorov–Smirnov distance from strict Pareto

    @property
    def rows(self) -> Observations:
        return self.pilot.rows

    @cached_property
    def tail(self) -> Observations:
        return self.rows.tail(self.lowest)

    @property
    def law(self) -> TailModel:
        return self.estimate.law

    @property
    def index(self) -> float:
        """The tail index; NaN for a tail that is not heavy."""
        return self.estimate.index

    @property
    def se(self) -> float:
        """The index's asymptotic standard error. For strict Pareto it takes the scale as fixed in advance."""
        return self.estimate.se

    @property
    def is_searched(self) -> bool:
        """Whether the scale is the one of least distance, so that resamples search for theirs."""
        return self.scale_rule == "auto" and self.options.is_strict

    @property
    def as_pareto(self) -> "PilotFit":
        """Strict Pareto, from the same scale."""
        return replace(self, estimate=_allowing_for_choice(self.estimate.pareto, self.options))

    @property
    def scale(self) -> float:
        """The tail's lowest recorded value, in the data's units."""
        return self.pilot.shown(self.lowest) if self.pilot.magnitudes or self.rows.grid else self.lowest

    @property
    def scale_rule(self) -> Literal["auto", "min", "given"]:
        return self.options.scale if isinstance(self.options.scale, str) else "given"

    @property
    def is_coarse(self) -> bool:
        """Whether amounts are rounded so coarsely that a plan must allow for it too."""
        return self.step is not None and not self.pilot.magnitudes and self.lowest < COARSE_BELOW * self.step

    @property
    def start(self) -> float:
        """The scale as a study states it."""
        return self.threshold_at(self.lowest)

    def threshold_at(self, value: float) -> float:
        """A value of `rows` as a study's threshold. Coarsely rounded amounts reach it from half a step below."""
        if self.is_coarse:
            return self.pilot.shown(self.tail.start_of(value))
        return self.pilot.shown(value) if self.pilot.magnitudes or self.step else value

    def survival(self, values: Floats) -> Floats:
        """The share of the tail that the fitted law records at or above these values."""
        if self.counts:
            return count_survival(self.index, self.lowest, values)
        starts = values if self.tail.grid is None else self.tail.grid.interval(values)[0]
        excess = np.maximum(np.log(starts) - np.log(self.tail.start_of(self.lowest)), 0.0)
        return floats(np.exp(-self.law.cum_hazard(excess)))

    @property
    def searched_rows(self) -> Observations:
        """The rows that a repeat of the fit would draw afresh."""
        return self.pilot.complete_rows if self.is_searched else self.tail

    @property
    def largest(self) -> float:
        return self.pilot.shown(self.rows.values[-1])

    @property
    def n(self) -> int:
        return self.tail.total

    @property
    def exponent(self) -> float:
        return self.index + 1

    @property
    def counts(self) -> bool:
        return self.tail.counts

    @property
    def kind(self) -> str:
        """The kind of values, as `population.values` names it."""
        return "magnitudes" if self.pilot.magnitudes else "counts" if self.counts else "amounts"

    @property
    def step(self) -> float | None:
        return None if self.tail.grid is None else self.tail.grid.step

    @property
    def capped(self) -> int:
        """How many values in the tail are only known to be at least what they say."""
        return self.tail.capped

    @cached_property
    def caps(self) -> Floats:
        return np.unique(self.tail.values[~self.tail.exact()])

    @cached_property
    def clusters(self) -> int | None:
        """How many have a value in the tail."""
        return None if self.tail.clusters is None else int(np.count_nonzero(np.bincount(self.tail.clusters)))

    @property
    def cluster_effect(self) -> float:
        """How many times the variance of independent rows."""
        return self.estimate.sample.cluster_effect

    @cached_property
    def implicates(self) -> float:
        """How many rows repeat each unit, as the imputations of a survey do. It is 1 for true clusters."""
        return rows_per_household(self.pilot.everyone) if self.rows.clusters is not None else 1.0

    @cached_property
    def effective_n(self) -> float:
        """The size of a simple random sample that is as precise."""
        return self.n / max(self.estimate.design_effect, 1.0)

    @property
    def design_effect(self) -> float:
        """The jackknife's variance over that of a simple random sample of as many units."""
        return max(self.n / self.implicates / self.effective_n, 1.0)

    @property
    def count_factor(self) -> float:
        return float(count_factor(self.index, self.lowest)) if self.counts else 1.0


def fit_prepared(pilot: Pilot, options: FitOptions, progress: Progress = no_progress) -> PilotFit:
    check_model(pilot, options)
    rows, scale = choose_tail(pilot, options, lambda: progress(0.4))
    progress(0.8)
    return fit_from(replace(pilot, rows=rows), options, scale)


def fit_part(fit: PilotFit, places: Places) -> PilotFit:
    """Some of the rows, such as one year's, read and fitted as all of them were."""
    pilot = replace(fit.pilot, rows=fit.rows.part(places), groups=())
    return fit_from(pilot, fit.options, scale_of(pilot.rows, pilot, fit.options, no_tick))


def fit_from(pilot: Pilot, options: FitOptions, scale: float) -> PilotFit:
    """Fits the pilot from a scale, which is given as the rows hold it."""
    tail = pilot.rows.tail(scale)
    _check_tail(pilot, tail, scale)
    _, index, distance = (part.item() for part in fit_from_first(tail.tally(scale)[1]))
    if not math.isfinite(index):
        mend = "Give a scale below them, or use" if tail.size == pilot.rows.size else "Lower the scale, or use"
        raise InputError(
            f"All {tail.total:,} values in the tail are equal to the scale, {stated(pilot.shown(scale))}, so there is "
            f"no spread to estimate an index from. {mend} data that vary."
        )
    sample = tail.observed_tail(scale)
    is_informative = (
        math.isfinite(distance) and tail.row_weights()[tail.exact()].sum() > 1e-6 * tail.row_weights().max()
    )
    estimate = fit_law(family_of(sample, pilot, options), sample) if is_informative else None
    if estimate is None or (not sample.is_simple and estimate.pareto.se > _WIDEST_RELATIVE_ERROR * index):
        raise InputError(
            "Nearly all of the tail's weight is on one row or on capped values, so it says nothing about the index. "
            "Check the weights, or lower the scale."
        )
    return PilotFit(pilot, options, scale, _allowing_for_choice(estimate, options), distance)


def _allowing_for_choice(estimate: LawFit, options: FitOptions) -> LawFit:
    return estimate.widened(CHOSEN_SCALE_WIDENING) if options.scale == "auto" and not options.is_strict else estimate


def _check_tail(pilot: Pilot, tail: Observations, scale: float) -> None:
    start = stated(pilot.shown(scale))
    if tail.counts and not all_whole(tail.values):
        raise InputError("Counts are whole numbers, and these values are not. Fit them as continuous values.")
    if tail.total < 2:
        raise InputError(
            f"The scale {start} leaves {count(tail.total, 'value')}, and a fit needs at least 2. "
            f"Choose a scale of at most {stated(pilot.shown(pilot.rows.values[-2:][0]))}."
        )
    if not tail.exact().any():
        raise InputError(f"Every value from {start} up is capped. Lower the scale, or check the cap.")
    if tail.clusters is not None and tail.clusters.min() == tail.clusters.max():
        raise InputError(
            f"Every value from {start} up is in one cluster, so the index has no standard error. "
            "Lower the scale, or choose a finer column of clusters."
        )

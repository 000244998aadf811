"""The family that a pilot is fitted by, and the automatic scale of any but strict Pareto."""

import math
from contextlib import suppress

import numpy as np

from planner.base.errors import InputError
from planner.base.formatting import stated
from planner.models.model import TailModel
from planner.pilot.inference.law_fit import fit_law
from planner.pilot.inference.verdicts import REJECTED_BELOW
from planner.pilot.options import FitOptions
from planner.pilot.sample.observations import Observations
from planner.pilot.sample.observed_tail import ObservedTail
from planner.pilot.sample.prepare import Pilot
from planner.pilot.sample.tally import suffix_sums
from planner.pilot.threshold.search import Tick

_CANDIDATES, _SMALLEST_TAIL = 25, 30
# The lowest threshold that passes still holds some of the body, which biases the estimate by about a standard error.
# Keeping this share of its values removes that. What is left of the choice widens the errors, as simulations showed.
_SAFE_PASS = 0.1
_SHARE_KEPT = 0.7
CHOSEN_SCALE_WIDENING = 1.2


def has_ordinary_range(rows: Observations) -> bool:
    """Outside it, only strict Pareto's arithmetic, which stays in logs, is safe."""
    return 1e-6 < math.log10(rows.values[-1]) - math.log10(rows.values[0]) < 100


def check_model(pilot: Pilot, options: FitOptions) -> None:
    kind = options.family
    if len(kind.PARAMETERS) > 1 and pilot.magnitudes:
        raise InputError(f'cannot be "{kind.KEY}" for magnitudes. Fit "pareto" or "bounded".', ("model",))
    if not options.is_strict and not has_ordinary_range(pilot.rows):
        raise InputError('must be "pareto" for values that hardly differ, or span 100 powers of ten.', ("model",))
    if not kind.IS_BOUNDED:
        return
    if options.upper is None:
        raise InputError("is missing, and a bounded tail needs it. Give the largest possible value.", ("upper",))
    if (largest := pilot.shown(pilot.rows.values[-1])) > options.upper:
        raise InputError(
            f"is below the largest value, {stated(largest)}. Raise it, or leave out the rows above it.", ("upper",)
        )


def family_of(sample: ObservedTail, pilot: Pilot, options: FitOptions) -> TailModel:
    if options.is_strict:
        return sample.pareto
    kind = options.family
    if not kind.IS_BOUNDED or options.upper is None:
        return kind()
    if (upper := pilot.stored(options.upper)) <= sample.scale:
        raise InputError(f"must be above the scale, {stated(pilot.shown(sample.scale))}.", ("upper",))
    return kind(**{"upper": math.log(upper / sample.scale)})


def lowest_fitting_scale(pilot: Pilot, options: FitOptions, tick: Tick) -> float:
    """The lowest of some thresholds from which the law passes its test (Choulakian and Stephens 2001).

    If a lower one failed, the next to pass that is safely clear of the body. If none passes, the nearest.
    """
    rows = pilot.rows
    at_or_above = suffix_sums(rows.row_frequencies())
    sizes = np.geomspace(rows.total, min(_SMALLEST_TAIL, rows.total), _CANDIDATES)
    places = np.minimum(np.searchsorted(-at_or_above, -sizes * (1 + 1e-9)), rows.size - 1)
    nearest, first_passed = (0.0, float(rows.values[0])), None
    for scale in np.unique(rows.values[places]).tolist():
        tick()
        size = rows.tail(scale).total
        if first_passed and size > _SHARE_KEPT * first_passed[0]:
            continue
        with suppress(InputError):
            sample = rows.observed_tail(scale)
            p_value = fit_law(family_of(sample, pilot, options), sample).p_value
            if p_value >= (REJECTED_BELOW if first_passed else _SAFE_PASS):
                if first_passed or scale == rows.values[0]:
                    return float(scale)
                first_passed = size, float(scale)
            nearest = max(nearest, (p_value, scale))
    return (first_passed or nearest)[1]

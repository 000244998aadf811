"""What a departure does to the estimate of the index, which a length or a power would not show."""

from typing import NamedTuple

import numpy as np

from planner.analyses.sampling_law import sampling_law
from planner.base.arrays import floats
from planner.check.source import Source
from planner.check.trial import Trial
from planner.pilot.inference.index_intervals import exact_limits, normal_limits


class Distortion(NamedTuple):
    """The index's bias and its interval's coverage, at a typical true index."""

    bias: float  # the median estimate over the truth, less 1
    coverage: float  # of its interval: the exact one for plain Pareto values, else the normal one


def distortion(trial: Trial, studies: int, confidence: float, source: Source) -> Distortion:
    populations = trial.populations(floats([trial.index if trial.goal.parameter == "index" else 1.0]), studies, source)
    stated = trial.risk.population
    with np.errstate(all="ignore"):
        samples = populations.draw(trial.size, trial.goal.scale_known)
        xi = trial.index / floats(samples.fitted.index)  # 1/index has no pole where a generalized fit is not heavy
        if stated.is_plain_pareto:
            low, high = exact_limits(
                samples.log_sum * trial.index, np.maximum(samples.degrees_of_freedom, 1), confidence
            )
        else:
            se = sampling_law(stated.tail_model, stated.recording).relative_error(trial.index) / np.sqrt(samples.size)
            low, high = normal_limits(xi, se, confidence)
        bias = 1 / max(float(np.nanmedian(xi)), 1e-100) - 1
        return Distortion(bias, float(((low <= 1) & (high >= 1)).mean()))

"""Is the tail Pareto at all? How often a true Pareto tail, fitted the same way, lies as far from its fit."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from planner.base.progress import Progress, no_progress
from planner.pilot.batches import batches, how_many, random_stream
from planner.pilot.estimates import BLOCK
from planner.pilot.fit import PilotFit
from planner.pilot.lognormal import LognormalTail, fit_lognormal_tail
from planner.pilot.null_samples import NullSamples
from planner.pilot.search import choose_scales, fit_from_first

REJECT_BELOW = 0.1  # the convention of Clauset, Shalizi and Newman


@dataclass(frozen=True)
class Goodness:
    p_value: float
    resamples: int
    failed: int  # simulated samples with no finite estimate, which the p-value leaves out
    lognormal: LognormalTail

    @property
    def rejected(self) -> bool:
        return self.p_value < REJECT_BELOW


def goodness_of_fit(
    fit: PilotFit, resamples: int | None = None, seed: int = 0, progress: Progress = no_progress
) -> Goodness:
    """With `resamples` left out it draws 2,000, or fewer of a very large sample or of counts."""
    rng, null = random_stream(seed, 2), NullSamples(fit)
    total = how_many(
        resamples, null.size if null.batched else 3 * null.size + 40_000 * (1 + fit.likelihood.caps.size / 10)
    )
    observed = fit.ks * (1 - 1e-9)  # counts can tie with it exactly
    as_far = usable = 0
    for size, done in batches(total, null.size if null.batched else BLOCK, progress):
        if fit.scale_rule == "auto":
            choices = choose_scales(null.draw(size, rng), partial(progress, done), good_enough=observed)
        else:
            choices = fit_from_first(null.draw(size, rng))
        finite = (choices.estimate > 0) & (choices.estimate < np.inf)
        usable += int(finite.sum())
        as_far += int((finite & (choices.distance >= observed)).sum())
    return Goodness((as_far + 1) / (usable + 1), total, total - usable, fit_lognormal_tail(fit, partial(progress, 1.0)))

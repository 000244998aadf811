"""Is the tail Pareto at all? How often a true Pareto tail, fitted the same way, lies as far from its fit."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from planner.base.arrays import Floats, floats
from planner.base.progress import Progress, no_progress
from planner.pilot.fit import PilotFit
from planner.pilot.inference.verdicts import DOUBTFUL_BELOW, REJECTED_BELOW
from planner.pilot.resampling.batches import Task, resample
from planner.pilot.resampling.null_samples import NullCells, NullRows
from planner.pilot.threshold.search import choose_scales, fit_from_first, search_work

_CHANCE_OF_ANOTHER_VERDICT = 0.005
_FEWEST_RESAMPLES = 100  # only a p-value far above 0.1 is settled so soon


@dataclass(frozen=True)
class Goodness:
    p_value: float
    resamples: int
    failed: int  # simulated samples with no finite estimate, which the p-value leaves out


def goodness_of_fit(
    fit: PilotFit, resamples: int | None = None, seed: int = 0, progress: Progress = no_progress
) -> Goodness:
    """With `resamples` left out it draws 2,000, or stops sooner once the verdict is settled."""
    automatic, rows = fit.scale_rule == "auto", fit.searched_rows
    null = NullRows(fit) if rows.are_few and not rows.discrete else NullCells(fit)
    observed = fit.ks
    if isinstance(null, NullCells):
        observed = (choose_scales if automatic else fit_from_first)(null.observed).distance.item()
    observed *= 1 - 1e-9  # discrete samples can tie with it exactly

    def run(samples: int, rng: np.random.Generator) -> Floats:
        tally = null.draw(samples, rng)
        choices = choose_scales(tally, good_enough=observed) if automatic else fit_from_first(tally)
        usable = (choices.estimate > 0) & (choices.estimate < np.inf)
        return floats((usable, usable & (choices.distance >= observed)))

    task = Task(run, null.size, search_work(null.size, rows), _is_settled, _FEWEST_RESAMPLES)
    found = resample(task, resamples, seed, 2, progress)
    usable, as_far = (int(total) for total in found.sum(axis=1))
    return Goodness((as_far + 1) / (usable + 1), found.shape[1], found.shape[1] - usable)


def _is_settled(found: Floats) -> bool:
    """Whether a true p-value at either bound between verdicts would hardly have given this count."""
    usable, as_far = (int(total) for total in found.sum(axis=1))
    bounds = floats([REJECTED_BELOW, DOUBTFUL_BELOW])
    chances = np.minimum(special.bdtr(as_far, usable, bounds), special.bdtrc(as_far - 1, usable, bounds))
    return bool(chances.max() < _CHANCE_OF_ANOTHER_VERDICT)

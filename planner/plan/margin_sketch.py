"""The margins that a size reaches, for drawing: a few evaluations of the risk, right to about a pixel."""

import math

import numpy as np
from scipy import special

from planner.base.arrays import Floats, floats
from planner.priors.law import cdf_table, quantiles
from planner.risk.problem import Problem
from planner.risk.simulated import SimulatedProblem

# The prior is represented by its quantiles at evenly spaced normal scores, each with the mass nearest to it.
_SCORES = np.linspace(-3, 3, 19)
_LEVELS = special.ndtr(_SCORES)
_MASSES = np.diff(special.ndtr(np.concatenate([[-np.inf], (_SCORES[1:] + _SCORES[:-1]) / 2, [np.inf]])))
_SPREAD = floats([0.03, 0.3, 0.6, 1, 1.7, 4, 30])  # of the widths that are tried around a guess


def _nodes(problem: Problem) -> tuple[Floats, Floats]:
    if problem.is_certain:
        return floats([problem.law.quantile(0.5)]), floats([1.0])
    return quantiles(problem.law, _LEVELS), _MASSES


def _chances(problem: Problem, n: int, widths: Floats) -> Floats:
    """Of an error within each width (rows), at each of the prior's nodes (columns)."""
    values, size = _nodes(problem)[0], problem.effective_size(n)
    if size < problem.least_size:
        return np.zeros((widths.size, values.size))
    risk = problem.risk.with_width(widths[:, None])
    misses = risk(values, size) if problem.degree is None else risk.loss.risk(values, size)
    return floats(np.broadcast_to(1 - misses, (widths.size, values.size)))


def within_chances(problem: Problem, n: int, widths: Floats) -> Floats:
    """The overall chance of an error within each width."""
    if isinstance(problem, SimulatedProblem):  # blurred a little, or its slope would show the simulation's noise
        blurred = widths + 0.1 * min(problem.reach(n), widths.max()) * _SCORES[:, None]
        return floats(_MASSES @ (np.sign(blurred) * problem.within(n, np.abs(blurred))))
    return floats(_chances(problem, n, widths) @ _nodes(problem)[1])


def _width_for(chance: float, widths: Floats, chances: Floats) -> float:
    """The normal score of the chance is nearly proportional to the width, so it interpolates well."""
    scores = special.ndtri((1 + np.clip(np.append(chances, chance), 0, 1 - 1e-15)) / 2)
    return float(np.interp(scores[-1], np.append(0, scores[:-1]), np.append(0, widths), right=np.inf))


class MarginSketch:
    """The margin that n reaches with the goal's probability, at each value of the parameter. `guess` is near it."""

    def __init__(self, problem: Problem, n: int, guess: float) -> None:
        widths, chance = guess * _SPREAD, 1 - problem.goal.max_risk
        chances = _chances(problem, n, widths)
        self._problem, (self._values, self._masses) = problem, _nodes(problem)
        self._margins = floats([_width_for(chance, widths, column) for column in chances.T])
        self._overall = _width_for(chance, widths, chances @ self._masses)

    @property
    def held(self) -> float:
        """The one that the goal's criterion holds against its width."""
        goal = self._problem.goal
        return self._overall if goal.criterion == "mean" else self.quantile(goal.assurance)

    def quantile(self, level: float) -> float:
        """A quantile of the margin over the prior."""
        order = self._margins.argsort()
        masses = self._masses[order]
        scores = special.ndtri(masses.cumsum() - masses / 2)
        margin = float(np.interp(special.ndtri(level), scores, np.minimum(self._margins[order], 1e200)))
        return margin if margin < 1e150 else math.inf

    def cdf(self, widths: Floats) -> Floats:
        """The prior's chance that the margin is at most each width."""
        values, below = cdf_table(self._problem.law)
        log_margins = np.log(np.clip(self._margins, 1e-200, 1e200))
        margins = np.exp(np.interp(np.log(values[1:]), np.log(self._values), log_margins))
        order = margins.argsort(kind="stable")
        return floats(np.interp(widths, margins[order], np.diff(below)[order].cumsum(), left=0.0))


class SimulatedMargins:
    """The same, in each of the populations that a simulated problem draws."""

    def __init__(self, problem: SimulatedProblem, n: int) -> None:
        self._problem, self._n, self.held = problem, n, problem.reach(n)

    def quantile(self, level: float) -> float:
        return self._problem.margins(self._n).quantile(level)

    def cdf(self, widths: Floats) -> Floats:
        return self._problem.margins(self._n).sketch_cdf(widths)


def margin_sketch(problem: Problem, n: int, needed: int | None) -> MarginSketch | SimulatedMargins:
    """`needed` is the size that meets the goal, from which errors fall with √n."""
    if isinstance(problem, SimulatedProblem):
        return SimulatedMargins(problem, n)
    stated = problem.goal.margin or problem.goal.tolerance or 1.0
    if needed:
        return MarginSketch(problem, n, stated * math.sqrt(needed / n))
    rough = MarginSketch(problem, n, stated).quantile(0.5)
    return MarginSketch(problem, n, rough if 0 < rough < math.inf else 30 * stated)

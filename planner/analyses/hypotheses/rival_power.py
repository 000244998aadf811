"""The power of the test of a power law against a rival, by the double saddlepoint.

Given the fitted index, each mean penalty that a sample could have has one normal score against the power law, which
says whether the test rejects, and another against the true rival, which says how often that happens. Both follow for
any n from a table that is made once for each of a ladder of rivals.
"""

import math
from dataclasses import astuple, dataclass, replace
from functools import lru_cache

import numpy as np
from scipy import special

from planner.analyses.numerics import normal_rule
from planner.base.arrays import Floats, Reals, floats
from planner.models.rivals.conditional_test import ConditionalTest
from planner.models.rivals.laws import Rival
from planner.models.rivals.saddlepoint import SignedRoot

_RUNG = 0.3  # in ln(steepness) between tables, and in ln(fitted index) between a table's three rows
_WEAKER = floats([-4, -2.4, -1.3, -0.6, -0.15])  # ln(fitted strength / true strength)
_STRONGER = np.linspace(0, 1, 16) ** 1.4  # of the way from there to the greatest strength
_SCORES, _SCORE_WEIGHTS = normal_rule(7)


def type_two_error(rival: Rival, index: Reals, n: float, alpha: float) -> Floats:
    """The chance of not rejecting the power law, for each true index. n leaves out a minimum that is the scale."""
    critical = -float(special.ndtri(alpha))
    steepness = np.clip(rival.steepness(1.0 if rival.is_pivotal else index), 0.01, 1000)
    if steepness.size == 1:
        log_shifts = np.full(np.shape(index), _ladder(rival, (steepness.item(),)).log_shifts(n, critical).item())
    else:  # the cubic through the four nearest rungs (Lagrange)
        place = np.log(steepness) / _RUNG
        second = np.floor(place).astype(int)
        rungs = range(second.min() - 1, second.max() + 3)
        known = _ladder(rival, tuple(math.exp(rung * _RUNG) for rung in rungs)).log_shifts(n, critical)
        x, (a, b, c, d) = place - second, (known[second - rungs[0] + step] for step in (-1, 0, 1, 2))
        log_shifts = (x + 1) * (x - 2) * ((x - 1) * b - x * c) / 2 + x * (x - 1) * ((x + 1) * d - (x - 2) * a) / 6
    return floats(special.ndtr(critical - np.exp(log_shifts)))


@dataclass(frozen=True, eq=False)
class _Table:
    """For each rival, three rows of fitted indices, and a column for each mean penalty."""

    against_power_law: SignedRoot
    against_truth: SignedRoot
    distance: Floats  # the root of the likelihood ratio that one value is expected to give
    spread: Floats  # of one value's excess, over its mean
    elasticity: Floats  # of that mean in the fitted index. It is 1 for exact amounts

    def _shifts(self, n: float, critical: float) -> Floats:
        """For each row, the gap between the two scores where the test starts to reject."""
        scores = self.against_power_law.score(n)
        shifts = scores - self.against_truth.score(n)
        rows, columns = np.arange(len(scores)), np.arange(scores.shape[1])
        # The last score below the critical one is taken, since those far below are lost to rounding.
        left = np.clip(np.where(scores < critical, columns, 0).max(axis=1), 0, columns[-2])
        part = (critical - scores[rows, left]) / np.maximum(scores[rows, left + 1] - scores[rows, left], 1e-9)
        part = np.clip(part, np.where(left == 0, -np.inf, 0.0), 1.0)
        ends = shifts[rows, left], shifts[rows, left + 1]
        found = np.maximum(ends[0] + part * (ends[1] - ends[0]), np.minimum(*ends) / 2)
        return floats(np.maximum(found, 1e-9))

    def log_shifts(self, n: float, critical: float) -> Floats:
        """For each rival, ln of the one shift that gives the mean power over the indices that a fit may find."""
        logs = np.log(self._shifts(n, critical)).reshape(-1, 3).T
        below, at, above = np.clip(logs, logs[1] - 1.5, logs[1] + 1.5)
        means = np.maximum(1 + self.spread * _SCORES[:, None] / math.sqrt(n), 0.05)
        x = np.clip(-np.log(means) / self.elasticity / _RUNG, -2, 2)
        shifts = np.exp(at + x * (above - below) / 2 + x * x * (above - 2 * at + below) / 2)
        log_misses = np.logaddexp.reduce(special.log_ndtr(critical - shifts) + np.log(_SCORE_WEIGHTS)[:, None])
        # Where nearly all values are alike the saddlepoint fails, but no test can have much more than the information.
        found = np.minimum(critical - special.ndtri_exp(log_misses), 1.5 * math.sqrt(n) * self.distance)
        return floats(np.log(np.maximum(found, 1e-9)))


@lru_cache(maxsize=64)
def _ladder(rival: Rival, steepnesses: tuple[float, ...]) -> _Table:
    first, second, *others = zip(*(astuple(_table(rival, steepness)) for steepness in steepnesses), strict=True)
    return _Table(SignedRoot(*np.hstack(first)), SignedRoot(*np.hstack(second)), *map(np.concatenate, others))


@lru_cache(maxsize=1024)
def _table(rival: Rival, steepness: float) -> _Table:
    test, own = ConditionalTest.against(rival), floats([steepness])
    fitted = np.clip(rival.recorded.fitted_index(rival.chances(own)), 1e-6, 1e6)
    indices = fitted * np.exp(_RUNG * floats([-1, 0, 1]))[:, None, None]
    nodes, log_masses = rival.nodes(own, indices)
    null, mean = test.power_law(indices, nodes)
    truth = replace(null, log_weights=log_masses)
    means, spread = truth.mean[:, 0], np.sqrt(truth.variance[1, 0])

    # Rounding and caps make the truth differ from every tilted power law, so each side has its own tilts.
    truth, most = truth.with_unit_mean(), test.greatest_strength(mean)
    strength = np.minimum(rival.terms(own)[1], most)
    like = test.tilted(null, mean, strength).fitted_to(truth.mean_penalty, 1e-9 * strength, most).strength
    stronger = 0.15 + np.maximum(np.log(most / like), 0.3) * _STRONGER[:, None]
    steps = np.concatenate([np.broadcast_to(_WEAKER[:, None], (3, _WEAKER.size, 1)), stronger], axis=1)
    added = np.where(steps < 0, np.minimum(like, strength), like) * np.expm1(steps)
    samples = test.tilted(truth, mean, added).with_unit_mean()
    observed, nearest = samples.mean_penalty, test.tilted(null, mean, like).with_unit_mean()
    guess = replace(null, tilt=samples.tilt + nearest.tilt - truth.tilt, strength=like + added)
    fits = guess.fitted_to(observed, 1e-3 * like, 10 * (like + added))
    sides = SignedRoot.of(fits, null, observed), SignedRoot.of(samples, truth, observed)
    is_sound = (np.abs(np.log(fits.mean_penalty / observed))[..., 0] < 1e-4) & (sides[0].wald < 9 * sides[0].root)
    columns = _nearest_sound(is_sound & (np.gradient(sides[0].root, axis=1) > 0))
    first, second = (SignedRoot(*(np.take_along_axis(part, columns, 1) for part in astuple(side))) for side in sides)
    distance = SignedRoot.of(nearest, null, truth.mean_penalty).root[1]
    return _Table(first, second, distance, spread, np.maximum(np.log(means[2] / means[0]) / (2 * _RUNG), 1e-3))


def _nearest_sound(is_sound: np.ndarray) -> np.ndarray:
    """Each column, or the last sound one on the way out to it from the truth. Few values may reach no further."""
    middle = _WEAKER.size
    weaker, stronger = is_sound[:, middle - 1 :: -1], is_sound[:, middle:]
    below, above = (np.maximum(side.cumprod(axis=1).sum(axis=1, keepdims=True), 1) for side in (weaker, stronger))
    return np.asarray(np.clip(np.arange(is_sound.shape[1]), middle - below, middle + above - 1))

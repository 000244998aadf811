"""The shapes that a real tail may have: a prior on its slope in each halving of its share, and what data do to it.

ln ξ is a level, a drift and a random walk over the halvings, unless the tail is exactly Pareto. The log of a slope
measured on m values has the variance ψ′(m) (Rényi 1953), so the posterior is Gaussian.
"""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy import special

from planner.base.arrays import Floats, Reals, floats
from planner.models.bending.piecewise import Piecewise

HALVING = math.log(2)
KNOTS = HALVING * np.arange(32.0)
STEEPEST = 1.3  # beyond the data, as a multiple of the last slope that is known
_LEVEL_VARIANCE = 4.0
_SURE_COUNT = 8  # values that must reach a halving for its slope to bound those beyond
_BODY_SD = 0.5  # below the median the slope is the body's, which must not pose as drift
_LEAST_SD = 0.01  # no band of a real tail is straight, however many values it has
_END = -20.0  # the last log slope: a real population ends, here at one unit in two billion, and so it has a mean
_LOWEST = -12  # halvings below the scale


class Kind(NamedTuple):
    """A kind of tail. From one halving to the next, ln ξ moves by a drift of the tail's own, and by a random step."""

    chance: float
    drift: float  # its mean over tails
    drift_sd: float
    step_sd: float


# docs/bending.md says where these come from.
STRAIGHT, USUAL, ERRATIC = KINDS = Kind(0.2, 0, 0, 0), Kind(0.65, -0.05, 0.05, 0.16), Kind(0.15, -0.12, 0.12, 0.32)


class SlopeBand(NamedTuple):
    """A stretch of a tail whose slope was measured. Its ends are hazards, which are negative below the scale."""

    start: float
    end: float
    slope: float
    values: float  # that the slope rests on: the effective count of those that are not capped


class Evidence(NamedTuple):
    bands: tuple[SlopeBand, ...] = ()  # rising
    median: float = 0.0  # the hazard at the median of the data


NO_EVIDENCE = Evidence()


@dataclass(frozen=True, eq=False)
class Shapes(Piecewise):
    """Laws with a piece for each halving."""

    def piece_at(self, hazard: Reals) -> np.ndarray:
        return np.clip((floats(hazard) * (1 / HALVING)).astype(np.intp), 0, KNOTS.size - 1)

    def times(self, factors: Reals) -> "Shapes":
        return Shapes(self.knots, self.slopes * factors)


def stratified_levels(size: int, seed: int) -> Floats:
    """One in the middle of each of so many equal parts from 0 to 1, in a random order."""
    return floats((np.random.default_rng(seed).permutation(size) + 0.5) / size)


@lru_cache(maxsize=32)
def plausible_shapes(evidence: Evidence, size: int) -> Shapes:
    """The random numbers are always the same, so the shapes move smoothly with the evidence."""
    bands = [band for band in evidence.bands if band.end > max(min(evidence.median, 0.0), _LOWEST * HALVING)]
    halvings = np.arange(_LOWEST, KNOTS.size, dtype=float)
    since = np.maximum(halvings - evidence.median / HALVING, 0.0)  # halvings since the median
    in_body = np.clip(evidence.median / HALVING - halvings, 0.0, 1.0)
    walk = np.sqrt(np.diff(since, prepend=0.0)) * np.tri(halvings.size)
    draws, log_chances = [], []
    for kind in KINDS:
        level, body = np.full(halvings.size, math.sqrt(_LEVEL_VARIANCE)), _BODY_SD * in_body * (kind is not STRAIGHT)
        root = np.column_stack([level, kind.drift_sd * since, kind.step_sd * walk, np.diag(body)])
        logs, fit = _posterior(kind.drift * since, root, bands, halvings, size)
        draws.append(logs[-_LOWEST:])
        log_chances.append(math.log(kind.chance) + fit)
    logs = np.choose(np.searchsorted(special.softmax(log_chances).cumsum()[:-1], stratified_levels(size, 1)), draws)

    # Without this bound, a few draws with a vast mean would decide the size for any share.
    last = _last_sure_halving(bands)
    logs[last:] = np.minimum(logs[last:], logs[last] + math.log(STEEPEST))
    logs[-1] = _END
    return Shapes(KNOTS, np.exp(logs))


def _posterior(mean: Floats, root: Floats, bands: list[SlopeBand], halvings: Floats, size: int) -> tuple[Floats, float]:
    """Draws of mean + root·z given the bands, and their log marginal likelihood.

    Draws from the prior are moved by their own residuals: Matheron's rule (Wilson and others 2021).
    """
    logs = mean[:, None] + root @ _scores(root.shape[1], size, 2)
    if not bands:
        return logs, 0.0
    starts, ends, slopes, values = floats(bands).T
    shares = np.exp(-np.clip(HALVING * np.append(halvings, np.inf), starts[:, None], ends[:, None]))
    overlaps = -np.diff(shares)
    overlaps /= overlaps.sum(axis=1, keepdims=True)
    seen = np.log(slopes * values) - special.digamma(values)
    noise = np.sqrt(special.polygamma(1, values) + _LEAST_SD**2)

    pulls = root @ (overlaps @ root).T
    covariance = overlaps @ pulls + np.diag(noise**2)
    residuals = seen[:, None] - overlaps @ logs - noise[:, None] * _scores(len(bands), size, 3)
    gap = seen - overlaps @ mean
    fit = -(gap @ np.linalg.solve(covariance, gap) + np.linalg.slogdet(covariance)[1]) / 2
    return logs + pulls @ np.linalg.solve(covariance, residuals), float(fit)


@lru_cache(maxsize=32)
def _scores(rows: int, size: int, seed: int) -> Floats:
    """Each draw has its mirror image, which cuts the Monte Carlo error."""
    half = np.random.default_rng(seed).standard_normal((rows, size // 2))
    return np.hstack([half, -half])


def _last_sure_halving(bands: list[SlopeBand]) -> int:
    beyond = np.cumsum([band.values for band in reversed(bands)])[::-1]
    reaches = [band.start + math.log(count / _SURE_COUNT) for band, count in zip(bands, beyond, strict=True)]
    sure = [reach for reach, count in zip(reaches, beyond, strict=True) if count >= _SURE_COUNT]
    return int(np.clip(min(sure[-1], bands[-1].end - 1e-9) / HALVING, 0, KNOTS.size - 1)) if sure else 0

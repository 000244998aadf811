"""Pareto's law tilted towards a rival, and the saddlepoint approximation to tests between such laws.

Excesses are in units of their mean, t, and a tilted law's density is the first law's times
exp(tilt·t − strength·penalty). Given Σt, the law of Σpenalty depends on the strength alone, and the double saddlepoint
approximates it (Skovgaard 1987, in Barndorff-Nielsen's form r* = r + ln(u/r)/r).
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from planner.base.arrays import Floats, Reals, floats

_LEAST_WALD = 0.8  # where few values are possible, it gives the most extreme sample half of its own chance


@dataclass(frozen=True, eq=False)
class Tilted:
    """An array of laws on quadrature nodes, which run along the last axis. Other values keep an axis of 1 there."""

    nodes: Floats
    log_weights: Floats
    penalties: Floats
    tilt: Floats
    strength: Floats

    @cached_property
    def _normalised(self) -> tuple[Floats, Floats]:
        logs = self.log_weights + self.tilt * self.nodes - self.strength * self.penalties
        top = logs.max(axis=-1, keepdims=True)
        masses = np.exp(np.maximum(logs - top, -300.0))
        total = masses.sum(axis=-1, keepdims=True)
        return masses / total, top + np.log(total)

    @property
    def masses(self) -> Floats:
        return self._normalised[0]

    @property
    def log_normaliser(self) -> Floats:
        return self._normalised[1]

    def mean_of(self, values: Floats) -> Floats:
        return floats(np.einsum("...k,...k->...", self.masses, values))[..., None]

    @cached_property
    def mean(self) -> Floats:
        return self.mean_of(self.nodes)

    @cached_property
    def variance(self) -> Floats:
        return np.maximum(self.mean_of(self.nodes**2) - self.mean**2, 1e-12)

    @cached_property
    def mean_penalty(self) -> Floats:
        return self.mean_of(self.penalties)

    @cached_property
    def covariance(self) -> Floats:
        return self.mean_of(self.nodes * self.penalties) - self.mean * self.mean_penalty

    @cached_property
    def information(self) -> Floats:
        """On the strength when the tilt is unknown: the penalty's variance about its regression on t."""
        variance = self.mean_of(self.penalties**2) - self.mean_penalty**2
        return np.maximum(variance - self.covariance**2 / self.variance, 1e-300)

    def with_unit_mean(self) -> "Tilted":
        """The same strengths, with the tilts that keep the mean at 1, by Newton's method within a bracket."""
        law, low, high = self, floats(-1e100), floats(1e100)
        for _ in range(50):
            step = -np.log(law.mean) * law.mean / law.variance
            if np.abs(step).max() < 1e-9:
                break
            low, high = np.where(step > 1e-9, law.tilt, low), np.where(step < -1e-9, law.tilt, high)
            limit = np.minimum(1 / np.sqrt(law.variance), 1 + np.abs(law.tilt))
            tilt = law.tilt + np.clip(step, -limit, limit)
            law = replace(law, tilt=np.where((tilt > low) & (tilt < high), tilt, (low + high) / 2))
        return law

    def fitted_to(self, mean_penalty: Floats, least: Reals, most: Reals) -> "Tilted":
        """The laws with a mean of 1 and that mean penalty, by Newton's method in ln(strength) between two bounds."""
        law = self.with_unit_mean()
        for _ in range(60):
            gap = np.log(law.mean_penalty / mean_penalty)
            elasticity = np.maximum(law.information * law.strength / law.mean_penalty, 1e-100)
            step = np.where(np.abs(gap) > 1e-10, gap / elasticity, 0.0)
            strength = np.clip(law.strength * np.exp(np.clip(step, -2.0, 1.0)), least, most)
            if np.abs(np.log(strength / law.strength)).max() < 1e-5:
                break
            tilt = law.tilt + (strength - law.strength) * law.covariance / law.variance
            law = replace(law, tilt=tilt, strength=strength).with_unit_mean()
        return law


@dataclass(frozen=True, eq=False)
class SignedRoot:
    """The signed root of the likelihood ratio of two strengths, from one observation. `score` is r* for n of them."""

    root: Floats  # the signed root of twice the gain in log-likelihood
    wald: Floats
    narrowing: Floats  # the fitted law's standard deviation over the other's

    @classmethod
    def of(cls, fitted: Tilted, null: Tilted, mean_penalty: Floats) -> "SignedRoot":
        """Both laws have a mean of 1, as the sample has."""
        gap = fitted.strength - null.strength
        gain = fitted.tilt - null.tilt - gap * mean_penalty - fitted.log_normaliser + null.log_normaliser
        root, wald = np.copysign(np.sqrt(2 * np.maximum(gain, 1e-100)), gap), np.abs(gap) * np.sqrt(fitted.information)
        return cls(root[..., 0], wald[..., 0], np.sqrt(fitted.variance / null.variance)[..., 0])

    def score(self, n: float) -> Floats:
        root, wald = np.sqrt(n) * self.root, np.sqrt(n) * self.wald
        wald = np.maximum(wald, np.minimum(np.abs(root) / 2, _LEAST_WALD))
        return floats(root + np.log(wald * self.narrowing / np.abs(root)) / root)

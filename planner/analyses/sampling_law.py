"""The sampling law of any model's maximum-likelihood fit, from its information, as a function of normal scores."""

from abc import ABC, abstractmethod
from functools import lru_cache

import numpy as np

from planner.base.arrays import Floats, Reals, floats
from planner.models.model import TailModel
from planner.models.recording import Recording

_LOG_INDICES = np.linspace(-9.6, 9.6, 481)  # at which the information is tabulated


def gamma_ratio(scores: Reals, shape: Reals) -> Floats:
    """Gamma(shape, 1) / shape at those normal scores (Wilson and Hilferty 1931)."""
    root = np.maximum(1 - 1 / (9 * shape) + scores / (3 * np.sqrt(shape)), 1e-3)
    return floats(root * root * root)


class SamplingLaw(ABC):
    """With `from_minimum` the fit also holds the smallest value, whose excess is zero. n counts the others."""

    dimensions: int
    least_size: int  # below this it is too rough to plan with

    @abstractmethod
    def fitted(self, index: Floats, n: int, scores: Floats) -> TailModel:
        """The fit to n values, at `dimensions` scores along the first axis."""

    @abstractmethod
    def xi(self, index: Reals, n: Reals, score: Reals) -> Floats:
        """The estimate of 1/index at its own normal score. It falls as the score rises."""

    @abstractmethod
    def relative_error(self, index: Reals) -> Floats:
        """√n × the index's standard error / the index. It is 1 for plain Pareto values."""


class _OneParameter(SamplingLaw):
    """A shifted inverse Gamma law, with the standard error that the information gives, and with its slope.

    For plain Pareto values that is the exact law. In any exponential family it has the right bias and skewness too.
    """

    dimensions, least_size = 1, 10

    def __init__(self, model: TailModel, recording: Recording, from_minimum: bool) -> None:
        self._model, self._from_minimum = model, from_minimum
        information = model.at(np.exp(_LOG_INDICES)).information(recording)[:, 0, 0]
        self._log_errors = np.minimum(-np.log(np.maximum(information, 1e-300)) / 2 - _LOG_INDICES, 20.0)
        self._elasticities = 1 + np.gradient(self._log_errors, _LOG_INDICES)

    def relative_error(self, index: Reals) -> Floats:
        return floats(np.exp(np.interp(np.log(index), _LOG_INDICES, self._log_errors)))

    def _index(self, index: Reals, n: Reals, score: Reals) -> Floats:
        error = self.relative_error(index)
        slope = error * np.interp(np.log(index), _LOG_INDICES, self._elasticities)
        # This is (1/gamma_ratio − 1)/slope at the shape n/slope², written so that the slope may be zero.
        step = score / (3 * np.sqrt(n)) + slope / (9 * n)
        root = np.maximum(1 - slope * step, 1e-3)
        rise = step * (1 + root + root * root) / (root * root * root)
        estimate = floats(index * np.clip(1 + error * rise, 1e-6, 1e12))
        return estimate * (1 + 1 / n) if self._from_minimum else estimate

    def fitted(self, index: Floats, n: int, scores: Floats) -> TailModel:
        return self._model.at(self._index(index, n, scores[0]))

    def xi(self, index: Reals, n: Reals, score: Reals) -> Floats:
        return 1 / self._index(index, n, score)


class _SeveralParameters(SamplingLaw):
    """Normal, with the model's own bias. The first parameter is ξ."""

    least_size = 30
    # In simulations the variance is that of so many fewer values; more with the minimum, and as a cap inflates ξ's.
    _LOST, _LOST_WITH_MINIMUM, _MOST_LOST = 4, 6, 16

    def __init__(self, model: TailModel, recording: Recording, from_minimum: bool) -> None:
        self._model, self.dimensions = model, len(model.parameters)
        laws = model.at(np.exp(_LOG_INDICES))
        sizes, axes = np.linalg.eigh(laws.information(recording))
        sizes = np.maximum(sizes, 1e-14 * sizes[:, -1:] + 1e-30)
        self._roots = (axes / np.sqrt(sizes)[:, None]) @ axes.swapaxes(1, 2)  # square roots of the covariances
        exact = np.linalg.pinv(laws.information(Recording()))[:, 0, 0]
        inflation = np.maximum((self._roots[:, 0] ** 2).sum(axis=1) / np.maximum(exact, 1e-300), 1.0)
        lost = self._LOST_WITH_MINIMUM if from_minimum else self._LOST
        self._lost = np.minimum(lost * np.minimum(inflation, 10.0) ** 2, self._MOST_LOST)
        # One more value moves the fit by its influence function: the covariance times its score.
        scores = _score_at_zero(laws) if from_minimum else np.zeros_like(sizes)
        self._influences = np.einsum("kij,kjl,kl->ik", self._roots, self._roots, scores)

    def _root_size(self, index: Reals, n: Reals) -> Floats:
        return floats(np.sqrt(np.maximum(n - np.interp(np.log(index), _LOG_INDICES, self._lost), 1.0)))

    def _bias(self, index: Reals) -> list[Floats]:
        """Of each parameter, times n."""
        shifts = (np.interp(np.log(index), _LOG_INDICES, influence) for influence in self._influences)
        return [floats(bias + shift) for bias, shift in zip(self._model.at(index).bias(), shifts, strict=True)]

    def _row(self, place: int, index: Reals) -> list[Floats]:
        return [floats(np.interp(np.log(index), _LOG_INDICES, column)) for column in self._roots[:, place].T]

    def fitted(self, index: Floats, n: int, scores: Floats) -> TailModel:
        truth, estimates = self._model.at(index), []
        for place, (parameter, bias) in enumerate(zip(truth.parameters, self._bias(index), strict=True)):
            error = sum(weight * score for weight, score in zip(self._row(place, index), scores, strict=True))
            estimates.append(parameter + bias / n - error / self._root_size(index, n))
        return truth.with_parameters(*estimates)

    def relative_error(self, index: Reals) -> Floats:
        return floats(index * np.linalg.norm(self._row(0, index), axis=0))

    def xi(self, index: Reals, n: Reals, score: Reals) -> Floats:
        bias = self._bias(index)[0]
        return floats((1 - score * self.relative_error(index) / self._root_size(index, n)) / index + bias / n)


def _score_at_zero(laws: TailModel) -> Floats:
    """The slopes of the log density at the scale, where it equals the hazard rate. There is a row for each law."""
    parameters, step = floats(np.broadcast_arrays(*laws.parameters)), 1e-6
    moved = (laws.with_parameters(*(parameters + nudge[:, None])) for nudge in step * np.eye(len(parameters)))
    return floats([np.log(law.cum_hazard(1e-12) / laws.cum_hazard(1e-12)) for law in moved]).T / step


@lru_cache(maxsize=64)
def sampling_law(model: TailModel, recording: Recording, from_minimum: bool = False) -> SamplingLaw:
    return (_OneParameter if len(model.parameters) == 1 else _SeveralParameters)(model, recording, from_minimum)

"""Adding new observations to what is known of old ones, when the old rows are not at hand."""

import math
from collections.abc import Callable
from itertools import zip_longest
from typing import Any

import numpy as np
from scipy import special

from planner.base.arrays import Floats, floats
from planner.base.errors import InputError
from planner.base.rounding import to_digits
from planner.models.model import TailModel
from planner.models.recording import Observed
from planner.pilot.inference.estimate import Estimate, GammaMoments
from planner.pilot.inference.law_fit import fit_law
from planner.pilot.profile import FEWEST_VALUES
from planner.pilot.sample.observations import Observations
from planner.pilot.sample.observed_tail import ObservedTail
from planner.pilot.summary.burning_cost import Experience, experience_of
from planner.pilot.summary.fitted_law import kept_estimate, kept_parameters, population_of
from planner.pilot.summary.pilot_summary import PilotSummary, ProfilePoint
from planner.priors.law import Law

_GRID, _ZOOMS = 200, 6
_NEGLIGIBLE = 30.0  # in log density, below the peak
_CELL_HAZARDS = 20 * np.linspace(0, 1, 200) ** 2


def log_likelihood(tail: ObservedTail, model: TailModel, indices: Floats) -> Floats:
    """The log-likelihood of each index, and worth as much as the tail's effective size."""
    rows = tail.pooled
    return floats(model.at(indices[:, None]).log_likelihood(rows.data)[:, 0] * worth_of(tail))


def worth_of(tail: ObservedTail) -> float:
    """One over the design effect, from the scores of a Pareto fit."""
    if tail.is_simple:
        return 1.0
    rows = tail.pooled
    exact = ~rows.censored
    scores = np.square(exact * (rows.weights @ rows.middles) - rows.middles * (rows.weights @ exact))
    kish = tail.n / float(rows.squares.sum())
    return min(float(rows.weights @ scores / (rows.squares @ scores)), kish) if scores.any() else kish


def weighed(log_density: Callable[[Floats], Floats], low: float, high: float) -> tuple[Floats, Floats]:
    """Indices, and the log of each one's mass, on a grid that closes in on where the density is."""
    for _ in range(_ZOOMS):
        edges = np.linspace(math.log(low), math.log(high), _GRID + 1)
        indices = np.exp((edges[:-1] + edges[1:]) / 2)
        masses = log_density(indices) + np.log(indices * (edges[1] - edges[0]))
        first, last = np.flatnonzero(masses >= masses.max() - _NEGLIGIBLE)[[0, -1]]
        if last - first > _GRID / 3:
            break
        low, high = np.exp(edges[[max(first - 1, 0), min(last + 2, _GRID)]])
    return indices, masses


def moments_of(indices: Floats, log_masses: Floats) -> GammaMoments:
    masses = special.softmax(log_masses)
    mean = float(masses @ indices)
    return GammaMoments(mean, float(masses @ (indices - mean) ** 2))


def merged(pilot: PilotSummary, tail: ObservedTail) -> PilotSummary:
    """The estimates from old and new together. The old fit's tests stay, since they need rows."""
    if not tail.n:
        return pilot
    n = pilot.n + tail.n
    estimate = kept_estimate(pilot)
    fields = _merged_index(pilot, tail) if estimate is None else _merged_generalized(pilot, estimate, tail)
    if pilot.experience is not None:
        fields["experience"] = pilot.experience.pooled(experience_of(tail), tail.n / n)
    if survey := pilot.survey:  # the new values are taken to be sampled as the old were
        effective = [to_digits(size * n / pilot.n) for size in survey.effective]
        households, shift = round(survey.households * n / pilot.n), survey.shift and survey.shift * (pilot.n / n) ** 0.5
        fields["survey"] = survey.changed(households=households, effective=effective, shift=shift)
    capped = pilot.capped + round(float(tail.pooled.weights @ tail.pooled.censored))
    return pilot.changed(n=n, capped=capped, profile=_merged_profile(pilot, tail), **fields)


def _merged_profile(pilot: PilotSummary, tail: ObservedTail) -> list[ProfilePoint]:
    """Old and new count by their effective sizes. Below the scale there are only old values, and far out only new."""
    old = [point for point in pilot.profile if point.threshold >= pilot.scale]
    if not old or pilot.kind == "magnitudes":
        return [*pilot.profile]
    rows, worth = tail.pooled, worth_of(tail)
    values = Observations(np.exp(rows.middles), rows.weights, rows.censored).part(np.argsort(rows.middles))
    amounts, _, beyond = values.survival()
    excesses = np.log(amounts)
    half, shares = 0.5 * tail.counts, np.append(1.0, beyond)
    thresholds = [point.threshold for point in old]

    def share_from(threshold: float) -> float:
        return float(shares[np.searchsorted(excesses, math.log(threshold / tail.scale) - 1e-12)])

    while (left := share_from(thresholds[-1]) / 2) * tail.n >= FEWEST_VALUES and left > shares[-1]:
        amount = tail.scale * math.exp(excesses[np.argmax(beyond < left)])
        thresholds.append(max(to_digits(amount, 2), to_digits(1.06 * thresholds[-1], 2), thresholds[-1] + 2 * half))
    growth, size = 1 + tail.n / pilot.n, pilot.n / pilot.design_effect
    points = [point.changed(n=round(point.n * growth)) for point in pilot.profile[: -len(old)]]
    for threshold, point in zip_longest(thresholds, old):
        new, start = share_from(threshold), math.log((threshold - half) / tail.scale)
        weights = rows.weights * (rows.middles >= start - 1e-12)
        before = np.array(
            [0.0, 0.0, 0.0] if point is None else [point.n, size * point.share, (point.index / point.se) ** 2]
        )
        information = before[2] + worth * weights @ ~rows.censored
        if (n := round(before[0] + new * tail.n)) < FEWEST_VALUES or not information:
            break
        index = information / (before[2] / (point.index if point else 1.0) + worth * weights @ (rows.middles - start))
        weight = before[1] + worth * new * tail.n
        total = before[1] * ((point and point.mean) or 0.0) + worth * tail.scale * weights @ np.exp(rows.middles)
        share = weight / (size + worth * tail.n) if point else points[-1].share * new / share_from(points[-1].threshold)
        figures = {"share": share, "mean": total / weight, "index": index, "se": index / math.sqrt(information)}
        figures = {key: to_digits(value, 5) for key, value in (figures | {"effective_n": weight}).items()}
        points.append(ProfilePoint.parse({"threshold": threshold, "n": n} | figures))
    return points


def _merged_index(pilot: PilotSummary, tail: ObservedTail) -> dict[str, Any]:
    """The old likelihood is taken as a Gamma's. For exact Pareto values it is one, and this is the pooled fit."""
    shape, model = (pilot.index / pilot.se) ** 2, population_of(pilot).tail_model

    def log_density(indices: Floats) -> Floats:
        return (shape - 1) * np.log(indices) - shape * indices / pilot.index + log_likelihood(tail, model, indices)

    both = moments_of(*weighed(log_density, pilot.index / 1e4, pilot.index * 1e3))
    low, high = both.central(0.95)
    return {"index": both.mean, "se": math.sqrt(both.variance), "low": low, "high": high}


def _merged_generalized(pilot: PilotSummary, old: Estimate, tail: ObservedTail) -> dict[str, Any]:
    """In place of the old rows stand the counts that their fitted law expects in narrow cells."""
    cap = math.log(pilot.cap / pilot.scale) if pilot.cap else math.inf
    low = np.unique(np.minimum(old.law.log_excess_at(_CELL_HAZARDS), cap))
    high = np.append(low[1:], np.inf)
    expected = -np.diff(np.exp(-old.law.cum_hazard(low)), append=0.0) * pilot.n / pilot.design_effect
    rows = tail.pooled
    both = Observed(np.append(low, rows.low), np.append(high, rows.high))
    fit = fit_law(old.law, ObservedTail(both, old.scale, np.append(expected, rows.weights * worth_of(tail))))
    if not fit.is_heavy:
        raise InputError("With the new values the tail is not heavy: ξ is not above 0. Fit all the data afresh.")
    least, most = fit.interval(0.95)
    return kept_parameters(fit) | {"index": fit.index, "se": fit.se, "low": least, "high": min(most, 1e99)}


def revalued(pilot: PilotSummary, factor: float) -> PilotSummary:
    """The summary with every amount in a later year's money."""
    if factor == 1:
        return pilot

    def grown(part: object, *keys: str) -> dict[str, Any]:
        return {key: amount * factor for key in keys if (amount := getattr(part, key)) is not None}

    fields = grown(pilot, "scale", "cap", "upper", "largest", "sigma", "sigma_se")
    fields["profile"] = [point.changed(**grown(point, "threshold", "mean", "sigma")) for point in pilot.profile]
    if (old := pilot.experience) is not None:
        amounts, means = ([part * factor for part in parts] for parts in (old.amounts, old.means))
        fields["experience"] = Experience.parse({"amounts": amounts, "means": means})
    return pilot.changed(**fields)


def posterior(prior: Law, log_likelihood_of: Callable[[Floats], Floats]) -> GammaMoments:
    """Each part of a mixture is weighed on a grid of its own."""
    indices, masses = [], []
    for weight, part in prior.parts:

        def log_density(at: Floats, part: Law = part) -> Floats:
            with np.errstate(divide="ignore"):
                return floats(np.log(part.pdf(at)) + log_likelihood_of(at))

        if part.is_fixed:
            own = floats([part.mean]), log_likelihood_of(floats([part.mean]))
        else:
            low, high = max(part.quantile(1e-12), 1e-6), min(part.quantile(1 - 1e-12), 1e6)
            reach = min(high / low, 10.0) ** 2  # new data may pull the index beyond where the prior expected it
            own = weighed(log_density, low / reach, high * reach)
        indices.append(own[0])
        masses.append(own[1] + math.log(weight))
    found = moments_of(np.concatenate(indices), np.concatenate(masses))
    return GammaMoments(found.mean, max(found.variance, (1e-6 * found.mean) ** 2))

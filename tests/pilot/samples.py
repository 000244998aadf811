"""Samples from known laws, and the plainest possible versions of what the fit computes."""

import numpy as np
from scipy import optimize, special

from planner.pilot.pipeline import run_pilot
from planner.pilot.settings import PilotSettings
from planner.present.pilot.findings import pilot_findings
from planner.table.sample import Sample

INDEX = 1.5
KINDS = ("plain", "weighted", "capped", "flagged", "counts", "all at once")
COLUMNS = (
    "weights",
    "censored",
    "groups",
    "frequencies",
    "clusters",
    "years",
    "period",
    "magnitudes",
    "column",
    "tallied",
)


def sample_of(values, **columns):
    return Sample(np.asarray(values, dtype=float), np.arange(len(values)) + 1, **columns)


def result_of(values, scale="auto", *, quick=False, full=False, **given):
    """`given` holds settings, and the sample's other columns. Only a `full` result has its profile and thresholds."""
    sample = sample_of(values, **{key: given.pop(key) for key in COLUMNS if key in given})
    return run_pilot(PilotSettings.parse(given | {"scale": scale}), data=sample, quick=quick, profile=full)


def fit_of(values, scale="auto", **given):
    return result_of(values, scale, quick=True, **given).fit


def said(result):
    """Each kind of finding, with its words."""
    return {finding.kind: finding.text for finding in pilot_findings(result)}


def smooth_coverage(intervals, truth):
    """From where the truth falls in each interval, taken as normal. It needs half the samples that a count does."""
    low, high = np.transpose(intervals)
    places = (2 * truth - low - high) / (high - low)
    return np.diff(special.ndtr((np.array([-1, 1]) - places.mean()) / places.std())).item()


def pareto(rng, size, index=INDEX):
    return (1 - rng.random(size)) ** (-1 / index)


def zipf(rng, size, start, index=INDEX):
    drawn = rng.zipf(index + 1, size * 12 * start)
    return drawn[drawn >= start][:size].astype(float)


def draw_fit(kind, rng, size, scale=2.0):
    return draw_result(kind, rng, size, scale, quick=True).fit


def draw_result(kind, rng, size, scale=2.0, **settings):
    """A fit of a sample of that kind, whose tail starts at 2 with index `INDEX`."""
    whole = kind in ("counts", "all at once")
    values = zipf(rng, 3 * size, 2) if whole else 2 * pareto(rng, 3 * size)
    weights = censored = None
    if kind in ("weighted", "all at once"):  # the large are oversampled
        chance = np.where(values > 4, 0.9, 0.3)
        taken = rng.random(values.size) < chance
        values, weights = values[taken][:size], 1 / chance[taken][:size]
    values = values[:size]
    if kind == "capped":
        return result_of(np.minimum(values, 6.0), scale, cap=6.0, **settings)
    if kind in ("flagged", "all at once"):
        limits = rng.choice([6.0, 12.0, 40.0], values.size)
        values, censored = np.minimum(values, limits), values >= limits
    return result_of(values, scale, weights=weights, censored=censored, counts=whole, **settings)


def plain_log_likelihood(index, rows, scale):
    x, exact = rows.values, rows.exact()
    if rows.counts:
        logs = np.where(exact, -(index + 1) * np.log(x), np.log(special.zeta(index + 1, x)))
        logs -= np.log(special.zeta(index + 1, scale))
    else:
        logs = np.where(exact, np.log(index / x), 0) + index * np.log(scale / x)
    return rows.row_weights() @ logs


def plain_index(rows, scale):
    def falling(log_index):
        return -plain_log_likelihood(np.exp(log_index), rows, scale)

    return np.exp(optimize.minimize_scalar(falling, bounds=(-4, 4), method="bounded", options={"xatol": 1e-10}).x)


def plain_distance(rows, scale, index):
    """Kaplan–Meier, one value at a time."""
    survival, worst, weights = 1.0, 0.0, rows.row_weights()
    for value in np.unique(rows.values):
        if rows.counts:
            at, above = special.zeta(index + 1, [value, value + 1]) / special.zeta(index + 1, scale)
        else:
            at = above = (scale / value) ** index
        worst = max(worst, survival - at)
        ending = (rows.values == value) & rows.exact()
        in_play = rows.values >= value if value == rows.values[-1] else (rows.values > value) | ending
        survival *= 1 - weights[ending].sum() / weights[in_play].sum()
        worst = max(worst, above - survival)
    return worst / (1 - survival)


def brute_force_scale(sorted_values):
    """The scale and its distance, trying every candidate."""
    found = []
    for scale in np.unique(sorted_values):
        logs = np.log(sorted_values[sorted_values >= scale] / scale)
        if logs.sum() > 0 and (logs.size >= 10 or scale == sorted_values[0]):
            fitted, steps = -np.expm1(-logs / logs.mean()), np.arange(logs.size + 1) / logs.size
            found.append((round(max((steps[1:] - fitted).max(), (fitted - steps[:-1]).max()), 12), scale))
    return min(found)[::-1]

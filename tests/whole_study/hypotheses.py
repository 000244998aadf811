"""Whole studies that test something: raw values in, whether the null hypothesis is rejected out."""

import math
from functools import cache

import numpy as np
from scipy import stats

from tests import rival_samples
from tests.whole_study.laws import total


def rejects(rng, study, parameter, n, null_draws):
    goal = study["goals"][0]
    if goal["target"] == "rival-test":
        return rejects_pareto(rng, goal, parameter, n, null_draws)
    logs = log_excesses(goal, pareto_values(rng, parameter, n))
    if goal["target"] == "index-test":
        return is_extreme(goal, stats.chi2.sf(2 * goal["null"] * total(logs), 2 * logs.shape[1]))
    assert goal["target"] == "two-group-test", f"No whole study tests the target {goal['target']}. Add it here."
    second_n = goal.get("second_n") or math.ceil(goal.get("allocation", 1) * n - 1e-9)
    others = log_excesses(goal, pareto_values(rng, np.ones_like(parameter), second_n))
    ratio = others.mean(axis=1, keepdims=True) / logs.mean(axis=1, keepdims=True)
    null_law = stats.f(2 * others.shape[1], 2 * logs.shape[1])
    if goal["alternative"] == "equivalent":
        return np.maximum(null_law.sf(ratio * goal["within"]), null_law.cdf(ratio / goal["within"])) < goal["alpha"]
    return is_extreme(goal, null_law.cdf(ratio))


def pareto_values(rng, index, n):
    return (1 - rng.random((len(index), n))) ** (-1 / index)


def log_excesses(goal, values):
    """Over the scale of 1, or over the smallest value, which is then left out."""
    if goal["scale_known"]:
        return np.log(values)
    logs = np.log(np.partition(values, 0, axis=1))
    return logs[:, 1:] - logs[:, :1]


def is_extreme(goal, p_less):
    """`p_less` is the p-value against the alternative that the parameter is less."""
    p_values = {"less": p_less, "greater": 1 - p_less, "two-sided": 2 * np.minimum(p_less, 1 - p_less)}
    return p_values[goal["alternative"]] < goal["alpha"]


def rejects_pareto(rng, goal, index, n, null_draws):
    """Given their sum, Pareto's log excesses are uniform on a simplex, which gives the exact critical values."""
    if goal["rival"] == "lognormal":
        logs = log_excesses(goal, rival_samples.lognormal(rng, (len(index), n), goal["top"], 1 / index))
        return total(logs**2) / total(logs) ** 2 < critical_square_sum(logs.shape[1], goal["alpha"], null_draws)
    logs = log_excesses(goal, rival_samples.cut_off(rng, (len(index), n), goal["cutoff"], index))
    means = logs.mean(axis=1, keepdims=True)
    critical = critical_mean_value(logs.shape[1], goal["alpha"], null_draws)
    return np.log(np.exp(logs).mean(axis=1, keepdims=True)) < means * critical(means)


def simplex_batches(n, draws):
    rng = np.random.default_rng(7)
    for _ in range(draws // 200):
        spacings = rng.standard_exponential((200, n), np.float32)
        yield spacings / total(spacings)


@cache
def critical_square_sum(n, alpha, draws):
    return np.quantile([total(shares**2) for shares in simplex_batches(n, draws)], alpha)


@cache
def critical_mean_value(n, alpha, draws):
    """ln(mean value) over the mean log, as a smooth function of the mean log from 0.2 to 1.6."""
    means = 0.9 + 0.7 * np.cos(np.linspace(0, np.pi, 7))
    found = [[np.exp(float(n * mean) * shares).mean(axis=1) for mean in means] for shares in simplex_batches(n, draws)]
    return np.polynomial.Chebyshev.fit(means, np.log(np.quantile(found, alpha, axis=(0, 2))) / means, 6)

"""Raw values from the laws that are mistaken for a power law, written apart from the planner."""

import numpy as np
from scipy import stats


def lognormal(rng, shape, top, sigma):
    """Its top share, from 1."""
    return np.exp(sigma * (stats.norm.isf(top * (1 - rng.random(shape))) - stats.norm.isf(top)))


def cut_off(rng, shape, cutoff, index):
    """From 1, by rejecting Pareto values."""
    indices, values = np.broadcast_to(index, shape), np.empty(shape)
    again = np.arange(values.size)
    while again.size:
        values.flat[again] = drawn = (1 - rng.random(again.size)) ** (-1 / indices.flat[again])
        again = again[rng.random(again.size) > np.exp((1 - drawn) / cutoff)]
    return values


def counts(rng, shape, start, log_chance):
    """Up to 30,000, by inverting the sum of their chances."""
    support = np.arange(start, 30_000.0)
    below = np.exp(log_chance(support)).cumsum()
    return support[np.searchsorted(below, below[-1] * rng.random(shape))]

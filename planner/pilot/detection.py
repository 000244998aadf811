"""Recognising counts and caps that the user did not mention."""

import math

import numpy as np

from planner.base.arrays import Floats

COUNTS_BELOW = 50  # at this scale the continuous estimator's bias on counts has fallen to about θ%
_NEIGHBOURS = 10
_CHANCE_OF_A_PILE = 1e-3


def all_whole(values: Floats) -> bool:
    return bool((values == np.rint(values)).all())


def may_be_counts(sorted_values: Floats) -> bool:
    """Whole numbers that start low. Multiples of 5 or 10 alone are rounded amounts."""
    if sorted_values[0] >= COUNTS_BELOW or not all_whole(sorted_values):
        return False
    return bool(np.gcd.reduce(sorted_values[sorted_values < 2**53].astype(np.int64)) == 1)


def pile_at_maximum(sorted_values: Floats) -> int:
    """How many values equal the maximum, if that is more than rounding explains; otherwise 0."""
    top = sorted_values[-1]
    under = sorted_values[: np.searchsorted(sorted_values, top)]
    pile = sorted_values.size - under.size
    if pile < 3 or not under.size:
        return 0
    # The next values show how coarse the rounding is, and how many ties it makes.
    nearby = under[np.searchsorted(under, under[-_NEIGHBOURS:][0]) :]
    distinct, ties = np.unique(nearby, return_counts=True)
    logs = np.log(np.append(distinct, top))
    step, spread = np.diff(logs).min(), ties @ (logs[:-1] - logs[0]) + pile * (logs[-1] - logs[0])
    surplus = pile - int(ties.max())
    if surplus <= 0 or step == 0:
        return pile if surplus > 0 else 0
    # Under a Pareto tail, each further value shares the top step of the rounding with this chance.
    chance = -math.expm1(-step * nearby.size / spread)
    return pile if chance**surplus < _CHANCE_OF_A_PILE else 0

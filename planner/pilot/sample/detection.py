"""Recognising counts, rounding and caps that the user did not mention."""

import math
import re

import numpy as np

from planner.base.arrays import Floats
from planner.pilot.sample.grid import Grid
from planner.pilot.sample.tally import Flags, suffix_sums

COARSE_BELOW = 50  # in steps. From here, taking rounded values as exact biases the index by under θ%
_NEIGHBOURS = 10
_CHANCE_OF_A_PILE = 1e-3
_MOST_LIMITS = 8
_COUNT_WORDS = re.compile(
    r"\b(number|num|counts?|freq\w*|\w*degrees?|cit(ed|es|ations?)|links?|edges|followers|friends|words?|papers"
    r"|occurrences|visits|views|downloads|calls|cases|deaths|fatalities|casualties|species|employees|anzahl|nombre)\b"
)
_AMOUNT_WORDS = re.compile(
    r"[$€£¥]|\b(amounts?|paid|loss(es)?|claim|costs?|incurred|wealth|worth|incomes?|assets|sales|revenue|price|damage"
    r"|thousands?|millions?|billions?|[kmb]?(usd|eur|gbp|dkk|nok|sek|chf)|betrag|schaden|montant)\b"
)


def all_whole(values: Floats) -> bool:
    return bool((values == np.rint(values)).all())


def may_be_counts(sorted_values: Floats) -> bool:
    """Whole numbers that start low. Multiples of 5 or 10 alone are rounded amounts."""
    if sorted_values[0] >= COARSE_BELOW or not all_whole(sorted_values):
        return False
    return bool(np.gcd.reduce(sorted_values[sorted_values < 2**53].astype(np.int64)) == 1)


def heading_says_counts(heading: str) -> bool | None:
    """False if it names an amount, and None if it names neither."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])|_", " ", heading).lower()
    return True if _COUNT_WORDS.search(words) else False if _AMOUNT_WORDS.search(words) else None


def rounding_grid(values: Floats, ties: Floats, magnitudes: bool, least_share: float) -> Grid | None:
    """The grid that at least that share of the observations lie on, in any unit. `values` are distinct.

    Where rounding matters the commonest values are neighbours on it, so their usual or smallest gap is its step.
    """
    tied = np.flatnonzero(ties > 1)
    if values.size < 4 or tied.size < 2:
        return None
    positions = np.log10(values) if magnitudes else values
    commonest = positions[np.sort(tied[np.argsort(-ties[tied], kind="stable")[:30]])]
    origin, gaps = round(float(positions[ties.argmax()]), 6) if magnitudes else 0.0, np.sort(np.diff(commonest))
    reaches = np.sort(np.abs(commonest - origin))[commonest.size // 2 :]  # they give more digits than one gap does
    for gap in (gaps[(gaps.size - 1) // 2], gaps[0], np.diff(positions).min()):
        if not reaches[-1] < 1e6 * gap:
            continue
        step = _tidied(float(np.quantile(reaches / np.maximum(np.rint(reaches / gap), 1), 0.5, method="lower")))
        steps = np.minimum(positions - origin, 1e15 * step) / step
        on_grid = np.abs(steps - np.rint(steps)) < 1e-3 + 3e-7 * np.abs(steps)  # files may hold single precision
        if ties[on_grid].sum() >= least_share * ties.sum() and np.count_nonzero(on_grid) >= 4:
            return Grid(step, magnitudes, origin)
    return None


def has_many_tenths(values: Floats, ties: Floats, step: float, least_share: float) -> bool:
    """Whether at least that share of magnitudes in finer steps were given to a tenth, beyond any chance."""
    tenths, n, by_chance = 10 * np.log10(values), ties.sum(), 10 * step
    surplus = ties[np.abs(tenths - np.rint(tenths)) < 1e-4].sum() / n - by_chance
    return bool(by_chance < 0.6 and surplus > max(least_share * (1 - by_chance), 4 * math.sqrt(by_chance / n)))


def _tidied(step: float) -> float:
    """A round step that single precision has blurred is taken as round."""
    short = float(f"{step:.3g}")
    return short if math.isclose(short, step, rel_tol=1e-5) else float(f"{step:.12g}")


def is_pile_at_maximum(values: Floats, ties: Floats) -> bool:
    """Whether more observations equal the maximum than rounding explains. `values` are distinct."""
    pile = ties[-1]
    if pile < 3 or values.size < 2:
        return False
    # The next values show how coarse the rounding is, and how many ties it makes.
    nearby = 1 + np.count_nonzero(ties[-2 : -2 - _NEIGHBOURS : -1].cumsum() < _NEIGHBOURS)
    logs, ties = np.log(values[-1 - nearby :]), ties[-1 - nearby :]
    step, spread = np.diff(logs).min(), ties @ (logs - logs[0])
    surplus = pile - ties[:-1].max()
    if surplus <= 0 or step == 0:
        return bool(surplus > 0)
    # Under a Pareto tail, each further value shares the top step of the rounding with this chance.
    chance = -math.expm1(-step * ties[:-1].sum() / spread)
    return bool(chance**surplus < _CHANCE_OF_A_PILE)


def piles_below_maximum(ties: Floats) -> Flags:
    """The distinct values that look like limits: a few heaps, each with a good share of all that reach it.

    A liking for round numbers also makes heaps, but then most of the tied values lie in lesser ones.
    """
    piles = np.zeros(ties.size, np.bool_)
    tied = np.flatnonzero(ties[:-1] > 1)
    around = np.clip(tied[:, None] + np.array([-3, -2, -1, 1, 2, 3]), 0, ties.size - 2)
    usual = np.where(around == tied[:, None], 0.0, ties[around]).max(axis=1, initial=1.0)
    sizes = ties[tied]
    are_piles = (tied > 0) & (sizes >= 2 * usual + 4 * np.sqrt(usual)) & (sizes >= 0.1 * suffix_sums(ties)[tied])
    if np.count_nonzero(are_piles) <= _MOST_LIMITS and sizes[are_piles].sum() > 0.7 * sizes[sizes >= 2 * usual].sum():
        piles[tied] = are_piles
    return piles

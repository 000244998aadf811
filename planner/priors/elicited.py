"""The ways of entry that all two-parameter families share."""

import math
from abc import abstractmethod
from itertools import pairwise
from typing import Annotated, Any

import numpy as np

from planner.base.arrays import floats
from planner.base.errors import InputError
from planner.base.formatting import count, listing, stated, stated_percent, with_article
from planner.base.inputs import Count, Input, Number, Share
from planner.priors.fitting import LEAST_SPREAD, Statement, fit_mode, fit_quantiles
from planner.priors.law import Law
from planner.priors.prior import Prior, WayOfEntry, central_values, tidy
from planner.priors.terms import Terms
from planner.priors.through_points import LawThroughPoints

MOST_STATEMENTS = 30
MOST_CHIPS = 20  # in one column of the grid
_MOST_MISS = 0.02  # in probability, by which a family's law may miss a statement
_SLIVER = 0.001
_LINEAR = ("index", "exponent")
SHARED_WAYS = {
    "variance": WayOfEntry("Mean and variance", ("mean", "variance"), _LINEAR),
    "sd": WayOfEntry("Mean and standard deviation", ("mean", "sd"), _LINEAR),
    "interval": WayOfEntry("An interval and its probability", ("low", "high", "probability")),
    "mode": WayOfEntry("Most likely value and a bound", ("mode", "bound", "probability"), _LINEAR),
    "quantiles": WayOfEntry("Quantiles", ("quantiles",)),
    "chips": WayOfEntry("Roulette: chips on a grid", ("low", "high", "chips")),
}
LEVEL = Share("Chance below", "The probability that the true value is below the value beside it.")
VALUE = Number("Value", "The quantile at that probability.")


class Quantiles(Input):
    def check(self, value: object) -> tuple[Statement, ...]:
        rows = value if isinstance(value, list | tuple) else ()
        is_short_list = 2 <= len(rows) <= MOST_STATEMENTS
        if not (is_short_list and all(isinstance(row, list | tuple) and len(row) == 2 for row in rows)):
            raise InputError(f"must be 2 to {MOST_STATEMENTS} pairs, as in [[0.05, 1.2], [0.95, 2.5]].")
        pairs = []
        for place, (level, amount) in enumerate(rows):
            try:
                pairs.append((LEVEL.check(level), VALUE.check(amount)))
            except InputError as error:
                part = "value" if isinstance(level, float) and 0 < level < 1 else "probability"
                raise InputError(f"the quantile's {part} {error.message}", (place,)) from None
        if any(low[0] >= high[0] or low[1] >= high[1] for low, high in pairwise(sorted(pairs))):
            raise InputError("must rise together: give each higher probability a higher value.")
        return tuple(pairs)


class Chips(Input):
    def check(self, value: object) -> tuple[int, ...]:
        if not isinstance(value, list | tuple) or not 3 <= len(value) <= MOST_STATEMENTS:
            raise InputError(f"must be a list of 3 to {MOST_STATEMENTS} counts, one for each column of the grid.")
        piles = tuple(int(Count("", "", 0, MOST_CHIPS).check(pile)) for pile in value)
        if sum(pile > 0 for pile in piles) < 3:
            raise InputError("must lie in at least three columns. Add some, or narrow the grid.")
        return piles


class Elicited(Prior):
    """A family supplies its law from a scale and spread, from moments, and from its own parameters."""

    IN_TERMS = ("mean", "low", "high", "mode", "bound", "quantiles")

    mean: Annotated[float | None, Number("Mean", "The value that you expect on average.")] = None
    variance: Annotated[float | None, Number("Variance", "Your doubt: the standard deviation, squared.")] = None
    sd: Annotated[float | None, Number("Standard deviation", "How far from the mean the truth typically is.")] = None
    low: Annotated[float | None, Number("Lower end", "The lower end of the range.", closed="[")] = None
    high: Annotated[float | None, Number("Upper end", "The upper end of the range.")] = None
    mode: Annotated[float | None, Number("Most likely value", "The peak of your belief.")] = None
    bound: Annotated[float | None, Number("Bound", "A value, above or below, that it is unlikely to pass.")] = None
    probability: Annotated[
        float | None, Share("How sure", "The chance that the truth lies inside the interval, or short of the bound.")
    ] = None
    quantiles: Annotated[
        tuple[Statement, ...] | None,
        Quantiles("Quantiles", "Where the family misses one by over 2 points, a smooth curve meets them all."),
    ] = None
    chips: Annotated[
        tuple[int, ...] | None, Chips("Chips", "Pile chips on each range in proportion to how likely you find it.")
    ] = None

    @staticmethod
    @abstractmethod
    def member(scale: float, spread: float) -> Law: ...

    @staticmethod
    @abstractmethod
    def with_moments(mean: float, variance: float) -> Law: ...

    @abstractmethod
    def with_parameters(self) -> Law: ...

    def build_law(self) -> Law:
        try:
            return _computable(self._fitted())
        except InputError as error:
            keys = self.WAYS[self.way].keys
            blamed = keys[-1] if self.way == "chips" else keys[min(1, len(keys) - 1)]
            raise InputError(error.message, error.path or (blamed,)) from None

    def _fitted(self) -> Law:
        if self.mean is not None:
            return self.with_moments(self.as_index(self.mean, "mean"), self.variance or (self.sd or 0) ** 2)
        if self.mode is not None and self.bound is not None and self.probability is not None:
            mode, bound = self.as_index(self.mode, "mode"), self.as_index(self.bound, "bound")
            return fit_mode(self.member, mode, bound, self.probability)
        if not (statements := self._statements()):
            return self.with_parameters()
        key, quantity = "quantiles" if self.quantiles else "high", self.quantity
        on_index = sorted(
            (quantity.level(level), self.as_index(value, "low" if value == self.low else key))
            for level, value in statements
        )
        if any(lower[1] >= upper[1] for lower, upper in pairwise(on_index)):
            raise InputError("are too close together. Move them apart, or fix the value.")
        inner = [(level, value) for level, value in on_index if not self.chips or _SLIVER < level < 1 - _SLIVER]
        law, (levels, values) = fit_quantiles(self.member, inner), floats(on_index).T
        return law if np.abs(law.cdf(values) - levels).max() <= _MOST_MISS else LawThroughPoints(tuple(on_index))

    def _statements(self) -> list[Statement]:
        """What was said about quantiles, in the user's terms."""
        if self.low is None or self.high is None:
            return sorted(self.quantiles or ())
        if self.high <= self.low:
            raise InputError(f"must be above the lower end, {self.show(self.low)}.", ("high",))
        if self.chips is None:
            tail = (1 - (self.probability or 0)) / 2
            return [(tail, self.low), (1 - tail, self.high)]
        # An empty column keeps a sliver, so that the levels rise. As little lies beyond the outer chips.
        used, edges = np.flatnonzero(self.chips), np.linspace(self.low, self.high, len(self.chips) + 1).tolist()
        piles = np.maximum(self.chips[used[0] : used[-1] + 1], _SLIVER * sum(self.chips))
        levels = np.clip(np.append(0, piles.cumsum() / piles.sum()), _SLIVER / 2, 1 - _SLIVER / 2).tolist()
        piled = zip(levels, edges[used[0] :], strict=False)
        return [(level, edge) for level, edge in piled if self.quantity.range.admits(edge)]

    def misfit(self) -> str:
        if not isinstance(self.build_law(), LawThroughPoints):
            return ""
        return f"No {self.LABEL} prior says all of this, so a smooth curve through it is used."

    def belief(self) -> str:
        if self.quantiles:
            points = [f"{stated_percent(level)} point {self.show(value)}" for level, value in sorted(self.quantiles)]
            return listing(points)
        if self.low is not None and self.high is not None:
            ends = f"{self.show(self.low)} to {self.show(self.high)}"
            if self.chips:
                return f"{count(sum(self.chips), 'chip')} placed from {ends}"
            return f"{with_article(stated_percent(self.probability or 0))} interval of {ends}"
        if self.mode is not None and self.bound is not None:
            side = f"{'below' if self.bound > self.mode else 'above'} {stated(self.bound)}"
            return (
                f"most likely value {stated(self.mode)} and probability {stated_percent(self.probability or 0)} {side}"
            )
        names = {"sd": "standard deviation"}
        return listing([f"{names.get(key, key)} {stated(getattr(self, key))}" for key in self.WAYS[self.way].keys])

    @classmethod
    def keys_for(cls, law: Law, way: str, terms: Terms) -> dict[str, Any]:
        law = cls.with_moments(law.mean, law.variance or (law.mean / 5) ** 2)
        if way in ("variance", "sd"):
            doubt = law.variance if way == "variance" else math.sqrt(law.variance)
            return {"mean": tidy(terms.from_index(law.mean)), way: tidy(doubt)}
        if way == "mode":
            return _mode_keys(law, terms)
        if way not in SHARED_WAYS:
            return {key: tidy(getattr(law, key)) for key in cls.WAYS[way].keys}
        if way == "chips":
            return _chip_keys(law, terms)
        # A Gini index or top share is 1 for every index up to 1, so those quantiles cannot be stated.
        floor = float(law.cdf(1.0)) if terms.needs_mean else 0.0
        coverage = next((width for width in (0.9, 0.8, 0.5, 0.2, 0.02) if (1 - width) / 2 > floor), None)
        if coverage is None:
            raise InputError("The prior expects an index of at most 1, which these terms cannot state.", ("terms",))
        low, high = central_values(law, coverage, terms)
        if way == "interval":
            return {"low": low, "high": high, "probability": coverage}
        return {"quantiles": [(tidy((1 - coverage) / 2), low), (tidy((1 + coverage) / 2), high)]}


def _computable(law: Law) -> Law:
    mean, variance = law.mean, law.variance
    if not (1e-100 < mean < 1e100 and variance < 1e60 * mean * mean):
        raise InputError("makes the prior too wide or too extreme to compute with. Check its size.")
    if variance < (LEAST_SPREAD * mean) ** 2:
        raise InputError("leaves next to no doubt. Widen the prior, or choose a fixed value.")
    return law


def _mode_keys(law: Law, terms: Terms) -> dict[str, Any]:
    mode = law.peak(1)
    if mode <= 0:
        raise InputError("This prior is so wide that it peaks at zero. Narrow it, or keep another way of entry.")
    bound = law.quantile(0.95) if law.quantile(0.95) > mode else law.quantile(0.05)
    return {"mode": tidy(terms.from_index(mode)), "bound": tidy(terms.from_index(bound)), "probability": 0.95}


def _chip_keys(law: Law, terms: Terms) -> dict[str, Any]:
    low, high = central_values(law, 0.99, terms)
    digits = 1 - math.floor(math.log10(high - low or high))
    low, high = round(low, digits), round(high, digits)
    inner = np.linspace(low, high, 11)[1:-1].tolist()
    below = [terms.level(float(law.cdf(terms.to_index(edge)))) if terms.range.admits(edge) else 0.0 for edge in inner]
    piles = np.diff(np.round(40 * np.array([0, *below, 1])))
    return {"low": low, "high": high, "chips": np.clip(piles, 0, MOST_CHIPS).astype(int).tolist()}

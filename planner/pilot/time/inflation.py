"""Dated amounts in one year's money."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import special

from planner.base.arrays import Floats, floats
from planner.base.errors import InputError
from planner.base.formatting import stated, stated_percent

_NEGLIGIBLE = 0.01  # a scale this little below the complete amounts misses next to nothing


@dataclass(frozen=True, eq=False)
class Indexed:
    values: Floats
    year: int
    inflation: float
    complete_from: float  # below this, some year's claims were too small to be reported

    def require_complete(self, scale: float) -> None:
        if self.inflation and scale < (1 - _NEGLIGIBLE) * self.complete_from:
            decade = 10.0 ** (math.floor(math.log10(self.complete_from)) - 2)
            lowest = stated(math.ceil(self.complete_from / decade - 1e-9) * decade)
            raise InputError(
                f"In the money of {self.year}, some years report no claims below {lowest}, so a tail from "
                f"{stated(scale)} would miss claims. Choose a scale of at least {lowest}."
            )


def bring_to_latest_year(values: Floats, years: NDArray[np.int64], inflation: float, latest: int) -> Indexed:
    if abs(math.log1p(inflation)) * int(np.abs(latest - years).max()) > 50:
        raise InputError(
            f"Inflation of {stated_percent(inflation)} a year from {years.min()} to {latest} gives absurd amounts. "
            "Check the rate and the dates."
        )
    factors = floats((1 + inflation) ** (latest - years))
    indexed = values * factors
    # A reporting threshold that was never raised is highest, in today's money, where the factor is.
    complete_from = float(values.min() * factors.max())
    return Indexed(indexed, latest, inflation, _past_raised_thresholds(indexed, years, complete_from))


def _past_raised_thresholds(values: Floats, years: NDArray[np.int64], start: float) -> float:
    """Moves the start up to any year's smallest claim that is too large to be chance."""
    values, places = values[values >= start], (years - years.min())[values >= start]
    sizes = np.bincount(places)
    smallest = np.full(sizes.size, np.inf)
    np.minimum.at(smallest, places, values)
    shares = 1 - np.searchsorted(np.sort(values), smallest[sizes > 0]) / values.size
    raised = special.xlogy(sizes[sizes > 0], shares) < math.log(0.001 / max(shares.size, 1))
    return float(smallest[sizes > 0][raised].max(initial=start))

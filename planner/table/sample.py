"""What a table hands to the fit: the usable numbers, and an account of the rest."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from planner.base.arrays import Floats


@dataclass(frozen=True)
class LeftOut:
    row: int  # from 1, as a spreadsheet numbers it
    reason: str


@dataclass(frozen=True, eq=False)
class Groups:
    names: tuple[str, ...]  # in order: by the years or numbers in them, else as they first appear
    codes: NDArray[np.intp]  # for each value, its place in `names`
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Sample:
    """Every array runs parallel to `values`, which are positive, finite and in the file's order."""

    values: Floats
    rows: NDArray[np.int64]
    left_out: Sequence[LeftOut] = ()
    weights: Floats | None = None
    censored: NDArray[np.bool_] | None = None
    groups: Groups | None = None
    source: str = ""  # the file's name, without its folder
    column: str = ""
    notes: tuple[str, ...] = ()  # what was assumed in reading, for the user to check

"""From a table's sample to sorted observations, with capped values flagged."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from planner.base.arrays import Floats, floats
from planner.base.errors import InputError
from planner.base.formatting import count
from planner.pilot.detection import may_be_counts, pile_at_maximum
from planner.pilot.observations import Flags, Observations, Places
from planner.pilot.options import CapOption
from planner.table.sample import Sample

MOST_GROUPS = 1000
CapRule = Literal["", "flags", "given", "pile"]


@dataclass(frozen=True, eq=False)
class Pilot:
    rows: Observations
    cap_rule: CapRule = ""
    groups: tuple[tuple[str, Places], ...] = ()  # each group's name, and its places in `rows`
    source: str = ""
    column: str = ""


def prepare(sample: Sample, cap: CapOption) -> Pilot:
    _check(sample)
    plain = sample.weights is None and sample.censored is None and sample.groups is None
    order = slice(None) if plain else np.argsort(sample.values, kind="stable")
    values = np.sort(floats(sample.values)) if plain else floats(sample.values)[order]
    groups = () if sample.groups is None else _members(sample.groups.names, sample.groups.codes[order])
    censored = None if sample.censored is None else sample.censored[order]
    rule: CapRule = "flags"
    if not isinstance(cap, str):
        cap = math.ceil(cap) if may_be_counts(values) else cap  # counts must stay whole when they are cut down
        censored = values >= cap if censored is None else censored | (values >= cap)
        values, rule = np.minimum(values, cap), "given"
    elif cap == "auto" and censored is None:
        censored, rule = _piles(values, [places for _, places in groups]), "pile"
    if censored is None or not censored.any():
        censored, rule = None, ""
    weights = None if sample.weights is None else _relative(floats(sample.weights)[order])
    return Pilot(Observations(values, weights, censored), rule, groups, sample.source, sample.column)


def _check(sample: Sample) -> None:
    if sample.values.size < 2:
        found = count(sample.values.size, "positive number")
        raise InputError(f"A fit needs at least 2 values, and the column has {found}. Choose another column.")
    for name, numbers in (("value", sample.values), ("weight", sample.weights)):
        if numbers is not None and not (usable := (numbers >= 1e-250) & (numbers <= 1e250)).all():
            row = sample.rows[usable.argmin()]
            raise InputError(f"The {name} in row {row} is not between 1e-250 and 1e250. Mend it or leave the row out.")


def _relative(weights: Floats) -> Floats | None:
    """Only their ratios matter. The floor keeps products of weights from vanishing."""
    return None if weights.min() == weights.max() else np.maximum(weights / weights.max(), 1e-30)


def _members(names: tuple[str, ...], codes: Places) -> tuple[tuple[str, Places], ...]:
    if len(names) > MOST_GROUPS:
        raise InputError(
            f"The group column has {len(names):,} different entries, and the limit is {MOST_GROUPS:,}. "
            "Group by a coarser column, such as the year."
        )
    ends = np.bincount(codes, minlength=len(names)).cumsum()
    return tuple(zip(names, np.split(np.argsort(codes, kind="stable"), ends[:-1]), strict=True))


def _piles(values: Floats, groups: list[Places]) -> Flags:
    """Each group is looked at too, because limits change from year to year."""
    flags = np.zeros(values.size, np.bool_)
    flags[values.size - pile_at_maximum(values) :] = True
    for places in groups:
        if places.size:
            flags[places[places.size - pile_at_maximum(values[places]) :]] = True
    return flags

"""From a table's sample to sorted observations in one year's money, with capped values flagged."""

import math
import re
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from planner.base.arrays import Floats, Reals, floats
from planner.base.errors import InputError
from planner.base.formatting import count, stated
from planner.pilot.options import FitOptions
from planner.pilot.sample.detection import is_pile_at_maximum, may_be_counts, piles_below_maximum
from planner.pilot.sample.observations import Observations
from planner.pilot.sample.tally import Flags, Places
from planner.pilot.time.claim_rate import time_covered
from planner.pilot.time.inflation import Indexed, bring_to_latest_year
from planner.pilot.years import Years, year_planned_for
from planner.table.period import Period
from planner.table.sample import Everyone, Sample

MOST_GROUPS = 1000
_LARGEST_MAGNITUDE = 90
_END_OF_LINK = re.compile(r"source|target|node|vertex|cit(ing|ed)|\b(src|dst|from|to)\b", re.IGNORECASE)
CapRule = Literal["", "flags", "given", "pile"]


@dataclass(frozen=True, eq=False)
class Pilot:
    rows: Observations
    cap_rule: CapRule = ""
    groups: tuple[tuple[str, Places], ...] = ()  # each group's name, and its places in `rows`
    source: str = ""
    column: str = ""
    magnitudes: bool = False  # a magnitude m is held as the amount 10^m, whose index is the b-value
    tallied: bool = False
    period: Period | None = None  # that the dates cover
    indexed: Indexed | None = None  # how the amounts were brought to the latest year
    unsure_piles: tuple[float, ...] = ()  # values that may be limits, and were left exact
    unfitted: Everyone | None = None  # the sample's `everyone`

    @property
    def everyone(self) -> Everyone:
        rows = self.rows
        return self.unfitted or Everyone(rows.values, rows.weights, rows.frequencies, rows.clusters)

    @property
    def complete_rows(self) -> Observations:
        """Below these, amounts in the latest year's money went unrecorded in some years."""
        rows = self.rows
        return rows if self.indexed is None else rows.tail(min(self.indexed.complete_from, rows.values[-1]))

    @property
    def are_degrees(self) -> bool:
        """Whether the values are a tally of the ends of a network's links."""
        return self.tallied and bool(_END_OF_LINK.search(self.column))

    def stored(self, number: float) -> float:
        """A number in the data's units, as `rows` would hold it."""
        return 10.0 ** min(max(number, -300.0), 300.0) if self.magnitudes else number

    def shown(self, value: float) -> float:
        """A stored value in the data's units, without the last digits that arithmetic on a grid leaves."""
        return round(math.log10(value), 10) + 0.0 if self.magnitudes else float(f"{value:.15g}")

    def all_shown(self, values: Reals) -> Floats:
        return floats(np.log10(values) if self.magnitudes else values)


def prepare(sample: Sample, options: FitOptions) -> Pilot:
    _check(sample)
    columns: dict[str, Any] = {
        "weights": None if sample.weights is None else _relative(floats(sample.weights)),
        "censored": sample.censored,
        "frequencies": None if sample.frequencies is None else floats(sample.frequencies),
        "clusters": sample.clusters,
        "years": sample.years,
    }
    values = 10.0 ** floats(sample.values) if sample.magnitudes else floats(sample.values)
    groups: tuple[tuple[str, Places], ...] = ()
    if sample.groups is None and all(column is None for column in columns.values()):
        rows = Observations(np.sort(values))
    else:
        order = np.argsort(values, kind="stable")
        rows = Observations(values, **columns).part(order)
        groups = () if sample.groups is None else _members(sample.groups.names, sample.groups.codes[order])
    period = sample.period and time_covered(sample.period, sample.gaps, options.period)
    pilot = Pilot(rows, "", groups, sample.source, sample.column, sample.magnitudes, sample.tallied, period)
    pilot = _with_caps(replace(pilot, unfitted=sample.everyone), options, flagged=sample.censored is not None)
    return _in_latest_money(pilot, options.inflation, options.years) if options.inflation else pilot


def _check(sample: Sample) -> None:
    if sample.values.size < 2:
        found = count(sample.values.size, "number" if sample.magnitudes else "positive number")
        raise InputError(f"A fit needs at least 2 values, and the column has {found}. Choose another column.")
    if sample.magnitudes and not (usable := np.abs(sample.values) <= _LARGEST_MAGNITUDE).all():
        raise InputError(
            f"Row {sample.rows[usable.argmin()]} holds {stated(sample.values[usable.argmin()])}, which is no "
            "magnitude: those are base-10 logarithms. Leave the row out, or fit the values as amounts."
        )
    for name, numbers in (("value", None if sample.magnitudes else sample.values), ("weight", sample.weights)):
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


def _with_caps(pilot: Pilot, options: FitOptions, flagged: bool) -> Pilot:
    rows = pilot.rows
    values, censored = rows.values, ~rows.exact()
    rule: CapRule = "flags"
    if not isinstance(options.cap, str):
        cap = pilot.stored(options.cap)
        if cap <= 0:
            raise InputError(f"must be above 0, not {stated(cap)}.", ("cap",))
        cap = math.ceil(cap) if may_be_counts(values) else cap  # counts must stay whole when they are cut down
        values, censored, rule = np.minimum(values, cap), censored | (values >= cap * (1 - 1e-14)), "given"
    elif options.cap == "piles" or (options.cap == "auto" and not flagged):
        flags, unsure = _piles(pilot, options.cap == "piles")
        pilot, censored, rule = replace(pilot, unsure_piles=tuple(unsure.tolist())), censored | flags, "pile"
    if not censored.any():
        return pilot
    return replace(pilot, rows=replace(rows, values=values, censored=censored), cap_rule=rule)


def _piles(pilot: Pilot, all_are_caps: bool) -> tuple[Flags, Floats]:
    """The capped rows, and the piles to ask about. Each group is looked at too, as limits change by the year."""
    rows = pilot.rows
    flags = np.zeros(rows.size, np.bool_)
    for _, places in pilot.groups:
        if places.size and is_pile_at_maximum(*(group := rows.part(places)).ties()):
            flags[places[group.values == group.values[-1]]] = True
    values, ties = rows.ties()
    piles = piles_below_maximum(ties)
    piles[-1] = is_pile_at_maximum(values, ties)
    unexplained = np.setdiff1d(values[piles], rows.values[flags])
    if not all_are_caps and not piles[-1]:  # with no limit at the top, they may be standard amounts instead
        return flags, unexplained
    return flags | np.isin(rows.values, unexplained), np.empty(0)


def _in_latest_money(pilot: Pilot, inflation: float, years: Years) -> Pilot:
    """Caps are found first, since a pile stands at one nominal amount in every year."""
    rows = pilot.rows
    if rows.years is None or pilot.period is None or pilot.magnitudes:
        raise InputError("needs amounts with dates. Name the column of dates, or remove it.", ("inflation",))
    indexed = bring_to_latest_year(rows.values, rows.years, inflation, year_planned_for(pilot.period, years))
    order = np.argsort(indexed.values, kind="stable")
    new_places = np.argsort(order)
    groups = tuple((name, np.sort(new_places[places])) for name, places in pilot.groups)
    return replace(
        pilot, rows=replace(rows, values=indexed.values).part(order), groups=groups, indexed=indexed, unfitted=None
    )

"""Which values make the tail, and whether they are exact, rounded or counts. Each choice bears on the other."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from planner.base.errors import InputError
from planner.base.formatting import listing, number, stated
from planner.pilot.options import FitOptions
from planner.pilot.sample.detection import (
    COARSE_BELOW,
    has_many_tenths,
    heading_says_counts,
    may_be_counts,
    rounding_grid,
)
from planner.pilot.sample.grid import Grid
from planner.pilot.sample.observations import Observations
from planner.pilot.sample.prepare import Pilot
from planner.pilot.threshold.other_models import lowest_fitting_scale
from planner.pilot.threshold.search import Tick, choose_scales, fit_from_first
from planner.table.questions import Question, Reply

_SHARE_ON_GRID, _SHARE_IN_GROUPS = 0.8, 0.98  # lists often give a few entries more digits than the rest
_FEWEST_FOR_A_GRID = 20
_TENTHS = Grid(0.1, magnitudes=True)
_VISIBLE_JUMP = 0.15  # a step's share of the tail, times √n, from which ties move the Kolmogorov–Smirnov distance
_CLEAR_GAIN = 2.0  # in log-likelihood: odds of 7 to 1
_STEPS_COMPARED = 8
_FINE_FROM = 10_000  # steps, from which half of one moves no index
_SLIGHT_SHARE = 0.05
_GAP_WORTH_ASKING = 0.5  # between the indices of two readings, in standard errors; it must also pass 1%


class TailChoice(NamedTuple):
    rows: Observations
    scale: float


def choose_tail(pilot: Pilot, options: FitOptions, tick: Tick) -> TailChoice:
    """Raises a Question if two readings of the values are both likely, and give different indices."""
    if not _are_tallies(pilot):
        _ask_about_piles(pilot, options)
    exact = pilot.rows
    start = 0.0 if isinstance(options.scale, str) else pilot.stored(options.scale)
    grid = (_grid_from(pilot, start) if start > 0 else None) or _grid_from(pilot, 0.0)
    choice, lowest_is_clear, certain = _read_on(grid, pilot, options, tick)
    if options.scale == "auto" and (own := _coarser_grid(pilot, options, choice)):
        again = _read_on(own, pilot, options, tick)
        if (found := _grid_from(pilot, again[0].scale)) and math.isclose(found.step, own.step):
            choice, lowest_is_clear, certain = again
    rows = choice.rows
    if rows.grid is not None and not lowest_is_clear and choice.scale == rows.values[0]:
        # A second parameter bends a law to suit either reading, unless that interval holds a good part of them.
        is_slight = len(options.family.PARAMETERS) > 1 and rows.ties()[1][0] < _SLIGHT_SHARE * rows.total
        if not is_slight:
            _ask_about_lowest(choice, rows.grid)
    could_be_either = may_be_counts(exact.values) and heading_says_counts(pilot.column) is None
    if not certain and could_be_either and options.is_strict and not pilot.magnitudes:
        _ask_about_counts(choice, exact, options)
    return choice


def _grid_from(pilot: Pilot, start: float) -> Grid | None:
    """The rounding of the values from there up. Groups may each have their own, so nearly all must share it."""
    rows = pilot.rows.tail(start * (1 - 1e-12))
    if start and rows.total < _FEWEST_FOR_A_GRID:
        return None
    values, ties = rows.ties()
    grid = rounding_grid(values, ties, pilot.magnitudes, _SHARE_IN_GROUPS if pilot.groups else _SHARE_ON_GRID)
    if not pilot.magnitudes:
        return grid
    # All can be binned as the coarser are, but a list that starts at the scale leaves the finer half a bin short.
    is_cut = pilot.rows.values[0] > _TENTHS.interval(values[0])[0]
    return _TENTHS if has_many_tenths(values, ties, grid.step if grid else 0.0, 0.5 if is_cut else 0.03) else grid


def _coarser_grid(pilot: Pilot, options: FitOptions, choice: TailChoice) -> Grid | None:
    """That of the chosen tail, if it matters. Catalogues often give large events fewer digits than small ones."""
    if options.step is not None or options.counts is not None or choice.rows.counts:
        return None
    grid, step = _grid_from(pilot, choice.scale), choice.rows.grid.step if choice.rows.grid else 0.0
    if grid is None or grid.step < 1.01 * step:
        return None
    return grid if pilot.magnitudes or _ties_matter(replace(pilot.rows, grid=grid), choice.scale) else None


def _read_on(grid: Grid | None, pilot: Pilot, options: FitOptions, tick: Tick) -> tuple[TailChoice, bool, bool]:
    """The tail, whether the width of its lowest interval is clear, and whether its reading is."""
    (rows, certain), lowest_is_clear = _discrete_reading(pilot, options, grid), True
    if rows.grid is not None and not pilot.magnitudes:
        rows, lowest_is_clear = _with_lowest_interval(rows, options)
    # The discrete reading looks first: ties alone push an exact one's scale up, however well the law would fit.
    scale = scale_of(rows, pilot, options, tick)
    if not certain and not _ties_matter(rows, scale):
        plain = TailChoice(pilot.rows, scale_of(pilot.rows, pilot, options, tick))
        if not _ties_matter(rows, plain.scale):
            return plain, True, True
    return TailChoice(rows, scale), lowest_is_clear, certain


def scale_of(rows: Observations, pilot: Pilot, options: FitOptions, tick: Tick) -> float:
    """The lowest value of the tail, as `rows` hold it."""
    if not isinstance(options.scale, str):
        return _given_scale(rows, pilot, options.scale)
    rows = replace(pilot, rows=rows).complete_rows
    if options.scale == "min" or (rows.counts and rows.values[0] < 1):  # the caller refuses such counts
        return float(rows.values[0])
    if not options.is_strict:
        return lowest_fitting_scale(replace(pilot, rows=rows), options, tick)
    values, tally = rows.tally()
    return float(values[choose_scales(tally, tick).place[0]])


def _given_scale(rows: Observations, pilot: Pilot, given: float) -> float:
    scale = pilot.stored(given)
    if scale <= 0:
        raise InputError(f"must be above 0, not {stated(scale)}.", ("scale",))
    if pilot.indexed is not None:
        pilot.indexed.require_complete(scale)
    return rows.at_or_above(scale)


def _discrete_reading(pilot: Pilot, options: FitOptions, grid: Grid | None) -> tuple[Observations, bool]:
    """The rows as counts or as rounded, if they may be, and whether that holds even where it hardly matters."""
    rows = pilot.rows
    if options.counts and pilot.magnitudes:
        raise InputError("Magnitudes are not counts. Choose one of the two.")
    if options.step is not None:
        values, ties = rows.ties()
        origin = pilot.shown(values[ties.argmax()]) if pilot.magnitudes else 0.0
        if ties.max() == 1:  # unbinned magnitudes go into the usual bins
            origin = 0.0
        return rows.rounded(Grid(options.step, pilot.magnitudes, origin)), True
    if options.counts is not None:
        return replace(rows, counts=options.counts), True
    if options.is_strict and not pilot.magnitudes and (pilot.tallied or _look_like_counts(pilot)):
        return replace(rows, counts=True), _are_tallies(pilot)
    return (rows, True) if grid is None else (rows.rounded(grid), pilot.magnitudes)


def _are_tallies(pilot: Pilot) -> bool:
    """Counted here, or tabulated with their frequencies, as degrees are. Those are neither rounded nor limited."""
    return pilot.tallied or (pilot.rows.frequencies is not None and not pilot.magnitudes and _look_like_counts(pilot))


def _look_like_counts(pilot: Pilot) -> bool:
    rows, said = pilot.rows, heading_says_counts(pilot.column)
    likely = rows.values[0] == 1 or rows.frequencies is not None if said is None else said
    return bool(likely) and may_be_counts(rows.values)


def _ties_matter(rows: Observations, scale: float) -> bool:
    steps, tail = scale / (rows.grid.step if rows.grid else 1.0), rows.tail(scale)
    if steps < COARSE_BELOW or not tail.size:
        return True
    mean_excess = float(np.average(np.log(tail.values), weights=tail.row_frequencies())) - math.log(scale)
    return math.sqrt(tail.total) > _VISIBLE_JUMP * steps * mean_excess


def _with_floor(rows: Observations, half: bool) -> Observations:
    assert rows.grid is not None
    return replace(rows, grid=replace(rows.grid, floor=float(rows.values[0]) if half else 0.0))


def _with_lowest_interval(rows: Observations, options: FitOptions) -> tuple[Observations, bool]:
    """Amounts that were selected from 5 and then rounded fill only the upper half of the interval around 5.

    The share of that interval among the next few tells this from amounts that were rounded first.
    """
    assert rows.grid is not None
    lowest = float(rows.values[0])
    if options.lowest != "auto" or (not isinstance(options.scale, str) and options.scale < lowest * (1 - 1e-9)):
        return _with_floor(rows, options.lowest == "half"), True
    if lowest > _FINE_FROM * rows.grid.step:
        return rows, True
    top = float(rows.grid.at_or_above(lowest + _STEPS_COMPARED * rows.grid.step))
    near = replace(rows, values=np.minimum(rows.values, top), censored=~rows.exact() | (rows.values >= top))
    if not near.exact().any():
        return rows, True
    whole, half = (_peak(_with_floor(near, half), lowest) for half in (False, True))
    return _with_floor(rows, half > whole), abs(half - whole) > _CLEAR_GAIN


def _peak(rows: Observations, scale: float) -> float:
    """The power law's greatest log-likelihood."""
    sample = rows.observed_tail(scale)
    return sample.log_likelihood(sample.pareto.at(sample.index)).item()


def _differing_indices(first: Observations, second: Observations, scale: float) -> tuple[str, str] | None:
    if first.tail(scale).size < 2:
        return None
    one, other = (fit_from_first(rows.tail(scale).tally(scale)[1]).estimate.item() for rows in (first, second))
    if not 0 < min(one, other) <= max(one, other) < math.inf:
        return None
    least_gap = max(_GAP_WORTH_ASKING / math.sqrt(first.tail(scale).total), 0.01)
    return (number(one), number(other)) if abs(math.log(one / other)) > least_gap else None


def _ask_about_piles(pilot: Pilot, options: FitOptions) -> None:
    rows = pilot.rows
    start = rows.values[rows.size // 2 if options.scale == "auto" else 0]
    start = start if isinstance(options.scale, str) else pilot.stored(options.scale)
    if piles := [stated(pilot.shown(pile)) for pile in pilot.unsure_piles if pile > start]:
        raise Question(
            "piles",
            f"Many values are exactly {listing(piles, 'or')}. Were they capped there, as by a policy limit?",
            (Reply("They are capped", {"cap": "piles"}), Reply("They are exact", {"cap": "none"})),
        )


def _ask_about_lowest(choice: TailChoice, grid: Grid) -> None:
    rows, scale = choice
    if indices := _differing_indices(_with_floor(rows, False), _with_floor(rows, True), scale):
        raise Question(
            "lowest",
            f"The values are rounded to {stated(grid.step)}, and none is below {stated(scale)}. Does the list hold "
            f"all that round to {stated(scale)} (index {indices[0]}), or only those that reached it ({indices[1]})?",
            (
                Reply(f"All from {stated(scale - grid.step / 2)}", {"lowest": "whole"}),
                Reply(f"Only those from {stated(scale)}", {"lowest": "half"}),
            ),
        )


def _ask_about_counts(choice: TailChoice, exact: Observations, options: FitOptions) -> None:
    """The likelihood may confirm the presumed reading. It does not overturn it, as few real counts follow their law."""
    counts, rounded, scale = replace(exact, counts=True), choice.rows, float(math.ceil(choice.scale))
    if choice.rows.counts:
        rounded = _with_lowest_interval(exact.rounded(Grid(1.0)), options)[0]
    assert rounded.grid is not None
    starts_half_way = not choice.rows.counts and scale <= rounded.grid.floor  # as no list of counts does
    if starts_half_way or not (indices := _differing_indices(counts, rounded, scale)):
        return
    gain = _peak(counts, scale) - _peak(rounded, scale)
    if (gain if choice.rows.counts else -gain) < _CLEAR_GAIN:
        raise Question(
            "counts",
            f"The values are small whole numbers. Are they counts (index {indices[0]}), "
            f"or amounts that were rounded ({indices[1]})?",
            (Reply("Counts", {"counts": True}), Reply("Rounded amounts", {"step": 1})),
        )

"""Finding total rows. A sum alone raises a question, a label alone nothing, and the two together settle it."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from planner.base.arrays import Floats
from planner.table.sample import Mask, Places, as_index
from planner.table.screening.row_labels import Label
from planner.table.screening.sums import NEARLY_EXACT, ROUNDED, has_many_digits, runs_above, unmarked_sums, upside_down

_PARTS_OF_A_SURE_SUM = 5
_MARGIN = 8  # rows at the head or foot, where summaries stand
_MANY_PARTS = 20
_FEWEST_OF_A_CATEGORY = 5
_Kinds = NDArray[np.uint8]  # a Label for each


@np.errstate(over="ignore", invalid="ignore")
def find_totals(
    values: Floats, records: Mask, breaks: Places, kinds: _Kinds, named: bool, other_columns: Iterable[Floats]
) -> list[Places]:
    """The rows that are totals, and those that may be.

    `records` marks the rows with a number, `breaks` divide sections, and a table with labels is `named`.
    """
    skipped, chosen = np.flatnonzero(~records), as_index(records)
    amounts, kinds = values[chosen], kinds[chosen]
    starts, labelled = _starts_without(skipped, breaks, len(amounts)), np.flatnonzero(kinds > 0)
    sure = unclear = labelled
    if labelled.size:
        sure, unclear = _judge(amounts, starts, labelled, kinds[labelled])
    # Rates and averages do not add up, but the counts beside them do.
    totals = labelled[kinds[labelled] == Label.TOTAL]
    for other in other_columns if np.setdiff1d(totals, sure).size else ():
        counts = np.nan_to_num(other[records], posinf=0, neginf=0)
        adding_up = totals[_runs(counts, starts, totals)[0] >= 2]
        if 2 * adding_up.size > totals.size and (adding_up.size > 1 or adding_up[0] in (0, len(amounts) - 1)):
            sure = np.union1d(sure, adding_up)
    if len(rest := np.delete(amounts, sure) if sure.size else amounts) > 2:
        sums, doubts = _judge_unmarked(rest, _starts_without(sure, np.append(starts, sure), len(rest)), named)
        sure, unclear = np.union1d(sure, _restored(sure, sums)), np.union1d(unclear, _restored(sure, doubts))
    unclear = np.setdiff1d(np.append(unclear, _under_a_summary(amounts, kinds, sure, unclear)), sure)
    return [_restored(skipped, sure), _restored(skipped, unclear)]


def _starts_without(removed: Places, breaks: Places, size: int) -> Places:
    """Where the sections begin, among the `size` values that remain."""
    starts = np.sort(np.append(0, breaks - np.searchsorted(removed, breaks)))
    return starts[(np.diff(starts, prepend=-1) > 0) & (starts < size)]


def _restored(removed: Places, places: Places) -> Places:
    """From places among the values that remain to places among them all."""
    return places + np.searchsorted(removed - np.arange(len(removed)), places, "right")


def _runs(amounts: Floats, starts: Places, suspects: Places) -> tuple[Places, Mask]:
    parts, large = runs_above(amounts, starts, suspects)
    parts_below, large_below = runs_above(*upside_down(amounts, starts), len(amounts) - 1 - suspects[::-1])
    return np.maximum(parts, parts_below[::-1]), large | large_below[::-1]


def _judge(amounts: Floats, starts: Places, labelled: Places, labels: _Kinds) -> tuple[Places, Places]:
    """Which of the rows with a telling label, or none, are totals, and which may be."""
    ordinary, own = np.delete(amounts, labelled), amounts[labelled]
    in_footer = labelled - np.arange(len(labelled)) == len(ordinary)
    outweighs, (parts, large) = own > ordinary.max(initial=0), _runs(amounts, starts, labelled)
    statistic = (labels == Label.STATISTIC) & ((labelled < _MARGIN) | (labelled >= len(amounts) - _MARGIN))
    for at in np.flatnonzero(statistic):
        statistic[at] = any(_is_statistic(own[at], rows) for rows in (ordinary, ordinary[: labelled[at] - at]))
    # A firm named Total spoils the sums that it belongs to, so they are taken again without such namesakes.
    possible = statistic | ((labels != Label.STATISTIC) & ((parts > 0) | large | outweighs))
    parts[possible], large[possible] = _runs(amounts, starts, labelled[possible])
    # Equalling a single row means something only beside other subtotals.
    adds_up = possible & ~statistic & (parts >= (1 if (parts[labels > Label.MISSING] >= 2).any() else 2))
    telling = (parts >= _PARTS_OF_A_SURE_SUM) | (in_footer & outweighs)
    telling[adds_up] |= adds_up.sum() > 1 or all(map(has_many_digits, own[adds_up]))
    grand = in_footer & outweighs & (labels == Label.TOTAL)
    sure = (adds_up & telling) | grand | (statistic & (statistic.sum() > 1))
    unclear = statistic | (labels == Label.SUMS_THE_REST) | (possible & (labels > Label.MISSING) & (adds_up | large))
    unclear |= outweighs & ((labels == Label.TOTAL) | (in_footer & large))
    # Where a label is common and seldom adds up, it is a category, and its few matches are chance.
    for label in (Label.MISSING, Label.MENTIONS_TOTAL, Label.TOTAL):
        group = labels == label
        if group.sum() >= _FEWEST_OF_A_CATEGORY and 2 * adds_up[group].sum() < group.sum():
            whole = outweighs & (own >= 0.9 * (amounts.sum() - own))
            sure[group & ~whole] = unclear[group & ~whole] = False
    return labelled[sure], labelled[unclear & ~sure]


def _is_statistic(value: float, of: Floats) -> bool:
    if of.size < 2:
        return False
    known = (of.mean(), np.median(of), of.max(), of.min(), of.size, of.std(ddof=1), of.var(ddof=1))
    return bool(np.isclose(value, known, ROUNDED, 0).any())


def _judge_unmarked(amounts: Floats, starts: Places, named: bool) -> tuple[Places, Places]:
    """The same for the rows that nothing but arithmetic gives away."""
    top, last, whole = int(amounts.argmax()), len(amounts) - 1, amounts.sum()
    value, at_an_end = amounts[top], top in (0, last)
    above = unmarked_sums(amounts, starts, value)
    below = [last - place for place in unmarked_sums(*upside_down(amounts, starts), value)]
    # The total of everything may stand anywhere, as in a sheet that was sorted by name.
    for subtotals in ({*above} - {top}, {*below} - {top}):
        others, parts = whole - amounts[[top, *subtotals]].sum(), last - len(subtotals)
        if parts >= 3 and (at_an_end or has_many_digits(value)) and abs(others - value) < NEARLY_EXACT * value:
            above.setdefault(top, parts)
    # A total that was rounded apart from its parts, or that covers more than is listed, is no exact sum.
    others, in_foot = whole - value, top >= last - _MARGIN
    rounded = (named or at_an_end) and abs(others - value) < ROUNDED * value
    rounded = rounded or (in_foot and abs(whole - amounts[top:].sum() - value) < ROUNDED * value)
    # In a ranking the largest value belongs at an end, and with a heavy tail it often outweighs the rest.
    wider = (
        named and at_an_end and others <= value < 2 * others and np.diff(amounts[::-1] if top else amounts).max() > 0
    )
    loose = [top] if len(amounts) > _MANY_PARTS and (rounded or wider) else []
    sure = not named and above.get(last, 0) >= _PARTS_OF_A_SURE_SUM and has_many_digits(amounts[last])
    return np.array([last] if sure else [], np.intp), np.array([*above, *below, *loose], np.intp)


def _under_a_summary(amounts: Floats, kinds: _Kinds, sure: Places, unclear: Places) -> Places:
    """The few rows under a grand total or a mean are further summaries, whatever they are called."""
    found = np.union1d(sure, unclear)
    for place in found[found >= len(amounts) - _MARGIN] if len(amounts) > _MANY_PARTS else ():
        above = amounts[:place].sum() - amounts[sure[sure < place]].sum()
        if kinds[place] == Label.STATISTIC or abs(above - amounts[place]) < ROUNDED * amounts[place]:
            return np.arange(place, len(amounts))
    return found[:0]

"""Finding total rows. A label or a sum alone raises a question; the two together settle it."""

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
_Kinds = NDArray[np.uint8]  # a Label for each


@np.errstate(over="ignore", invalid="ignore")
def find_totals(
    values: Floats, records: Mask, breaks: Places, kinds: _Kinds, named: bool, other_columns: Iterable[Floats]
) -> list[Places]:
    """The rows that are totals, those that may be, and those that are only labelled like one.

    `records` marks the rows with a number, `breaks` divide sections, and a table with labels is `named`.
    """
    skipped, chosen = np.flatnonzero(~records), as_index(records)
    amounts, kinds = values[chosen], kinds[chosen]
    starts, labelled = _starts_without(skipped, breaks, len(amounts)), np.flatnonzero(kinds > 0)
    sure = unclear = suspects = labelled
    if labelled.size:
        sure, unclear = _judge(amounts, starts, labelled, kinds[labelled])
        # A firm named Total spoils the sums that it belongs to, so look again once it is cleared.
        suspects = np.union1d(sure, unclear[kinds[unclear] >= Label.STATISTIC])
        sure, again = _judge(amounts, starts, suspects, kinds[suspects])
        unclear = np.union1d(np.setdiff1d(unclear, suspects), again)
    # Rates and averages do not add up, but the counts beside them do.
    for other in other_columns if (kinds[unclear] == Label.TOTAL).any() else ():
        parts, _ = _runs(np.nan_to_num(other[records], posinf=0, neginf=0), starts, suspects)
        sure = np.union1d(sure, suspects[(parts >= 2) & (kinds[suspects] == Label.TOTAL)])
    if len(rest := np.delete(amounts, sure) if sure.size else amounts) > 2:
        sums, doubts = _judge_unmarked(rest, _starts_without(sure, np.append(starts, sure), len(rest)), named)
        sure, unclear = np.union1d(sure, _restored(sure, sums)), np.union1d(unclear, _restored(sure, doubts))
    unclear = np.setdiff1d(np.append(unclear, _under_a_summary(amounts, kinds, sure, unclear)), sure)
    namesakes = np.setdiff1d(labelled[kinds[labelled] > Label.MISSING], np.append(sure, unclear))
    return [_restored(skipped, places) for places in (sure, unclear, namesakes)]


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


def _judge(amounts: Floats, starts: Places, suspects: Places, kinds: _Kinds) -> tuple[Places, Places]:
    """Which of the rows with a telling label, or none, are totals, and which may be."""
    parts, large = _runs(amounts, starts, suspects)
    total, statistic, missing = kinds == Label.TOTAL, kinds == Label.STATISTIC, kinds == Label.MISSING
    common, mention = kinds == Label.COMMON_MENTION, np.isin(kinds, (Label.MENTIONS_TOTAL, Label.COMMON_MENTION))
    ordinary = np.delete(amounts, suspects)
    in_footer = suspects - np.arange(len(suspects)) == len(ordinary)
    in_margin = in_footer | (suspects < _MARGIN) | (suspects >= len(amounts) - _MARGIN)
    grand = in_footer & (amounts[suspects] > ordinary.max(initial=0))
    # Equalling a single row means something only beside other subtotals.
    adds_up = parts >= (1 if (parts[total | mention] >= 2).any() else 2)
    sure = ((total | mention) & adds_up) | (missing & (parts >= 2)) | (total & grand)
    sure |= statistic & in_footer & (in_footer.sum() > 1)
    unclear = total | (statistic & in_margin) | (mention & (large | (parts > 0))) | (missing & grand & large)
    # Where a label is common and seldom adds up, it is a category, and its few matches are chance.
    for group in (total, common, missing):
        if group.sum() >= 5 and 2 * sure[group].sum() < group.sum():
            sure[group & ~grand] = unclear[group & ~grand & ~total] = False
    return suspects[sure], suspects[unclear & ~sure]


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

"""Rows that belong together, found by their values: a household's members, a claim's valuations, a panel."""

import re
from collections.abc import Iterator
from itertools import combinations

import numpy as np

from planner.base.arrays import Floats
from planner.base.formatting import listing
from planner.table.parsing.categories import NEITHER, joint_codes
from planner.table.parsing.columns import heading_words
from planner.table.parsing.dates import is_dated
from planner.table.questions import Question, Reply, plain_answer, quoted
from planner.table.sample import Places
from planner.table.screening.excerpt import Excerpt

_MOST_COMBINED = 6  # columns, of which two or three may name a unit together
_FEWEST_REPEATS, _FEWEST_UNITS, _LARGEST_UNIT = 30, 20, 50
_FEWEST_IN_A_PANEL = 8
_COUNTS_OFTEN = "Fitted as they are, each would count several times."
_Key = tuple[int, ...]  # the columns that name a unit


def repeats_question(excerpt: Excerpt, values: Floats, groups: Places | None) -> Question | None:
    """Rows of different `groups` are fitted apart, so they may share a unit."""
    if (ordered := np.sort(values))[0] == ordered[-1]:  # all at a cap
        return None
    ranks = (np.searchsorted(ordered, values) + np.searchsorted(ordered, values, "right")) / 2
    labels, times = _columns(excerpt, ranks)
    dated = [column for column in times if is_dated(excerpt.table, column)]
    rising: list[tuple[int, float, _Key, list[int]]] = []
    alike: list[tuple[int, float, _Key, list[int]]] = []
    for key, units in _units(excerpt, labels, groups):
        # Each row beside the next larger one of its unit.
        order = np.lexsort((ranks, units))
        paired = (np.diff(units[order]) == 0) & (units[order[1:]] != NEITHER)
        lower, upper = order[:-1][paired], order[1:][paired]
        if lower.size < max(_FEWEST_REPEATS, 0.1 * values.size):
            continue
        rises = ranks[upper] > ranks[lower]
        for column, time in times.items() if rises.sum() >= _FEWEST_REPEATS else ():
            if (share := np.mean(time[upper[rises]] > time[lower[rises]])) > max(0.8, 0.5 + 2.5 / rises.sum() ** 0.5):
                rising.append((len(key), -share, key, [column]))
        waves = [column for column in dated if np.mean(times[column][lower] != times[column][upper]) > 0.98][:1]
        # A few large classes may well differ in size, and that makes no clusters, unless they are a panel.
        fewest = _FEWEST_IN_A_PANEL if waves else max(_FEWEST_UNITS, lower.size / _LARGEST_UNIT)
        if (all(labels[column] for column in key) and not waves) or np.unique(units[lower]).size < fewest:
            continue
        if (within := _squares_within(ranks, units) / lower.size) < 0.2 * ranks.var():  # a correlation over 0.8
            alike.append((len(key), within, key, waves))
    if rising:
        _, _, key, along = min(rising)
        text = "Within each {}, the values only rise along {}, as in a panel or a triangle of cumulative claims. "
        summary = "If they are a summary in percentiles, open the records behind it."
        return _ask(excerpt, key, along, text + (_COUNTS_OFTEN if along[0] in dated else summary))
    if alike:
        text = "Rows that share their {} have much the same value, as a household's members or implicates do. "
        return _ask(excerpt, *min(alike)[2:], text + _COUNTS_OFTEN)
    return None


def _squares_within(ranks: Floats, units: Places) -> float:
    own, known = ranks[units != NEITHER], units[units != NEITHER]
    return float(np.square(own - (np.bincount(known, own) / np.maximum(np.bincount(known), 1))[known]).sum())


def _columns(excerpt: Excerpt, ranks: Floats) -> tuple[dict[int, bool], dict[int, Floats]]:
    """Those that could name a unit, with whether they may be parts of a date, and those that could order its rows."""
    labels, times = {}, {}
    for column in excerpt.others:
        codes = excerpt.codes(column)
        if not 0 < codes.max() < 0.9 * codes.size:
            continue
        dates = excerpt.dates(column)
        numbers = excerpt.numbers(column) if dates is None else None
        if dates is not None:
            labels[column], times[column] = True, dates.days.astype(float)
        elif numbers is None:
            labels[column] = False
        elif not (steps := np.diff(np.unique(numbers := np.nan_to_num(numbers)))).size or (numbers % 1).any():
            continue
        else:
            if 3 * steps.size < codes.size and np.mean(steps == steps.min()) > 0.9:
                times[column] = numbers
            # A rank or a tax repeats with the value, and says nothing about the rows.
            if abs(np.corrcoef(np.searchsorted(np.sort(numbers), numbers), ranks)[0, 1]) < 0.5:
                labels[column] = numbers.max() <= 31
    return labels, times


def _units(excerpt: Excerpt, labels: dict[int, bool], groups: Places | None) -> Iterator[tuple[_Key, Places]]:
    for size in (1, 2, 3):
        for key in combinations([*labels][: _MOST_COMBINED if size > 1 else None], size):
            yield key, joint_codes([*map(excerpt.codes, key), *([] if groups is None else [groups])])


def _ask(excerpt: Excerpt, key: _Key, along: list[int], text: str) -> Question:
    table = excerpt.table
    clusters = {"clusters": tuple(map(table.name_for, key))}
    answers = [Reply("Keep the latest of each", {**clusters, "latest": table.name_for(at)}) for at in along]
    answers += [Reply("Fit each year", {"by": table.name_for(at)}) for at in along if is_dated(table, at)]
    answers += [Reply("Yes, they belong together", clusters), plain_answer("clusters")]
    names = listing([quoted(table.columns[column]) for column in key])
    return Question("clusters", text.format(names, *(quoted(table.columns[at]) for at in along)), answers)


def nesting_question(excerpt: Excerpt, column: int) -> Question | None:
    """Surveys number their clusters afresh in each stratum, so that all the first ones would pass for one."""
    table, clusters, found = excerpt.table, excerpt.codes(column), []
    for other in {*excerpt.others} - {column}:
        codes, named = excerpt.codes(other), bool(re.search(r"strat|schicht", heading_words(table, other)))
        parts, nested = codes.max() + 1, joint_codes([codes, clusters]).max() + 1
        in_blocks = 2 * parts > np.count_nonzero(np.diff(codes)) >= 4 and clusters.max() < 10
        if (named or in_blocks) and 1.5 * max(parts, clusters.max() + 1) < nested < codes.size / 1.5:
            found.append((not named, other, nested))
    if not found:
        return None
    _, other, nested = min(found)
    text = f"{table.describe(column)} has only {clusters.max() + 1:,} entries. "
    text += f"Are they numbered within {quoted(table.columns[other])}, which makes {nested:,} clusters?"
    within = Reply("Yes, they are", {"clusters": (table.name_for(other), table.name_for(column))})
    return Question("clusters", text, [within, plain_answer("clusters", "No, each entry is one cluster")])

"""A pilot's groups, and the prior that they give, in words, a table and a figure."""

import math
from dataclasses import replace

import numpy as np

from planner.base.arrays import floats
from planner.base.errors import InputError
from planner.base.figure import Band, Boxes, Figure, Mark, Points, axis_around
from planner.base.formatting import number, stated_percent
from planner.base.tabular import ResultTable
from planner.pilot.history import History
from planner.present.vocabulary import GENERAL, Vocabulary

_MOST_NAMED_GROUPS = 7
_SHARE_SHOWN = 0.8


def history_sentences(history: History, rule: str = "random-effects", words: Vocabulary = GENERAL) -> list[str]:
    groups, indices = history.groups, [group.index for group in history.groups]
    first = (
        f"The {len(groups):,} estimates run from {words.show_index(min(indices))} to {words.show_index(max(indices))}."
    )
    if history.are_times:
        first += f' The latest, for "{groups[-1].name}", is {words.show_index(history.latest, 5)}.'
    found = [first]
    if rule == "latest":
        found.append(f"Their variance is {number(history.variance)}.")
    elif rule == "random-effects":
        low, high = history.prior(rule).central(_SHARE_SHOWN)
        found.append(
            f"{'The next one' if history.are_times else 'Another group'} has an {stated_percent(_SHARE_SHOWN)} chance "
            f"of a true {words.parameter('index')} from {words.show_index(low)} to {words.show_index(high)}."
        )
    if history.are_times and groups[-1].n < np.median([group.n for group in groups]) / 4:
        effect = "Is the group complete?" if rule == "latest" else "It counts for little."
        found.append(f"The latest rests on only {groups[-1].n:,} values, far fewer than most groups have. {effect}")
    return [*found, *(f'Group "{name}" was left out. {why}' for name, why in history.skipped)]


def history_table(history: History, words: Vocabulary = GENERAL) -> ResultTable:
    return ResultTable(
        "Estimates by group",
        ("Group", words.scale_heading, "n", words.index_heading, "From", "To"),
        tuple(
            (group.name, group.scale, group.n, *(words.quoted(index) for index in (group.index, *group.interval)))
            for group in history.groups
        ),
    )


def history_figure(history: History, rule: str = "random-effects", words: Vocabulary = GENERAL) -> Figure:
    groups = history.groups
    places, indices = np.arange(1.0, len(groups) + 1), words.quoted(floats([group.index for group in groups]))
    low, high = words.quoted(floats([group.interval for group in groups]).T)
    stride = math.ceil(len(groups) / _MOST_NAMED_GROUPS)
    ticks = tuple((float(place), group.name[:16]) for place, group in zip(places, groups, strict=True))[::-stride][::-1]
    across, half_width = floats([0.5, len(groups) + 0.5]), min(len(groups) / 150, 0.3)
    level = stated_percent(history.latest_fit.options.confidence)
    marks: list[Mark] = [
        Boxes(places - half_width, places + half_width, low, high, f"{level} interval"),
        Points(places, indices, "Estimate"),
    ]
    try:
        ends = words.quoted(floats(history.prior(rule).central(_SHARE_SHOWN)))
    except InputError:  # the groups are still worth seeing where they give no prior
        ends = indices
    else:
        label = f"The prior's central {stated_percent(_SHARE_SHOWN)}"
        marks.insert(0, Band(across, np.full(2, ends[0]), np.full(2, ends[1]), label, 1))
    return Figure(
        "Estimates by group",
        replace(axis_around("Group", across), named_ticks=ticks),
        axis_around(words.index_heading, low, high, ends, log=bool(high.max() > 10 * low.min() > 0)),
        tuple(marks),
        "Each group's estimate. Small groups scatter more by chance, so their intervals are longer.",
    )

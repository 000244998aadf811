"""What biases the b-value of an earthquake catalogue: events of other kinds, and years that miss the small ones."""

import re
from collections import Counter

import numpy as np

from planner.base.arrays import Floats
from planner.base.formatting import number, percent, stated
from planner.table.parsing.categories import NEITHER
from planner.table.parsing.columns import heading_words
from planner.table.parsing.dates import time_column
from planner.table.questions import Question, Reply, plain_answer, quoted, short_listing
from planner.table.sample import Places
from planner.table.screening.excerpt import Excerpt

_HEADS_TYPES = re.compile(r"(e|ev|evt|event|origin|source|ereignis)? ?(type?|class|kind|tipo)( ?(of|de) \w+)?")
_NAMES_A_TYPE = re.compile(r"(?i)(earth)?quake|eq|erdbeben|s[eé]isme|sismo|terremoto|qb|(\w+[ _])?(blast|explosion)")
_MOST_TYPES = 40
_FEWEST_EVENTS = 30


def types_question(excerpt: Excerpt) -> Question | None:
    table = excerpt.table
    for other in excerpt.others:
        if excerpt.codes(other).max() >= _MOST_TYPES:
            continue
        counts = Counter(table.cells_at(excerpt.rows, other))
        (main, _), *rest = counts.most_common()
        rest = [(name, times) for name, times in rest if name and name.casefold() != main.casefold()]
        names_types = _HEADS_TYPES.fullmatch(heading_words(table, other)) or any(map(_NAMES_A_TYPE.fullmatch, counts))
        if names_types and (share := sum(times for _, times in rest) / counts.total()) >= 0.01:
            column = table.name_for(other)
            text = f"Going by {quoted(table.columns[other])}, {percent(share)} of the events are of another kind: "
            text += f"{short_listing([quoted(name) for name, _ in rest], 4)}. They would change the b-value."
            rules = [f"{column}!={name}" for name, _ in rest] if "" in counts else [f"{column}={main}"]
            only = Reply(f"Only {quoted(main or 'the others')[1:-1]}", {"where": tuple(rules)})
            return Question("types", text, [only, plain_answer("types", "Keep them all")])
    return None


def completeness_question(
    excerpt: Excerpt, magnitudes: Floats, scale: float | None, dates: str | None
) -> Question | None:
    """Years that miss small events have a higher mean magnitude above the scale."""
    time = time_column(excerpt.table, excerpt.column, dates)
    if time is None or (dated := excerpt.dates(time)) is None:
        return None
    if scale is None:  # the commonest magnitude and 0.2 (Woessner and Wiemer 2005)
        bins, counts = np.unique(magnitudes.round(1), return_counts=True)
        scale = round(float(bins[counts.argmax()]) + 0.2, 1)
    large = (magnitudes >= scale - 1e-9) & (dated.years != NEITHER)
    years, excess = dated.years[large], magnitudes[large] - scale
    start = _first_better_year(years, excess, 4)
    if start is None or excess.mean() < 1.03 * excess[years >= start].mean():
        return None
    while later := _first_better_year(years[years >= start], excess[years >= start], 2.5):
        start = later
    before, since = (number(scale + excess[rows].mean(), 3) for rows in (years < start, years >= start))
    text = f"Small events seem to be missing before {start}: from magnitude {stated(scale)} up, the mean is {before} "
    text += f"before it and {since} since. All the years together would give too low a b-value."
    only = Reply(f"Only from {start}", {"where": (f"{excerpt.table.name_for(time)}>={start}",)})
    return Question("completeness", text, [only, plain_answer("completeness", "Keep all the years")])


def _first_better_year(years: Places, excess: Floats, errors: float) -> int | None:
    """The year at which the mean falls most clearly, if by so many standard errors."""
    present, places = np.unique(years, return_inverse=True)
    early, sums = np.bincount(places).cumsum()[:-1], np.bincount(places, excess).cumsum()[:-1]
    late = years.size - early
    if not (enough := np.minimum(early, late) >= _FEWEST_EVENTS).any() or not excess.std():
        return None
    falls = enough * (sums / early - (excess.sum() - sums) / late) / (excess.std() * np.sqrt(1 / early + 1 / late))
    return int(present[falls.argmax() + 1]) if falls.max() > errors else None

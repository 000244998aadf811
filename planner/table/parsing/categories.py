"""Columns that sort the rows into kinds: flags, groups and clusters."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from planner.base.errors import InputError
from planner.table.cells.grid import to_numpy
from planner.table.cells.kinds import date_of_day_number, folded, full_year, is_missing, is_year, year_of_date
from planner.table.cells.table import Table
from planner.table.parsing.columns import first_cells
from planner.table.questions import quoted
from planner.table.sample import Groups, Mask, Note, Places

_YES = "1 yes y true t x * ja j wahr oui vrai si sí sim verdadero vero waar censored capped"
_NO = "0 no n false f nein falsch non faux não nee falso onwaar uncensored uncapped exact"
_FLAGS = dict.fromkeys(_YES.split(), 1) | dict.fromkeys(_NO.split(), 0)
_HEADS_DATES = re.compile(r"date|datum|fecha|\bdata\b|\bday\b|time")
_MONTH_OR_QUARTER = re.compile(r"\d{4}\D{1,2}\d\d?")
_MOST_KINDS = 100_000
NEITHER = -1


class Kinds(NamedTuple):
    cells: list[str]  # as they first appear, in each file
    names: list[str]  # the same, or their value labels
    codes: Places  # each row's place among them

    def rows_where(self, holds: Callable[[str], object]) -> Mask:
        return np.array([bool(holds(name)) for name in self.names])[self.codes]


def encoded(entries: pa.ChunkedArray) -> tuple[pa.Array, Places]:
    """The different entries as they first appear, and each row's place among them."""
    found = entries.combine_chunks().dictionary_encode()
    return found.dictionary, to_numpy(found.indices, "i8")


def read_kinds(table: Table, column: int) -> Kinds:
    cells: list[str] = []
    names, codes = [], []
    for file, place, _ in table.parts(column):
        entries = file.entries(place)
        if any(year_of_date(cell) and ":" in cell for cell in first_cells(file, place)):
            entries = pc.replace_substring_regex(entries, r",?[T :]+\d\d?:\d\d.*", "")
        distinct, places = encoded(entries)
        if len(distinct) > _MOST_KINDS:
            raise InputError(
                f"{table.describe(column)} has over {_MOST_KINDS:,} different entries, too many for groups, flags, "
                "dates or a filter. Choose another column."
            )
        codes.append(places + len(cells))
        cells += distinct.to_pylist()
        names += [" ".join(file.value_labels.get(place, {}).get(cell, cell).split()) for cell in distinct.to_pylist()]
    return Kinds(cells, names, np.concatenate(codes))


def entry_key(text: str) -> str:
    """Alike for 2020 and 2020.0, in any letter case, and with a stray stop at the end."""
    return re.sub(r"^(-?\d+)[.,]00?$", r"\1", folded(text).removesuffix(".") or text)


def check_readable(table: Table, column: int, kinds: Kinds, unread: Mask, used: Mask, most: float, text: str) -> Mask:
    """Refuses, with an example at the {} of `text`, or gives the few unread rows that do hold something."""
    others = unread & used & kinds.rows_where(lambda name: name and not is_missing(name))
    if others.sum() > max(1, most * used.sum()) or (used.any() and unread[used].all()):
        example = table.quote(int((others if others.any() else used).argmax()), column)
        raise InputError(f"{table.describe(column)} {text.format(example)}")
    return others


def is_flag(table: Table, column: int) -> bool:
    """Whether it says yes of some rows, and no of others."""
    entries = table.entries(column).unique()
    said = [_FLAGS.get(entry_key(cell or "no")) for cell in entries.to_pylist()] if len(entries) < 10 else []
    return {0, 1} <= {*said} and said.count(None) < 3


def read_flags(table: Table, column: int, used: Mask) -> Places:
    """1, 0 or NEITHER for every row. Where only the yeses are marked, a blank is a no."""
    cells, names, codes = kinds = read_kinds(table, column)
    pairs = zip(names, cells, strict=True)
    flags = np.array(
        [_FLAGS.get(entry_key(name), _FLAGS.get(entry_key(cell), NEITHER)) for name, cell in pairs], np.intp
    )
    if not (flags[codes[used]] == 0).any():
        flags[[not cell for cell in cells]] = 0
    # Coding such as 1 and 2 would otherwise lose a whole class of rows.
    most = 0.05 if (flags == 1)[codes[used]].any() else 0
    problem = "is not a flag: {}. Choose a column of 0 and 1, yes and no, or TRUE and FALSE."
    check_readable(table, column, kinds, (flags == NEITHER)[codes], used, most, problem)
    return flags[codes]


def check_two_digit_dates(table: Table, column: int, names: list[str]) -> None:
    """In 19-03-24 the year is taken to stand last. Where it stands first, the last field runs through the days."""
    dates = [found for name in names if (found := re.fullmatch(r"(\d\d)[-/.]\d\d[-/.](\d\d)", name))]
    first, last = ({int(found[field]) for found in dates} for field in (1, 2))
    if dates and (max(first) > 31 or (max(last) <= 31 and len(last) > max(len(first), 12))):
        raise InputError(
            f"In {table.describe(column).lower()}, the year of {quoted(dates[0][0])} may stand first or last. "
            "Write the years with four digits."
        )


def read_groups(table: Table, column: int, used: Mask, notes: list[Note]) -> Groups:
    """A code for every row, which is NEITHER where the row has no group. Dates are grouped by year."""
    _, cells, codes = read_kinds(table, column)
    check_two_digit_dates(table, column, cells)
    counts = np.bincount(codes[used], minlength=len(cells))
    present = names = {at: cells[at] for at in np.flatnonzero(counts).tolist() if cells[at]}
    dated = bool(_HEADS_DATES.search(folded(table.columns[column])))
    days = {at: day.year for at, name in names.items() if dated and (day := date_of_day_number(name))}
    found = {at: year_of_date(name) or days.get(at) for at, name in names.items()}
    years = {at: str(year) for at, year in found.items() if year}
    numbers = {at: name.removesuffix(".0") for at, name in names.items() if _is_plain_number(name)}
    known = sum(counts[at] for at, name in names.items() if not is_missing(name))
    one_year = len(set(years.values())) == 1 and all(map(_MONTH_OR_QUARTER.fullmatch, names.values()))
    if years and not one_year and sum(counts[at] for at in years) >= 0.8 * known:
        names = years
    elif numbers and sum(counts[at] for at in numbers) == known:
        names = numbers
    else:
        spellings: dict[str, str] = {}
        names = {at: spellings.setdefault(entry_key(name), name) for at, name in names.items()}
    places = {name: place for place, name in enumerate(_in_order(list(dict.fromkeys(names.values()))))}
    recoded = np.full(len(cells), NEITHER, np.intp)
    recoded[list(names)] = [places[name] for name in names.values()]
    codes = recoded[codes]
    return Groups(tuple(places), codes if len(names) < len(present) else filled_down(codes, used, notes))


def _in_order(names: list[str]) -> list[str]:
    """The last group is the latest, and files often start with the latest. Names that give no order keep theirs."""
    if all(re.fullmatch(r"[0-26-9]\d", name) for name in names) and any(name[0] == "0" for name in names):
        return sorted(names, key=lambda name: full_year(int(name)))  # 98, 99, 00, 01
    if all(map(_is_plain_number, names)):
        return sorted(names, key=float)
    numbers = {name: [int(digits) for digits in re.findall(r"\d{1,18}", name)] for name in names}
    years = {name: [number for number in found if is_year(str(number))] for name, found in numbers.items()}
    if all(years.values()) or len({re.sub(r"\d+", "0", name) for name in names}) == 1:
        return sorted(names, key=lambda name: (years[name][:1] if all(years.values()) else [], numbers[name]))
    return names


def filled_down(codes: Places, used: Mask, notes: list[Note]) -> Places:
    """A merged cell holds its text in the first row only."""
    named = used & (codes != NEITHER)
    if not (named[used.argmax()] and 1 < named.sum() < used.sum() / 2 and len(set(codes[named])) == named.sum()):
        return codes
    text = "Each group is named only once, so the rows under its name were taken to belong to it."
    notes.append(Note("merged", text))
    return codes[np.maximum.accumulate(np.where(named, np.arange(used.size), 0))]


def identifiers(entries: pa.ChunkedArray) -> Places:
    """A code for each different entry, as they first appear, and NEITHER for a blank or a sign of a missing one."""
    distinct, codes = encoded(entries)
    absent = to_numpy(pc.match_substring_regex(distinct, "^([-–—.]?|NA|N/A|n/a|NaN|NULL)$"), "u1")
    return np.where(absent[codes], NEITHER, codes)


def joint_codes(columns: Sequence[Places]) -> Places:
    """A code for each combination that occurs, and NEITHER where a part is missing."""
    codes = columns[0]
    for more in columns[1:]:
        known = (codes != NEITHER) & (more != NEITHER)
        pairs, codes = (codes * (more.max() + 1) + more)[known], np.full(codes.size, NEITHER)
        codes[known] = np.unique(pairs, return_inverse=True)[1]
    return codes


def renumbered(codes: Places) -> tuple[Places, Places]:
    """The codes that occur, and each entry's place among them."""
    present = np.bincount(codes) > 0
    return np.flatnonzero(present), (np.cumsum(present) - 1)[codes]


def _is_plain_number(name: str) -> bool:
    return name.removeprefix("-").replace(".", "", 1).isdecimal()

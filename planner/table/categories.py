"""Columns that sort the rows into kinds: flags and groups."""

import re

import numpy as np
from numpy.typing import NDArray

from planner.base.errors import InputError
from planner.base.progress import Progress
from planner.table.cell_kinds import folded, full_year, is_missing, is_year, year_of_date, year_of_day_number
from planner.table.columns import first_cells
from planner.table.grid import JOINT, Mask
from planner.table.sample import Groups
from planner.table.table import Table

_YES = "1 1.0 1,0 1.00 1,00 yes y true t x * ja j wahr oui vrai si sí sim verdadero vero waar censored capped"
_NO = "0 0.0 0,0 0.00 0,00 no n false f nein falsch non faux não nee falso onwaar uncensored uncapped exact"
_FLAGS = dict.fromkeys(_YES.split(), 1) | dict.fromkeys(_NO.split(), 0)
_HEADS_DATES = re.compile(r"date|datum|fecha|\bdata\b|\bday\b|time")
_TIME_OF_DAY = re.compile(rf"[T ]\d\d?:\d\d[^{JOINT}]*")
_MONTH_OR_QUARTER = re.compile(r"\d{4}\D{1,2}\d\d?")
_MOST_KINDS = 100_000
NEITHER = -1


def read_flags(table: Table, column: int, used: Mask, progress: Progress) -> NDArray[np.int8]:
    """1, 0 or NEITHER for every row. Where only the yeses are marked, a blank is a no."""
    cells, codes = _distinct(table, column, progress)
    flags = np.array(
        [_FLAGS.get(folded(table.labelled(column, cell)), _FLAGS.get(folded(cell), NEITHER)) for cell in cells], np.int8
    )
    if not (flags[codes[used]] == 0).any():
        flags[[not cell.strip() for cell in cells]] = 0
    unreadable = used & (flags == NEITHER)[codes]
    others = unreadable & np.array([bool(cell.strip()) and not is_missing(cell) for cell in cells])[codes]
    # Coding such as 1 and 2 would otherwise lose a whole class of rows.
    hides_a_class = others.sum() > (max(1, 0.05 * used.sum()) if (flags == 1)[codes[used]].any() else 1)
    if hides_a_class or (used.any() and unreadable.sum() == used.sum()):
        row = int((others if others.any() else unreadable).argmax())
        raise InputError(
            f"{table.describe(column)} is not a flag: {table.quote(row, column)}. "
            "Choose a column of 0 and 1, yes and no, or TRUE and FALSE."
        )
    return flags[codes]


def read_groups(table: Table, column: int, used: Mask, progress: Progress) -> Groups:
    """A code for every row, which is NEITHER where the row has no group. Dates are grouped by year."""
    cells, codes = _distinct(table, column, progress)
    counts = np.bincount(codes[used], minlength=len(cells))
    present = {int(at): " ".join(table.labelled(column, cells[at]).split()) for at in np.flatnonzero(counts)}
    names = {at: name for at, name in present.items() if name}
    dated = bool(_HEADS_DATES.search(folded(table.columns[column])))
    found = {at: year_of_date(name) or (dated and year_of_day_number(name)) for at, name in names.items()}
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
        names = {at: spellings.setdefault(folded(name), name) for at, name in names.items()}
    order = _in_order(list(dict.fromkeys(names.values())))
    places = {name: place for place, name in enumerate(order)}
    recoded = np.full(len(cells), NEITHER, np.intp)
    recoded[list(names)] = [places[name] for name in names.values()]
    groups = Groups(tuple(order), recoded[codes])
    return _filled_down(groups, used) if all(not cells[at].strip() for at in present.keys() - names) else groups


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


def _filled_down(groups: Groups, used: Mask) -> Groups:
    """A merged cell holds its text in the first row only."""
    named = groups.codes != NEITHER
    once_each = 1 < (named & used).sum() == len(groups.names) < used.sum() / 2
    if not (once_each and named[used.argmax()]):
        return groups
    latest = np.maximum.accumulate(np.where(named & used, np.arange(used.size), 0))
    note = "Each group is named only once, so the rows under its name were taken to belong to it."
    return Groups(groups.names, groups.codes[latest], (note,))


def groups_among(groups: Groups, used: Mask) -> Groups:
    """Only the used rows, and only the groups that they fall in."""
    codes = groups.codes[used]
    present = np.bincount(codes, minlength=len(groups.names)) > 0
    names = tuple(name for name, there in zip(groups.names, present, strict=True) if there)
    return Groups(names, (np.cumsum(present) - 1)[codes])


def _distinct(table: Table, column: int, progress: Progress) -> tuple[list[str], NDArray[np.int32]]:
    """A column's different cells as they first appear, and each row's place among them."""
    places: dict[str, int] = {}
    codes = np.empty(table.grid.height, np.int32)
    dated = any(map(year_of_date, first_cells(table, column)))
    for block in table.grid.walk(progress):
        cells = _TIME_OF_DAY.sub("", block.packed(column)).split(JOINT) if dated else block.cells(column)
        for cell in dict.fromkeys(cells):
            places.setdefault(cell, len(places))
        if len(places) > _MOST_KINDS:
            raise InputError(
                f"{table.describe(column)} has over {_MOST_KINDS:,} different entries, too many for groups or flags. "
                "Choose another column."
            )
        codes[block.span] = np.fromiter(map(places.__getitem__, cells), np.int32, block.height)
    return list(places), codes


def _is_plain_number(name: str) -> bool:
    return name.removeprefix("-").replace(".", "", 1).isdecimal()

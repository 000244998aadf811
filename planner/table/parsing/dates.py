"""Reading a column of dates, as finely as its cells allow."""

import re
from collections.abc import Sequence
from datetime import date, timedelta
from typing import NamedTuple

import numpy as np

from planner.table.cells.kinds import TIME_OF_DAY, date_of_day_number, folded, full_year, is_year, year_of_date
from planner.table.cells.table import Table
from planner.table.parsing.categories import NEITHER, check_readable, check_two_digit_dates, filled_down, read_kinds
from planner.table.parsing.columns import find_column, first_cells, heading_words
from planner.table.sample import Days, Mask, Note, Places, Resolution

_FINEST_FIRST: tuple[Resolution, ...] = ("day", "month", "quarter", "year")
# How each month's name starts in English, German, French, Spanish, Italian, Portuguese and Dutch.
_MONTHS = "ja|jä|ene|gen f m[aä]r|mrz|mrt a[pvb]r ma[yig]|mei jun|juin|giu jul|juil|lug au|ao|ago se o n d"
_YEAR_AND_MORE = re.compile(r"(?:[a-z]y ?)?(\d{4})(?:[/-](\d\d|\d{4})|([.,]\d+))?")
_WITH_HOUR = re.compile(r"(?:19|20)\d\d(?:0[1-9]|1[0-2])[0-3]\d[0-2]\d(?:[0-5]\d){0,2}")
_HEADS_DATES = re.compile(r"(.* )?(\w*year|yr|\w*jahr|\w*date|\w*datum|time)")
_Read = tuple[date, Resolution] | None


class Dates(NamedTuple):
    days: Days  # NaT where there is no date. A month, quarter or year has its first day
    resolution: Resolution  # of most of the entries

    @property
    def years(self) -> Places:
        """NEITHER where there is no date."""
        return np.where(np.isnat(self.days), NEITHER, self.days.astype("M8[Y]").astype(np.intp) + 1970)


def read_dates(table: Table, column: int, used: Mask, notes: list[Note]) -> Dates:
    """The date of every row. Refuses a column in which over a few of the `used` rows hold something else."""
    kinds = read_kinds(table, column)
    check_two_digit_dates(table, column, kinds.names)
    days, resolution = dates_of(kinds.names, table.columns[column])
    undated = np.isnat(days)[kinds.codes]
    problem = "holds no dates or years: {}. Write them as 2024-03-31 or 2024."
    if check_readable(table, column, kinds, undated, used, 0.05, problem).any():
        return Dates(days[kinds.codes], resolution)
    codes = filled_down(np.where(undated, NEITHER, kinds.codes), used, notes)
    return Dates(np.append(days, np.datetime64("NaT", "D"))[codes], resolution)


def is_dated(table: Table, column: int) -> bool:
    """Numbers that only might be dates, such as 1995.37 or 87, also need a heading that says so."""
    cells = first_cells(table, column)[:40]
    if _HEADS_DATES.fullmatch(heading_words(table, column)):
        return bool(2 * np.isnat(dates_of(cells, table.columns[column]).days).sum() < len(cells))
    return sum(bool(is_year(cell) or year_of_date(cell)) for cell in cells) > 0.9 * len(cells)


def time_column(table: Table, beside: int | None = None, named: str | None = None) -> int | None:
    """The one that is `named`, or else the first column of dates, or else of years."""
    if named is not None:
        return find_column(table, named)
    dated = [at for at in range(min(len(table.columns), 60)) if at != beside and is_dated(table, at)]
    return min(dated, key=lambda at: is_year(first_cells(table, at)[0]), default=None)


def dates_of(cells: Sequence[str], heading: str = "") -> Dates:
    """The cells are read together, since only the whole column tells 2001/02 from February, or 03/04 from 04/03."""
    texts = [re.sub(r"^(\d+)[.,]0+$", r"\1", folded(cell).removesuffix(".")) for cell in cells]
    # Bare numbers below 100 are years, as in the Norwegian claims, unless they could be months or days.
    bare = [int(text) for text in texts if re.fullmatch(r"\d\d?", text)]
    if max(bare, default=0) > 31 or re.search(r"(?i)year|yr|jahr|ann[eé]|año", heading):
        texts = [str(full_year(int(text))) if re.fullmatch(r"\d\d?", text) else text for text in texts]
    if all(_WITH_HOUR.fullmatch(text) for text in texts if text.isdecimal()):  # or else they are Unix times
        texts = [text[:8] if text.isdecimal() else text for text in texts]
    pairs = [found for found in map(_YEAR_AND_MORE.fullmatch, texts) if found and found[2]]
    financial = all((int(found[2]) - int(found[1])) % 100 == 1 for found in pairs)
    decimal, day_first = any(re.fullmatch(r"\d{4}[.,]\d+", text) for text in texts), _has_day_first(texts)
    read = [_year(text, financial, decimal) or _calendar_date(text, day_first) for text in texts]
    days = np.array([found and found[0] for found in read], "M8[D]")
    resolutions = [found[1] for found in read if found]
    return Dates(days, _coarsened(days, max(_FINEST_FIRST, key=resolutions.count)))


def _has_day_first(texts: Sequence[str]) -> bool | None:
    """None if nothing settles it, as it is never guessed. Nobody puts the month first between full stops."""
    found = [match for text in texts if (match := re.match(r"(\d\d?)([-/.]) ?(\d\d?)[-/.]", text))]
    day_first = any(int(match[1]) > 12 or match[2] == "." for match in found)
    return None if day_first == any(int(match[3]) > 12 for match in found) else day_first


def _year(text: str, financial: bool, decimal: bool) -> _Read:
    """A year, a financial year such as 2021/22, a month such as 2021-07, or a decimal year."""
    if not (found := _YEAR_AND_MORE.fullmatch(text)) or not is_year(found[1]):
        return None
    start = date(int(found[1]), 1, 1)
    if decimal and not found[2]:
        length = (start.replace(year=start.year + 1) - start).days
        return start + timedelta(int(float((found[3] or "0").replace(",", ".")) * length)), "day"
    if found[2] and not financial and 1 <= int(found[2]) <= 12:
        return start.replace(month=int(found[2])), "month"
    return start, "year"


def _calendar_date(text: str, day_first: bool | None) -> _Read:
    """Only its year, if the day and the month cannot be told."""
    if (year := year_of_date(text)) is None:
        return (day, "day") if (day := date_of_day_number(text)) else None
    text = re.sub(r"^(\d{4})(\d\d)(\d\d)", r"\1-\2-\3", text)
    fields = re.findall(r"\d+|[^\W\d]{3,}|q", re.sub(rf"(?<=\d\d){TIME_OF_DAY}$", "", text, flags=re.IGNORECASE))
    names = [field for field in fields[:2] if not field.isdecimal()]
    first, second, *rest = (int(field) if field.isdecimal() else 0 for field in fields)
    try:
        if names == ["q"]:
            return date(year, 3 * rest[0] - 2, 1), "quarter"
        if names:
            month = next((at for at, start in enumerate(_MONTHS.split(), 1) if re.match(start, names[0])), 0)
            return date(year, month, first or second), "day"
        if not rest:
            return date(year, min(first, second), 1), "month"
        if first == year:
            return date(year, second, rest[0]), "day"
        if day_first is not None:
            return date(year, *((second, first) if day_first else (first, second))), "day"
    except ValueError:  # such as 30 February
        pass
    return date(year, 1, 1), "year"


def _coarsened(days: Days, resolution: Resolution) -> Resolution:
    """Programs store a year as 1 January or 31 December, and a quarter or month as its first or last day."""
    known = days[~np.isnat(days)]
    units: tuple[tuple[Resolution, str], ...] = ("year", "M8[Y]"), ("quarter", "M8[3M]"), ("month", "M8[M]")
    for name, unit in units if resolution == "day" else ():
        if any((ends.astype(unit) == ends).all() for ends in (known, known + np.timedelta64(1, "D"))):
            days[:] = days.astype(unit)
            return name
    return resolution

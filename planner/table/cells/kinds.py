"""Telling apart what a single cell holds."""

import re
import unicodedata
from datetime import date, timedelta
from functools import lru_cache

from planner.table.cells.number_forms import form_of

_MISSING = re.compile(
    r"[-–—.?/*…]+|\.[a-z]|#.*[!?]|#?n[./ ]?[ad]\.?|-?inf(inity)?|nan|null|none|nil|missing|unknown|undisclosed|"
    r"not (available|applicable|known|reported)|tb[acd]|k\. ?a\.|<na>"
)
_ALL_NINES = str.maketrans("12345678", "9" * 8)
_MONTH = r"[^\W\d]{3,10}\.?"
TIME_OF_DAY = r",?[T :_]+\d\d?:\d\d.*"
_TIME = rf"(?:{TIME_OF_DAY}|[T _-]\d\d?[hZ]?)?"
_YEAR = r"(1[5-9]\d\d|2[01]\d\d)"
_DATES = re.compile(
    rf"{_YEAR}(?:[-/.]\d\d?[-/.]\d\d?|[-/](?:0[1-9]|1[0-2])|[- ]?Q[1-4]|(?:0[1-9]|1[0-2])[0-3]\d){_TIME}"
    rf"|(?:\d\d?[-/.] ?\d\d?[-/.] ?|\d\d?/|\d\d?\.?[- ]?{_MONTH}[- ,]*|{_MONTH} \d\d?(?:st|nd|rd|th)?,? ){_YEAR}{_TIME}"
    rf"|(?:\d\d?[-/.]\d\d?[-/.]|\d\d?[- ]{_MONTH}[- ])(\d\d)(?:{TIME_OF_DAY})?",
    re.IGNORECASE,
)
COMMENT = re.compile(r"\s*(?:#(?:\s|#|$)|//|%\s|©|(?i:sources?|notes?|quellen?|fuente|fonte|bron|stand) ?:)")


def folded(text: str) -> str:
    """A name in the form that is compared, whatever its letter case, spacing or Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def is_missing(cell: str) -> bool:
    """A word or sign that stands for a value that is not there."""
    return bool(_MISSING.fullmatch(folded(cell)))


@lru_cache(maxsize=4096)  # the first rows are looked at again and again
def is_number(cell: str) -> bool:
    return form_of(cell.translate(_ALL_NINES)) is not None  # cells of one shape share an entry in its cache


def is_year(cell: str) -> bool:
    return bool(re.fullmatch(_YEAR, cell.strip()))


def year_of_date(cell: str) -> int | None:
    found = _DATES.fullmatch(cell.strip())
    if not found:
        return None
    return full_year(int(found[3])) if found[3] else int(found[1] or found[2])


def full_year(two_digits: int) -> int:
    return two_digits + (1900 if two_digits >= 69 else 2000)  # the POSIX rule


def date_of_day_number(cell: str) -> date | None:
    """A date that lost its format: a spreadsheet's count of days, or Unix time in seconds or milliseconds."""
    found = re.fullmatch(r"(\d{5}|\d{9,10}|\d{12,13})(?:[.,]\d+)?", cell.strip())
    if not found:
        return None
    if len(found[1]) == 5:
        return date(1899, 12, 30) + timedelta(days=int(found[1]))
    return date(1970, 1, 1) + timedelta(seconds=int(found[1]) // (1000 if len(found[1]) > 10 else 1))


def is_words(cell: str) -> bool:
    """Text that could be a heading."""
    return bool(cell.strip()) and not (is_number(cell) or is_missing(cell) or year_of_date(cell))

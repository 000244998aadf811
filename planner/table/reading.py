"""Opening a file or pasted text as a table. The content decides the format, as extensions are often wrong."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from planner.base.errors import InputError
from planner.base.progress import Cancelled, Progress, no_progress
from planner.table.delimited import read_delimited
from planner.table.limits import check_bytes
from planner.table.table import Table

_WORKBOOK = re.compile(rb"PK\x03\x04|\xd0\xcf\x11\xe0")
_STATA = re.compile(rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01")
_SPSS = re.compile(rb"\$FL[23]")
_DOCUMENT = re.compile(
    rb"(?i)(?:\xef\xbb\xbf)?\s*(?:%PDF|<\?xml|<!doctype|<html|<table|\{\\rtf|\[?\s*\{\s*\")|\x1f\x8b"
    rb"|\0?(?:[^\0]\0){4}"  # UTF-16 without its mark, whose digits would each read as a number
)
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # strictest first; with more to choose from, cp1252 is misread
_MEND = "Save it again as CSV (UTF-8) or xlsx, from the program that made it."


def read_table(
    path: Path, sheet: str | None = None, progress: Progress = no_progress, *, separator: str | None = None
) -> Table:
    """Without a `sheet`, the first one with data. `separator` is a key of SEPARATORS, and overrules the one found."""
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is a folder or a device. Choose a file.")
        check_bytes(path.stat().st_size)
        with path.open("rb") as stream:
            opening = stream.read(256)
        statistical = _STATA.match(opening) or _SPSS.match(opening)
        data = b"" if statistical else path.read_bytes()
    except FileNotFoundError:
        raise InputError(f"There is no file {path}. Check its name and folder.") from None
    except OSError as error:
        raise InputError(f"Could not open {path}: {error.strerror}. Close it elsewhere, or use a copy.") from error
    if _WORKBOOK.match(opening):
        from planner.table.workbooks import read_workbook

        with _damage_explained(path.name):
            return _not_empty(read_workbook(data, path.name, sheet, progress))
    if sheet is not None:
        raise InputError(f"{path.name} is not a workbook, so it has no sheets. Leave out the sheet.")
    if statistical:
        from planner.table.statistical import read_statistical

        with _damage_explained(path.name):
            return _not_empty(read_statistical(path, bool(_STATA.match(opening)), progress))
    return _not_empty(read_delimited(data, _encoding(data, path.name), path.name, separator, progress))


def read_pasted(text: str, progress: Progress = no_progress, *, separator: str | None = None) -> Table:
    check_bytes(len(text))
    return _not_empty(read_delimited(text.encode(errors="replace"), "utf_8", "Pasted data", separator, progress))


def _encoding(data: bytes, name: str) -> str:
    from charset_normalizer import from_bytes

    # The library scores prose, so a column of "5 €" looks like noise to it: neither its threshold nor its rank serves.
    if _DOCUMENT.match(data) or not (readings := from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf)):
        raise InputError(f"{name} is not a text table, a workbook, or a Stata or SPSS file. {_MEND}")
    return min((reading.encoding for reading in readings), key=_ENCODINGS.index)


def _not_empty(table: Table) -> Table:
    if not table.grid.width:
        where = f'Sheet "{table.sheet}" of {table.source}' if table.sheet else table.source
        raise InputError(f"{where} is empty. Choose data with a column of numbers.")
    return table


@contextmanager
def _damage_explained(name: str) -> Iterator[None]:
    try:
        yield
    except (InputError, Cancelled, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a broken file fails in many ways, and a panic in Rust is not an Exception
        raise InputError(f"{name} is damaged, or in a form that cannot be read. {_MEND}") from error

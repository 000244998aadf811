"""How large a table may be, and what to say past that."""

from planner.base.errors import InputError

MAX_ROWS = 10_000_000
MAX_BYTES = 10**9
MAX_COLUMNS = 32_767  # Stata's usual ceiling, and twice Excel's
CELL_BYTES = 32  # what a cell of JSON takes at least, and what calamine gives to each of a sheet's, filled or not

_MEND = "Save only the rows and columns that you need, or a random sample of the rows, as a new file."


def check_rows(rows: int) -> None:
    if rows > MAX_ROWS + 1:  # the header is free
        raise InputError(f"The table has more than 10 million rows, which is the limit. {_MEND}")


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"The table takes more than 1 GB when unpacked, which is the limit. {_MEND}")


def check_columns(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(f"The table has more than {MAX_COLUMNS:,} columns, which is the limit. {_MEND}")


def check_sheet(rows: int, columns: int) -> None:
    check_rows(rows)
    if rows * columns * CELL_BYTES > MAX_BYTES:
        raise InputError(
            f"The filled cells reach row {rows:,} and column {columns:,}, which takes more than the limit of 1 GB "
            "when unpacked. Delete any stray cell far from the data, or save the data as CSV."
        )

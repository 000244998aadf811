"""Finding, from a table's first rows, where the titles end, what the columns are called and where the data start."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from planner.base.errors import InputError
from planner.table.cells.grid import CellGrid
from planner.table.cells.kinds import COMMENT, is_missing, is_number, is_words, is_year

Rows = Mapping[int, list[str]]
Names = tuple[str, ...]

_MOST_METADATA_ROWS = 12
_UNIT_OF_THOUSANDS = re.compile(r"\W*1\W?000(?:\s*\D+)?")
_END_OF_A_NUMBER = re.compile(r"\d{3}(?:[.,]\d+)?")


@dataclass(frozen=True)
class Layout:
    """Rows and columns count from 0."""

    names: tuple[str, ...]
    aliases: tuple[tuple[str, ...], ...]  # every heading that a column answers to
    numeric: list[int]  # the columns that hold mostly numbers
    header_rows: tuple[int, ...] = ()
    first_data: int = 0
    header_length: int = 0  # the cells in the header's longest line
    has_row_names: bool = False  # the header leaves out the first column, as R's write.table does


def find_layout(grid: CellGrid, separator: str | None = None, header_row: int | None = None) -> Layout:
    """`header_row` counts from 1, is 0 for a table without a header, and overrules the search."""
    if header_row and header_row - 1 not in grid.head:
        raise InputError(f"Row {header_row} cannot be the header: it is empty, or too far down. Choose another.")
    head = {at: _padded(row, grid.width) for at, row in grid.head.items()}
    rows = {at: row for at, row in head.items() if not COMMENT.match(row[0]) or _is_rank_header(grid, at)}
    start = _first_numbers(grid, rows, _numeric_columns(rows)) if header_row is None else header_row
    body = {at: row for at, row in rows.items() if at >= start}
    numeric = _numeric_columns(body)
    used = _used_columns(body) or list(range(grid.width))
    above = _heading_rows({at: row for at, row in rows.items() if at < start}, used, numeric)
    above = [header_row - 1] if header_row else above
    headings = [head[at] for at in above if header_row or not _numbers_columns(head[at])]
    if not above and start - 1 in head and (commented := _commented_header(grid.head[start - 1], len(used))):
        above, headings = [start - 1], [_padded(commented, grid.width)]
    # Under a complete header, a row of text may be a row of units or a record without a value: it counts as both.
    depth = next((at + 1 for at, row in enumerate(headings) if _is_complete(row, used)), len(above))
    if above and (_numbers_columns(head[above[-1]]) or _states_thousands(head[above[-1]], used, numeric)):
        depth = len(above)
    header = tuple(above[:depth])
    length = max((len(grid.head[at]) for at in header), default=0)
    if row_names := depth == 1 and _has_row_names(grid, body, length, separator):
        headings, length = [["", *row[:-1]] for row in headings], length + 1
    aliases = [_headings_of(headings, column) for column in range(grid.width)]
    spread = _spread(headings[:depth])
    names = [" ".join(_headings_of(spread, column)) for column in range(grid.width)]
    missing = (at for at in rows if at < start and is_missing(rows[at][used[-1]]))
    first_data = header[-1] + 1 if header else next(missing, start)
    return Layout(*_named(names, aliases), numeric, header, first_data, length, row_names)


def declared_layout(grid: CellGrid, names: Sequence[str], labels: Sequence[str | None]) -> Layout:
    """The layout for files that name their variables apart from the data."""
    numeric = _numeric_columns({at: _padded(row, len(names)) for at, row in grid.head.items()})
    return Layout(*_named(names, [(label,) if label else () for label in labels]), numeric)


def _named(names: Sequence[str], others: Sequence[Names]) -> tuple[Names, tuple[Names, ...]]:
    aliases = tuple((name, *own) if name else own for name, own in zip(names, others, strict=True))
    return tuple(name or f"Column {place}" for place, name in enumerate(names, 1)), aliases


def _padded(row: list[str], width: int) -> list[str]:
    return row[:width] + [""] * (width - len(row))


def _is_rank_header(grid: CellGrid, at: int) -> bool:
    """A first column headed "#" is no comment."""
    row, below = grid.head[at], grid.head.get(at + 1, [])
    return row[0].strip() == "#" and len(below) == len(row) > 1 and all(map(is_words, row[1:]))


def _numeric_columns(rows: Rows) -> list[int]:
    sample = list(rows.values())
    sample = sample[-max(200_000 // len(sample[0]), 10) :] if sample else []
    counts = [
        (sum(map(is_number, cells)), sum(map(is_words, cells[len(cells) // 2 :])))
        for cells in zip(*sample, strict=True)
    ]
    most = max((numbers for numbers, _ in counts), default=0)
    return [column for column, (numbers, words) in enumerate(counts) if numbers > max(1.5 * words, most / 20)]


def _used_columns(body: Rows) -> list[int]:
    columns = enumerate(zip(*body.values(), strict=True))
    return [column for column, cells in columns if 2 * sum(map(bool, map(str.strip, cells))) > len(body)]


def _first_numbers(grid: CellGrid, rows: Rows, numeric: list[int]) -> int:
    """The first row of numbers that is a record, and not a heading or a fact about the file."""
    numbered = [at for at, row in rows.items() if any(is_number(row[column]) for column in numeric)]
    if not numbered:
        return min(rows, default=0) + 1
    for before, at in enumerate(numbered[1 : min(_MOST_METADATA_ROWS, len(numbered) // 2 + 1)], 1):
        between = [row for row in range(numbered[before - 1] + 1, at) if row in rows]
        if any(_opens_table(grid, rows, row, numeric) for row in between):
            numbered = numbered[before:]
            break
    while len(numbered) > 2 and _is_heading_in_numbers(rows, numbered, numeric):
        numbered = numbered[1:]
    return numbered[0]


def _opens_table(grid: CellGrid, rows: Rows, at: int, numeric: list[int]) -> bool:
    """A row of headings, set off from lines such as "Year: 2024" above it."""
    earlier = [row for place, row in rows.items() if place < at]
    if not all(is_words(rows[at][column]) or is_year(rows[at][column]) for column in numeric) or rows[at] in earlier:
        return False
    wider = _filled_count(rows[at]) > max(map(_filled_count, earlier))
    few_numbers = sum(any(map(is_number, row)) for row in earlier) < 3  # more would be a table of their own
    set_off = at - 1 not in grid.head and few_numbers and _filled_count(rows[at]) >= _filled_count(earlier[-1])
    return wider or set_off or earlier[-1][0].strip().endswith(":")


def _filled_count(row: list[str]) -> int:
    return sum(map(bool, map(str.strip, row)))


def _numbers_columns(row: list[str]) -> bool:
    """Statistical offices number the columns in the header's last row."""
    cells = [cell.strip() for cell in row if cell.strip()]
    return len(cells) > 2 and cells == [str(place) for place in range(1, len(cells) + 1)]


def _is_heading_in_numbers(rows: Rows, numbered: list[int], numeric: list[int]) -> bool:
    row, below = rows[numbered[0]], [rows[at] for at in numbered[1:20]]
    if _numbers_columns(row):
        return any(row[column].strip() for column in {*range(len(row))} - {*numeric})
    used = _used_columns(dict(enumerate(below)))
    if numbered[0] > min(rows) and _states_thousands(row, used, numeric):
        return True
    if any(_is_complete(rows[at], used) for at in rows if at < numbered[0]):
        return False
    years = [column for column in numeric if is_number(row[column])]
    return _filled_count(row) > 1 and all(
        is_year(row[column]) and 2 * sum(is_year(other[column]) for other in below) < len(below) for column in years
    )


def _states_thousands(row: list[str], used: list[int], numeric: list[int]) -> bool:
    """A row of units such as "1 000 EUR", which lacks the name that every record has."""
    names = [row[column].strip().casefold() for column in {*used} - {*numeric}]
    amounts = [row[column].strip() for column in numeric if is_number(row[column])]
    unnamed = bool(names) and set(names) <= {"", "unit", "einheit"}
    return unnamed and bool(amounts) and all(map(_UNIT_OF_THOUSANDS.fullmatch, amounts))


def _heading_rows(above: Rows, used: list[int], numeric: list[int]) -> list[int]:
    """The last run of rows that name columns. A title fills only the first cell, or stands apart."""
    run: list[int] = []
    for at, row in reversed(list(above.items())):
        lone_first_cell = len(used) > 1 and not any(map(str.strip, row[used[0] + 1 :]))
        no_value = bool(numeric) and all(is_missing(row[column]) for column in numeric)
        if run and (lone_first_cell or at != run[0] - 1 or len(used) == 1):
            break
        if not (lone_first_cell or (no_value and at != min(above))):
            run.insert(0, at)
    return run


def _commented_header(row: list[str], columns: int) -> list[str]:
    """numpy and gnuplot write the header as a comment."""
    first = row[0].lstrip("#/% ")
    cells = [first, *row[1:]] if first else row[1:]
    return cells if COMMENT.match(row[0]) and _filled_count(cells) == columns else []


def _is_complete(row: list[str], used: list[int]) -> bool:
    names = [row[column].strip() for column in used]
    return all(names) and len(set(names)) == len(names)


def _has_row_names(grid: CellGrid, body: Rows, header_length: int, separator: str | None) -> bool:
    """R's write.table names or numbers the rows, and gives that column no heading."""
    records = [grid.head[at] for at in body]
    if not {len(row) for row in records} == {header_length + 1} == {grid.width}:
        return False
    if all(row[0] == str(place) for place, row in enumerate(records, 1)):
        return True
    # The extra cell may also be the end of a number that the separator has split.
    split = separator == "," or (separator == " " and all(_END_OF_A_NUMBER.fullmatch(row[-1]) for row in records))
    distinct = len({row[0] for row in records}) == len(records) > 2
    return distinct and not split and all(row[-1].strip() for row in records)


def _spread(headings: list[list[str]]) -> list[list[str]]:
    """A merged heading is stored in its first cell only, but belongs to each heading under it."""
    spread = [list(row) for row in headings]
    for upper, lower in zip(spread, headings[1:], strict=False):
        for column in range(1, len(upper)):
            if not upper[column].strip() and lower[column].strip() and lower[column - 1].strip():
                upper[column] = upper[column - 1]
    return spread


def _headings_of(headings: list[list[str]], column: int) -> tuple[str, ...]:
    return tuple(dict.fromkeys(" ".join(row[column].split()) for row in headings if row[column].strip()))

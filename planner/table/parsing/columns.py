"""Finding the column that the user means."""

import re
from collections.abc import Collection, Sequence

import numpy as np

from planner.base.errors import InputError
from planner.table.cells.kinds import folded, is_number, is_year, year_of_date
from planner.table.cells.table import Table
from planner.table.questions import Question, Reply, quoted, short_listing

_MOST_RANKED, _RANKED_ROWS, _LONG_TAIL = 400, 500, 4.0
_NOT_A_SIZE = re.compile(
    r"(.* )?(id|no|nr|code|zip|rank)|.*nummer|index|#"
    r"|(?!.*\b(per|pro|to|a|last|this|previous|past) )(.* )?(year|jahr|date|month)"  # but not "loss per year"
)


def find_column(table: Table, wanted: str) -> int:
    """Finds a column by name, by position from 1, or by the last part of a name such as "properties.mag"."""
    aliases = table.layout.aliases
    searches = (
        [column for column, name in enumerate(table.columns) if name == wanted],
        [column for column, name in enumerate(table.columns) if folded(name) == folded(wanted)],
        [column for column in range(len(aliases)) if str(column + 1) == wanted.strip()],
        [column for column, names in enumerate(aliases) if _plain(wanted) in filter(None, map(_plain, names))],
        [column for column, name in enumerate(table.columns) if name.endswith(f".{wanted}")],
    )
    matches = next(filter(None, searches), [])
    if len(matches) == 1:
        return matches[0]
    problem = f"{quoted(wanted)} heads several columns" if matches else f"There is no column {quoted(wanted)}"
    raise InputError(f"{problem}. Choose by name or position from {_listed(table, matches or range(len(aliases)))}.")


def find_sheet(names: Sequence[str], wanted: str) -> str:
    matches = [name for name in names if folded(name) == folded(wanted)]
    matches += [name for place, name in enumerate(names, 1) if str(place) == wanted.strip()]
    if not matches:
        raise InputError(f"There is no sheet {quoted(wanted)}. The sheets are {short_listing([*map(quoted, names)])}.")
    return matches[0]


def value_columns(table: Table, taken: Collection[int] = ()) -> list[int]:
    """The numeric columns that could hold sizes: not years, dates, flags or row numbers, unless nothing else is."""
    numeric = [column for column in table.layout.numeric if column not in taken]
    return [column for column in numeric if _could_be_sizes(table, column)] or numeric


def only_value_column(table: Table, taken: Collection[int] = ()) -> int:
    candidates = [column for column in value_columns(table, taken) if not _is_named_otherwise(table, column)]
    if len(table.columns) == 1 or len(candidates) == 1:
        return candidates[0] if candidates else 0
    if not candidates:
        raise InputError(
            f"No column of sizes was found in {table.source}. Choose one from "
            f"{_listed(table, range(len(table.columns)))}, or tally how often the entries of one occur."
        )
    reach = {column: _upper_reach(table, column) for column in candidates[:_MOST_RANKED]}
    ranked = sorted(candidates, key=lambda column: -reach.get(column, 0.0))
    likely = [column for column in ranked if reach.get(column, 0.0) >= _LONG_TAIL] or candidates
    answers = [Reply(quoted(table.columns[at]), {"column": table.name_for(at)}) for at in likely[:12]]
    text = f"Several columns hold numbers: {_listed(table, ranked)}. Which is to be fitted?"
    raise Question("column", text, answers, columns=[table.columns[at] for at in candidates])


def _upper_reach(table: Table, column: int) -> float:
    """How many times as far the top percentile lies above the median as the upper quartile does, in some rows.

    It is 2 for identifiers, about 3 for ages, 5.6 for an exponential tail, and more for amounts. Codes get 0.
    """
    rows = np.linspace(table.layout.first_data, table.height - 1, _RANKED_ROWS).astype(np.intp)
    # The file's number format is not settled yet, and a rough reading ranks as well.
    cells = (re.sub(r"[.,](?=\d{3}\b)|[^\d.,]", "", cell) for cell in table.cells_at(np.unique(rows), column))
    sizes = [float(cell.replace(",", ".")) for cell in cells if re.fullmatch(r"\d{1,30}([.,]\d*)?", cell)]
    if len(set(sizes)) < 10:
        return 0.0
    median, quartile, top = np.quantile([size for size in sizes if size], (0.5, 0.75, 0.99))
    return float((top - median) / (quartile - median)) if quartile > median else _LONG_TAIL


def label_column(table: Table, beside: int) -> int | None:
    """The column that best names a row: the most varied text, or else a year or an identifier."""
    cells = {column: first_cells(table, column) for column in range(min(len(table.columns), 50)) if column != beside}
    full = [column for column in cells if len(cells[column]) > 0.5 * len(first_cells(table, beside))]
    text = [column for column in full if column not in table.layout.numeric]
    if text:
        return max(text, key=lambda column: len({re.sub(r"\d", "", cell) for cell in cells[column]}))
    return next((column for column in full if not _could_be_sizes(table, column)), None)


def first_cells(table: Table, column: int) -> list[str]:
    rows = (row for at, row in table.grid.head.items() if at >= table.layout.first_data and column < len(row))
    return [row[column] for row in rows if row[column].strip()]


def _could_be_sizes(table: Table, column: int) -> bool:
    cells = [cell.strip() for cell in first_cells(table, column) if is_number(cell)]
    counts_rows = len(cells) > 2 and any(cells == [str(start + at) for at in range(len(cells))] for start in (0, 1))
    dated = all(is_year(cell) or year_of_date(cell) for cell in cells)
    return not (counts_rows or dated or set(cells) <= {"0", "1"} or _is_named_otherwise(table, column))


def heading_words(table: Table, column: int) -> str:
    return folded(re.sub(r"(?<=[a-z])(?=[A-Z])|[_.()]", " ", table.columns[column]))  # ClaimID, policy_no


def _is_named_otherwise(table: Table, column: int) -> bool:
    return bool(_NOT_A_SIZE.fullmatch(heading_words(table, column)))


def _plain(name: str) -> str:
    """Without a unit in brackets, spaces or punctuation."""
    return re.sub(r"(?<=.)[(\[].*|[\W_]", "", folded(name))


def _listed(table: Table, columns: Collection[int]) -> str:
    names = [f"{at + 1} ({quoted(table.columns[at])})" if table.layout.aliases[at] else str(at + 1) for at in columns]
    return short_listing(names, 30)

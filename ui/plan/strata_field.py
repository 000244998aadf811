"""The table of strata, typed or pasted."""

import re
import unicodedata

from planner.base.errors import InputError
from planner.base.inputs import Count, Input, Number
from planner.pilot.summary.survey_summary import MOST_STRATA
from planner.study.recruitment import Stratum
from ui.widgets.basics import set_help
from ui.widgets.rows_field import Cells, RowsField, block_of
from ui.widgets.typed_numbers import read_typed

COLUMNS = ("name", "size", "tail_share", "response_rate", "unit_cost", "tail_mean")
_HEADINGS = {  # the first that matches a heading names its column
    "response_rate": "respon",
    "unit_cost": "cost|price",
    "tail_mean": "mean|average",
    "tail_share": "tail|share|above|prevalence",
    "size": r"size|units|households|count|population|^n$",
    "name": "strat|name|group|region",
}
_ANY_NUMBER = Number("", "", high=1)
_ANY_COUNT = Count("", "", low=0, high=10**12)
_THOUSANDS = re.compile(r"[1-9]\d{0,2}([.,])\d{3}(\1\d{3})*")
_WANTED = "Copy a row for each stratum: name, size and tail share, and if you like response rate, cost and tail mean."


def _number(cell: str) -> float | None:
    try:
        return read_typed(cell, _ANY_NUMBER)
    except InputError:
        return None


def strata_cells(text: str) -> list[list[str]]:
    """Columns are found by their headings, or else taken in the editor's order. A total at the end is left out."""
    lines, headings = block_of(text), dict[str, str]()
    if not lines or max(map(len, lines)) < 2:
        raise InputError(f"The clipboard holds no table. {_WANTED}")
    keys: list[str | None] = list(COLUMNS)
    if all(_number(cell) is None for cell in lines[0]):
        names = lines.pop(0)
        keys = [
            next((key for key, words in _HEADINGS.items() if re.search(words, name.lower())), None) for name in names
        ]
        keys[0] = keys[0] or (None if "name" in keys else "name")
        if not {"size", "tail_share"} <= set(keys) or len({*keys} - {None}) < sum(map(bool, keys)):
            keys = list(COLUMNS)
        headings = {key: name for key, name in zip(keys, names, strict=False) if key}
    elif all(_number(line[0]) is not None for line in lines) and not _looks_like_sizes(lines, 1):
        keys = keys[1:]  # there are no names
    if len(lines) > 1 and re.match(r"(grand )?total|all( strata)?$|sum$", lines[-1][0].lower()):
        lines.pop()
    if not 1 <= len(lines) <= MOST_STRATA:
        raise InputError(f"There can be 1 to {MOST_STRATA} strata, and the clipboard holds {len(lines):,}. {_WANTED}")
    rows = [dict(zip(keys, line, strict=False)) for line in lines]
    columns = {key: [row.get(key, "") for row in rows] for key in COLUMNS}
    if _are_counts(columns["tail_share"], columns["size"], headings.get("tail_share", "")):
        columns["tail_share"] = list(map(_as_share_of, columns["tail_share"], columns["size"]))
    if _are_counts(columns["response_rate"], columns["size"], headings.get("response_rate", "")):
        raise InputError("The response rates look like counts. Give each as a percentage, such as 40%.")
    for key in ("tail_share", "response_rate"):
        columns[key] = _as_percentages(columns[key], "%" in headings.get(key, ""))
    for key in ("unit_cost", "tail_mean"):
        columns[key] = [_without_currency(cell) for cell in columns[key]]
    return [list(cells) for cells in zip(*columns.values(), strict=True)]


def _looks_like_sizes(lines: list[list[str]], place: int) -> bool:
    """Tells numbered strata from unnamed ones: no tail share is above 100."""
    cells = [re.sub(r"[.,](?=\d{3}(\D|$))", "", line[place]) for line in lines if len(line) > place]
    return any((_number(cell) or 0) > 100 and not cell.startswith("0") and "%" not in cell for cell in cells)


def _are_counts(cells: list[str], sizes: list[str], heading: str) -> bool:
    """Whether a column of shares holds numbers of units instead."""
    if "%" in heading or any("%" in cell for cell in cells):
        return False
    marks = {found[1] for cell in cells if (found := _THOUSANDS.fullmatch(cell))}
    if any((_number(cell) or 0) % 1 > 0 and not _THOUSANDS.fullmatch(cell) for cell in cells):
        return False  # it has plain decimals
    size_marks = {found[1] for size in sizes if (found := _THOUSANDS.fullmatch(size))}
    is_large = any((_number(cell) or 0) > 100 or (cell.endswith((",000", ".000")) and cell[1] != ".") for cell in cells)
    if is_large or marks & size_marks or re.search(r"\b(number|count)\b", heading.lower()):
        return True
    if "," in marks and not size_marks:
        raise InputError("A column could hold counts or percentages. Add % signs, or leave out the thousands commas.")
    return False


def _as_share_of(count: str, size: str) -> str:
    try:
        part, whole = (_ANY_COUNT.check(read_typed(cell, _ANY_COUNT)) for cell in (count, size))
    except InputError:
        raise InputError(f"The tail's column holds counts, but “{count}” of “{size}” is not two counts.") from None
    if part > whole or not whole:
        raise InputError(f"A stratum of {size} cannot have {count} in the tail. {_WANTED}")
    return f"{100 * part / whole:.10g}%"


def _as_percentages(cells: list[str], is_stated: bool) -> list[str]:
    """A column is read as a whole: beside a 40, a 0.5 is half a percent; beside a 0.5 alone, a 1 is everyone."""
    bare = {cell: value for cell in cells if "%" not in cell and (value := _number(cell)) is not None}
    factor = 1 if is_stated or any(value > 1 for value in bare.values()) else 100
    return [f"{factor * bare[cell]:.10g}%" if cell in bare else cell for cell in cells]


def _without_currency(cell: str) -> str:
    return "".join(character for character in cell if unicodedata.category(character) != "Sc").strip()


class StrataField(RowsField):
    ROW, NOUN, NOUNS, MOST = Stratum, "stratum", "strata", MOST_STRATA
    HEADINGS = dict(zip(COLUMNS, ("Stratum", "Size", "Tail share", "Response", "Cost", "Tail mean"), strict=True))

    def __init__(self, kind: Input) -> None:
        super().__init__(kind, "name, size, tail share or count, response rate, cost and tail mean")
        set_help(self.grid, "Table of strata", f"{kind.help} An empty response rate or cost is the one below.")

    def pasted(self, text: str) -> Cells:
        return strata_cells(text)

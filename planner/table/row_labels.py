"""What a row's text says about it: that it is a total, might be one, or is a comment."""

import re
from array import array
from collections import defaultdict
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from planner.base.progress import Progress
from planner.table.cell_kinds import COMMENT, folded
from planner.table.grid import JOINT, Grid, Mask


class Label(IntEnum):
    ORDINARY = 0
    MISSING = 1  # blank where other rows have a name
    MENTIONS_TOTAL = 2  # "North total", but also "Total SA"
    STATISTIC = 3  # "Average", "Max"
    TOTAL = 4  # nothing but a word for total


_TOTALS = (
    "total totals totale totali totales totaux totaal totalt subtotal subtotals subtotale subtotaal sum summe suma "
    "summa somme somma soma gesamt insgesamt gesamtsumme gesamtergebnis zwischensumme zusammen ergebnis overall "
    "ensemble ialt yhteensä razem ogółem celkem összesen toplam итого всего σύνολο 合计 总计 小计 合計 総計 小計 합계 "
    "gesamtbetrag eindtotaal totalsumma jumlah итог 總計 σ"
)
_STATISTICS = "average avg mean median stdev std variance mittelwert durchschnitt moyenne promedio"
_STATISTICS_IF_ALONE = "max maximum min minimum count"  # Max Müller is no statistic
_TOTAL = "|".join([*_TOTALS.casefold().split(), "i alt"])
_ONLY_TOTAL = re.compile(rf"\W*(?:(?:grand|sub|sous|the)\W*)?(?:{_TOTAL})(?: g[eé]n[eé]ral| geral| total)?\W*")
_ONLY_ALL = re.compile(r"\W*(?:all|world|worldwide)\W*")
_MENTIONS_TOTAL = re.compile(rf"\b(?:{_TOTAL})\b|^\W*all\b|^\W*world(?:wide)?\W*$")
_STATISTIC = re.compile(
    rf"\W*(?:(?:{'|'.join(_STATISTICS.split())})\b.*|(?:{'|'.join(_STATISTICS_IF_ALONE.split())})\W*)"
)
_WORDS = [*_TOTAL.split("|"), *_STATISTICS.split(), *_STATISTICS_IF_ALONE.split(), "all", "world"]
# Searching a block for a few stems is far quicker than looking at each of its cells.
_STEMS = [word for word in _WORDS if not any(other != word and other in word for other in _WORDS)]
_NOT_LETTERS = bytes(byte for byte in range(128) if not chr(byte).isalpha() and chr(byte) != " ")
_REPEATS_OF_A_CATEGORY = 5


@dataclass(frozen=True, eq=False)
class RowLabels:
    kinds: NDArray[np.uint8]  # a Label for every row
    repeated: Mask  # the same text heads many rows, as "Total loss" does in a list of claims


def read_labels(grid: Grid, records: Mask, progress: Progress) -> RowLabels:
    """`records` marks the rows with a number."""
    kinds, repeated = np.zeros(grid.height, np.uint8), np.zeros(grid.height, np.bool_)
    everywhere = max(int(records.sum()), _REPEATS_OF_A_CATEGORY)
    for text, rows in _rows_by_label(grid, records, progress):
        kind, is_category = _label(text), len(rows) >= _REPEATS_OF_A_CATEGORY
        # A statistical office marks every row of an extract "Total", and a rating may be "Average".
        if len(rows) >= everywhere or (is_category and kind == Label.STATISTIC):
            continue
        if not is_category and _ONLY_ALL.fullmatch(folded(text)):
            kind = Label.TOTAL
        raised = rows[kinds[rows] < kind]
        kinds[raised], repeated[raised] = kind, is_category
    return RowLabels(kinds, repeated)


def _rows_by_label(grid: Grid, records: Mask, progress: Progress) -> list[tuple[str, NDArray[np.int32]]]:
    """Each column's texts that speak of a summary, with the records that bear them."""
    found: dict[tuple[int, str], array[int]] = defaultdict(lambda: array("i"))
    for block in grid.walk(progress):
        for column, packed in enumerate(block.columns):
            # Without digits, "Total loss 17" and "Total loss 18" are one label.
            text = packed.encode(errors="replace").translate(None, b"0123456789")
            if not _has_stem(text):
                continue
            cells = text.decode().split(JOINT)
            telling = set(filter(_label, set(cells)))
            marked = np.fromiter(map(telling.__contains__, cells), np.bool_) & records[block.span]
            for at in np.flatnonzero(marked).tolist():
                found[column, cells[at]].append(block.start + at)
    return [(text, np.array(rows, np.int32)) for (_, text), rows in found.items()]


def comment_rows(grid: Grid, progress: Progress) -> Mask:
    comments = np.zeros(grid.height, np.bool_)
    for block in grid.walk(progress):
        if any(mark in block.packed(0) for mark in ("#", "//", "% ", "©", ":")):
            comments[block.span] = list(map(bool, map(COMMENT.match, block.cells(0))))
    return comments


def _has_stem(text: bytes) -> bool:
    letters = text.translate(None, _NOT_LETTERS).decode().casefold()
    return any(stem in letters for stem in _STEMS)


def _label(cell: str) -> Label:
    text = folded(cell)
    if _MENTIONS_TOTAL.search(text) or text.startswith("grandtotal"):
        return Label.TOTAL if _ONLY_TOTAL.fullmatch(text) else Label.MENTIONS_TOTAL
    return Label.STATISTIC if _STATISTIC.fullmatch(text) else Label.ORDINARY

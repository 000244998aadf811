"""What a row's text says about it: that it is a total, might be one, or is a comment."""

import re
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
    "ensemble ialt yhteensä razem ogółem celkem összesen toplam итого всего σύνολο 合计 总计 小计 合計 総計 小計 합계"
)
_STATISTICS = "average avg mean median max maximum min minimum count stdev mittelwert durchschnitt moyenne promedio"
_TOTAL = "|".join([*_TOTALS.casefold().split(), "i alt"])
_ONLY_TOTAL = re.compile(rf"\W*(?:(?:grand|sub|sous|the)\W*)?(?:{_TOTAL})(?: g[eé]n[eé]ral| geral| total)?\W*|all")
_MENTIONS_TOTAL = re.compile(rf"\b(?:{_TOTAL})\b|^all\b")
_STATISTIC = re.compile(rf"\W*(?:{'|'.join(_STATISTICS.split())})\W*")
_WORDS = [*_TOTAL.split("|"), *_STATISTICS.split(), "all"]
# Searching a block for a few stems is far quicker than looking at each of its cells.
_STEMS = [word for word in _WORDS if not any(other != word and other in word for other in _WORDS)]
_NOT_LETTERS = bytes(byte for byte in range(128) if not chr(byte).isalpha() and chr(byte) != " ")
_REPEATS_OF_A_CATEGORY = 5


@dataclass(frozen=True, eq=False)
class RowLabels:
    kinds: NDArray[np.uint8]  # a Label for every row
    repeated: Mask  # the same text heads many rows, as "Total loss" does in a list of claims


def read_labels(grid: Grid, progress: Progress) -> RowLabels:
    kinds, texts = np.zeros(grid.height, np.uint8), np.zeros(grid.height, np.int32)
    places: dict[str, int] = {}
    for block in grid.walk(progress):
        for packed in block.columns:
            # Without digits, "Total loss 17" and "Total loss 18" are one label.
            text = packed.encode(errors="replace").translate(None, b"0123456789")
            if not _has_stem(text):
                continue
            cells = text.decode().split(JOINT)
            found = {cell: label for cell in set(cells) if (label := _label(cell))}
            for at in np.flatnonzero(np.fromiter(map(found.__contains__, cells), np.bool_)).tolist():
                if found[cells[at]] > kinds[block.start + at]:
                    kinds[block.start + at] = found[cells[at]]
                    texts[block.start + at] = places.setdefault(cells[at], len(places) + 1)
    return RowLabels(kinds, (np.bincount(texts) >= _REPEATS_OF_A_CATEGORY)[texts] & (texts > 0))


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

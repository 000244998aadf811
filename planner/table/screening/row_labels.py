"""What a row's text says about it: that it is a total, or might be one."""

import re
from collections.abc import Iterator
from enum import IntEnum

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from planner.base.progress import Progress, stage
from planner.table.grid import Grid, as_text, bytes_of, is_blank, rows_where
from planner.table.parsing.categories import encoded
from planner.table.parsing.cell_kinds import folded, is_words
from planner.table.sample import Mask, Places


class Label(IntEnum):
    ORDINARY = 0
    MISSING = 1  # blank where other rows have a name
    COMMON_MENTION = 2  # in many rows, as "Total loss" is in a list of claims
    MENTIONS_TOTAL = 3  # "North total", but also "Total SA"
    STATISTIC = 4  # "Average", "Max"
    TOTAL = 5  # nothing but a word for total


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
_STEMS = "(?i)" + "|".join(word for word in _WORDS if not any(other != word and other in word for other in _WORDS))
_TELLING = rf"(?i)(?:^|\PL|grand)(?:{'|'.join(_WORDS)}|worldwide)(?:$|\PL)"
_REPEATS_OF_A_CATEGORY = 5


def read_labels(grid: Grid, values: int, names: int | None, records: Mask, progress: Progress) -> NDArray[np.uint8]:
    """A Label for every row. `records` marks the rows with a number in the column of `values`."""
    kinds = np.zeros(grid.height, np.uint8)
    if names is not None:
        kinds[rows_where(is_blank, grid.columns[names])] = Label.MISSING
    for column, text, rows in _rows_by_label(grid, values, records, progress):
        kind, is_category = _label(text), len(rows) >= _REPEATS_OF_A_CATEGORY
        # A statistical office marks every row of an extract "Total", and a rating may be "Average".
        if is_category and (kind == Label.STATISTIC or len(rows) == np.count_nonzero(records)):
            continue
        if not is_category and _ONLY_ALL.fullmatch(folded(text)):
            kind = Label.TOTAL
        if kind >= Label.STATISTIC and _are_named_records(grid, column, rows):
            # A claim's damage may be "Total", and a code says still less: a paper's issue may be "SUM".
            kind = Label.MENTIONS_TOTAL if kind == Label.TOTAL and len(text.strip()) > 3 else Label.ORDINARY
        kind = Label.COMMON_MENTION if is_category and kind == Label.MENTIONS_TOTAL else kind
        kinds[rows] = np.maximum(kinds[rows], kind)
    return kinds


def _are_named_records(grid: Grid, column: int, rows: Places) -> bool:
    """The column holds categories, and each of the rows has a name of its own in another."""
    head = [row for row in grid.head.values() if column < len(row)]
    for other in range(min(grid.width, 20)) if 2 * len({row[column] for row in head}) < len(head) else ():
        cells = [row[other] for row in head if other < len(row)]
        if len(set(cells)) == len(cells) > 10 and 2 * sum(map(is_words, cells)) > len(cells):
            _, names = encoded(as_text(grid.columns[other]))
            return np.bincount(names)[names[rows]].max() == 1 and not rows_where(is_blank, grid.take(rows, other)).size
    return False


def _rows_by_label(grid: Grid, values: int, records: Mask, progress: Progress) -> Iterator[tuple[int, str, Places]]:
    """Each column's texts that speak of a summary, with the records that bear them."""
    for column in sorted(set(range(grid.width)) - {values}):
        rows = grid.search(column, _TELLING, _has_stem, stage(progress, column / grid.width, (column + 1) / grid.width))
        if (rows := rows[records[rows]]).size:
            # Without digits, "Total loss 17" and "Total loss 18" are one label.
            texts, codes = encoded(pc.replace_substring_regex(grid.take(rows, column), "[0-9]+", ""))
            bearers = np.split(rows[np.argsort(codes, kind="stable")], np.cumsum(np.bincount(codes))[:-1])
            yield from ((column, *label) for label in zip(texts.to_pylist(), bearers, strict=True))


def _has_stem(cells: pa.Array) -> object:
    text = bytes_of(cells)
    if text.max(initial=0) < ord("A"):
        return False
    letters = text >= ord("A")
    whole = pa.StringArray.from_buffers(1, pa.py_buffer(np.array([0, text.size], np.int32)), pa.py_buffer(text))
    return (letters[1:] & letters[:-1]).any() and pc.match_substring_regex(whole, _STEMS)[0].as_py()


def _label(cell: str) -> Label:
    text = folded(cell)
    if _MENTIONS_TOTAL.search(text) or text.startswith("grandtotal"):
        return Label.TOTAL if _ONLY_TOTAL.fullmatch(text) else Label.MENTIONS_TOTAL
    return Label.STATISTIC if _STATISTIC.fullmatch(text) else Label.ORDINARY

"""What a row's text says about it: that it is a total, or might be one."""

import re
from collections.abc import Iterator
from enum import IntEnum

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from planner.base.arrays import Floats
from planner.base.progress import Progress, stage
from planner.table.cells.grid import CellGrid, is_blank, rows_where
from planner.table.cells.kinds import folded
from planner.table.parsing.categories import encoded
from planner.table.sample import Mask, Places


class Label(IntEnum):
    ORDINARY = 0
    MISSING = 1  # blank where other rows have a name
    MENTIONS_TOTAL = 2  # "North total", but also "Total SA"
    STATISTIC = 3  # "Average", "Max"
    TOTAL = 4  # nothing but a word for total
    SUMS_THE_REST = 5  # a category, as "Total" is beside "Men" and "Women"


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
_MENTIONS_TOTAL = re.compile(rf"\b(?:{_TOTAL})\b|^\W*all\b|^\W*world(?:wide)?\W*$")
_STATISTIC = re.compile(
    rf"\W*(?:(?:{'|'.join(_STATISTICS.split())})\b.*|(?:{'|'.join(_STATISTICS_IF_ALONE.split())})\W*)"
)
_WORDS = [*_TOTAL.split("|"), *_STATISTICS.split(), *_STATISTICS_IF_ALONE.split(), "all", "world"]
_TELLING = rf"(?i)(?:^|[^a-z]|grand)(?:{'|'.join(_WORDS)}|worldwide)(?:$|[^a-z])"  # a first sieve
_MOST_COLUMNS = 100


def read_labels(
    grid: CellGrid, values: Floats, records: Mask, names: int | None, probed: Places, progress: Progress
) -> NDArray[np.uint8]:
    """A Label for every row. `records` have a value, and a column counts if it marks any of the `probed` rows."""
    kinds = np.zeros(grid.height, np.uint8)
    if names is not None and rows_where(is_blank, grid.take(probed, names)).size:
        kinds[rows_where(is_blank, grid.columns[names])] = Label.MISSING
    for column in range(width := min(grid.width, _MOST_COLUMNS)):
        found = grid.search(column, _TELLING, probed, stage(progress, column / width, (column + 1) / width))
        for text, rows in _by_label(grid, column, found[records[found]]):
            kind = _label(text)
            if len(rows) > 2 and kind != Label.ORDINARY:
                share = values[rows].sum() / (values.sum(where=records) or 1)
                if len(rows) == np.count_nonzero(records):  # an extract of a statistical office's totals
                    continue
                kind = Label.SUMS_THE_REST if kind != Label.STATISTIC and abs(share - 0.5) < 0.005 else kind
            kinds[rows] = np.maximum(kinds[rows], kind)
    return kinds


def _by_label(grid: CellGrid, column: int, rows: Places) -> Iterator[tuple[str, Places]]:
    """Without digits, "Total 17" and "Total 18" are one label."""
    if rows.size:
        texts, codes = encoded(pc.replace_substring_regex(grid.take(rows, column), "[0-9]+", ""))
        bearers = np.split(rows[np.argsort(codes, kind="stable")], np.cumsum(np.bincount(codes))[:-1])
        yield from zip(texts.to_pylist(), bearers, strict=True)


def _label(cell: str) -> Label:
    text = folded(cell)
    if _MENTIONS_TOTAL.search(text) or text.startswith("grandtotal"):
        return Label.TOTAL if _ONLY_TOTAL.fullmatch(text) else Label.MENTIONS_TOTAL
    return Label.STATISTIC if _STATISTIC.fullmatch(text) else Label.ORDINARY

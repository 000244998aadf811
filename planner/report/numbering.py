"""From what the sections say to numbered, printable blocks."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from planner.base.figure import Figure
from planner.base.tabular import ResultTable, show_cell
from planner.report.model import Block, Bullets, Equation, Findings, NumberedTable, Paragraph, Picture
from planner.report.risk_formulas import Formula
from planner.report.text import full_stop, printable

Item = str | Figure | ResultTable | Formula | Block
_MOST_COLUMNS = 10
_SYMBOL = re.compile(r"([α-ω]|(?<![A-Za-z’])(?:np|[A-Zb-z])(?![A-Za-z]))")


def numbered(items: Iterable[Item]) -> Iterator[Block]:
    counts = Counter[type]()
    for item in filter(None, map(_worth_its_room, items)):
        counts[type(item)] += 1
        number = counts[type(item)]
        match item:
            case str():
                yield Paragraph(printable(item))
            case Bullets():
                yield Bullets(tuple(map(printable, item.items)))
            case Findings():
                yield Findings(tuple(replace(found, text=full_stop(printable(found.text))) for found in item.items))
            case Figure():
                yield Picture(item, number, full_stop(printable(item.caption or item.title)))
            case ResultTable():
                yield from _page_wide_parts(item, number)
            case Formula():
                legend = re.sub(" ([=+−]) ", "\u00a0\\1\u00a0", full_stop(printable(f"where {item.where}")))
                yield Equation(item.latex, number, tuple(_SYMBOL.split(legend)))
            case _:
                yield item


def _worth_its_room(item: Item) -> Item | None:
    """A table of one row is a sentence, and so is a figure that says why it is empty."""
    if isinstance(item, ResultTable) and len(item.rows) < 2:
        cells = [
            (name, show_cell(cell))
            for row in item.rows
            for name, cell in zip(item.columns, row, strict=True)
            if cell is not None
        ]
        listed = "; ".join(f"{name}: {cell}" if name else cell for name, cell in cells if cell)
        return listed and f"{full_stop(item.title)} {full_stop(listed)}"
    if isinstance(item, Figure) and item.note:
        return full_stop(item.note)
    return item


def _page_wide_parts(table: ResultTable, number: int) -> Iterator[NumberedTable]:
    """A table too wide for the page goes on below, with its first column repeated."""
    others = range(1, len(table.columns))
    parts = math.ceil(len(others) / (_MOST_COLUMNS - 1)) or 1
    step = math.ceil(len(others) / parts)
    for part in range(parts):
        places = (0, *others[part * step : (part + 1) * step])
        yield NumberedTable(
            number,
            "Continued." if part else full_stop(printable(table.title)),
            tuple(printable(table.columns[place]) for place in places),
            tuple(tuple(printable(show_cell(row[place])) for place in places) for row in table.rows),
            tuple(table.is_text(place) for place in places),
        )

"""A file once it is read: its cells, and what was understood of them."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from planner.table.grid import Grid
from planner.table.layout import Layout
from planner.table.questions import quoted


@dataclass(frozen=True, eq=False)
class Table:
    grid: Grid
    layout: Layout
    source: str = ""  # the file's name, without its folder
    sheets: tuple[str, ...] = ()
    sheet: str = ""
    separator: str | None = None  # "" for a text file of one column; None if the file is not text
    commas_may_separate: bool = False  # lines such as 520,72 were read as one number, but may be two
    has_cases: bool = False  # every row is a record, even an empty one, as in Stata and SPSS
    value_labels: Mapping[int, Mapping[str, str]] = field(default_factory=dict)  # by column, in Stata and SPSS

    @property
    def columns(self) -> tuple[str, ...]:
        return self.layout.names

    def describe(self, column: int) -> str:
        return f"Column {quoted(self.columns[column]) if self.layout.aliases[column] else column + 1}"

    def quote(self, row: int, column: int) -> str:
        return f"row {row + 1} holds {quoted(self.grid.cell(row, column))}"

    def labelled(self, column: int, cell: str) -> str:
        return self.value_labels.get(column, {}).get(cell, cell).strip()

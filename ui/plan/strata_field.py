"""An editor for strata."""

from planner.base.inputs import Input
from planner.study.recruitment import MOST_STRATA, Stratum
from ui.plan.pasted_strata import COLUMNS, strata_cells
from ui.widgets.basics import set_help
from ui.widgets.rows_field import Cells, RowsField


class StrataField(RowsField):
    ROW, NOUN, NOUNS, MOST = Stratum, "stratum", "strata", MOST_STRATA
    HEADINGS = dict(zip(COLUMNS, ("Stratum", "Size", "Tail share", "Response", "Cost"), strict=True))

    def __init__(self, kind: Input, blank: str | None) -> None:
        super().__init__(kind, "name, size, tail share or count, response rate and cost")
        set_help(self.grid, "Table of strata", f"{kind.help} An empty response rate or cost is the one below.")

    def pasted(self, text: str) -> Cells:
        return strata_cells(text)

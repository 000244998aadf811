"""An editor for strata."""

from planner.base.inputs import Input
from planner.pilot.survey_summary import MOST_STRATA
from planner.study.recruitment import Stratum
from ui.plan.pasted_strata import COLUMNS, strata_cells
from ui.widgets.basics import set_help
from ui.widgets.rows_field import Cells, RowsField


class StrataField(RowsField):
    ROW, NOUN, NOUNS, MOST = Stratum, "stratum", "strata", MOST_STRATA
    HEADINGS = dict(zip(COLUMNS, ("Stratum", "Size", "Tail share", "Response", "Cost", "Tail mean"), strict=True))

    def __init__(self, kind: Input, blank: str | None) -> None:
        super().__init__(kind, "name, size, tail share or count, response rate, cost and tail mean")
        set_help(self.grid, "Table of strata", f"{kind.help} An empty response rate or cost is the one below.")

    def pasted(self, text: str) -> Cells:
        return strata_cells(text)

"""An editor for the table of years, which is typed, pasted or read from a file."""

from collections.abc import Callable, Iterable

from planner.base.inputs import Input
from planner.pilot.years import MOST_YEARS, Year, read_years
from ui.widgets.basics import button
from ui.widgets.rows_field import Cells, RowsField
from ui.widgets.saving import ask_data_paths


class YearsField(RowsField):
    ROW, NOUN, NOUNS, FEWEST, MOST = Year, "year", "years", 0, MOST_YEARS
    HEADINGS = {"year": "Year", "exposure": "Exposure", "reported": "Reported"}
    labelled = True

    def __init__(self, kind: Input, first_years: Callable[[], Iterable[int]]) -> None:
        super().__init__(kind, "year, exposure and the share reported")
        self._first_years = first_years
        self.buttons.insertWidget(1, button("From a file…", "Read the table of years from a file.", self._open))

    def pasted(self, text: str) -> Cells:
        return self.cells_of(read_years(text))

    def added(self, cells: Cells) -> Cells:
        """An empty table starts with the data's years and the next."""
        years = [int(cells[-1][0]) + 1] if cells and cells[-1][0].isdecimal() else self._first_years()
        return [[str(year), "", ""] for year in years]

    def text_of(self, key: str, value: object) -> str:
        return str(value) if key == "year" else super().text_of(key, value)

    def _open(self) -> None:
        if paths := ask_data_paths(self.widget):
            self.replace_by(lambda: self.cells_of(read_years(paths[0])))

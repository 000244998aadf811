"""An editor for a list of records: a small table that pastes from a spreadsheet."""

import csv
import io
from collections.abc import Callable, Iterable, Mapping
from typing import Any, ClassVar

from PySide6.QtCore import QEvent, QSignalBlocker, Signal
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from planner.base.errors import InputError
from planner.base.inputs import Input, Number
from planner.base.schema import Model
from ui.widgets.basics import button, column, holder, row, set_help, warn
from ui.widgets.fields import Field
from ui.widgets.typed_numbers import read_typed, write_briefly, write_typed

Cells = list[list[str]]
_MOST_SHOWN = 5


def block_of(text: str) -> Cells:
    try:
        lines = [[cell.strip() for cell in line] for line in csv.reader(io.StringIO(text), delimiter="\t")]
    except csv.Error:  # a cell too long to be one
        return []
    return [line for line in lines if any(line)]


class _Grid(QTableWidget):
    pasted = Signal()

    def event(self, event: QEvent) -> bool:
        """The window's own Paste is for pilot data."""
        if isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Paste):
            if event.type() == QEvent.Type.KeyPress:
                self.pasted.emit()
            event.accept()
            return True
        return super().event(event)


class RowsField(Field):
    ROW: ClassVar[type[Model]]
    HEADINGS: ClassVar[Mapping[str, str]]  # by the row's keys
    NOUN: ClassVar[str]
    NOUNS: ClassVar[str]
    FEWEST, MOST = 1, 100
    wide, labelled = True, False

    def __init__(self, kind: Input, columns: str) -> None:
        self.grid = grid = _Grid(0, len(self.HEADINGS))
        self._shown: object = None
        grid.setHorizontalHeaderLabels([*self.HEADINGS.values()])
        for place, key in enumerate(self.HEADINGS):
            if heading := grid.horizontalHeaderItem(place):
                heading.setToolTip(self.ROW.inputs()[key].help)
        grid.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        grid.verticalHeader().hide()
        grid.verticalHeader().setMinimumSectionSize(0)
        grid.verticalHeader().setDefaultSectionSize(grid.fontMetrics().height() + 3)
        grid.setTabKeyNavigation(False)
        grid.setWordWrap(False)
        set_help(grid, f"Table of {self.NOUNS}", kind.help)
        grid.itemChanged.connect(self._changed)
        grid.pasted.connect(self._paste_here)
        paste = button(
            f"Paste {self.NOUNS}", f"Replace the table by rows from a spreadsheet: {columns}.", self._paste_all
        )
        self._add = button(f"+ Add a {self.NOUN}", "Add a row.", self._add_row)
        self._remove = button(f"Remove {self.NOUN}", "Remove the current row.", self._remove_row)
        self.buttons = row(paste, None, self._add, self._remove)
        super().__init__(kind, holder(column(grid, self.buttons, gap=2)))

    def pasted(self, text: str) -> Cells:
        """A whole table. Raises InputError."""
        raise NotImplementedError

    def added(self, cells: Cells) -> Cells:
        """A copy of the current row."""
        return [["", *cells[self.grid.currentRow()][1:]]]

    def text_of(self, key: str, value: Any) -> str:
        kind = self.ROW.inputs()[key]
        if value is None or not isinstance(kind, Number):
            return value or ""
        return write_briefly(value, kind) if kind.whole else write_typed(value, kind)

    def cells_of(self, rows: Iterable[Model]) -> Cells:
        return [[self.text_of(key, getattr(record, key)) for key in self.HEADINGS] for record in rows]

    def _cells(self) -> Cells:
        grid = self.grid
        items = [[grid.item(line, place) for place in range(len(self.HEADINGS))] for line in range(grid.rowCount())]
        return [[item.text().strip() if item else "" for item in line] for line in items]

    def value(self) -> tuple[Model, ...]:
        return tuple(self._record(cells, place) for place, cells in enumerate(self._cells(), 1))

    def take_focus(self) -> None:
        self.grid.setFocus()

    def show(self, value: tuple[Model, ...], kind: Input) -> None:
        if value != self._shown:
            self._fill(self.cells_of(value))
            self._shown = value

    def _fill(self, cells: Cells) -> None:
        grid = self.grid
        with QSignalBlocker(grid):
            grid.setRowCount(len(cells))
            for line, texts in enumerate(cells):
                for place, text in enumerate(texts):
                    if item := grid.item(line, place):
                        item.setText(text)
                    else:
                        grid.setItem(line, place, QTableWidgetItem(text))
        lines = min(len(cells), _MOST_SHOWN) * grid.verticalHeader().defaultSectionSize()
        grid.setFixedHeight(grid.horizontalHeader().sizeHint().height() + lines + 2 * grid.frameWidth())
        self._add.setEnabled(len(cells) < self.MOST)
        self._remove.setEnabled(len(cells) > self.FEWEST)
        grid.setVisible(bool(cells))

    def _changed(self) -> None:
        self._shown = None
        self.edited.emit()
        self.finished.emit()

    def _replace(self, cells: Cells) -> None:
        self._fill(cells)
        self._changed()

    def _paste_all(self) -> None:
        self.replace_by(lambda: self.pasted(QGuiApplication.clipboard().text()))

    def replace_by(self, read: Callable[[], Cells]) -> None:
        try:
            self._replace(read())
        except InputError as error:
            warn(self.widget, str(error))

    def _paste_here(self) -> None:
        """Whole rows replace the table. A few columns go in from the current cell, as in a spreadsheet."""
        block, cells = block_of(QGuiApplication.clipboard().text()), self._cells()
        top, left = max(self.grid.currentRow(), 0), max(self.grid.currentColumn(), 0)
        width = max(map(len, block), default=0)
        if not block or left + width > len(self.HEADINGS) or top + len(block) > len(cells) or (not left and width > 2):
            self._paste_all()
            return
        for line, texts in zip(cells[top:], block, strict=False):
            line[left : left + len(texts)] = texts
        self._replace(cells)

    def _add_row(self) -> None:
        cells = self._cells()
        self._replace([*cells, *self.added(cells)])
        self.grid.setCurrentCell(len(cells), 0)
        self.grid.setFocus()

    def _remove_row(self) -> None:
        cells = self._cells()
        del cells[self.grid.currentRow()]
        self._replace(cells)

    def _record(self, cells: list[str], place: int) -> Model:
        values: dict[str, object] = {}
        for key, text in zip(self.HEADINGS, cells, strict=True):
            kind = self.ROW.inputs()[key]
            try:
                if text or self.ROW.model_fields[key].is_required():
                    values[key] = kind.check(read_typed(text, kind) if isinstance(kind, Number) else text)
            except InputError as error:
                raise InputError(f"In row {place}, “{kind.label}” {error.message}") from None
        return self.ROW.parse(values)

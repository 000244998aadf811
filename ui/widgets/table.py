"""A table of results that copies into a spreadsheet and saves as CSV."""

from itertools import pairwise
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QLocale, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QAction, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QFrame, QHeaderView, QTableView

from planner.base.tabular import ResultTable, show_cell
from ui.widgets.saving import save_in_background
from ui.widgets.table_fit import Column, Fit, fit_columns

_Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_DISPLAY, _ALIGNMENT = int(Qt.ItemDataRole.DisplayRole), int(Qt.ItemDataRole.TextAlignmentRole)
_LEFT, _RIGHT = (
    side | Qt.AlignmentFlag.AlignVCenter for side in (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight)
)


def decimal_mark() -> str:
    """The one that a spreadsheet on this computer expects."""
    return "," if QLocale().decimalPoint() == "," else "."


def csv_separator() -> str:
    """Where the comma is the decimal mark, spreadsheets divide CSV by semicolons."""
    return ";" if decimal_mark() == "," else ","


class _Cells(QAbstractTableModel):
    table = ResultTable("", (), ())
    fit = Fit([], [], [], 1)
    sides: list[Qt.AlignmentFlag] = []

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return len(self.table.rows)

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return len(self.table.columns)

    def data(self, index: _Index, role: int = _DISPLAY) -> Any:
        if role == _DISPLAY:
            return self.fit.cells[index.column()][index.row()]
        return self.sides[index.column()] if role == _ALIGNMENT else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if role not in (_DISPLAY, _ALIGNMENT) or orientation != Qt.Orientation.Horizontal:
            return None
        return self.fit.headings[section] if role == _DISPLAY else self.sides[section]


class TableView(QTableView):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._cells = _Cells(self)
        self.setModel(self._cells)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(0)
        self._columns: list[Column] = []
        self._never_scrolls = False
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        copy, save = QAction("&Copy table", self), QAction("&Save as CSV…", self)
        copy.setShortcut(QKeySequence.StandardKey.Copy)
        copy.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        copy.triggered.connect(self.copy)
        save.triggered.connect(self.save)
        self.addActions([copy, save])

    @property
    def table(self) -> ResultTable:
        return self._cells.table

    def show_table(self, table: ResultTable) -> None:
        cells = self._cells
        if table == cells.table:
            return
        reshaped = table.columns != cells.table.columns or len(table.rows) != len(cells.table.rows)
        if reshaped:
            cells.beginResetModel()
        cells.table = table
        cells.sides = [_LEFT if table.is_text(column) else _RIGHT for column in range(len(table.columns))]
        self._columns = self._columns_of(table)
        earlier, cells.fit = cells.fit, self._fit()
        if reshaped:
            cells.endResetModel()
        if reshaped or earlier._replace(cells=cells.fit.cells) != cells.fit:
            self._follow_fit()
        self.viewport().update()

    def fit_height(self) -> None:
        """Makes a short table so tall that it never scrolls."""
        self._never_scrolls = True
        rows = len(self.table.rows) * self.verticalHeader().defaultSectionSize()
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedHeight(self.horizontalHeader().sizeHint().height() + rows + 2)

    def _columns_of(self, table: ResultTable) -> list[Column]:
        texts = [[show_cell(row[place]) for row in table.rows] for place in range(len(table.columns))]
        return [
            Column(heading, cells, side == _LEFT, "\u2003" if (before, side) == (_RIGHT, _LEFT) else "")
            for heading, cells, (before, side) in zip(
                table.columns, texts, pairwise([_LEFT, *self._cells.sides]), strict=True
            )
        ]

    def _fit(self) -> Fit:
        return fit_columns(self._columns, self.viewport().width(), self.fontMetrics().horizontalAdvance)

    def _follow_fit(self) -> None:
        """Each step may resize the view and so change the fit, which is therefore read afresh."""
        cells = self._cells
        cells.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, max(len(self._columns) - 1, 0))
        self.verticalHeader().setDefaultSectionSize(cells.fit.lines * self.fontMetrics().height() + 6)
        for column in range(len(self._columns)):
            self.setColumnWidth(column, cells.fit.widths[column])
        if self._never_scrolls:
            self.fit_height()

    def resizeEvent(self, event: Any) -> None:
        super().resizeEvent(event)
        earlier, self._cells.fit = self._cells.fit, self._fit()
        if earlier != self._cells.fit:
            self._follow_fit()

    def delimited(self, separator: str) -> str:
        return self.table.delimited(separator, decimal_mark())

    def copy(self) -> None:
        QGuiApplication.clipboard().setText(self.delimited("\t"))

    def save(self) -> None:
        # With the byte-order mark, Excel reads the file as UTF-8.
        data = self.delimited(csv_separator()).encode("utf-8-sig")
        save_in_background(self, self.table.title or "Table", {"csv": "CSV table"}, lambda _: data)

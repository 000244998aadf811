"""A table of results that copies into a spreadsheet and saves as CSV."""

from itertools import pairwise
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QAction, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QFrame, QHeaderView, QTableView

from planner.base.tabular import ResultTable, show_cell
from ui.widgets.saving import save_in_background

_Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_DISPLAY, _ALIGNMENT = int(Qt.ItemDataRole.DisplayRole), int(Qt.ItemDataRole.TextAlignmentRole)
_LEFT, _RIGHT = (
    side | Qt.AlignmentFlag.AlignVCenter for side in (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight)
)


class _Cells(QAbstractTableModel):
    table = ResultTable("", (), ())
    texts: list[list[str]] = []
    sides: list[Qt.AlignmentFlag] = []
    indents: list[str] = []  # keep a text column off the numbers before it

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return len(self.table.rows)

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return len(self.table.columns)

    def data(self, index: _Index, role: int = _DISPLAY) -> Any:
        if role == _DISPLAY:
            return self.indents[index.column()] + self.texts[index.row()][index.column()]
        return self.sides[index.column()] if role == _ALIGNMENT else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if role not in (_DISPLAY, _ALIGNMENT) or orientation != Qt.Orientation.Horizontal:
            return None
        return self.indents[section] + self.table.columns[section] if role == _DISPLAY else self.sides[section]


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
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self._widths: list[int] = []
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
        cells.table, cells.texts = table, [[show_cell(cell) for cell in row] for row in table.rows]
        cells.sides = [_LEFT if table.is_text(column) else _RIGHT for column in range(len(table.columns))]
        cells.indents = ["\u2003" * (pair == (_RIGHT, _LEFT)) for pair in pairwise([_LEFT, *cells.sides])]
        if reshaped:
            cells.endResetModel()
        advance = self.fontMetrics().horizontalAdvance
        columns = zip(table.columns, *cells.texts, strict=True)
        widths = [min(max(advance(text) for text in sorted(texts, key=len)[-4:]), 420) + 14 for texts in columns]
        widths = [width + advance(indent) for width, indent in zip(widths, cells.indents, strict=True)]
        if reshaped or widths != self._widths:
            self._widths = widths
            self._share_width()
        self.viewport().update()

    def fit_height(self) -> None:
        """For a short table that should never scroll."""
        rows = len(self.table.rows) * self.verticalHeader().defaultSectionSize()
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedHeight(self.horizontalHeader().sizeHint().height() + rows + 2)

    def _share_width(self) -> None:
        spare = max(self.viewport().width() - sum(self._widths), 0) // max(len(self._widths), 1)
        for column, width in enumerate(self._widths):
            self.setColumnWidth(column, width + min(spare, 90))

    def resizeEvent(self, event: Any) -> None:
        super().resizeEvent(event)
        self._share_width()

    def copy(self) -> None:
        QGuiApplication.clipboard().setText(self.table.delimited("\t"))

    def save(self) -> None:
        # With the byte-order mark, Excel reads the file as UTF-8.
        data = self.table.delimited().encode("utf-8-sig")
        save_in_background(self, self.table.title or "Table", {"csv": "CSV table"}, lambda _: data)

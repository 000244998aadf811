"""The user's rows on screen: a preview, and lists with a tick box on those that can be taken in or left out."""

from typing import Any

from PySide6.QtCore import QIdentityProxyModel, QModelIndex, QPersistentModelIndex, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication, QKeyEvent, QPalette
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from planner.base.tabular import ResultTable
from ui.pilot.outcome import RowList
from ui.tasks import TaskRunner
from ui.theme import MUTED
from ui.widgets.saving import save_in_background
from ui.widgets.table import TableView, csv_separator
from ui.widgets.table_fit import Column

_Index = QModelIndex | QPersistentModelIndex
_Role, _State = Qt.ItemDataRole, Qt.CheckState
_STATES = {"yes": _State.Checked, "unclear": _State.PartiallyChecked}


class _Ticks(QIdentityProxyModel):
    ticked = Signal(int, bool)
    rows: tuple[int | None, ...] = ()
    states: list[Qt.CheckState] = []

    def _has_box(self, index: _Index) -> bool:
        return index.column() == 0 and index.row() < len(self.rows) and self.rows[index.row()] is not None

    def flags(self, index: _Index) -> Qt.ItemFlag:
        plain = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        return plain | Qt.ItemFlag.ItemIsUserCheckable if self._has_box(index) else plain

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> Any:
        if role == _Role.CheckStateRole and self._has_box(index):
            return self.states[index.row()]
        return super().data(index, role)

    def setData(self, index: _Index, value: Any, role: int = _Role.EditRole) -> bool:
        if role != _Role.CheckStateRole or not self._has_box(index):
            return False
        self.toggle(index.row())
        return True

    def toggle(self, line: int) -> None:
        """The box changes at once, though the fit may take a while to follow."""
        if 0 <= line < len(self.rows) and self.rows[line] is not None:
            used = self.states[line] != _State.Checked
            self.states[line] = _State.Checked if used else _State.Unchecked
            self.dataChanged.emit(self.index(line, 0), self.index(line, 0))
            self.ticked.emit(self.rows[line], used)


class _ClearBoxes(QStyledItemDelegate):
    """The style outlines a box in a darker shade of the window's colour, which a dark theme would hide."""

    def initStyleOption(self, option: QStyleOptionViewItem, index: _Index) -> None:
        super().initStyleOption(option, index)
        palette = option.palette
        palette.setColor(QPalette.ColorRole.Window, palette.color(MUTED))
        option.palette = palette


class _Tint(QStyledItemDelegate):
    def initStyleOption(self, option: QStyleOptionViewItem, index: _Index) -> None:
        super().initStyleOption(option, index)
        option.backgroundBrush = option.palette.alternateBase()


class RowsPreview(TableView):
    """The top of the user's table, with the fitted column tinted and in view."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._tint, self._plain, self._tinted = _Tint(self), QStyledItemDelegate(self), -1

    def show_rows(self, rows: RowList) -> None:
        self.show_table(rows.table)
        if rows.tinted != self._tinted:
            self.setItemDelegateForColumn(self._tinted, self._plain)
            self.setItemDelegateForColumn(rows.tinted, self._tint)
            self._tinted = rows.tinted
            # Once the layout has settled, as a scroll bar may yet take some of the width.
            QTimer.singleShot(20, self, lambda: self.scrollTo(self.model().index(0, rows.tinted)))


class TickTable(TableView):
    ticked = Signal(int, bool)  # a row of the user's table, and whether to use it

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._ticks, self._copier = _Ticks(self), TaskRunner(self)
        self._list: RowList | None = None
        self._ticks.setSourceModel(self.model())
        self._ticks.ticked.connect(self.ticked)
        self.setModel(self._ticks)
        self.clicked.connect(self.setCurrentIndex)  # Qt leaves this out for a click on a box
        self.setItemDelegateForColumn(0, _ClearBoxes(self))
        self.setSelectionBehavior(TableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(TableView.SelectionMode.SingleSelection)

    def show_rows(self, rows: RowList) -> None:
        if rows is not self._list:
            self._list, self._ticks.rows = rows, rows.tickable
            self._ticks.states = [_STATES.get(str(line[0]), _State.Unchecked) for line in rows.table.rows]
            self.show_table(rows.table)
            self.viewport().update()

    def _columns_of(self, table: ResultTable) -> list[Column]:
        return [item._replace(extra=26 * (place == 0)) for place, item in enumerate(super()._columns_of(table))]

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:  # from any column
            self._ticks.toggle(self.currentIndex().row())
        else:
            super().keyPressEvent(event)

    def copy(self) -> None:
        if in_full := self._list and self._list.in_full:
            self._copier.start(lambda _: in_full("\t"), QGuiApplication.clipboard().setText)
        else:
            super().copy()

    def save(self) -> None:
        if in_full := self._list and self._list.in_full:
            separator, kinds = csv_separator(), {"csv": "CSV table"}
            save_in_background(self, self.table.title, kinds, lambda _: in_full(separator).encode("utf-8-sig"))
        else:
            super().save()

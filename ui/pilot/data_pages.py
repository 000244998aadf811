"""The pages that show what was understood of the user's table."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QTimer
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QWidget

from ui.pilot.findings import RowList
from ui.pilot.table_panel import TablePanel
from ui.pilot.tick_table import TickTable
from ui.pilot.workbench import Workbench
from ui.widgets.basics import row
from ui.widgets.tab import Veil
from ui.widgets.table import TableView

_LEADING_COLUMNS = 2  # the preview's own, before those of the file


class _Tint(QStyledItemDelegate):
    column = -1

    def initStyleOption(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> None:
        super().initStyleOption(option, index)
        if index.column() == self.column:
            option.backgroundBrush = option.palette.alternateBase()


class RowsPanel(TablePanel):
    """A list whose ticks reach the workbench, for as long as it lists the column that is being fitted."""

    def __init__(self, bench: Workbench, name: str, help: str) -> None:
        self._list = TickTable(name)
        super().__init__(self._list, help)
        self._bench, self._listed = bench, bench.choices
        self._veil = Veil(self)
        self._list.ticked.connect(self._tick)

    def show_rows(self, rows: RowList | None) -> None:
        """None while they are being worked out. The old lines then stay, and with them the keyboard's place."""
        findings = self._bench.findings
        if rows is None and not (findings.next_step and self._still_applies):
            rows = RowList.nothing(self._list.accessibleName())
        if rows is not None:
            self._listed = findings.choices
            self._list.show_rows(rows)
            self.show_table(rows.table, rows.caption)
        if rows is not None and findings.choices.sampling == self._bench.choices.sampling:
            self._veil.lift()
        else:
            self._veil.drop_soon()

    @property
    def _still_applies(self) -> bool:
        listed, choices = self._listed, self._bench.choices
        return (listed.reading, listed.column) == (choices.reading, choices.column)

    def _tick(self, row: int, used: bool) -> None:
        if self._still_applies:
            self._bench.choose(self._bench.choices.with_rows(frozenset({row}), used))


class DataPage(QWidget):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._bench = bench
        self._first = TablePanel(TableView("First rows"), "The top of the table, and how each row was read.")
        self._largest = RowsPanel(bench, "Largest values", "Space ticks or unticks a row. Only ticked rows are fitted.")
        self._veil = Veil(self._first)
        self._marked: object = None
        self._tint = _Tint(self)
        self._first.view.setItemDelegate(self._tint)
        layout = row(gap=14, margin=2)
        layout.addWidget(self._first, 1)
        layout.addWidget(self._largest, 1)
        self.setLayout(layout)

    def refresh(self) -> None:
        findings = self._bench.findings
        self._largest.show_rows(findings.account.largest if findings.account else None)
        if self._bench.reading:
            self._veil.lift()
        else:
            self._veil.drop_soon()
        if reading := findings.reading:
            self._first.show_table(reading.first_rows, "As they were understood. The tinted column is fitted.")
            if self._marked != (marked := (reading, reading.column_for(findings.choices))):
                self._marked = marked
                self._point_out(marked[1] + _LEADING_COLUMNS)

    def _point_out(self, column: int) -> None:
        view = self._first.view
        self._tint.column = column
        view.viewport().update()
        # Once the layout has settled, as a scroll bar may yet take some of the width.
        QTimer.singleShot(20, view, lambda: view.scrollTo(view.model().index(0, column)))


class LeftOutPage(RowsPanel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench, "Left out", "Each row that is not fitted, and why. Space brings back a row with a box.")

    def refresh(self) -> None:
        account = self._bench.findings.account
        self.show_rows(account.left_out if account else None)

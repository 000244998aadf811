"""The tables under the plots, each on a tab that is there only while it applies."""

from collections.abc import Mapping

from PySide6.QtCore import QModelIndex, QSignalBlocker, Signal
from PySide6.QtWidgets import QSizePolicy, QTabBar, QWidget

from planner.base.tabular import ResultTable
from ui.theme import MUTED
from ui.widgets.basics import column, row, set_help, text_label, tool_button
from ui.widgets.table import TableView

_NOTHING = ResultTable("", (), ())


class Tables(QWidget):
    turned = Signal()
    row_chosen = Signal(int)  # in a table whose rows are choices

    def __init__(self) -> None:
        super().__init__()
        self.tables: dict[str, ResultTable | None] = {}
        self._choices: Mapping[str, int | None] = {}
        self.bar = QTabBar(expanding=False, drawBase=False, documentMode=True)
        self.bar.setAccessibleName("Tables")
        self.bar.currentChanged.connect(self._turn)
        self.view = TableView("Table")
        self.view.horizontalHeader().setStretchLastSection(True)
        self.view.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.view.clicked.connect(self._choose)
        self.view.activated.connect(self._choose)
        self._hint = text_label("Click a row to use it  ", MUTED, wrap=False)
        copy = tool_button("Copy", "Copy table", "Copy the table, to paste into a spreadsheet.", self.view.copy)
        save = tool_button("Save…", "Save CSV", "Save the table as a CSV file.", self.view.save)
        self.setLayout(column(row((self.bar, 1), self._hint, copy, save, gap=0), (self.view, 1), gap=1))

    @property
    def name(self) -> str:
        """The name of the table in view."""
        return self.bar.tabText(self.bar.currentIndex())

    def show_tables(self, tables: Mapping[str, ResultTable | None], choices: Mapping[str, int | None]) -> None:
        """None is a table that is still to come. `choices` has the row in use of each table of choices."""
        earlier, name = list(self.tables), self.name
        self.tables, self._choices = dict(tables), choices
        if earlier != list(tables):
            with QSignalBlocker(self.bar):
                while self.bar.count():
                    self.bar.removeTab(0)
                for title in tables:
                    self.bar.addTab(title)
                # A new first table is news, and comes to the front unless the user is choosing among rows.
                stays = name in tables and ((name in choices and name != earlier[0]) or next(iter(tables)) in earlier)
                self.bar.setCurrentIndex(list(tables).index(name) if stays else 0)
        self._show()

    def _show(self) -> None:
        table, is_choice = self.tables.get(self.name) or _NOTHING, self.name in self._choices
        behaviours = TableView.SelectionBehavior
        self.view.setSelectionBehavior(behaviours.SelectRows if is_choice else behaviours.SelectItems)
        set_help(
            self.view,
            "Table",
            f"{table.title}. Click a row, or press Enter on it, to plan with it." if is_choice else "",
        )
        self._hint.setVisible(is_choice)
        self.view.show_table(table)
        in_use = self._choices.get(self.name)
        if in_use is None and self.view.selectionModel().hasSelection():
            self.view.clearSelection()
        elif in_use is not None:
            self.view.selectRow(in_use)

    def _turn(self) -> None:
        self._show()
        self.turned.emit()

    def _choose(self, index: QModelIndex) -> None:
        if self.name in self._choices:
            self.row_chosen.emit(index.row())

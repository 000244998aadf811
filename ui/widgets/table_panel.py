"""A table under its title, with buttons to copy and save it."""

from PySide6.QtWidgets import QSizePolicy, QToolButton, QWidget

from planner.base.tabular import ResultTable
from ui.theme import MUTED
from ui.widgets.basics import column, row, show_text, text_label, tool_button
from ui.widgets.table import TableView

_HELP = "The arrow keys move through the table, and Ctrl+C copies all of it."


class TablePanel(QWidget):
    def __init__(self, name: str, help: str = "", kind: type[TableView] = TableView) -> None:
        super().__init__()
        self.view = view = kind(name)
        view.setAccessibleDescription(help or _HELP)
        view.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        view.setMinimumHeight(4 * self.fontMetrics().height())
        self._title, self._caption = text_label(name, bold=True), text_label(role=MUTED)
        copy = tool_button("Copy", f"Copy {name}", "Copy this table, to paste into a spreadsheet.", view.copy)
        save = tool_button("Save", f"Save {name}", "Save this table as a CSV file.", view.save)
        self.setLayout(column(row((self._title, 1), copy, save, gap=0), self._caption, (view, 1), gap=2))
        self._caption.hide()

    def show_table(self, table: ResultTable, caption: str = "") -> None:
        self._title.setText(table.title)
        show_text(self._caption, caption)
        self.view.show_table(table)

    def allow_export(self, allowed: bool) -> None:
        for widget in self.findChildren(QToolButton):
            widget.setEnabled(allowed)
        for action in self.view.actions():
            action.setEnabled(allowed)

    def fit_height(self) -> None:
        self.view.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.view.fit_height()

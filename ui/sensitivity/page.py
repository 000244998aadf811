"""What the tab's three pages have in common."""

from typing import Any

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from planner.base.progress import Progress
from planner.base.tabular import ResultTable
from ui.session import Session
from ui.widgets.basics import button, column, row, set_help, text_label
from ui.widgets.table import TableView


class Page(QObject):
    """Controls for the left side, and results for the right."""

    changed = Signal()  # a choice that is not part of the study
    controls: QWidget
    results: QWidget
    table: "TablePanel"

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self.session = session

    def refresh(self) -> Any:
        """Updates the controls, and returns all that the results depend on."""
        raise NotImplementedError

    @staticmethod
    def work(question: Any, progress: Progress) -> Any:
        """Runs off the GUI thread."""
        raise NotImplementedError

    def show_answer(self, answer: Any) -> None:
        raise NotImplementedError

    def forget_input(self) -> None:
        """Drops what is typed but invalid, so that it does not hold up the other tabs from out of sight."""


def finding_label() -> QLabel:
    """For the sentence above a page's plots."""
    label = text_label(scale=1.1)
    label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return label


class TablePanel(QWidget):
    """A table under its title, with buttons to copy and save it."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.view, self._title = TableView(name), text_label(bold=True)
        set_help(self.view, name, "The arrow keys move through the table, and Ctrl+C copies all of it.")
        self._buttons = (
            button("Copy table", "Copy the table, to paste into a spreadsheet.", self.view.copy),
            button("Save CSV…", "Save the table as a CSV file.", self.view.save),
        )
        header = row(self._title, *self._buttons)
        header.setStretch(0, 1)
        self.setLayout(column(header, self.view, gap=2))
        self.view.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.view.setMinimumHeight(4 * self.fontMetrics().height())

    def show_table(self, table: ResultTable) -> None:
        self._title.setText(table.title)
        self.view.show_table(table)

    def allow_export(self, allowed: bool) -> None:
        for widget in self._buttons:
            widget.setEnabled(allowed)
        for action in self.view.actions():
            action.setEnabled(allowed)

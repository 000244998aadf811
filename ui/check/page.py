"""One page of results: a sentence, a plot, a table and remarks."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from planner.check.pages import Page
from ui.theme import MUTED
from ui.widgets.basics import button, column, row, set_help, show_text, text_label
from ui.widgets.plot import PlotView
from ui.widgets.table import TableView


class PageView(QWidget):
    def __init__(self, plot_name: str, table_name: str, table_help: str) -> None:
        super().__init__()
        self.sentence, self.remarks = text_label(scale=1.1), text_label(role=MUTED)
        for label in (self.sentence, self.remarks):
            label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.plot, self.table = PlotView(plot_name), TableView(table_name)
        set_help(self.table, table_name, table_help)
        copy = button("Copy table", "Copy the table, to paste into a spreadsheet.", self.table.copy)
        save = button("Save CSV…", "Save the table as a CSV file.", self.table.save)
        footer = row(self.remarks, copy, save)
        footer.setStretch(0, 1)
        for widget in (self.remarks, copy, save):
            footer.setAlignment(widget, Qt.AlignmentFlag.AlignTop)
        layout = column(self.sentence, self.plot, self.table, footer)
        layout.setContentsMargins(0, 8, 0, 0)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def show_page(self, page: Page) -> None:
        show_text(self.sentence, page.sentence)
        self.remarks.setText(page.remarks)
        self.plot.show_figure(page.figure())
        self.table.show_table(page.table)
        self.table.fit_height()

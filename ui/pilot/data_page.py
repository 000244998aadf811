"""The page that shows what was understood of the user's table."""

from PySide6.QtWidgets import QWidget

from ui.pilot.table_panel import TablePanel
from ui.pilot.tick_table import TickTable
from ui.pilot.workbench import Workbench
from ui.widgets.basics import column, holder, row
from ui.widgets.tab import Veil
from ui.widgets.table import TableView


class DataPage(QWidget):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._bench = bench
        self._first = TablePanel(TableView("First rows"), "The top of the table, and how each row was read.")
        self.largest, self.left_out = TickTable("Largest values"), TickTable("Left out")
        self._panels = (
            TablePanel(self.largest, "Space ticks or unticks a row. Only ticked rows are fitted."),
            TablePanel(self.left_out, "Each row that is not fitted, and why. Space brings back a row with a box."),
        )
        self._lists = holder(row(*self._panels, gap=14))
        self._veil, self._lists_veil = Veil(self._first), Veil(self._lists)
        layout = column(self._first, self._lists, gap=8, margin=2)
        layout.setStretch(0, 2)
        layout.setStretch(1, 3)
        self.setLayout(layout)
        self.largest.ticked.connect(self._tick)
        self.left_out.ticked.connect(self._tick)
        self._listed = bench.choices

    def refresh(self) -> None:
        bench, findings = self._bench, self._bench.findings
        if findings.reading:
            self._first.show_table(findings.reading.first_rows)
        if account := findings.account:
            self._listed = findings.choices
            for view, panel, rows in zip(
                (self.largest, self.left_out), self._panels, (account.largest, account.left_out), strict=True
            ):
                view.show_rows(rows)
                panel.show_table(rows.table, rows.caption)
        # While the same column is sampled again its lists stay, and so does the keyboard's place in them.
        self._lists.setVisible(account is not None or (bool(findings.next_step) and self._lists_apply))
        self._veil.lift() if bench.reading else self._veil.drop_soon()
        current = account is not None and findings.choices.sampling == bench.choices.sampling
        self._lists_veil.lift() if current else self._lists_veil.drop_soon()

    @property
    def _lists_apply(self) -> bool:
        listed, choices = self._listed, self._bench.choices
        return (listed.reading, listed.column) == (choices.reading, choices.column)

    def _tick(self, row: int, used: bool) -> None:
        if self._lists_apply:
            self._bench.choose(self._bench.choices.with_rows(frozenset({row}), used))

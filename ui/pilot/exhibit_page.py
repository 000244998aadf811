"""The pages of plots and tables. Each is built when it is first looked at, and drawn only while in view."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from ui.pilot.findings import Exhibits
from ui.pilot.table_panel import TablePanel
from ui.theme import MUTED
from ui.widgets.basics import column, holder, row, text_label
from ui.widgets.plot import PlotView
from ui.widgets.table import TableView

Sides = tuple[tuple[str, ...], ...]  # the names of the exhibits in each half, from the top

PAGES: dict[str, Sides] = {
    "Tail": (("Survival",), ("Hill plot",)),
    "Shape": (("Histogram",), ("QQ plot",)),
    "Intervals": (("Intervals plot",), ("Intervals", "The fit")),
    "Bootstrap": (("Bootstrap distribution",), ("Log-likelihood",)),
    "History": (("History plot",), ("Estimates by group",)),
}
_TABLE_HELP = {
    "Intervals": "Each method's interval for the index.",
    "The fit": "The estimates and their standard errors.",
    "Estimates by group": "Each group's index, with its interval.",
}
_DRAG_HINT = " Drag the dashed line to move the scale."


class ExhibitPage(QWidget):
    scale_moved = Signal(float, bool)  # to where, and whether it is still held

    def __init__(self, sides: Sides) -> None:
        super().__init__()
        self._sides = sides
        self.plots: dict[str, PlotView] = {}
        self._tables: dict[str, TablePanel] = {}
        self._captions = {name: text_label(role=MUTED) for side in sides for name in side if name not in _TABLE_HELP}

    def show_exhibits(self, exhibits: Exhibits) -> None:
        if self.layout() is None:
            self._build()
        for name, plot in self.plots.items():
            if plot.figure is not (figure := exhibits.figures[name]):
                plot.show_figure(figure)
                self._captions[name].setText(figure.caption + _DRAG_HINT * (name == "Survival"))
        for name, panel in self._tables.items():
            panel.show_table(exhibits.tables[name])
            if name == "Intervals":
                panel.fit_height()

    def _build(self) -> None:
        halves = row(gap=14, margin=2)
        for side in self._sides:
            half = column(gap=4)
            for name in side:
                if name in _TABLE_HELP:
                    self._tables[name] = TablePanel(TableView(name), _TABLE_HELP[name])
                    half.addWidget(self._tables[name], int(name == side[-1]))
                else:
                    half.addWidget(self._make_plot(name), 1)
                    half.addWidget(self._captions[name])
            halves.addWidget(holder(half), 1)
        self.setLayout(halves)

    def _make_plot(self, name: str) -> PlotView:
        plot = self.plots[name] = PlotView(name)
        self._captions[name].setMinimumHeight(2 * self.fontMetrics().lineSpacing())  # keeps the two plots level
        self._captions[name].setAlignment(Qt.AlignmentFlag.AlignTop)
        plot.dragged.connect(lambda _, value: self.scale_moved.emit(value, True))
        plot.released.connect(lambda _, value: self.scale_moved.emit(value, False))
        return plot

"""The pages of plots and tables. A page's exhibits are made off the GUI thread, and only while it is in view."""

from collections.abc import Mapping

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QLabel, QTabWidget, QWidget

from planner.base.figure import Figure
from planner.base.tabular import ResultTable
from ui.pilot.outcome import Drawn, Exhibit
from ui.pilot.row_views import RowsPreview, TickTable
from ui.tasks import TaskRunner
from ui.theme import MUTED
from ui.widgets.basics import set_help, text_label
from ui.widgets.plot import PlotView
from ui.widgets.tab import Veil
from ui.widgets.table import TableView
from ui.widgets.table_panel import TablePanel

# Each page's exhibits from the left, with the name of each and its share of the width.
PAGES: dict[str, dict[str, tuple[str, int]]] = {
    "Tail": {"survival": ("Survival", 3), "hill": ("Hill plot", 2)},
    "Shape": {"histogram": ("Histogram", 1), "qq": ("QQ plot", 1)},
    "Extremes": {"mean-excess": ("Mean excess", 1), "return-level": ("Return levels", 1)},
    "Thresholds": {"thresholds": ("Thresholds plot", 2), "thresholds-table": ("Fits by threshold", 3)},
    "Estimates": {
        "likelihood": ("Log-likelihood", 1),
        "estimates-table": ("The fit", 1),
    },
    "Intervals": {"intervals": ("Intervals plot", 1), "intervals-table": ("Intervals", 1)},
    "Bootstrap": {"bootstrap": ("Bootstrap distribution", 1)},
    "Years": {"yearly-counts": ("Yearly counts plot", 3), "yearly-counts-table": ("Yearly counts", 2)},
    "History": {"history": ("History plot", 1), "history-table": ("Estimates by group", 1)},
    "Data": {"first-rows": ("First rows", 1), "largest": ("Largest values", 1)},
    "Left out": {"left-out": ("Left out", 1)},
    "Updates": {"looks-table": ("Updates", 1)},
}
_VIEWS: dict[str, type[TableView]] = {"first-rows": RowsPreview, "largest": TickTable, "left-out": TickTable}
_DRAG_HINT = " Drag the dashed line to move where it starts."


class PilotPage(QWidget):
    def __init__(self, name: str, pages: "Pages") -> None:
        super().__init__()
        self.name, self._pages = name, pages
        self.bases: dict[str, object] = {}  # of what is drawn
        self.plots: dict[str, PlotView] = {}
        self._captions: dict[str, QLabel] = {}
        self._tables: dict[str, TablePanel] = {}
        self.grid = QGridLayout(self)  # the captions share a row, which keeps the plots level
        self.grid.setContentsMargins(2, 2, 2, 2)
        self.grid.setHorizontalSpacing(14)
        self.grid.setRowStretch(0, 1)
        self.veil = Veil(self)

    def draw(self, drawn: Mapping[str, Drawn], keys: set[str]) -> None:
        """`keys` are all that the page is to show, of which those in `drawn` are new."""
        for key, item in drawn.items():
            if isinstance(item, Figure):
                self._plot(key).show_figure(item)
                self._captions[key].setText(item.caption + (_DRAG_HINT if key == "survival" and "hill" in keys else ""))
            elif isinstance(item, ResultTable):
                self._table(key).show_table(
                    item, "Double-click a row to fit from there." if key == "thresholds-table" else ""
                )
            else:
                view = self._table(key).view
                assert isinstance(view, RowsPreview | TickTable)
                view.show_rows(item)
                self._table(key).show_table(item.table, item.caption)
        for key, widget in (*self.plots.items(), *self._captions.items(), *self._tables.items()):
            widget.setVisible(key in keys)
            self.grid.setColumnStretch(self._place(key), PAGES[self.name][key][1] * (key in keys))

    def _place(self, key: str) -> int:
        return list(PAGES[self.name]).index(key)

    def _plot(self, key: str) -> PlotView:
        if key not in self.plots:
            plot = self.plots[key] = PlotView(PAGES[self.name][key][0])
            plot.dragged.connect(lambda _, value: self._pages.scale_moved.emit(value, True))
            plot.released.connect(lambda _, value: self._pages.scale_moved.emit(value, False))
            caption = self._captions[key] = text_label(role=MUTED)
            caption.setAlignment(Qt.AlignmentFlag.AlignTop)
            self.grid.addWidget(plot, 0, self._place(key))
            self.grid.addWidget(caption, 1, self._place(key))
        return self.plots[key]

    def _table(self, key: str) -> TablePanel:
        if key not in self._tables:
            panel = self._tables[key] = TablePanel(PAGES[self.name][key][0], kind=_VIEWS.get(key, TableView))
            if isinstance(panel.view, TickTable):
                panel.view.ticked.connect(self._pages.ticked)
            elif key == "thresholds-table":
                panel.view.setSelectionBehavior(TableView.SelectionBehavior.SelectRows)
                panel.view.activated.connect(lambda index: self._pages.threshold_chosen.emit(index.row()))
            self.grid.addWidget(panel, 0, self._place(key), 2, 1)
        return self._tables[key]


class Pages(QTabWidget):
    scale_moved = Signal(float, bool)  # to where, and whether it is still held
    ticked = Signal(int, bool)  # a row of the user's table, and whether to use it
    threshold_chosen = Signal(int)  # a place among the result's thresholds

    def __init__(self) -> None:
        super().__init__(documentMode=True)
        set_help(self.tabBar(), "Views of the data", "The plots and tables of the fit, and the data as read.")
        self.by_name = {name: PilotPage(name, self) for name in PAGES}
        for name, page in self.by_name.items():
            self.addTab(page, name)
        self.notes = text_label(role=MUTED)  # on how the fit was made
        self.by_name["Estimates"].grid.addWidget(self.notes, 2, 0, 1, 2)
        self._exhibits: Mapping[str, Exhibit] = {}
        self._offered: set[str] = set()
        self._is_current = False
        self._maker = TaskRunner(self)
        self.currentChanged.connect(self._draw)

    @property
    def page(self) -> PilotPage:
        return self.by_name[self.tabText(self.currentIndex())]

    @property
    def is_up_to_date(self) -> bool:
        return self._is_current and not self._missing(self.page)

    def turn_to(self, name: str) -> None:
        if name in self._offered:
            self.setCurrentWidget(self.by_name[name])

    def start_afresh(self) -> None:
        self._maker.cancel()
        self._offered = set()
        for page in self.by_name.values():
            page.bases.clear()

    def show_exhibits(self, exhibits: Mapping[str, Exhibit], is_current: bool, is_complete: bool) -> None:
        """Pages outlast a fit that fails, greyed, so that a slip in typing does not turn the user to another."""
        self._exhibits, self._is_current = exhibits, is_current
        before, now = self._offered, {name for name, keys in PAGES.items() if keys.keys() & exhibits.keys()}
        self._offered = offered = now if is_complete else before | now
        viewed = self.page.name
        if viewed not in offered or not before or "Tail" in offered - before:
            viewed = next((name for name in PAGES if name in offered), viewed)
        for place, name in enumerate(PAGES):
            if self.isTabVisible(place) != (name in offered):
                self.setTabVisible(place, name in offered)
        self.turn_to(viewed)
        self.setVisible(bool(offered))
        self._draw()

    def _missing(self, page: PilotPage) -> dict[str, Exhibit]:
        own = {key: self._exhibits[key] for key in PAGES[page.name] if key in self._exhibits}
        return {key: item for key, item in own.items() if page.bases.get(key) != item.basis}

    def _draw(self) -> None:
        page = self.page
        keys, missing = PAGES[page.name].keys() & self._exhibits.keys(), self._missing(page)
        if keys and self.is_up_to_date:
            page.veil.lift()
            page.draw({}, keys)
        else:
            page.veil.drop_soon()
        if not missing or self._maker.is_busy:  # under a drag, starting again each time would never finish
            return

        def done(drawn: dict[str, Drawn]) -> None:
            page.bases |= {key: item.basis for key, item in missing.items()}
            page.draw(drawn, keys)
            page.veil.lift()
            self._draw()

        self._maker.start(lambda _: {key: item.make() for key, item in missing.items()}, done)

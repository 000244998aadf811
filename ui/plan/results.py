"""The answer, its plots and its tables."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QGridLayout, QTabWidget, QWidget

from planner.present.overview import Overview
from planner.study.study import SIZE
from ui.session import Session
from ui.theme import ACCENT, MUTED
from ui.widgets.basics import Combo, button, column, holder, row, set_help, show_text, text_label
from ui.widgets.fields import NumberListField
from ui.widgets.form import Form, Row
from ui.widgets.plot import PlotView
from ui.widgets.table import TableView


class Results(QWidget):
    view_changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.headline = text_label(role=ACCENT, scale=2.1, bold=True)
        self.sentence, self.remarks = text_label(scale=1.15), text_label(role=MUTED)
        for label, name in (
            (self.headline, "Answer"),
            (self.sentence, "What it guarantees"),
            (self.remarks, "Remarks"),
        ):
            label.setObjectName(name)
            label.setAlignment(Qt.AlignmentFlag.AlignTop)
            label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.find_n = button("Find the size I need", "Stop fixing the size, and solve for it.", self._solve_again)
        self.distribution, self.against_n = PlotView("Distribution of the risk"), PlotView("Risk against n")
        self.prior = PlotView("Prior")
        self.summary, self.goals, self.chain = TableView("Summary"), TableView("Goals"), TableView("Recruitment")
        self.tables = self._make_tables()
        self.compare = Combo(
            "Compare",
            "What the curves and the summary's rows stand for.",
            {"sizes": "Compare sizes", "methods": "Compare methods"},
        )
        self.compare.setMinimumContentsLength(13)
        self.cumulative = QCheckBox("Cumulative")
        set_help(self.cumulative, "Cumulative", "Draw distribution functions instead of densities.")
        self.compare.activated.connect(self.view_changed)
        self.cumulative.clicked.connect(self.view_changed)
        self.sizes = Form(session, lambda study, values: study.changed(**values), label_width=0)
        title = row(self.headline, self.find_n)
        title.setStretch(0, 1)
        self.setLayout(column(title, self.sentence, self.remarks, self._make_grid(), gap=4))
        self.layout().setStretch(3, 1)  # type: ignore[union-attr]

    def _make_tables(self) -> QTabWidget:
        tables = QTabWidget(documentMode=True)
        tables.tabBar().setAccessibleName("Tables")
        for table in (self.summary, self.goals, self.chain):
            tables.addTab(table, table.accessibleName())
        copy = button("Copy table", "Copy the table, to paste into a spreadsheet.", lambda: self._shown_table.copy())
        save = button("Save CSV…", "Save the table as a CSV file.", lambda: self._shown_table.save())
        for widget in (copy, save):
            widget.setFlat(True)
        tables.setCornerWidget(holder(row(copy, save, gap=0)))
        return tables

    @property
    def _shown_table(self) -> TableView:
        return (self.summary, self.goals, self.chain)[self.tables.currentIndex()]

    def _make_grid(self) -> QGridLayout:
        grid = QGridLayout()
        grid.setContentsMargins(0, 6, 0, 0)
        grid.setHorizontalSpacing(14)
        grid.addWidget(self.distribution, 0, 0, 1, 2)
        grid.addWidget(self.against_n, 0, 2)
        grid.addLayout(row(self.compare, self.sizes, self.cumulative, None, gap=12), 1, 0, 1, 3)
        grid.addWidget(self.prior, 2, 0)
        grid.addWidget(self.tables, 2, 1, 1, 2)
        for place, stretch in enumerate((32, 18, 50)):
            grid.setColumnStretch(place, stretch)
        grid.setRowStretch(0, 62)
        grid.setRowStretch(2, 38)
        return grid

    def refresh_controls(self) -> None:
        study = self._session.study
        self.find_n.setVisible(study.given is not None)
        self.sizes.show_rows([Row("compare", SIZE, study.compare, "half and twice n", NumberListField)])

    def show_overview(self, overview: Overview) -> None:
        self.headline.setText(overview.headline)
        self.sentence.setText(overview.sentence)
        show_text(self.remarks, overview.remarks)
        self.distribution.show_figure(overview.distribution)
        self.against_n.show_figure(overview.against_n)
        views = self.summary, self.goals, self.chain
        for place, table in enumerate((overview.summary, overview.goals, overview.collection)):
            if self.tables.isTabVisible(place) != (table is not None):
                self.tables.setTabVisible(place, table is not None)
                self.tables.setCurrentIndex(place if table is not None and views[place] is self.chain else 0)
            if table is not None:
                views[place].show_table(table)

    def _solve_again(self) -> None:
        self._session.commit(self._session.study.changed(given=None))

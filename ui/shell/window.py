"""The main window."""

import importlib
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QSizePolicy, QStackedWidget, QTabWidget, QWidget

from planner.present.fields import TRAITS
from planner.study.editing import new_study
from planner.study.study import Study
from ui.document import Document
from ui.session import Session
from ui.shell.menus import build_menus
from ui.shell.page import TabFrame
from ui.tasks import TaskRunner
from ui.theme import ACCENT, MUTED
from ui.widgets.basics import text_label
from ui.widgets.focus import chain_focus
from ui.widgets.tab import StudyTab

if TYPE_CHECKING:
    from ui.pilot.tab import PilotTab
    from ui.plan.tab import PlanTab
    from ui.shell.start_page import StartPage

# Each is imported and built when it is first shown, so that start-up pays for one at most.
TABS = {
    "Plan": ("ui.plan.tab", "PlanTab"),
    "Pilot data": ("ui.pilot.tab", "PilotTab"),
    "Sensitivity": ("ui.sensitivity.tab", "SensitivityTab"),
    "Check": ("ui.check.tab", "CheckTab"),
    "Report": ("ui.report.tab", "ReportTab"),
}
_LEAST_HEIGHTS = {"Plan": 620, "Pilot data": 520}  # below which their plots could not be read
_READING_TIME = 5.0  # seconds for which news in the status bar is not replaced by help


class MainWindow(QMainWindow):
    def __init__(self, study: Study | None = None) -> None:
        """Without a study it opens on the start page."""
        super().__init__()
        self.session = Session(study or new_study(), self)
        self.document = Document(self.session, self)
        self.pages = QTabWidget(documentMode=True)
        self.pages.tabBar().setAccessibleName("Tabs")
        self._built: dict[str, StudyTab] = {}
        for name in TABS:
            self.pages.addTab(TabFrame(_LEAST_HEIGHTS.get(name, 0)), name)
        self._start_page: StartPage | None = None
        self._has_study = False
        self._stack = QStackedWidget()
        self._stack.addWidget(self.pages)
        self.setCentralWidget(self._stack)
        self.hint = text_label(role=MUTED, wrap=False)
        self.hint.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._announced = -_READING_TIME
        self.statusBar().addWidget(self.hint, 1)
        tabs = {name: partial(self.show_tab, name) for name in TABS}
        self._tab_actions = build_menus(self, self.session, self.document, tabs, self.show_start_page)
        if study is None:
            self.show_start_page()
        else:
            self._leave_start_page()
        self.session.opened.connect(self._leave_start_page)
        self.pages.currentChanged.connect(self._build_current)
        self.session.announced.connect(self._announce)
        self.session.plan_wanted.connect(partial(self.show_tab, "Plan"))
        self.document.data_wanted.connect(partial(self.show_tab, "Pilot data"))
        self.document.state_changed.connect(self._show_title)
        QApplication.instance().focusChanged.connect(self._show_help)  # type: ignore[union-attr]
        self.session.changed.connect(self._name_data_tab)
        self._name_data_tab()
        self._show_title()
        self.setMinimumSize(640, 400)
        self.resize(1280, 720)
        if QSettings().contains("layout/window"):
            self.restoreGeometry(QSettings().value("layout/window"))

    @property
    def plan_tab(self) -> "PlanTab":
        return cast("PlanTab", self.tab("Plan"))

    def show_start_page(self) -> None:
        """The open study stays as it is until another is chosen."""
        if self._start_page is None:
            from ui.shell.start_page import StartPage

            self._start_page = StartPage(self.document, self._open_data, self._leave_start_page)
            self._stack.addWidget(self._start_page)
        self._stack.setCurrentWidget(self._start_page)
        self._start_page.reset(self.document.name if self._has_study else "")

    def _leave_start_page(self) -> None:
        self._has_study = True
        self._build_current(self.pages.currentIndex())
        self._stack.setCurrentWidget(self.pages)
        self._show_title()

    def _open_data(self, paths: Sequence[Path]) -> None:
        self.show_tab("Pilot data")
        cast("PilotTab", self.tab("Pilot data")).open_files(paths)

    def tab(self, name: str) -> StudyTab:
        if name not in self._built:
            module, kind = TABS[name]
            self._built[name] = getattr(importlib.import_module(module), kind)(self.session)
            page = self.pages.widget(list(TABS).index(name))
            assert isinstance(page, TabFrame)
            page.hold(self._built[name])
            if name == "Plan":
                self.plan_tab.tab_wanted.connect(self.show_tab_for)
        return self._built[name]

    def show_tab(self, name: str) -> None:
        self.pages.setCurrentIndex(list(TABS).index(name))
        self._leave_start_page()
        self.pages.tabBar().setFocus()

    def show_tab_for(self, key: str) -> None:
        """`key` is the first word of its name, in lower case."""
        self.show_tab(next(name for name in TABS if name.lower().startswith(key)))

    def _build_current(self, place: int) -> None:
        self.tab(list(TABS)[place])

    def _name_data_tab(self) -> None:
        place, name = list(TABS).index("Pilot data"), TRAITS[self.session.study.field].data_heading
        if self.pages.tabText(place) != name:
            self.pages.setTabText(place, name)
            self._tab_actions[place].setText(name)

    def _show_title(self) -> None:
        name = " ".join(self.document.name.replace("[*]", "[*][*]").split())
        self.setWindowTitle(f"{name}[*] – Pareto Planner" if self._has_study else "Pareto Planner[*]")
        self.setWindowModified(self.document.is_modified)

    def _announce(self, message: str) -> None:
        self.hint.setForegroundRole(ACCENT)
        self.hint.setText(message)
        self._announced = time.monotonic()

    def _show_help(self, _: QWidget | None, focused: QWidget | None) -> None:
        if focused is not None and focused.window() is self and time.monotonic() > self._announced + _READING_TIME:
            self.hint.setForegroundRole(MUTED)
            self.hint.setText(focused.accessibleDescription())

    def focusNextPrevChild(self, next: bool) -> bool:
        chain_focus(self._stack)
        return super().focusNextPrevChild(next)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.document.may_leave():
            event.ignore()
            return
        QSettings().setValue("layout/window", self.saveGeometry())
        for runner in self.findChildren(TaskRunner, options=Qt.FindChildOption.FindChildrenRecursively):
            runner.cancel()
        self.document.close()

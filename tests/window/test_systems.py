"""The window on other people's computers: small screens, macOS's menus and decimal commas."""

import pytest
from PySide6.QtCore import QLocale, QPoint, qVersion
from PySide6.QtWidgets import QApplication, QMenu, QMessageBox

from planner.base.tabular import Percent, ResultTable
from planner.study.examples import example_names, load_example
from ui.shell.menus import show_about
from ui.shell.window import TABS
from ui.widgets.table import TableView


def test_at_150_percent_on_1400_by_900_nothing_runs_off_the_screen(open_window):
    user = open_window(load_example("guide-1-wealth-survey"))
    user.window.resize(933, 535)  # less a task bar and a title bar
    for name in reversed(TABS):
        tab = user.show_tab(name)
        assert user.window.size().toTuple() == (933, 535)
        assert tab.minimumSizeHint().width() <= tab.width() <= user.window.pages.currentWidget().viewport().width()
    answer = user.results.headline
    assert user.window.rect().contains(answer.mapTo(user.window, QPoint(answer.width(), answer.height())))
    assert user.window.pages.currentWidget().verticalScrollBar().isVisible()  # rather than crushed plots

    user.window.resize(1280, 720)
    user.settle()
    assert tab.size() == user.window.pages.currentWidget().size()


def test_no_menu_is_empty_before_it_is_shown(user):
    """macOS would hide it."""
    menus = {menu.title(): menu for menu in user.window.menuBar().findChildren(QMenu) if menu.title()}
    assert not [title for title, menu in menus.items() if menu.isEmpty()]
    for _ in range(2):
        menus["E&xamples"].aboutToShow.emit()
    offered = [action for action in menus["E&xamples"].actions() if action.isEnabled() and action.text()]
    assert len(offered) == len(example_names())


def test_about_names_qt_and_its_licence(user):
    show_about(user.window)
    box = user.window.findChild(QMessageBox)
    assert f"Qt {qVersion()}" in box.text() and "Lesser General Public License" in box.text()
    box.close()


@pytest.mark.parametrize(
    ("language", "copied", "saved"),
    [
        ("en_GB", "Plan v1.2\t1,000.5\n1234.5\t0.25\n", 'Plan v1.2,"1,000.5"\n1234.5,0.25\n'),
        ("de_DE", "Plan v1.2\t1000,5\n1234,5\t0,25\n", "Plan v1.2;1000,5\n1234,5;0,25\n"),
    ],
)
def test_tables_reach_a_spreadsheet_in_its_own_notation(user, tmp_path, language, copied, saved):
    view = TableView("Table")
    view.setParent(user.window)
    view.show_table(ResultTable("", ("Plan v1.2", "1,000.5"), ((1234.5, Percent(0.25)),)))
    usual = QLocale()
    QLocale.setDefault(QLocale(language))
    try:
        view.copy()
        with user.answering(tmp_path / "table.csv"):
            view.save()
    finally:
        QLocale.setDefault(usual)
    assert QApplication.clipboard().text() == copied
    assert (tmp_path / "table.csv").read_text("utf-8-sig") == saved

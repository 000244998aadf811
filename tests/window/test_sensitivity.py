"""The Sensitivity tab, by clicks and keys."""

import csv

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLineEdit, QListWidget, QTabBar, QTableView

from planner.study.examples import load_example
from planner.study.file import load_study
from tests.sensitivity.sweeps import sweep_of
from tests.studies import fixed, study_of

TEST = {"target": "index-test", "method": "exact", "loss": "type-ii", "null": 2, "alpha": 0.05, "max_risk": 0.2}


def turn_to(user, name):
    tab = user.show_tab("Sensitivity")
    place = [tab.views.tabText(at) for at in range(tab.views.count())].index(name)
    QTest.mouseClick(tab.views, Qt.MouseButton.LeftButton, pos=tab.views.tabRect(place).center())
    user.settle()
    return tab


def table_of(user):
    user.settle()
    tab = user.window.tab("Sensitivity")
    assert not tab.veil.isVisible()
    return tab.page.table.view.table


def hover(user, plot, across, up):
    QTest.mouseMove(plot.graph.viewport(), user.point_in(plot, across, up))
    return plot.hover.text()


def test_it_opens_on_a_sweep_without_changing_the_study(user):
    before = user.study
    tab = user.show_tab("Sensitivity")
    assert "against 183 for this study" in user.texts()
    assert hover(user, tab.sweeps.heat, 0.5, 0.5) == "Prior: Mean: 1.9\nPrior: Variance: 0.6\nObservations n: 183"
    assert "0.6: 183" in hover(user, tab.sweeps.curves, 0.51, 0.5)
    turn_to(user, "Ranking")
    assert "“Prior: Mean” matters most" in user.texts()
    assert hover(user, tab.ranking.chart, 0.5, 0.78).startswith("Prior: Mean, 1.52 to 2.28")
    turn_to(user, "Scenarios")
    assert user.study is before and not user.window.session.can_undo


def test_a_sweep_is_typed_exported_saved_and_undone(user, tmp_path):
    user.show_tab("Sensitivity")
    user.choose("And vary", "Nothing else")
    user.choose("Vary", "Assurance (90%)")
    user.type("First input: From", "80")
    user.type("First input: To", "90%")
    user.type("First input: Steps", "3")
    assert table_of(user).rows[-1] == (0.9, 183)
    user.click("Copy Sweep table")
    assert QGuiApplication.clipboard().text().endswith("0.9\t183\n")
    with user.answering(tmp_path / "sweep"):
        user.click("Save Sweep table")
    rows = list(csv.reader((tmp_path / "sweep.csv").read_text("utf-8-sig").splitlines()))
    assert [row[0] for row in rows] == ["Assurance", "0.8", "0.85", "0.9"]
    with user.answering(tmp_path / "study"):
        user.press("Ctrl+S")
    assert load_study(tmp_path / "study.toml").sweeps == user.study.sweeps != ()
    user.click("Add a sweep")
    user.choose("Vary", "Prior: Mean (1.9)")
    user.choose("Sweep", "1. Assurance")
    user.click("Remove sweep")
    assert table_of(user).columns[0] == "Prior: Mean"
    user.press("Ctrl+Z")
    assert table_of(user).columns[0] == "Assurance"


def test_too_many_steps_grey_the_results_and_do_not_hold_up_the_plan(user):
    tab = user.show_tab("Sensitivity")
    user.type("Second input: Steps", "101")
    assert "at most 100, not 101" in user.texts()
    assert tab.veil.isVisible() and not user.find("Copy Sweep table").isEnabled()
    user.show_tab("Plan")
    assert user.answer == "You need 183 observations"
    user.type("Variance", "-1")
    assert user.show_tab("Sensitivity").veil.isVisible() and "out of date" in user.texts()


def test_a_lapsed_sweep_says_so_and_shows_no_numbers(user):
    tab = user.show_tab("Sensitivity")
    user.click("Keep this sweep")
    user.show_tab("Plan")
    user.choose("Family", "A fixed value")
    user.show_tab("Sensitivity")
    assert "no longer has" in user.texts() and not tab.sweeps.table.isVisible()
    user.choose("Vary", "Prior: Value (1.9)")
    user.choose("And vary", "Nothing else")
    assert table_of(user).columns == ("Prior: Value", "Observations n")


def test_cost_is_offered_and_a_blank_cell_says_why(open_window):
    user = open_window(study_of(TEST | {"alternative": "less"}, index=fixed(1.5), recruitment={"unit_cost": 2}))
    tab = user.show_tab("Sensitivity")
    user.type("First input: To", "2.2")
    user.settle()
    n = table_of(user).rows[4][3]
    user.choose("Show", "Cost")
    assert table_of(user).rows[4][3] == 2 * n
    assert hover(user, tab.sweeps.heat, 0.95, 0.1).endswith("\nUnreachable")


def test_a_long_sweep_can_be_cancelled_and_never_looks_current(open_window):
    user = open_window(load_example("guide-3-two-groups"))
    tab = user.show_tab("Sensitivity")
    spans = ("Prior: Lower end", 1, 1.5, 100), ("Power", 0.5, 0.9, 100)
    user.window.session.commit(user.study.changed(sweeps=[sweep_of(user.study, *spans)]))
    user.qtbot.waitUntil(lambda: any(item.text() == "Cancel" and item.isVisible() for item in buttons(tab)))
    assert tab.veil.isVisible()
    user.click("Cancel")
    assert not tab.runner.is_busy and tab.veil.isVisible() and "cancelled" in user.texts()
    user.click("Calculate again")
    assert tab.runner.is_busy
    user.press("Ctrl+Z")
    assert len(table_of(user).rows) == 7


def buttons(tab):
    return tab.findChildren(QAbstractButton)


def test_the_papers_prior_against_sixteen_times_its_variance(open_window):
    user = open_window(load_example("paper-4-billionaires"))
    turn_to(user, "Scenarios")
    user.click("Pin the present study")
    QTest.keyClicks(user.window.focusWidget(), "<b>=Paper")
    user.click("Pin a copy with another variance")
    assert table_of(user).columns == ("Scenario", "<b>=Paper (present)", "Variance × 16")
    assert table_of(user).rows[0] == ("Observations n", 40, 44) and "“<b>=Paper (present)” needs" in user.texts()
    user.click("Go back to it")
    assert user.study.priors.index.law.shape == pytest.approx(8.17025)
    user.press("Ctrl+Z")
    assert user.study.priors.index.shape == 130.724
    user.press("Up")
    user.click("Remove scenario")
    assert table_of(user).columns == ("Scenario", "Present study", "Variance × 16")
    user.type("Variance factor", "0")
    user.press("Return")
    assert "The factor must be above 0" in user.texts() and len(user.study.scenarios) == 1


@pytest.mark.parametrize("view", ["Sweeps", "Ranking", "Scenarios"])
def test_every_control_is_named_explained_and_reached_by_tab(open_window, view):
    user = open_window(study_of(recruitment={"unit_cost": 2}))
    turn_to(user, "Scenarios")
    user.click("Pin a copy with another variance")
    tab = turn_to(user, view)
    kinds = QAbstractButton, QComboBox, QLineEdit, QListWidget, QTabBar, QTableView
    controls = {item for kind in kinds for item in tab.findChildren(kind) if item.isVisible() and item.isEnabled()}
    assert all(item.accessibleName() and item.accessibleDescription() for item in controls)
    reached = set()
    for _ in range(len(controls) + 3):
        user.press("Tab")
        reached.add(user.window.focusWidget())
    assert controls <= reached
    assert (user.window.width(), user.window.height()) == (1280, 720)

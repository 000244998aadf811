import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from planner.check.simulator import Simulator
from planner.study.examples import load_example
from tests.studies import SQUARED, study_of

NONRESPONSE = "The largest units respond less"


@pytest.fixture
def gate(monkeypatch):
    """While it is cleared, the comparison of intervals waits, and can be cancelled."""
    opened, compare = threading.Event(), Simulator.intervals
    opened.set()

    def waiting(*arguments):
        while not opened.wait(0.005):  # polls for Cancel, which arrives through the progress callback
            arguments[-1](0.0)
        return compare(*arguments)

    monkeypatch.setattr(Simulator, "intervals", waiting)
    return opened


def test_it_opens_on_a_result_and_keeps_it_without_an_edit(user):
    before, tab = user.study, user.show_tab("Check")
    assert tab.is_current and user.study.changed(checked=None) == before and user.study.checked.outcome == "agrees"
    assert not user.window.isWindowModified() and not user.window.session.can_undo
    assert tab.results.headline.text() == "The simulation agrees with the plan"
    assert [mark.label for mark in tab.results.stated.plot.figure.marks] == ["Simulated", "Exact", "limit 0.05"]
    user.click("Values are capped")
    user.click("Values are capped")
    assert user.study.check is None


def test_a_restoring_size_is_adopted_in_one_click_and_undone(user):
    tab = user.show_tab("Check")
    user.click(NONRESPONSE)
    user.type("Their relative response", "85%")
    user.settle()
    n = tab.check.proposal
    assert tab.results.departures.isVisible() and f"n = {n} restores the goal" in user.texts()
    user.click("Adopt this n")
    user.settle()
    assert (user.study.adopted.n, user.study.adopted.replaces) == (n, 183) and "85%" in user.study.adopted.reason
    assert tab.adopt.text() == f"n = {n} is adopted" and not tab.adopt.isEnabled()
    user.show_tab("Plan")
    assert user.answer == f"You need {n} observations"
    user.press("Ctrl+Z")
    assert user.answer == "You need 183 observations"


def test_undo_and_redo_pass_over_the_kept_result(user):
    user.show_tab("Check")
    user.click(NONRESPONSE)
    user.settle()
    failed = user.study.checked
    user.press("Ctrl+Z")
    user.settle()
    assert user.study.check is None and user.study.checked.outcome == "agrees"
    assert not user.window.session.can_undo and user.window.session.can_redo
    user.window.session.redo()
    assert user.study.checked == failed and failed.outcome == "needs-more"


def test_what_the_population_states_is_no_switch(open_window):
    user = open_window(study_of(population={"scale": 10, "cap": 500}, field="claims"))
    names = visible_names(user.show_tab("Check"))
    assert "Values are capped" not in names and "The threshold is chosen from the data" in names
    assert "Always simulated: the cap." in user.texts()


def test_results_show_as_they_come_and_can_be_cancelled(user, gate):
    tab = user.show_tab("Check")
    gate.clear()
    user.click("Simulation options")
    user.type("Check at n", "9")
    user.qtbot.waitUntil(lambda: "At n = 9," in user.texts() and "Progress" in visible_names(tab))
    user.click("Cancel")
    assert "incomplete" in tab.status.text() and not tab.is_current and not tab.runner.is_busy
    gate.set()
    user.click("Continue")
    user.settle()
    assert tab.is_current and not tab.status.isVisible()


def visible_names(tab):
    return [widget.accessibleName() for widget in tab.findChildren(QWidget) if widget.isVisible()]


def test_a_stale_result_never_looks_current(open_window):
    user = open_window(study_of(check={"nonresponse": True}))
    tab = user.show_tab("Check")
    user.click("Simulation options")
    user.type("Seed", "x")
    assert tab.veil.isVisible() and "out of date" in tab.status.text() and not tab.adopt.isEnabled()
    user.type("Seed", "0")
    assert not tab.veil.isVisible() and tab.adopt.isEnabled()
    user.show_tab("Plan")
    user.window.session.commit(user.study.with_value(("goals", 0, "max_risk"), 0.1))
    assert not tab.veil.isHidden() and not tab.adopt.isEnabled()
    user.show_tab("Check")
    assert tab.is_current and "limit of 0.1" in user.texts()


def test_goals_intervals_and_tables(open_window, tmp_path):
    user = open_window(study_of(SQUARED, SQUARED | {"loss": "miss", "tolerance": 0.2, "max_risk": 0.1}))
    tab = user.show_tab("Check")
    user.choose("Goal shown", "Goal 2: The Pareto index")
    assert "within ±20%" in tab.results.findings.findings[0].text
    for _ in range(2):
        QTest.keyClick(user.find("Pages"), Qt.Key.Key_Right)
    user.click("Copy Intervals")
    assert QApplication.clipboard().text().splitlines()[4].startswith("Bootstrap percentile\t")
    with user.answering(tmp_path / "intervals.csv"):
        user.click("Save Intervals")
    assert (tmp_path / "intervals.csv").read_text("utf-8-sig").startswith("Interval,Expected length")


def test_the_keyboard_reaches_every_control_and_each_has_help(open_window):
    user = open_window(study_of(check={"nonresponse": True, "capping": True}))
    tab, reached = user.show_tab("Check"), {}
    user.window.pages.tabBar().setFocus()
    for _ in range(25):
        user.press("Tab")
        if tab.isAncestorOf(focused := user.window.focusWidget()):
            reached[focused.accessibleName()] = focused.accessibleDescription()
    assert all(reached) and all(reached.values())
    assert reached.keys() >= {NONRESPONSE, "Cap, times the scale", "Simulation options", "Adopt this n", "Pages"}
    assert (user.window.width(), user.window.height()) == (1280, 720)


def test_intervals_are_offered_only_where_they_are_compared(open_window):
    study = load_example("guide-2-one-in-200-year-loss")
    assert study.population.may_bend
    results = open_window(study).show_tab("Check").results
    assert not results.pages.isTabVisible(results.pages.indexOf(results.intervals))

"""An actuary's controls: the time covered, the table of years, layers, and the ways to the goal."""

import re

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.plan.treaty import LAYER, treaty
from tests.window.analyst import Analyst, csv, pareto
from tests.window.user import LEFT

DAYS = np.datetime64("2021-07-01") + (np.arange(120) * 730 // 120).astype("m8[D]")


@pytest.fixture
def actuary(open_window, tmp_path):
    return Analyst(open_window(treaty(LAYER)), tmp_path)


def opened(actuary, dates):
    actuary.open(csv("date,paid", dates, pareto(len(dates), scale=10)))
    actuary.give_scale(10, "Threshold")


def test_the_time_covered_is_stated_and_can_be_corrected(actuary):
    opened(actuary, DAYS)
    assert "in 2 years (2021-07 to 2023-06)" in actuary.texts() and actuary.result.rate.events_per_year == 60
    actuary.type("Time covered", "2021 to 2023-06")
    actuary.pick("Rate from", "The average of all years")
    assert actuary.result.rate.events_per_year == pytest.approx(48, rel=0.005)


def test_exposure_is_typed_pasted_or_read_from_a_file(actuary):
    opened(actuary, np.repeat([2021, 2022], 30))
    actuary.do("Add a year")
    grid = actuary.find("Table of years")
    assert [row.year for row in actuary.study.data.years] == [2021, 2022, 2023]
    for line, exposure in enumerate(("10", "10", "15")):
        grid.setCurrentCell(line, 1)
        QTest.keyClick(grid, Qt.Key.Key_F2)
        QTest.keyClicks(grid.focusWidget(), exposure)
        QTest.keyClick(grid.focusWidget(), Qt.Key.Key_Return)
        actuary.settle()
    assert actuary.result.rate.events_per_year == pytest.approx(45)
    QApplication.clipboard().setText("2021\t10\t100%\n2022\t20\t50%\n")
    actuary.do("Paste years")
    assert actuary.result.rate.events_per_year == pytest.approx(60)
    actuary.open("year,exposure\n2021,1\n2022,1\n2023,3\n", "years.csv", "From a file")
    assert actuary.result.rate.events_per_year == pytest.approx(90)


def test_a_thin_last_year_is_asked_about_and_the_answer_fills_the_table(actuary):
    actuary.open(csv("year,paid", np.repeat([2020, 2021, 2022], [80, 80, 20]), pareto(180, scale=10)))
    actuary.give_scale(10, "Threshold")
    actuary.do("No, about 25% so far")
    assert actuary.find("Table of years").item(0, 2).text() == "25%"
    assert actuary.result.rate.events_per_year == pytest.approx(80)


def test_replacing_by_revalued_claims_keeps_the_threshold_and_says_what_changed(actuary):
    opened(actuary, DAYS)
    actuary.give_scale(20, "Threshold")
    actuary.click("Make it the prior")
    actuary.show_tab("Pilot data")
    actuary.open(csv("date,paid", DAYS, 1.1 * np.array(pareto(120, scale=10))), "revalued.csv", "Replace")
    actuary.do("Yes, keep the threshold")
    old, new = ((factor * np.array(pareto(120, scale=10)) >= 20).sum() for factor in (1, 1.1))
    assert f"The {old} large claims of 2021-07 to 2023-06 are now {new}, and their total" in actuary.texts()
    assert (actuary.result.scale, actuary.study.recruitment.held) == (20, new)


def test_a_new_goal_starts_as_the_layer_above(open_window):
    user = open_window(treaty(LAYER | {"tolerance": 0.3}))
    for _ in range(2):
        user.click("Add a goal")
    found = [(goal.cover, goal.attachment, goal.tolerance) for goal in user.study.goals]
    assert found == [(50, 50, 0.3), (100, 100, 0.3), (200, 200, 0.3)]
    user.settle()
    assert user.results.tables.name == "Layers" and not user.results.prior.isVisible()


def test_a_check_with_only_two_points_to_draw_opens_on_what_may_go_wrong(open_window):
    study = treaty(LAYER, check={"effort": "quick"}).with_value(("population", "shape"), "bending")
    results = open_window(study).show_tab("Check").results
    assert results.departures.isVisible() and not results.pages.isTabVisible(results.pages.indexOf(results.stated))
    assert not results.departures.plot.isVisible() and results.departures.table.isVisible()


def test_a_far_goal_leads_with_what_is_within_reach_and_a_click_takes_another_way(open_window):
    user = open_window(treaty(LAYER, recruitment={"held": 100}))
    assert re.search(r"Within .* today, .* in 10 years", user.texts())
    assert user.show_table("Ways to get there").rows[1][0] == "Buy 10 years of a pool"
    view = user.results.tables.view
    QTest.mouseClick(view.viewport(), LEFT, pos=view.visualRect(view.model().index(1, 0)).center())
    user.settle()
    user.type("Price of a year", "500")
    assert user.show_table("Ways to get there").rows[1][1] == 5000
    user.choose("Market pool", "None")
    user.type("Years you can wait", "200")
    user.settle()
    assert user.study.recruitment.pool_price == 500 and "You need" in user.texts()

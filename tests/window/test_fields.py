"""What the Plan tab does for the three fields: margins, strata, and plans that a pilot bears on."""

from functools import cache

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

from planner.base.errors import InputError
from planner.base.figure import Rule
from planner.pilot.scripting import fit
from planner.study.examples import load_example
from planner.study.from_pilot import with_pilot
from tests.studies import study_of
from tests.window.user import LEFT
from tests.window.wandering import is_red
from ui.plan.strata_field import strata_cells

WITHIN = {"method": "ml", "loss": "miss", "criterion": "mean", "max_risk": 0.1, "scale_known": True}
PRIOR = {"family": "gamma", "mean": 1.5, "sd": 0.1}


def survey():
    goal = WITHIN | {"target": "top-share", "meaning": "population", "top": 0.01, "tolerance": 0.2}
    facts, how = {"tail_share": 0.05, "mean_below": 0.2}, {"response_rate": 0.3, "unit_cost": 25}
    return study_of(goal, index=PRIOR, field="wealth", population=facts, recruitment=how)


def claims(**rest):
    goal = WITHIN | {"target": "quantile", "probability": 0.99, "tolerance": 0.2}
    return study_of(goal, index=PRIOR, field="claims", **rest)


@cache
def claims_with_pilot(is_pareto):
    excesses = np.random.default_rng(1).pareto(1.5 if is_pareto else 2.5, 600 if is_pareto else 4000)
    return with_pilot(claims(), fit(500 * (1 + excesses * (1 if is_pareto else 3)), scale=500, resamples=0))


def test_changing_the_question_keeps_every_input_that_still_applies(open_window):
    user = open_window(claims())
    user.choose("Question", "The 1-in-T-year loss")
    for name, text in {
        "Return period": "100",
        "Within ±": "15",
        "With probability": "80",
        "Large claims a year": "8",
    }.items():
        user.type(name, text)
    before = user.answer
    user.choose("Question", "Expected shortfall beyond a quantile")
    assert [user.find(name).text() for name in ("Return period", "Within ±", "Large claims a year")] == [
        "100",
        "15",
        "8",
    ]
    user.choose("Question", "The 1-in-T-year loss")
    assert user.answer == before and user.study.goals[0].max_risk == 0.2


def test_a_margin_in_points_is_never_taken_for_a_percentage_of_the_value(open_window):
    user = open_window(survey())
    user.type("Within ±", "3%")
    relative = user.window.plan_tab.overview.plan.n if user.answer else None
    assert user.study.goals[0].tolerance == 0.03 and "±3% of its value" in user.results.sentence.text()
    user.choose("Unit of the margin", "points")
    assert float(user.find("Within ±").text()) == pytest.approx(0.8, abs=0.05)  # 3% of a share of about 26%
    for text in ("3", "3%"):
        user.type("Within ±", text)
        assert user.answer and (user.study.goals[0].margin, user.study.goals[0].tolerance) == (0.03, None)
    assert "±3 points" in user.results.sentence.text() and user.window.plan_tab.overview.plan.n < relative / 8


def test_a_percent_sign_on_an_absolute_margin_is_refused(open_window):
    user = open_window(study_of(WITHIN | {"target": "index", "margin": 0.1}, field="science"))
    user.type("Within ±", "10%")
    assert is_red(user.find("Within ±")) and user.study.goals[0].margin == 0.1


def test_an_edit_that_breaks_another_input_names_that_input(open_window):
    user = open_window(survey().with_value(("population", "tail_size"), 40))
    user.type("Share above the threshold", "50%")
    assert "“Top group” holds less than one unit" in user.texts()


def test_both_lines_of_the_margin_against_effort_can_be_dragged(open_window):
    user = open_window(survey())
    plot = user.results.against_n
    start, end = (float(plot.figure.y.place(width)) for width in (0.2, 0.3))
    user.drag(plot, (0.9, start), (0.9, end))
    assert user.study.goals[0].tolerance == pytest.approx(0.3, abs=0.011)
    invited = next(mark.value for mark in plot.figure.marks if isinstance(mark, Rule) and mark.vertical)
    start, end = (float(plot.figure.x.place(amount)) for amount in (invited, invited / 2))
    user.drag(plot, (start, 0.1), (end, 0.1))
    assert user.study.given.invitations == pytest.approx(invited / 2, rel=0.03)
    assert user.answer.endswith("not enough") and user.find("What I can afford").isChecked()


def test_the_chances_density_is_a_click_away(open_window):
    user = open_window(survey())
    user.choose("Show", "The chance's density")
    assert user.show_table("Summary").columns[:2] == ("n", "Mean")
    assert user.results.distribution.figure.title == "Distribution of the chance"


def test_the_papers_view_is_saved_with_the_study(open_window):
    user = open_window(load_example("paper-4-billionaires").changed(teaching=None))
    user.choose("Show", "As in the paper")
    user.settle()
    assert user.study.teaching and [mark.label for mark in user.results.against_n.figure.marks][:3] == [
        "n = 20",
        "n = 40",
        "Bayes risk 0.94, 0.65",
    ]


def test_strata_paste_from_a_spreadsheet_and_can_be_edited(open_window):
    user = open_window(survey())
    user.choose("Collected by", "Inviting, by strata")
    QGuiApplication.clipboard().setText(
        "Stratum\tHouseholds\tTail share\tResponse rate\tCost\r\n"
        "Tax list\t100,000\t60%\t20%\t€60\r\nThe rest\t3,900,000\t3.5%\t50%\t€20\r\nTotal\t4,000,000\t\t\t\r\n"
    )
    grid = user.find("Table of strata")
    grid.setFocus()
    user.press("Ctrl+V")
    assert [(part.name, part.size, part.tail_share, part.unit_cost) for part in user.study.recruitment.strata] == [
        ("Tax list", 100_000, 0.6, 60),
        ("The rest", 3_900_000, 0.035, 20),
    ]
    assert user.study.population.tail_share == pytest.approx((60_000 + 136_500) / 4e6)
    rows = user.show_table("Strata").rows
    assert [row[0] for row in rows] == ["Tax list", "The rest", "All strata"] and f"{rows[-1][2]:,}" in user.answer

    QTest.mouseClick(grid.viewport(), LEFT, pos=grid.visualItemRect(grid.item(1, 2)).center())
    for text, is_valid in (("x", False), ("4", True)):
        QTest.keyClicks(grid, text)
        QTest.keyClick(grid.focusWidget(), Qt.Key.Key_Return)
        user.settle()
        assert ("In row 2, “Tail share” is not a number" in user.texts()) != is_valid
    assert user.study.recruitment.strata[1].tail_share == 0.04


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("A\t1000\t0.5\nB\t9000\t40", ["A", "1000", "0.5%", "", ""]),
        ("A\t1000\t1\nB\t9000\t0,02", ["A", "1000", "100%", "", ""]),
        ("1000\t0.5\t0.3\n9000\t0.125\t0.4", ["", "1000", "50%", "30%", ""]),
        ("1\t1,000\t0.5\n2\t9,000\t0.1", ["1", "1,000", "50%", "", ""]),
        ("Region\tCost\tShare above (%)\tSize\nA\t$ 30\t0.5\t1000", ["A", "1000", "0.5%", "", "30"]),
    ],
)
def test_pasted_columns_are_read_as_a_whole(text, first):
    assert strata_cells(text)[0] == [*first, ""]


@pytest.mark.parametrize("text", ["", "Some words", "Stratum\tSize\tTail share", "A\t1000\t0.5\n" * 501])
def test_a_paste_that_is_no_table_of_strata_says_what_to_copy(text):
    with pytest.raises(InputError, match="Copy a row for each stratum"):
        strata_cells(text)


def test_a_findings_button_leads_to_its_tab(open_window):
    user = open_window(survey())
    user.click("Simulate it")
    assert user.window.pages.tabText(user.window.pages.currentIndex()) == "Check"
    assert user.study.check.nonresponse


def test_choosing_a_threshold_sets_the_plan(open_window):
    assert "Thresholds" not in open_window(claims()).results.tables.tables
    user = open_window(claims_with_pilot(True))
    assert "so far put it at" in user.results.today.text() and "likely" not in user.texts()
    table, view = user.show_table("Thresholds"), user.results.tables.view
    row = dict(zip(table.columns, table.rows[3], strict=True))
    QTest.mouseClick(view.viewport(), LEFT, pos=view.visualRect(view.model().index(3, 0)).center())
    assert user.answer and user.window.plan_tab.overview.plan.n == row["n"]
    assert user.study.population.scale == row["Threshold"] and user.study.population.may_bend and "Model" not in row
    assert user.results.tables.name == "Thresholds" and view.selectionModel().selectedRows()[0].row() == 3

"""Each field's job, from a blank study. With QT_QPA_PLATFORM=xcb they run in a real X window."""

import pypdf
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QScrollArea

from planner.plan.plan import make_plan
from planner.present.plan.answer import answer
from planner.study.editing import new_study
from planner.study.file import parse_study


def first_page(path):
    return " ".join(pypdf.PdfReader(path).pages[0].extract_text().split())


def export(user, title, path):
    user.show_tab("Report")
    user.type("Title", title)
    with user.answering(path):
        user.click("Export PDF")
    return first_page(path)


def assert_answers_as_the_file_does(user, text):
    """`text` ends in a goal, which is to be within its margin with an overall chance of 90%."""
    usual = 'method = "ml"\nloss = "miss"\nscale_known = true\ncriterion = "mean"\nmax_risk = 0.1'
    assert user.answer == answer(make_plan(parse_study(f"format = 2\n{text}{usual}"))).headline


def assert_fits_without_scrolling(user):
    user.window.resize(1280, 720)
    user.settle()
    areas = [area for area in user.window.findChildren(QScrollArea) if area.isVisible()]
    assert not any(area.verticalScrollBar().maximum() or area.horizontalScrollBar().maximum() for area in areas)
    assert user.window.plan_tab.minimumSizeHint().width() <= 915


def test_a_wealth_survey_from_a_margin_in_points_to_a_budget_and_a_second_wave(open_window, tmp_path):
    user = open_window(new_study())
    user.choose("Field", "Wealth or incomes")
    user.choose("Question", "A top share of the whole population")
    user.choose("How the threshold is set", "Fixed in advance")
    user.choose("About", "The top 1% share")
    user.type("Lower end", "20")
    user.type("Upper end", "32")
    user.type("Households above it", "200,000")
    user.type("Response rate", "30%")
    user.type("Design effect", "2")
    user.type("Cost of one unit", "25")
    user.type("Currency", "EUR")
    assert_answers_as_the_file_does(
        user,
        """field = "wealth"
        population = {tail_share = 0.05, mean_below = 0.2, tail_size = 200000}
        recruitment = {response_rate = 0.3, design_effect = 2, unit_cost = 25, currency = "EUR"}
        [priors.index]
        family = "gamma"
        terms = "top-share"
        meaning = "population"
        top = 0.01
        low = 0.2
        high = 0.32
        probability = 0.9
        [[goals]]
        target = "top-share"
        meaning = "population"
        top = 0.01
        margin = 0.03
        """,
    )
    assert user.answer.startswith("Invite ") and "±3 points" in user.results.sentence.text()
    assert_fits_without_scrolling(user)
    invited = user.answer.split()[1]
    assert invited in export(user, "Wealth survey", tmp_path / "wealth.pdf")

    user.show_tab("Plan")
    user.click("What I can afford")
    QTest.keyClicks(user.window.focusWidget(), "1000000")
    assert (
        user.answer == "A budget of 1,000,000 EUR: ±5.8 points, not enough"
        and invited in user.results.comparison.text()
    )
    user.click("What I need")
    user.choose("Collected by", "Inviting, by strata")
    assert_fits_without_scrolling(user)
    user.press("Ctrl+Z")

    user.choose("Judged by", "Change since last wave")
    user.type("Last wave's tail", "3000")
    user.choose("To detect", "A fall")
    user.type("Change to detect", "12")
    user.settle()
    assert "detecting a fall of 12 points" in user.texts() and user.answer.startswith("Invite ")
    assert user.study.goals[0].change == -0.12 and user.window.plan_tab.overview.plan.second_size == 0
    assert_fits_without_scrolling(user)


def test_a_layer_and_the_one_in_200_year_loss(open_window, tmp_path):
    user = open_window(new_study())
    user.choose("Field", "Claims and losses")
    user.choose("Question", "A layer's expected yearly cost")
    assert (user.find("Cover").text(), user.find("In excess of").text()) == ("50", "50")
    user.type("Cover", "")
    user.settle()
    assert "unlimited xs 50" in user.results.sentence.text()
    user.choose("Question", "The 1-in-T-year loss")
    user.type("Within ±", "20")
    user.choose("How the threshold is set", "Fixed in advance")
    user.type("Claims in hand", "600")
    assert_fits_without_scrolling(user)
    user.click("More options")
    user.click("The study need not estimate the yearly rate")
    assert user.answer.startswith("Within ±")
    user.type("Years you can wait", "100")
    assert user.answer == "You need 1,571 more large claims in 81.1 years"
    assert "81.1 years" in export(user, "Large claims", tmp_path / "claims.pdf")


def test_a_network_from_its_exponent_to_a_rival_law_and_then_earthquakes(open_window):
    user = open_window(new_study())
    user.choose("Field", "A power law")
    user.choose("Question", "The exponent against a value")
    user.choose("How x_min is set", "Fixed in advance")
    user.choose("Effect to detect", "One value")
    user.type("Value", "2.5")
    user.type("Null exponent", "2.7")
    assert user.study.goals[0].null == pytest.approx(1.7) and user.study.priors.index.law.mean == 1.5
    user.settle()
    assert "differs from 2.7" in user.results.sentence.text() and not user.sees("This must hold")

    user.choose("Question", "A power law against a lognormal")
    user.settle()
    assert user.results.distribution.figure.title.startswith("The two laws differ")

    user.choose("Question", "The exponent")
    assert user.study.goals[0].max_risk == new_study().goals[0].max_risk
    user.choose("Judged by", "Within ±")
    user.choose("Unit of the margin", "absolute")
    user.type("Within ±", "0.1")
    user.choose("The values are", "Counts")
    assert_answers_as_the_file_does(
        user,
        """field = "science"
        population = {values = "counts", scale = 1}
        priors.index = {family = "fixed", value = 1.5}
        [[goals]]
        target = "index"
        margin = 0.1
        """,
    )
    assert_fits_without_scrolling(user)

    user.choose("The values are", "Magnitudes")
    user.type("Value", "1")
    user.type("Completeness magnitude", "2.5")
    assert user.answer.endswith(" events") and "the b-value, about 1," in user.results.sentence.text()


def test_two_groups(open_window, tmp_path):
    user = open_window(new_study())
    user.choose("Question", "The indices of two groups")
    user.choose("The limit must hold", "On average (Bayes risk)")
    assert user.answer == "You need 185 observations in each group"
    assert "185 observations in each group" in export(user, "Two groups", tmp_path / "groups.pdf")


def tab_to(user, name):
    for _ in range(60):
        if QApplication.focusWidget().accessibleName() == name:
            return QApplication.focusWidget()
        user.press("Tab")
    raise AssertionError(f"Tab never reaches {name}")


def test_two_groups_by_keyboard_alone(open_window, tmp_path):
    user = open_window(new_study())
    question = tab_to(user, "Question")
    for _ in range(question.count()):
        if question.currentText() != "The indices of two groups":
            QTest.keyClick(question, Qt.Key.Key_Down)
    QTest.keyClicks(tab_to(user, "Group sizes n₂/n₁"), "2")
    assert user.answer == "You need 141 + 282 observations"
    user.press("Ctrl+5")
    QTest.keyClicks(tab_to(user, "Author"), "The survey team")
    with user.answering(tmp_path / "groups.pdf"):
        QTest.keyClick(tab_to(user, "Export PDF"), Qt.Key.Key_Space)
    assert "141 + 282" in first_page(tmp_path / "groups.pdf")

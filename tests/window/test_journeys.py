"""The guides' three jobs, from a blank study to a PDF. With QT_QPA_PLATFORM=xcb they run in a real X window."""

import pypdf
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from planner.study.examples import load_example


def first_page(path):
    return " ".join(pypdf.PdfReader(path).pages[0].extract_text().split())


def export(user, title, path):
    user.show_tab("Report")
    user.type("Title", title)
    with user.answering(path):
        user.click("Export PDF")
    return first_page(path)


def assert_is_the_example(study, name):
    example = load_example(name)
    assert (study.goals, study.recruitment) == (example.goals, example.recruitment)
    assert study.priors.of(study.parameters[0]).law == example.priors.of(study.parameters[0]).law


def test_wealth_survey(user, tmp_path):
    user.press("Ctrl+N")
    user.choose("Question", "A top share of the whole population")
    user.click("The scale η is known")
    user.type("Within ±", "20%")
    user.choose("About", "A top share")
    user.type("Lower end", "50")
    user.type("Upper end", "70")
    user.choose("Collected by", "Inviting people or units")
    user.type("Response rate", "30%")
    user.type("Design effect", "2")
    user.type("Cost of one unit", "25")
    user.type("Currency", "EUR")
    assert user.answer == "You need 487 observations"
    assert_is_the_example(user.study, "guide-1-wealth-survey")
    page = export(user, "Wealth survey", tmp_path / "wealth.pdf")
    assert all(words in page for words in ("Wealth survey", "487 observations", "67,593 invitations"))


def test_one_in_200_year_loss(user, tmp_path):
    user.press("Ctrl+N")
    user.choose("Question", "The 1-in-T-year loss")
    user.click("The scale η is known")
    user.choose("The limit must hold", "On average (Bayes risk)")
    user.choose("Collected by", "Waiting for events")
    user.type("Already held", "600")
    assert user.answer == "You need 2,171 observations"
    assert_is_the_example(user.study, "guide-2-one-in-200-year-loss")
    assert "81.1 years" in export(user, "Large claims", tmp_path / "claims.pdf")


def test_two_groups(user, tmp_path):
    user.press("Ctrl+N")
    user.choose("Question", "The indices of two groups")
    user.choose("The limit must hold", "On average (Bayes risk)")
    assert user.answer == "You need 185 observations in each group"
    assert_is_the_example(user.study, "guide-3-two-groups")
    assert "185 observations in each group" in export(user, "Two groups", tmp_path / "groups.pdf")


def tab_to(user, name):
    for _ in range(60):
        if QApplication.focusWidget().accessibleName() == name:
            return QApplication.focusWidget()
        user.press("Tab")
    raise AssertionError(f"Tab never reaches {name}")


def test_two_groups_by_keyboard_alone(user, tmp_path):
    user.press("Ctrl+N")
    QTest.keyClick(tab_to(user, "Question"), Qt.Key.Key_End)
    QTest.keyClicks(tab_to(user, "Group sizes n₂/n₁"), "2")
    QTest.keyClick(tab_to(user, "The limit must hold"), Qt.Key.Key_Down)
    assert user.answer == "You need 141 + 282 observations"
    user.press("Ctrl+5")
    QTest.keyClicks(tab_to(user, "Author"), "The survey team")
    with user.answering(tmp_path / "groups.pdf"):
        QTest.keyClick(tab_to(user, "Export PDF"), Qt.Key.Key_Space)
    assert "141 + 282" in first_page(tmp_path / "groups.pdf")

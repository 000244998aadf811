"""What was typed is kept whole or not at all, and undo shows what it takes back."""

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QFocusEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from planner.api import load_study
from planner.study.examples import OPENING, load_example
from tests.studies import study_of
from tests.window.wandering import is_red
from ui.recovery import Draft

TOO_LONG = "Words. " * 4000


def tab_in_view(user):
    return user.window.pages.tabText(user.window.pages.currentIndex())


def why_box(user):
    return user.window.tab("Report")._words.fields["why"].widget


@pytest.mark.parametrize(("name", "text"), [("Assurance", "100%"), ("Mean", "2.5x"), ("Mean", "3e"), ("Mean", "")])
def test_a_half_typed_prefix_never_becomes_the_value(user, tmp_path, name, text):
    shown = user.find(name).text()
    user.type(name, text)
    assert user.study == load_example(OPENING) and is_red(user.find(name))
    with user.answering("Save anyway", tmp_path / "study.toml") as messages:
        user.press("Ctrl+S")
    assert name in messages[0] and load_study(tmp_path / "study.toml") == load_example(OPENING)
    assert user.find(name).text() == shown and user.answer == "You need 183 observations"
    assert not user.window.session.can_undo


def test_deleting_a_number_digit_by_digit_leaves_no_prefix(user):
    user.find("Assurance").setFocus()
    user.press("End")
    for _ in "90%":
        user.press("Backspace")
    assert user.study == load_example(OPENING)


def test_a_look_at_another_window_does_not_finish_an_entry(user):
    user.type("Assurance", "10")
    QApplication.sendEvent(
        user.find("Assurance"), QFocusEvent(QEvent.Type.FocusOut, Qt.FocusReason.ActiveWindowFocusReason)
    )
    QTest.keyClicks(user.find("Assurance"), "0%")
    assert user.study == load_example(OPENING)


def test_an_entry_that_is_typed_over_was_finished(user):
    user.type("Mean", "2.5")
    user.type("Mean", "3x")
    assert user.study.priors.index.mean == 2.5


def test_a_long_number_is_not_cut_short(user):
    user.type("Mean", "2." + "0" * 45 + "e1")
    assert user.study.priors.index.mean == 20


def test_valid_edits_beside_red_fields_are_kept(user):
    user.type("Assurance", "100%")
    user.type("Mean squared error ≤", "0.02")
    user.type("Variance", "-1")
    user.type("Mean", "2.5")
    user.choose("How the scale is set", "Fixed in advance")
    goal, prior = user.study.goals[0], user.study.priors.index
    assert (goal.assurance, goal.max_risk, goal.scale_known, prior.mean, prior.variance) == (0.9, 0.02, True, 2.5, 0.6)
    assert is_red(user.find("Assurance")) and is_red(user.find("Variance")) and not is_red(user.find("Mean"))


def test_values_that_are_valid_only_together_go_in_and_out_together(open_window):
    before = study_of().with_value(("priors", "index"), {"family": "gamma", "low": 1, "high": 2, "probability": 0.9})
    user = open_window(before)
    low, high = (user.study.priors.index.inputs()[key].label for key in ("low", "high"))
    user.type(low, "3")
    user.type(high, "4")
    assert (user.study.priors.index.low, user.study.priors.index.high) == (3, 4) and not user.window.session.fault
    QTest.keyClicks(user.find(high), "x")
    assert user.study == before and is_red(user.find(low)) and is_red(user.find(high))


def test_a_wrong_quantile_does_not_hold_up_the_others(open_window):
    prior = {"family": "gamma", "quantiles": [[0.05, 1], [0.95, 3]]}
    user = open_window(study_of().with_value(("priors", "index"), prior))
    user.type("Quantile 1, value", "2x")
    user.type("Quantile 2, value", "4")
    assert user.study.priors.index.quantiles == ((0.05, 1), (0.95, 4))
    assert user.find("Quantile 1, value").text() == "2x" and user.window.session.fault


def test_a_red_limit_gives_way_to_its_twin(user):
    user.type("Mean squared error ≤", "x")
    user.type("or RMS error ≤", "0.2")
    assert user.find("Mean squared error ≤").text() == "0.04" and not user.window.session.fault
    QTest.keyClicks(user.find("or RMS error ≤"), "x")
    assert user.study == load_example(OPENING)


def test_save_leads_back_to_the_red_field_and_writes_nothing(user, tmp_path):
    user.type("Variance", "-1")
    user.show_tab("Report")
    with user.answering("Go back and mend it"):
        user.press("Ctrl+S")
    assert user.window.focusWidget() is user.find("Variance") and user.find("Variance").text() == "-1"
    assert "Saved" not in user.texts() and not list(tmp_path.glob("*.toml"))


@pytest.mark.parametrize("is_quitting", [True, False])
def test_text_over_its_limit_does_not_go_without_a_prompt(user, is_quitting):
    user.show_tab("Report")
    why_box(user).insertPlainText(TOO_LONG)
    user.window.session.jumped.emit()  # as when a pilot's prior is taken
    assert user.window.isWindowModified()
    with user.answering("Save", "Go back and mend it") as messages:
        if is_quitting:
            user.press("Ctrl+Q")
        else:
            user.press("Ctrl+N")
            user.click("Risk functions")
            user.click("The Pareto index")
    assert "characters long" in messages[1] and why_box(user).toPlainText() == TOO_LONG and user.window.isVisible()


def test_text_over_its_limit_survives_undo_and_a_crash(user, open_window, tmp_path):
    user.show_tab("Report")
    why_box(user).insertPlainText(TOO_LONG)
    user.press("Ctrl+Z")
    assert why_box(user).toPlainText() == ""
    user.press("Ctrl+Y")
    assert why_box(user).toPlainText() == TOO_LONG and is_red(why_box(user))
    user.window.document.keep_draft()
    later = open_window()
    later.window.document.recover(Draft(next((tmp_path / "recovery").glob("*.json"))))
    assert later.find(f"{why_box(user).accessibleName()}, as typed").toPlainText() == TOO_LONG


def test_a_long_name_is_handed_back_when_its_form_moves_on(user):
    user.show_tab("Sensitivity").views.setCurrentIndex(2)
    user.click("Pin the present study")
    user.find("Name").insert(TOO_LONG)
    user.show_tab("Plan")
    assert user.find("Name, as typed").toPlainText() == TOO_LONG


def test_undo_and_redo_show_the_tab_and_the_field(user):
    user.type("Mean", "2.5")
    for keys, text, news in (("Ctrl+Z", "1.9", "Undid"), ("Ctrl+Y", "2.5", "Redid")):
        user.show_tab("Pilot data")
        user.press(keys)
        assert tab_in_view(user) == "Plan" and user.window.focusWidget() is user.find("Mean")
        assert user.find("Mean").selectedText() == text and f"{news} the change to “Mean”" in user.texts()


def test_undo_shows_the_goal_that_it_changes(user):
    user.click("Add a goal")
    user.type("Assurance", "80%")
    user.find("Goals").setCurrentIndex(0)
    user.press("Ctrl+Z")
    assert user.find("Goals").currentIndex() == 1 and user.study.goals[1].assurance == 0.9


def test_undo_shows_the_page_and_the_scenario_that_it_changes(user):
    views = user.show_tab("Sensitivity").views
    views.setCurrentIndex(2)
    user.click("Pin the present study")
    user.click("Pin a copy with another variance")
    name = user.find("Name").text()
    user.type("Name", "Wider")
    user.find("Scenarios").setCurrentRow(0)
    views.setCurrentIndex(0)
    user.show_tab("Plan")
    user.press("Ctrl+Z")
    assert tab_in_view(user) == "Sensitivity" and user.find("Name").text() == name


def test_undo_goes_back_in_order_through_valid_and_invalid_entries(user):
    user.type("Variance", "x")
    user.type("Mean", "2.5")
    user.press("Ctrl+Z")
    assert (user.find("Mean").text(), user.find("Variance").text()) == ("1.9", "x")
    user.press("Ctrl+Z")
    assert user.find("Variance").text() == "0.6" and not user.window.isWindowModified()


def test_a_refused_entry_outlives_the_goal_that_was_in_view(open_window):
    user = open_window(load_example("guide-2-reinsurance-layer"))
    user.click("Add a goal")
    user.type("Threshold", "1000")
    assert user.window.session.fault
    user.click("Remove goal")
    user.type("In excess of", "2000")
    assert (user.study.population.scale, user.study.goals[0].attachment) == (1000, 2000)

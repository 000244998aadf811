"""The Plan tab, by clicks and keys."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

from planner.goals.questions import all_questions, question_of
from planner.plan.plan import make_plan
from planner.present.plan.answer import answer
from planner.present.words.questions import question_label
from planner.study.editing import new_study
from planner.study.examples import load_example
from planner.study.recruitment import recruitment_in_force
from tests.studies import SQUARED, fixed, study_of


def test_a_new_user_plans_saves_and_reopens(open_window, tmp_path):
    user = open_window(new_study())
    user.type("Mean", "1,9")
    user.type("Variance", "0.6")
    user.type("Mean squared error ≤", "5e-2")
    user.type("Assurance", "90%")
    assert user.answer == "You need 183 observations"
    user.choose("How the scale is set", "Fixed in advance")
    assert user.answer == "You need 178 observations"
    with user.answering(tmp_path / "wages"):
        user.press("Ctrl+S")
    user = open_window(new_study())
    assert user.answer != "You need 178 observations"
    with user.answering(tmp_path / "wages.toml"):
        user.press("Ctrl+O")
    assert user.answer == "You need 178 observations"
    assert user.find("Mean").text() == "1.9"


def test_the_limit_can_be_typed_in_natural_units(user):
    user.type("or RMS error ≤", "0.2")
    assert user.study.goals[0].max_risk == 0.04
    assert user.find("Mean squared error ≤").text() == "0.04"


def test_a_wrong_field_is_marked_and_greys_the_answer(user):
    user.type("Variance", "-1")
    assert "“Variance” must be above 0" in user.texts()
    assert user.window.plan_tab.veil.isVisible()
    user.type("Mean squared error ≤", "0.1")
    assert user.find("Variance").text() == "-1" and user.window.plan_tab.veil.isVisible()
    user.type("Variance", "0.6")
    assert user.answer == "You need 97 observations"
    assert not user.window.plan_tab.veil.isVisible()


def test_two_fields_that_are_only_valid_together_go_in_together(user):
    user.choose("Given by", "An interval and its probability")
    user.type("Lower end", "5")
    assert "must be above the lower end" in user.texts()
    user.type("Upper end", "8")
    assert (user.study.priors.index.low, user.study.priors.index.high) == (5, 8)


def test_changing_the_way_of_entry_keeps_the_answer(user):
    for way in ("Quantiles", "Shape and rate", "Most likely value and a bound", "Mean and variance"):
        user.choose("Given by", way)
        assert user.answer == "You need 183 observations"
    assert (user.find("Mean").text(), user.find("Variance").text()) == ("1.9", "0.6")
    user.choose("About", "A top share of the tail")
    assert user.answer == "You need 183 observations"
    assert user.find("Lower end").text().endswith("%")


def test_three_quantiles_are_met_where_the_family_cannot(user):
    user.choose("Given by", "Quantiles")
    user.click("Add a quantile")
    assert len(user.study.priors.index.quantiles) == 3
    user.type("Quantile 2, value", "0.9")
    assert user.study.priors.index.law.quantile(0.5) == pytest.approx(0.9)
    assert "a smooth curve through it" in user.texts()


def test_chips_go_where_the_mouse_and_keys_put_them(user):
    user.choose("Given by", "Roulette: chips on a grid")
    grid = user.find("Chips")
    QTest.mouseClick(grid, Qt.MouseButton.LeftButton, pos=grid.cell(8, 7).center().toPoint())
    assert user.study.priors.index.chips[8] == 7
    QTest.keyClick(grid, Qt.Key.Key_Down)
    assert user.study.priors.index.chips[8] == 6


def test_experts_are_pooled_and_each_is_drawn(user):
    user.choose("Given by", "Several experts")
    user.click("Add")
    user.type("Mean", "2.8")
    user.type("Weight", "3")
    assert user.study.priors.index.law.mean == pytest.approx((1.9 + 3 * 2.8) / 4)
    assert {"Pool", "Expert 1", "Expert 2"} <= {mark.label for mark in user.results.prior.figure.marks}


@pytest.mark.parametrize("question", all_questions())
def test_every_question_gets_an_answer_under_every_loss(user, question):
    user.choose("Question", question_label(all_questions()[question]))
    assert question_of(user.study.goals[0]).key == question
    for place in range(user.find("Judged by").count() if user.sees("Judged by") else 0):
        user.choose("Judged by", user.find("Judged by").itemText(place))
        assert user.answer == answer(make_plan(user.study)).headline
    assert user.answer == answer(make_plan(user.study)).headline


def test_several_goals_name_the_one_that_binds(user):
    user.click("Add a goal")
    user.choose("Judged by", "An interval's expected length")
    assert user.answer == "You need 533 observations"
    assert "Goal 2, on the Pareto index, sets the size" in user.texts()
    assert not user.results.findings.isVisible()
    user.click("Remove goal")
    assert user.answer == "You need 183 observations"


def test_goals_that_differ_only_in_method_are_told_apart(open_window):
    rows = open_window(load_example("paper-3-income-quantile")).results.tables.tables["Goals"].rows
    assert [row[1].rpartition("(")[2] for row in rows] == ["Maximum likelihood)", "Sample quantile)"]


def test_a_plot_does_not_jump_back_and_forth_as_one_types(user):
    user.window.resize(1280, 720)
    heights = []
    for limit in ("0.05", "0.00005", "0.05", "0.00005"):
        user.type("Mean squared error ≤", limit)
        user.settle()
        heights.append(user.results.distribution.graph.y())
    assert heights[1] == heights[2] == heights[3]


def test_dragging_the_limit_changes_the_study_in_one_undo_step(user):
    plot = user.results.distribution
    start, end = (float(plot.figure.x.place(limit)) for limit in (0.05, 0.1))
    user.drag(plot, (start, 0.6), (end, 0.6))
    assert user.study.goals[0].max_risk == pytest.approx(0.1, rel=0.03)
    user.press("Ctrl+Z")
    assert user.answer == "You need 183 observations"
    user.press("Ctrl+Y")
    assert user.study.goals[0].max_risk > 0.09


def test_dragging_n_shows_what_it_buys(user):
    plot = user.results.against_n
    start, end = (float(plot.figure.x.place(n)) for n in (183, 100))
    user.drag(plot, (start, 0.15), (end, 0.15))
    assert user.study.given.n == pytest.approx(100, abs=2)
    assert user.answer.endswith("not enough")
    user.click("What I need")
    assert user.answer == "You need 183 observations"


def test_hovering_reads_out_each_curve(user):
    plot = user.results.distribution
    QTest.mouseMove(plot.graph.viewport(), user.point_in(plot, 0.2, 0.5))
    assert plot.hover.isVisible() and "n = 183: " in plot.hover.text()


def test_rival_methods_and_the_table_that_pastes(user):
    user.choose("Compare", "Compare methods")
    user.click("Cumulative")
    assert [mark.label for mark in user.results.distribution.figure.marks][:2] == ["Maximum likelihood", "Unbiased"]
    user.click("Copy table")
    lines = [line.split("\t") for line in QGuiApplication.clipboard().text().splitlines()]
    assert lines[0][:3] == ["Method", "n", "Mean"] and len(lines) == 4
    assert float(lines[2][2]) == pytest.approx((1.9**2 + 0.6) / 180)


def test_the_recruitment_chain_and_its_reverse(user):
    user.choose("Collected by", "Inviting people or units")
    user.type("Response rate", "30")
    user.type("Design effect", "2")
    user.type("Cost of one unit", "10")
    assert "26,036 invitations" in user.texts()
    assert user.show_table("Collection").rows[-1][1] == 260_360 and user.results.cost.text() == "260,360"
    user.click("What I can afford")
    assert user.answer == "A budget of 260,360: enough" and user.find("Budget").hasFocus()
    user.type("Budget", "260359")
    assert user.answer == "A budget of 260,359: not enough" and user.results.chain.text().endswith("n = 182 at random")


def test_a_slow_answer_never_lands_on_a_newer_study(open_window):
    slow = {"target": "quantile", "method": "sample", "loss": "miss", "probability": 0.99, "tolerance": 0.2}
    user = open_window(study_of(slow | {"max_risk": 0.1}))
    seen = []
    user.window.plan_tab.answered.connect(lambda: seen.append(user.window.plan_tab.overview.plan.design == user.study))
    user.type("Within ±", "12345e-3")
    user.choose("Question", "The Pareto index")
    user.settle()
    assert seen and all(seen)


def test_an_unreachable_goal_gets_a_reason_and_no_number(open_window):
    test = {"target": "index-test", "method": "exact", "loss": "type-ii", "null": 2, "alpha": 0.05}
    user = open_window(study_of(test | {"alternative": "less", "criterion": "mean", "max_risk": 0.2}))
    assert user.answer == "No sample size meets this goal"
    assert "ceiling of 60.4% on the expected power" in user.results.sentence.text()


def test_users_text_stays_text(open_window):
    user = open_window(study_of(SQUARED, index=fixed(2), title="<b>A</b> & [*]", notes="<img src=x>"))
    labels = [label for label in user.window.findChildren(type(user.results.headline)) if "<img" in label.text()]
    assert [label.textFormat() for label in labels] == [Qt.TextFormat.PlainText]
    assert user.window.windowHandle().title().startswith("<b>A</b> & [*]")


def test_a_level_that_suits_only_the_old_question_does_not_block_the_new_one(user):
    user.choose("Question", "A quantile of the tail")
    user.type("Quantile level", "90%")
    user.choose("Question", "A quantile of the whole population")
    assert user.study.goals[0].meaning == "population" and user.answer.startswith("You need")


def test_the_tail_share_has_one_box_and_an_oversample_may_state_its_own(user):
    user.choose("Question", "A quantile of the whole population")
    user.type("Tail share", "10%")
    assert recruitment_in_force(user.study).tail_share == 0.1
    user.click("More options")
    user.type("Tail share in the sample", "30%")
    user.type("Tail share", "8%")
    assert (user.study.population.tail_share, recruitment_in_force(user.study).tail_share) == (0.08, 0.3)


@pytest.mark.parametrize(("suffix", "start"), [("png", b"\x89PNG"), ("svg", b"<svg"), ("pdf", b"%PDF")])
def test_a_plot_saves_in_each_format(user, tmp_path, suffix, start):
    with user.answering(tmp_path / f"plot.{suffix}"):
        user.results.against_n.actions()[1].trigger()
    assert (tmp_path / f"plot.{suffix}").read_bytes().startswith(start)


def test_a_plot_copies_and_a_table_saves(user, tmp_path):
    user.find("Export Size plot").setFocus()
    user.press("Ctrl+C")
    user.settle()
    assert QGuiApplication.clipboard().image().width() > 500
    with user.answering(tmp_path / "summary"):
        user.click("Save CSV")
    assert (tmp_path / "summary.csv").read_text("utf-8-sig").splitlines()[2].startswith("183,")

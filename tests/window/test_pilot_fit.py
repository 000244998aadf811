"""The Pilot tab's fit: its models, findings, pages and words."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLabel, QLineEdit, QTableView, QWidget

from planner.pilot.pipeline import simulate_sample
from tests.window.analyst import CLAIMS, VALUES, Analyst, csv, hold, ml_index, pareto
from ui.widgets.tab import Veil


@pytest.fixture
def analyst(user, tmp_path):
    return Analyst(user, tmp_path)


@pytest.mark.parametrize(
    ("field", "scale", "name", "shift"), [("claims", "Threshold", "alpha", 0), ("science", "x_min", "exponent", 1)]
)
def test_it_leads_with_the_verdict_and_the_tail_in_the_fields_words(analyst, field, scale, name, shift):
    analyst.window.session.commit(analyst.study.changed(field=field))
    analyst.paste(csv("paid", values := pareto(60, seed=1)))
    analyst.give_scale(1000, scale)
    headline = analyst.tab.results.headline.text()
    assert headline == f"A Pareto tail fits, with {name} {ml_index(values, 1000) + shift:.3g}"
    assert analyst.page.name == "Tail" and analyst.page.plots["survival"].figure.marks
    assert not any(word in analyst.texts() for word in ("θ", "η", "the scale"))


def test_a_simulated_sample_and_dragging_its_scale_as_one_step(analyst):
    analyst.do("Simulate")
    for name, text in (("True index", "2,5"), ("True scale", "2"), ("Size", "300"), ("Seed of the sample", "7")):
        analyst.type(name, text)
    analyst.pick("The tail starts", "At the smallest value")
    values, plot = simulate_sample(2.5, 2, 300, 7).values, analyst.page.plots["survival"]
    assert analyst.index == pytest.approx(ml_index(values, values.min()))
    analyst.drag(plot, (float(plot.figure.x.place(values.min())), 0.3), (float(plot.figure.x.place(4)), 0.3))
    scale = float(analyst.find("Scale").text())
    assert scale == pytest.approx(4, rel=0.03)
    assert analyst.index == pytest.approx(ml_index(values[values >= scale], scale)) and analyst.may_use
    analyst.press("Ctrl+Z")
    assert analyst.study.data.scale == "min"


def test_a_misfit_is_said_first_and_its_mend_is_a_button(user, analyst):
    user.window.session.commit(user.study.with_value(("population", "shape"), "exact"))
    body = np.round(np.random.default_rng(2).uniform(300, 1000, 300), 2).tolist()
    analyst.paste(csv("paid", body + pareto(300)))
    analyst.pick("The tail starts", "At the smallest value")
    verdict = analyst.tab.results.findings.findings[0]
    assert "does not fit" in analyst.tab.results.headline.text() and verdict.severity == "problem"
    analyst.do(verdict.mends[0].label)
    assert analyst.result.p_value > 0.05 and analyst.result.scale > 400


def test_the_other_models_and_choosing_among_thresholds(analyst):
    values = pareto(300, seed=1)
    analyst.paste(csv("paid", values))
    analyst.give_scale(1000)
    assert "Extremes" not in analyst.views()
    analyst.pick("Tail model", "Generalized Pareto")
    assert analyst.result.fit.law.xi == pytest.approx(1 / 1.4, abs=0.25)
    analyst.view("Estimates")
    assert "σ is" in analyst.texts() and "Strict Pareto fits about as well" in analyst.texts()
    assert all(plot.figure.marks for plot in analyst.view("Extremes").plots.values())
    analyst.view("Thresholds")
    rows, table = analyst.result.thresholds, analyst.find("Fits by threshold")
    place = next(at for at, row in enumerate(rows) if row.model == "pareto" and row.threshold > 1000)
    table.setFocus()
    table.selectRow(place)
    analyst.press("Return")
    assert (analyst.result.scale, analyst.study.data.model) == (rows[place].threshold, "pareto")
    analyst.pick("Tail model", analyst.study.data.inputs()["model"].options["bounded"])
    assert "“Upper bound” is missing" in analyst.texts()
    analyst.type("Upper bound", "1e9")
    assert analyst.result.index == pytest.approx(rows[place].index, rel=0.02)


def test_the_fit_shows_at_once_and_an_unfinished_one_gives_no_prior(analyst, monkeypatch, qtbot):
    go_on = hold(monkeypatch, "bootstrap")
    QApplication.clipboard().setText(CLAIMS)
    analyst.press("Ctrl+V")
    qtbot.waitUntil(lambda: "Resampling…" in analyst.texts() and analyst.sees("Cancel"), timeout=30_000)
    assert "Index " in analyst.texts() and "not final" in analyst.texts() and not analyst.may_use
    analyst.click("Cancel")
    assert "Resampling was cancelled" in analyst.texts() and not analyst.may_use
    analyst.click("Carry on")
    analyst.click("More about the fit")
    analyst.type("Trust in the pilot", "25%")
    go_on.set()
    assert analyst.result.summary.trust == 0.25 and analyst.may_use


def test_an_old_fit_is_greyed_while_new_data_are_read_and_returns_on_cancel(analyst, monkeypatch, qtbot):
    analyst.paste(CLAIMS)
    index = analyst.index
    hold(monkeypatch, "read_pasted")
    analyst.paste("5\n7\n19\n")
    analyst.click("Replace the old data")
    qtbot.waitUntil(lambda: analyst.tab.results.veil.isVisible() and analyst.sees("Cancel"))
    assert not analyst.may_use
    analyst.click("Cancel")
    assert analyst.index == index and analyst.may_use
    assert not any(veil.isVisible() for veil in analyst.tab.findChildren(Veil))


def test_the_other_intervals_are_a_click_away_and_the_seed_settles_them(analyst):
    analyst.paste(CLAIMS)
    analyst.view("Intervals")
    analyst.click("More about the fit")
    tables = []
    for seed in "121":
        analyst.type("Seed", seed)
        analyst.settle()
        tables.append(analyst.find("Intervals").table)
    assert tables[0] == tables[2] != tables[1] and len(tables[0].rows) == 5


def test_every_view_fits_is_named_and_keeps_text_as_text(analyst):
    who, groups = [f"<i>{'w' * 300}{at}x" for at in range(60)], [f"<u>{at % 3}y" for at in range(60)]
    text = csv(f"<b>who,<s>group,year,<h1>paid{'d' * 300}", who, groups, [2020, 2021] * 30, VALUES)
    analyst.open(text + "Nil,<u>0y,2020,0\n", f"&amp; {'n' * 150}.csv")
    analyst.do("Use the dates")
    analyst.pick("Year or group", "<s>group")
    for name in ("More about the data", "More about the fit"):
        analyst.click(name)
    assert {"Years", "History", "Left out"} < set(analyst.views())
    for name in analyst.views():
        assert all(plot.figure.marks for plot in analyst.view(name).plots.values())
        analyst.window.grab()
        assert analyst.tab.minimumSizeHint().width() <= 915 and analyst.tab.height() < 720, name
    for widget in analyst.tab.findChildren(QWidget):
        assert "<h1>" not in widget.toolTip()
        if isinstance(widget, QLabel):
            assert widget.textFormat() == Qt.TextFormat.PlainText
        is_control = isinstance(widget, QAbstractButton | QComboBox | QLineEdit | QTableView)
        if is_control and widget.focusPolicy() & Qt.FocusPolicy.TabFocus and "Scroll" not in widget.objectName():
            assert widget.accessibleName() and widget.accessibleDescription(), widget


def test_the_keyboard_alone_answers_a_question_and_reaches_the_prior(analyst):
    def press_button(name):
        for _ in range(40):
            if analyst.window.focusWidget().accessibleName() == name:
                analyst.press("Return")
                return analyst.settle()
            analyst.press("Tab")
        raise AssertionError(f"Tab never reached {name}")

    QApplication.clipboard().setText(csv("paid,reserved", VALUES, pareto(60, seed=9)))
    analyst.press("Ctrl+2")
    for name in ("Paste", "reserved", "Make it the prior"):
        press_button(name)
    assert analyst.study.pilot.values == 60 and analyst.study.data.column == "reserved"

"""The window keeps what was said: an edit that is taken back leaves no trace, and none moves another input in silence.

ROUND_TRIPS=30 makes a longer search of it.
"""

import os
import random

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QCheckBox, QComboBox, QLineEdit

from planner.forms.plan import plan_sections
from tests.piloted import STARTING, starting_study
from tests.window.user import LEFT
from tests.window.wandering import is_red
from ui.widgets.fields import NumberField, SegmentsField
from ui.widgets.form import Form
from ui.widgets.typed_numbers import write_typed

TRIPS = int(os.environ.get("ROUND_TRIPS", "2"))


def fields_of(user):
    forms = [form for form in user.window.plan_tab.findChildren(Form) if form.isVisible()]
    fields = {field.widget.accessibleName(): field for form in forms for field in form.fields.values()}
    kinds = QComboBox | QCheckBox | QLineEdit
    return {
        name: one for name, one in fields.items() if isinstance(one.widget, kinds) or isinstance(one, SegmentsField)
    }


def there_and_back(user, name, field, rng):
    """Two actions: another option or value, and then the present one."""
    widget = field.widget
    if isinstance(field, SegmentsField):
        options = [tool.accessibleName() for tool in widget.findChildren(QAbstractButton) if tool.isVisible()]
        return lambda text: user.choose(name, text), rng.choice(options), field.buttons.checkedButton().accessibleName()
    if isinstance(widget, QComboBox):
        options = [widget.itemText(at) for at in range(widget.count()) if not widget.itemData(at).startswith("#")]
        return lambda text: user.choose(name, text), rng.choice(options), widget.currentText()
    if isinstance(widget, QCheckBox):
        return lambda _: user.click(name), "", ""
    text = "7"
    if isinstance(field, NumberField) and widget.text():
        text = write_typed(widget.value() * rng.choice([0.1, 0.8, 1.05, 2]), widget.kind)
    return lambda text: (user.type(name, text), user.press("Return")), text, widget.text()


def values_of(study):
    return {item.name: item for section in plan_sections(study, 0) for item in section.items}


def test_any_edit_can_be_taken_back_and_names_what_else_it_moves(user):
    user.click("More options")
    for start in STARTING:
        study, rng = starting_study(start), random.Random(start)
        user.window.session.open(study)
        answer = user.answer
        for name in rng.sample(names := sorted(fields_of(user)), min(TRIPS, len(names))):
            act, new, old = there_and_back(user, name, fields_of(user)[name], rng)
            act(new)
            before, after, line = values_of(study), values_of(user.study), user.find(name).parentWidget()
            for moved in (key for key in before.keys() & after.keys() if key != name.rstrip(" ≤")):
                if before[moved].value != after[moved].value:
                    shown = fields_of(user).get(after[moved].kind.label)
                    beside = (
                        shown
                        and shown.widget.parentWidget() is line
                        and abs(shown.widget.y() - user.find(name).y()) < 9
                    )
                    assert beside or f"“{moved}”" in user.window.hint.text(), (start, name, new, moved)
            act(old)
            assert user.study == study and not user.window.session.fault, (start, name, new)
        assert user.answer == answer


def test_a_threshold_that_is_corrected_gives_the_first_answer(open_window):
    user = open_window(starting_study("guide-1-wealth-survey"))
    answer = user.answer
    user.type("Threshold", "100000")
    assert is_red(user.find("Threshold")) and "200,000 EUR, would lie above it" in user.texts()
    user.type("Threshold", "300000")
    user.type("Response rate", "40%")
    assert user.find("Mean below the threshold").text() == "200,000"
    user.type("Threshold", "1000000")
    user.type("Response rate", "30%")
    assert user.answer == answer


def test_a_refused_retention_goes_in_once_the_threshold_is_lowered(open_window):
    user = open_window(starting_study("guide-2-reinsurance-layer"))
    name = user.study.goals[0].inputs()["attachment"].label
    user.type(name, "8")
    assert is_red(user.find(name))
    user.type("Threshold", "7.5")
    assert not user.window.session.fault and (user.study.population.scale, user.study.goals[0].attachment) == (7.5, 8)
    user.press("Ctrl+Z")
    assert user.study == starting_study("guide-2-reinsurance-layer")


def test_a_row_of_thresholds_can_be_taken_back(open_window):
    user = open_window(starting_study("science"))
    answer, view = user.answer, user.results.tables.view
    user.show_table("Thresholds")
    first = view.selectionModel().selectedRows()[0].row()
    for row in (first + 1, first):
        QTest.mouseClick(view.viewport(), LEFT, pos=view.visualRect(view.model().index(row, 0)).center())
        user.settle()
        assert user.study.goals == starting_study("science").goals
    assert user.study == starting_study("science") and user.answer == answer


def test_what_i_can_afford_comes_back_and_notes_outlive_their_dismissal(open_window):
    user = open_window(starting_study("guide-1-wealth-survey"))
    user.click("What I can afford")
    user.type("Budget", "500.000")
    user.click("What I need")
    user.click("Dismiss")
    user.type("Response rate", "40%")
    user.click("What I can afford")
    assert user.study.given.budget == 500_000 and user.study.notes and not user.sees("Dismiss")


def test_the_ways_to_state_a_prior_are_in_sight_and_reached_by_arrow_keys(user):
    assert all(map(user.sees, ("Quantiles", "Roulette: chips on a grid", "Several experts")))
    user.find("Mean and variance").setFocus()
    QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Right)
    assert user.study.priors.index.way == "sd"


def test_a_plot_fills_the_window_and_follows_the_study(user):
    user.click("Enlarge Distribution plot")
    large = user.find("Distribution plot, large")
    assert large.width() > 0.9 * user.window.width()
    user.window.session.commit(user.study.changed(compare=(30,)))
    assert large.parentWidget().figure is user.results.distribution.figure
    user.press("Esc")
    assert not user.sees("Distribution plot, large")

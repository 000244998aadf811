"""A short random walk. The benchmarks take 2,000 steps and watch the memory."""

import random

import pytest
from PySide6.QtWidgets import QApplication, QDialog

from planner.api import load_study
from planner.study.examples import load_example
from tests.window.wandering import is_red, wander
from ui.session import same_inputs
from ui.widgets.form import Form


def shown_values(window):
    forms = [form for form in window.findChildren(Form) if form.isVisible()]
    fields = [field for form in forms for field in form.fields.values()]
    assert not any(is_red(field.widget) for field in fields)
    return [(field.widget.accessibleName(), field.value()) for field in fields]


def check_that_the_file_is_what_the_form_shows(user, path):
    session = user.window.session
    for dialog in user.window.findChildren(QDialog):  # text that was handed back
        dialog.close()
    with user.answering(*(["Save anyway"] if session.fault else []), settle=False):
        user.press("Ctrl+S")
    assert not user.window.isWindowModified()
    assert same_inputs(load_study(path), user.study)  # a check may have finished since, which is no edit
    shown = shown_values(user.window)
    session.jumped.emit()  # every form now shows the study afresh
    session.changed.emit()
    assert shown_values(user.window) == shown


@pytest.mark.parametrize(("seed", "example"), [(1, "guide-0-first-plan"), (2, "guide-1-wealth-survey")])
def test_random_edits_cause_no_error_no_stale_answer_and_no_wrong_file(open_window, tmp_path, seed, example):
    user, rng, path = open_window(load_example(example)), random.Random(seed), tmp_path / "study.toml"
    with user.answering(path):
        user.press("Ctrl+S")
    for step in range(1, 201):
        wander(user.window, rng)
        if step % 10 == 0:
            check_that_the_file_is_what_the_form_shows(user, path)
    assert QApplication.activeModalWidget() is None

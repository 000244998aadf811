import threading

import pytest
from PySide6.QtWidgets import QApplication, QWidget

from planner.report import compose
from planner.report.formats import FORMATS
from planner.study.examples import OPENING, load_example
from planner.study.file import parse_study, study_text
from tests.report.readers import squeezed, text_of


@pytest.fixture
def gate(monkeypatch):
    """Once cleared, it holds every report back until it is set again."""
    passing, justification = threading.Event(), compose.justification

    def held(*arguments):
        passing.wait(30)
        return justification(*arguments)

    monkeypatch.setattr(compose, "justification", held)
    passing.set()
    yield passing
    passing.set()


def test_every_export_has_the_n_on_screen_and_the_copied_justification(user, tmp_path):
    user.type("Variance", "0.3")
    on_screen = user.answer.removeprefix("You need ")
    user.show_tab("Report")
    assert on_screen in user.texts()
    user.type("Author", "<b>Ada</b>")
    user.type("Why this target", "=It halves the $5 error")
    user.type("Where the prior comes from", "The 2019 survey")
    user.click("Copy justification")
    user.settle()
    copied = QApplication.clipboard().text()
    assert (
        f"n = {on_screen.split()[0]} " in copied
        and "=It halves the $5 error." in copied
        and "The 2019 survey." in copied
    )
    for suffix in FORMATS:
        with user.answering(tmp_path / "plan"):
            user.click(f"Export {suffix.upper()}")
        text = text_of((tmp_path / f"plan.{suffix}").read_bytes(), suffix)
        assert f"The study needs {on_screen}" in text and "<b>Ada</b>" in text and squeezed(copied) in squeezed(text)
        assert f"plan.{suffix}" in user.window.hint.text()


def test_sections_are_chosen_saved_and_undone(user):
    preview = user.show_tab("Report").preview
    pages = len(preview.view.pages)
    assert not user.sees("Pilot data")
    for name in ("Precision by size", "Formulas", "Study file"):
        user.click(name)
    user.settle()
    assert parse_study(study_text(user.study)).report.omit == (
        "summary",
        "against-n",
        "densities",
        "formulas",
        "study-file",
    )
    assert preview.is_current and len(preview.view.pages) < pages
    user.press("Ctrl+Z")
    assert user.find("Study file").isChecked()
    user.click("Precision by size")
    user.click("Formulas")
    user.click("Print the study file too")
    assert user.study.report.print_study
    user.click("Print the study file too")
    assert user.study == load_example(OPENING)


def test_an_invalid_field_on_any_tab_stops_exports_and_greys_the_preview(user):
    user.type("Variance", "-1")
    preview = user.show_tab("Report").preview
    assert preview.veil.isVisible() and "out of date" in user.texts()
    assert not any(user.find(name).isEnabled() for name in ("Copy justification", "Export PDF", "Export HTML"))
    user.press("Ctrl+Z")
    user.show_tab("Report")
    assert preview.is_current and not preview.veil.isVisible() and user.find("Export PDF").isEnabled()


def test_a_cancelled_preview_stays_grey_until_it_is_made_again(user, gate):
    preview = user.show_tab("Report").preview
    gate.clear()
    user.type("Title", "New")
    assert preview.veil.isVisible() and not preview.is_current
    user.qtbot.waitUntil(lambda: preview.task_bar.isVisible())
    user.click("Cancel")
    gate.set()
    user.settle()
    assert preview.veil.isVisible() and preview.report.title != "New" and "cancelled" in user.texts()
    user.click("Preview again")
    user.settle()
    assert preview.report.title == "New" and not preview.veil.isVisible()


def test_a_cancelled_export_writes_nothing(user, gate, tmp_path, monkeypatch):
    tab = user.show_tab("Report")
    monkeypatch.setattr("ui.report.handing_over.ask_save_path", lambda *_: tmp_path / "plan.pdf")
    gate.clear()
    user.click("Export PDF")
    assert not user.find("Export HTML").isEnabled()
    user.qtbot.waitUntil(lambda: tab.handing_over.task_bar.isVisible())
    user.click("Cancel export")
    gate.set()
    user.click("Copy justification")  # it waits its turn behind the export
    user.settle()
    assert not (tmp_path / "plan.pdf").exists()


def test_a_failed_export_says_why(user, tmp_path):
    user.show_tab("Report")
    (tmp_path / "plan v1.2.pdf").mkdir()
    with user.answering(tmp_path / "plan v1.2", "Yes", "OK") as messages:
        user.click("Export PDF")
    assert "it is a folder" in messages[1] and user.find("Export PDF").isEnabled()


def test_it_fits_and_works_by_keyboard_alone(user):
    user.press("Ctrl+5")
    user.settle()
    tab, visited = user.window.tab("Report"), []
    assert (user.window.width(), user.window.height()) == (1280, 720)
    while "Report preview" not in visited:
        user.press("Tab")
        focused = user.window.focusWidget()
        assert tab.isAncestorOf(focused) and focused.accessibleName() and focused.accessibleDescription()
        assert focused.visibleRegion().boundingRect() == QWidget.rect(focused) or focused is tab.preview.view
        visited.append(focused.accessibleName())
        if visited[-1] == "Copy justification":
            user.press("Space")
            user.settle()
            assert focused.hasFocus() and "n = 183" in QApplication.clipboard().text()
    assert visited[:4] == ["Title", "Author", "Why this target", "Where the prior comes from"]
    user.press("End")
    last = len(tab.preview.view.pages)
    assert f"Page {last} of {last}" in user.texts()


def test_another_study_is_previewed_from_its_top(user):
    bar = user.show_tab("Report").preview.view.verticalScrollBar()
    user.settle()
    bar.setValue(bar.maximum())
    assert bar.value() > 0
    user.window.document.begin(load_example("guide-0-first-plan"))
    assert bar.value() == 0

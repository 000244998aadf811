"""Opening, saving and recovering, and that no work is lost on the way."""

import subprocess
import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMenu, QMessageBox, QTextBrowser

from planner.api import load_study, save_study
from tests.studies import study_of
from ui.document import recent_files
from ui.recovery import abandoned_drafts
from ui.shell.application import report_unexpected


@pytest.fixture
def path(tmp_path):
    save_study(study_of(), tmp_path / "study.toml")
    return tmp_path / "study.toml"


def pick(user, menu_title, text):
    bar = user.window.menuBar()
    menu = next(menu for menu in bar.findChildren(QMenu) if menu.title() == menu_title)
    menu.popup(bar.mapToGlobal(bar.rect().bottomLeft()))
    action = next(action for action in menu.actions() if text in action.text())
    QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(action).center())
    user.settle()


def test_the_papers_table_is_a_click_away(user):
    pick(user, "E&xamples", "Table 1")
    means = {row[0]: round(row[1], 3) for row in user.results.tables.view.table.rows}
    assert (means[30], means[50]) == (0.166, 0.093)


def test_unsaved_work_prompts_and_cancel_keeps_it(user):
    user.type("Mean", "2.5")
    assert user.window.isWindowModified()
    user.press("Ctrl+N")
    user.click("Risk functions")
    for leave in (lambda: user.click("The Pareto index"), lambda: user.press("Ctrl+Q")):
        with user.answering("Cancel"):
            leave()
        assert user.window.isVisible() and user.study.priors.index.mean == 2.5
    with user.answering("Discard"):
        user.click("The Pareto index")
    assert user.study.priors.index.mean == 1.5 and not user.window.isWindowModified()


def test_undo_takes_back_a_whole_number_and_an_invalid_one(user):
    user.type("Mean", "2.55")
    user.press("Tab")
    user.type("Variance", "x")
    user.press("Ctrl+Z")
    assert (user.find("Mean").text(), user.find("Variance").text()) == ("2.55", "0.6")
    user.press("Ctrl+Z")
    assert user.answer == "You need 183 observations" and not user.window.isWindowModified()


def test_a_damaged_file_is_refused_and_nothing_changes(user, path):
    path.write_text("format = 7")
    with user.answering(path, "OK") as messages:
        user.press("Ctrl+O")
    assert "Update Pareto Planner" in messages[0]
    assert path.read_text() == "format = 7" and user.window.document.path is None


def test_recent_files_reopen(user, path):
    user.window.document.open(path)
    user.press("Ctrl+N")
    assert recent_files() == [str(path)]
    pick(user, "Open &recent", "study.toml")
    assert user.study == study_of()


def test_two_windows_on_one_study_lose_neither_edit(open_window, path, tmp_path):
    first, second = open_window(), open_window()
    for user, mean in ((first, "2.1"), (second, "2.2")):
        user.activate()
        user.window.document.open(path)
        user.type("Mean", mean)
    first.press("Ctrl+S")
    with second.answering("Save under another name…", tmp_path / "other.toml") as messages:
        second.press("Ctrl+S")
    assert "changed by another window" in messages[0]
    assert [load_study(file).priors.index.mean for file in (path, tmp_path / "other.toml")] == [2.1, 2.2]


def test_a_failed_save_keeps_the_work_and_the_window(user, tmp_path):
    (tmp_path / "gone").mkdir()
    with user.answering(tmp_path / "gone" / "study.toml"):
        user.press("Ctrl+S")
    (tmp_path / "gone" / "study.toml").unlink()
    (tmp_path / "gone").rmdir()
    user.type("Mean", "2.5")
    with user.answering("Save", "OK") as messages:
        user.press("Ctrl+Q")
    assert "folder does not exist" in messages[1]
    assert user.window.isVisible() and user.window.isWindowModified()


def test_a_running_windows_draft_is_not_taken_for_abandoned(user, tmp_path):
    user.type("Mean", "2.5")
    user.qtbot.waitUntil(lambda: any((tmp_path / "recovery").glob("*.json")))
    assert abandoned_drafts() == []
    with user.answering(tmp_path / "study.toml"):
        user.press("Ctrl+S")
    assert not any((tmp_path / "recovery").iterdir())


def test_an_unexpected_error_is_readable_and_keeps_the_study(user, tmp_path):
    user.type("Mean", "2.5")
    report_unexpected(ZeroDivisionError, ZeroDivisionError("<b>oops"), None)
    box = user.window.findChild(QMessageBox)
    assert "Your study is safe" in box.text() and box.textFormat() == Qt.TextFormat.PlainText
    assert "mean = 2.5" in next((tmp_path / "recovery").glob("*.json")).read_text()


def test_the_methods_page_names_the_corrections(user):
    pick(user, "&Help", "Methods")
    assert "0.0095225" in user.window.findChild(QTextBrowser).toPlainText()


def test_the_window_remembers_its_layout(open_window):
    first = open_window()
    first.window.resize(1100, 640)
    first.press("Ctrl+Q")
    assert open_window().window.height() == 640


def test_save_and_save_as_keep_the_comments(user, path, tmp_path):
    path.write_text(f"# For the board.\n\n{path.read_text()}".replace("mean = 1.9", "mean = 1.9  # from 2019"))
    user.window.document.open(path)
    user.type("Mean", "2.5")
    user.press("Ctrl+S")
    with user.answering(tmp_path / "copy.toml"):
        user.press("Ctrl+Shift+S")
    assert path.read_text().startswith("# For the board.\n") and "mean = 2.5  # from 2019" in path.read_text()
    assert (tmp_path / "copy.toml").read_text() == path.read_text()


def test_closing_after_the_file_was_deleted_offers_to_save_the_only_copy(user, path):
    path.write_text(f"# Mine.\n{path.read_text()}")
    user.window.document.open(path)
    path.unlink()
    with user.answering("Save") as messages:
        user.press("Ctrl+Q")
    assert "only copy" in messages[0] and not user.window.isVisible()
    assert load_study(path) == study_of() and "# Mine." in path.read_text()


def test_a_name_with_dots_gets_its_extension_and_replaces_nothing_unasked(user, tmp_path):
    path = tmp_path / "plan v1.2.toml"
    path.write_text("earlier")
    with user.answering(tmp_path / "plan v1.2", "No"):
        user.press("Ctrl+S")
    assert path.read_text() == "earlier"
    with user.answering(tmp_path / "plan v1.2", "Yes"):
        user.press("Ctrl+S")
    assert load_study(path) == user.study and not (tmp_path / "plan v1.2").exists()


def test_a_lock_without_a_draft_is_cleared_away(user, tmp_path):
    (tmp_path / "recovery").mkdir()
    code = (
        "import os, sys; from PySide6.QtCore import QLockFile; lock = QLockFile(sys.argv[1]); lock.lock(); os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", code, tmp_path / "recovery" / "0a.json.lock"], check=True)
    assert any((tmp_path / "recovery").iterdir())
    assert abandoned_drafts() == [] and not any((tmp_path / "recovery").iterdir())

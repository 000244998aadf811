"""From a first start to an answer, with no manual."""

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from planner.api import make_plan, save_study
from planner.base.resources import MANUAL
from planner.forms.start import KINDS_OF_VALUES, first_questions, first_study
from planner.study.design import FIELDS
from tests.studies import study_of
from ui.shell.manual import PAGES, Manual

STARTS = [
    (field, values) for field in FIELDS for values in KINDS_OF_VALUES if field == "science" or values == "amounts"
]


@pytest.mark.parametrize(("field", "values"), STARTS)
def test_every_first_choice_has_an_answer(field, values):
    for label, question in first_questions(field, values).items():
        assert make_plan(first_study(field, question, values)).n, label


def test_two_choices_give_an_answer(newcomer):
    assert "What are you studying?" in newcomer.texts()
    newcomer.click("Claims and losses")
    assert "Gini" not in " ".join(first_questions("claims"))
    newcomer.click("A layer's expected yearly cost")
    assert newcomer.answer.endswith(" years") and not newcomer.window.isWindowModified()


def test_the_kind_of_values_is_the_third_choice(newcomer):
    newcomer.click("A power law")
    QTest.keyClick(newcomer.find("Magnitudes, as of earthquakes"), Qt.Key.Key_Space)
    newcomer.click("The b-value")
    assert newcomer.study.population.values == "magnitudes" and "events" in newcomer.answer


def test_by_keyboard_alone(newcomer):
    for keys in ("Space", "Tab", "Return"):
        newcomer.press(keys)
    assert newcomer.study.field == "wealth" and newcomer.answer.startswith("Invite")


def open_entry(user, name, label):
    links = user.find(name)
    (item,) = links.findItems(label, Qt.MatchFlag.MatchStartsWith)
    QTest.mouseClick(links.viewport(), Qt.MouseButton.LeftButton, pos=links.visualItemRect(item).center())
    user.settle()


def test_examples_and_recent_studies(newcomer, tmp_path):
    open_entry(newcomer, "Examples", "Wages")
    assert newcomer.answer == "You need 183 observations"
    with newcomer.answering(tmp_path / "mine.toml"):
        newcomer.press("Ctrl+S")
    newcomer.press("Ctrl+N")
    open_entry(newcomer, "For teaching", "Resampling")
    assert newcomer.window.tab("Pilot data").isVisible()
    newcomer.press("Ctrl+N")
    open_entry(newcomer, "Recent studies", "mine")
    assert newcomer.window.document.name == "mine.toml"


def test_new_loses_nothing_until_another_study_is_chosen(user):
    user.window.session.commit(study := user.study.changed(title="Mine"))
    user.press("Ctrl+N")
    user.click("Risk functions")
    with user.answering("Cancel"):
        user.click("The Pareto index")
    user.press("Esc")
    assert user.study == study and user.window.plan_tab.isVisible()


def test_a_data_file_asks_for_the_field_and_is_fitted(newcomer, tmp_path):
    (tmp_path / "claims.csv").write_text("paid\n" + "\n".join(f"{10 / (k / 200) ** 0.7:.4f}" for k in range(1, 201)))
    with newcomer.answering(tmp_path / "claims.csv"):
        newcomer.click("Start from a data file")
    assert "What does claims.csv hold?" in newcomer.texts()
    newcomer.click("Claims and losses")
    newcomer.settle()
    assert newcomer.study.field == "claims" and len(newcomer.study.data.files) == 1


def test_a_dropped_study_opens(newcomer, tmp_path):
    save_study(study_of(title="Dropped"), tmp_path / "study.toml")
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(tmp_path / "study.toml")])
    buttons = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    newcomer.window.centralWidget().currentWidget().dropEvent(
        QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, *buttons)
    )
    assert newcomer.study.title == "Dropped"


def test_help_has_the_manual_and_follows_its_links(newcomer):
    assert all((MANUAL / page).is_file() for page in PAGES)
    newcomer.press("F1")
    manual = newcomer.window.findChild(Manual)
    assert manual.page.toPlainText().startswith("A first plan")
    manual.page.anchorClicked.emit(QUrl("reference.md#limits"))
    QApplication.processEvents()
    assert manual.page.textCursor().block().text() == "Limits"
    manual.page.anchorClicked.emit(QUrl("https://example.org/glossary.md"))
    assert manual.page.toPlainText().startswith("Reference")
    manual.close()

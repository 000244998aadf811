"""The menu bar."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings, qVersion
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QMessageBox, QWidget

from planner.base.version import VERSION
from planner.study.examples import example_titles
from ui.document import Document, recent_files
from ui.session import Session
from ui.theme import THEMES, apply_theme
from ui.widgets.basics import message_box


def _add(menu: QMenu, text: str, run: Callable[[], object], *keys: str) -> QAction:
    action = menu.addAction(text)
    action.setShortcuts([QKeySequence(key) for key in keys])
    action.setMenuRole(QAction.MenuRole.NoRole)  # macOS would move a study named "About…" to its own menu
    action.triggered.connect(lambda: run())
    return action


def _literal(text: str) -> str:
    return text.replace("&", "&&")


def build_menus(
    window: QMainWindow,
    session: Session,
    document: Document,
    tabs: Mapping[str, Callable[[], None]],
    start: Callable[[], None],
) -> list[QAction]:
    """Returns those that show the tabs."""
    bar = window.menuBar()
    file = bar.addMenu("&File")
    _add(file, "&New…", start, "Ctrl+N")
    _add(file, "&Open…", document.open, "Ctrl+O")
    recent = file.addMenu("Open &recent")
    _fill_on_show(recent, lambda: _fill_recent(recent, document))
    file.addSeparator()
    _add(file, "&Save", document.save, "Ctrl+S")
    _add(file, "Save &as…", document.save_as, "Ctrl+Shift+S")
    file.addSeparator()
    _add(file, "&Quit", window.close, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)

    edit = bar.addMenu("&Edit")
    undo, redo = (
        _add(edit, "&Undo", session.undo, "Ctrl+Z"),
        _add(edit, "&Redo", session.redo, "Ctrl+Shift+Z", "Ctrl+Y"),
    )

    def follow_history() -> None:
        undo.setEnabled(session.can_undo)
        redo.setEnabled(session.can_redo)

    session.changed.connect(follow_history)
    follow_history()

    view = bar.addMenu("&View")
    tab_actions = [_add(view, name, show, f"Ctrl+{place}") for place, (name, show) in enumerate(tabs.items(), 1)]
    view.addSeparator()
    _fill_themes(view.addMenu("&Theme"))

    examples = bar.addMenu("E&xamples")
    _fill_on_show(examples, lambda: _fill_examples(examples, document))

    help = bar.addMenu("&Help")
    _add(help, "Ma&nual", lambda: show_manual(window), "F1")
    _add(help, "&Glossary", lambda: show_manual(window, "glossary.md"))
    _add(help, "&Methods", lambda: show_manual(window, "methods.md"))
    _add(help, "&About", lambda: show_about(window)).setMenuRole(QAction.MenuRole.AboutRole)
    return tab_actions


def _fill_on_show(menu: QMenu, fill: Callable[[], None]) -> None:
    """So that start-up reads no files for it. Until then it holds a stand-in, as macOS hides an empty menu."""
    menu.addAction("…")
    menu.aboutToShow.connect(lambda: menu.clear())
    menu.aboutToShow.connect(fill)


def _fill_recent(menu: QMenu, document: Document) -> None:
    for path in recent_files():
        _add(menu, _literal(path), partial(document.open, Path(path)))
    if menu.isEmpty():
        menu.addAction("None yet").setEnabled(False)


def _fill_examples(menu: QMenu, document: Document) -> None:
    for place, (heading, titles) in enumerate(example_titles().items()):
        if place:
            menu.addSeparator()
            menu.addAction(heading).setEnabled(False)
        for name, title in titles.items():
            _add(menu, _literal(title), partial(document.begin_example, name))


def chosen_theme() -> str:
    return str(QSettings().value("theme", "system"))


def _fill_themes(menu: QMenu) -> None:
    def choose(name: str) -> None:
        QSettings().setValue("theme", name)
        apply_theme(name)

    group = QActionGroup(menu)
    for name, label in THEMES.items():
        action = group.addAction(_add(menu, f"&{label}", partial(choose, name)))
        action.setCheckable(True)
        action.setChecked(name == chosen_theme())


def show_manual(parent: QWidget, page: str = "first-plan.md") -> None:
    from ui.shell.manual import Manual  # not needed to start

    Manual(parent, page).show()


def show_about(parent: QWidget) -> None:
    text = (
        f"Pareto Planner {VERSION}\n\nSample sizes for studies of heavy-tailed data.\n\n"
        "It builds on De Santis, Gubbiotti and Perone Pacifico (2024), Distributions of Risk Functions for the "
        "Pareto Model, doi:10.4236/ojs.2024.146032.\n\nIt never uses the network.\n\n"
        f"Its window is made with Qt {qVersion()} and Qt for Python (PySide6), © The Qt Company Ltd. and others, "
        "used under the GNU Lesser General Public License, version 3."
    )
    message_box(parent, QMessageBox.Icon.NoIcon, "About Pareto Planner", text).open()

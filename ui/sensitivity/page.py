"""What the tab's three pages have in common."""

from typing import Any

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QLabel, QWidget

from planner.base.progress import Progress
from ui.session import Session
from ui.widgets.basics import text_label
from ui.widgets.table_panel import TablePanel


class SensitivityPage(QObject):
    """Controls for the left side, and results for the right."""

    changed = Signal()  # a choice that is not part of the study
    controls: QWidget
    results: QWidget
    table: TablePanel

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self.session = session

    def refresh(self) -> Any:
        """Updates the controls, and returns all that the results depend on."""
        raise NotImplementedError

    @staticmethod
    def work(question: Any, progress: Progress) -> Any:
        """Runs off the GUI thread."""
        raise NotImplementedError

    def show_answer(self, answer: Any) -> None:
        raise NotImplementedError

    def forget_input(self) -> None:
        """Drops what is typed but invalid, so that it does not hold up the other tabs from out of sight."""


def finding_label() -> QLabel:
    """A label for the sentence above a page's plots."""
    label = text_label(scale=1.1)
    label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return label

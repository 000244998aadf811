"""What the tab's three pages have in common."""

from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from planner.base.progress import Progress
from ui.session import Session
from ui.widgets.basics import result_label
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
        self.finding = result_label(scale=1.1)  # the sentence above the plots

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

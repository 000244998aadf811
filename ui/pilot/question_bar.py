"""Why there is no fit, with buttons for the answers where the reader has a question."""

import re

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QWidget

from planner.base.errors import InputError
from planner.table.questions import NumberFormatQuestion, RowQuestion
from ui.pilot.workbench import Workbench
from ui.widgets.basics import button, column, row, text_label

_COMMAND_LINE_HINT = re.compile(r" \(--(?:column|decimal|omit-rows|keep-rows)[^()]*\)")


def in_window_terms(problem: InputError) -> str:
    return _COMMAND_LINE_HINT.sub("", problem.message)


class QuestionBar(QWidget):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._bench = bench
        self._problem: InputError | None = None
        self._text = text_label(scale=1.1)
        self._for_rows = (
            button("Leave out", "Fit without the rows in question.", lambda: self._answer_rows(False)),
            button("Keep as data", "Fit with the rows in question.", lambda: self._answer_rows(True)),
        )
        self._for_format = (
            button("Decimal point", "1.234 is a little over one.", lambda: bench.change(decimal="point")),
            button("Decimal comma", "1,234 is a little over one.", lambda: bench.change(decimal="comma")),
        )
        self.setLayout(column(self._text, row(*self._for_rows, *self._for_format, None), margin=10))
        self.setBackgroundRole(QPalette.ColorRole.AlternateBase)
        self.setAutoFillBackground(True)

    def show_problem(self, problem: InputError | None, guess: str) -> None:
        self._problem = problem
        self.setVisible(problem is not None)
        self._text.setText(f"{guess} {in_window_terms(problem)}".strip() if problem else "")
        for answers, kind in ((self._for_rows, RowQuestion), (self._for_format, NumberFormatQuestion)):
            for answer in answers:
                answer.setVisible(isinstance(problem, kind))

    def _answer_rows(self, used: bool) -> None:
        if isinstance(self._problem, RowQuestion) and self._bench.fit_is_current:
            self._bench.choose(self._bench.choices.with_rows(frozenset(self._problem.rows), used))

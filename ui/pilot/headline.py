"""The estimate, the verdict and all that qualifies them."""

from itertools import chain

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QWidget

from planner.base.formatting import number
from ui.pilot.findings import Estimate, Findings
from ui.theme import ACCENT, ALERT, MUTED
from ui.widgets.basics import column, row, scrolling, set_help, text_label

_LINES = 7  # a fixed height, so that the plots below do not jump as results come in


def _notes(findings: Findings, estimate: Estimate) -> str:
    parts = [part.notes for part in (findings.history, findings.account, estimate.exhibits) if part]
    return " ".join([findings.guess, *chain(*parts)]).strip()


def _without_verdict(findings: Findings) -> str:
    if findings.choices.resamples == 0:
        return "Is it Pareto at all? The test needs resamples."
    return "Is it Pareto at all? The test has yet to finish."


class Headline(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.index = text_label(role=ACCENT, scale=1.9, bold=True, wrap=False)
        self.exponent = text_label(scale=1.3, wrap=False)
        self._scope = text_label(role=MUTED, wrap=False)
        self.sentence, self.verdict, self.notes = text_label(), text_label(bold=True), text_label(role=MUTED)
        for label in (self.index, self.exponent, self.sentence, self.verdict, self.notes):
            label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        words = scrolling(column(self.sentence, self.verdict, self.notes, None, gap=3), "The result in words")
        set_help(words, "The result in words", "The interval, the verdict and the notes. Arrow keys scroll them.")
        words.setToolTip("")
        words.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        words.setBackgroundRole(QPalette.ColorRole.Base)
        words.setFixedHeight(_LINES * self.fontMetrics().lineSpacing() + 10)
        self.setLayout(column(row(self.index, self.exponent, self._scope, None, gap=24), words, gap=2))

    def show_estimate(self, findings: Findings, estimate: Estimate) -> None:
        self.index.setText(f"Index θ = {number(estimate.index, 4)}")
        self.exponent.setText(f"Exponent θ + 1 = {number(estimate.exponent, 4)}")
        self._scope.setText("" if findings.choices.by is None else "of all groups together")
        self.sentence.setText(estimate.sentence)
        self.verdict.setText(findings.verdict or _without_verdict(findings))
        plain = QPalette.ColorRole.Text if findings.verdict else MUTED
        self.verdict.setForegroundRole(ALERT if findings.rejected else plain)
        self.notes.setText(_notes(findings, estimate))

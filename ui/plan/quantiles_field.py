"""An editor for two or more statements of the form "p of my belief lies below x"."""

from contextlib import suppress
from itertools import pairwise

from PySide6.QtWidgets import QGridLayout, QLabel

from planner.base.errors import InputError
from planner.base.inputs import Input, Number
from planner.priors.elicited import LEVEL, MOST_STATEMENTS, VALUE
from ui.widgets.basics import button, column, holder, row, text_label
from ui.widgets.fields import Field, NumberEdit


def _value_or(edit: NumberEdit, kind: Number, earlier: float) -> float:
    with suppress(InputError):
        return kind.check(edit.value())
    return earlier


class QuantilesField(Field):
    wide, labelled = True, False

    def __init__(self, kind: Number) -> None:
        """`kind` describes the values, which are percentages when they are top shares."""
        self._kind, self._grid = kind, QGridLayout()
        self.lines: list[tuple[NumberEdit, QLabel, NumberEdit]] = []
        self.add = button("+ Add a quantile", "Three or more are fitted by least squares.", self._add)
        self.remove = button("Remove the last", "Remove the last quantile.", self._remove)
        self._grid.setVerticalSpacing(4)
        super().__init__(kind, holder(column(self._grid, row(None, self.add, self.remove), gap=4)))

    def value(self) -> list[tuple[float, float]]:
        return [(LEVEL.check(level.value()), VALUE.check(amount.value())) for level, _, amount in self.lines]

    def valid_part(self, earlier: tuple[tuple[float, float], ...]) -> list[tuple[float, float]] | None:
        if len(earlier) != len(self.lines):
            return None
        return [
            (_value_or(level, LEVEL, pair[0]), _value_or(amount, VALUE, pair[1]))
            for (level, _, amount), pair in zip(self.lines, earlier, strict=True)
        ]

    def take_focus(self) -> None:
        self.lines[0][2].setFocus()

    def show(self, value: tuple[tuple[float, float], ...], kind: Input) -> None:
        self._resize(len(value))
        for (level, _, amount), pair in zip(self.lines, value, strict=True):
            level.show_value(pair[0])
            amount.show_value(pair[1])

    def _resize(self, count: int) -> None:
        while len(self.lines) > count:
            for widget in self.lines.pop():
                self._grid.removeWidget(widget)
                widget.hide()
                widget.deleteLater()
        while len(self.lines) < count:
            line = NumberEdit(LEVEL), text_label("chance that it is below", wrap=False), NumberEdit(self._kind)
            for place in range(3):
                self._grid.addWidget(line[place], len(self.lines), place)
            self.lines.append(line)
            for edit, name in ((line[0], "probability"), (line[2], "value")):
                edit.setAccessibleName(f"Quantile {len(self.lines)}, {name}")
                edit.textEdited.connect(self.edited)
                edit.editingFinished.connect(self.finished)
        self.add.setEnabled(count < MOST_STATEMENTS)
        self.remove.setEnabled(count > 2)

    def _add(self) -> None:
        """The new statement starts in the middle of the widest gap."""
        try:
            pairs = sorted(self.value())
        except ValueError:
            return
        self.finished.emit()
        low, high = max(pairwise(pairs), key=lambda gap: gap[1][0] - gap[0][0])
        middle = float(f"{(low[0] + high[0]) / 2:.4g}"), float(f"{(low[1] + high[1]) / 2:.4g}")
        self.show(tuple(sorted([*pairs, middle])), self._kind)
        self.edited.emit()
        self.finished.emit()

    def _remove(self) -> None:
        self.finished.emit()
        self._resize(len(self.lines) - 1)
        self.edited.emit()
        self.finished.emit()
